# Each benchmark is one program: Cohort's kernels, built by cohort++, and their twins, built by nvcc -O3.
function(gpu_benchmark name)
  set(architecture ${COHORT_TEST_GPU})
  if(name STREQUAL "clusters")
    set(architecture sm_90)  # The first that has them. A later GPU compiles its PTX.
  endif()
  set(twins "${CMAKE_CURRENT_BINARY_DIR}/${name}_twins.o")
  add_custom_command(OUTPUT "${twins}"
    COMMAND "${COHORT_CUDA_ROOT}/bin/nvcc" -std=c++20 -O3 -arch=${architecture} -MD -MF "${twins}.d"
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${name}_twins.cu" -o "${twins}"
    DEPENDS ${name}_twins.cu
    DEPFILE "${twins}.d")
  add_executable(gpu_${name} ${name}.cpp "${twins}")
  target_compile_options(gpu_${name} PRIVATE -O3)
  target_link_libraries(gpu_${name} PRIVATE cohort_warnings "${COHORT_CUDA_RUNTIME}" rt)
  add_sycl_to_target(TARGET gpu_${name} OPTIONS --gpu=${architecture} ${ARGN})
endfunction()

find_library(COHORT_CUDA_RUNTIME libcudart_static.a HINTS "${COHORT_CUDA_ROOT}" PATH_SUFFIXES lib64 lib REQUIRED)
gpu_benchmark(kernels)
gpu_benchmark(clusters)
gpu_benchmark(collectives)
gpu_benchmark(graphs)
gpu_benchmark(root)
gpu_benchmark(sycl_features)

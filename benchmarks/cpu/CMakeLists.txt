# compare_with_dpcpp.py builds the kernels itself, beside DPC++. Here they are built to be run alone.
function(add_cpu_benchmark name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cohort_warnings)
  target_compile_options(${name} PRIVATE -O2 -Wconversion)
  target_compile_definitions(${name} PRIVATE SG_ATTR=)  # The library route would warn of the attribute.
  add_sycl_to_target(TARGET ${name} OPTIONS ${ARGN})
endfunction()

set(library_route "--cxx=${CMAKE_CXX_COMPILER}")
add_cpu_benchmark(cpu_kernels_library cpu_kernels.cpp ${library_route})
add_cpu_benchmark(cpu_further_kernels_library further_kernels.cpp ${library_route})
add_cpu_benchmark(cpu_triad_library triad.cpp ${library_route})
add_cpu_benchmark(cpu_peak_memory peak_memory.cpp ${library_route})
if(COHORT_CLANG)
  add_cpu_benchmark(cpu_kernels_plugin cpu_kernels.cpp --gpu=none)
  add_cpu_benchmark(cpu_further_kernels_plugin further_kernels.cpp --gpu=none)
  add_cpu_benchmark(cpu_triad_plugin triad.cpp --gpu=none)
endif()

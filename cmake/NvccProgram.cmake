# nvcc_program(name source [flags...]) builds a CUDA program that uses Cohort's device headers and no runtime.
function(nvcc_program name source)
  set(program "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_command(OUTPUT "${program}"
    COMMAND "${COHORT_CUDA_ROOT}/bin/nvcc" -std=c++20 -arch=${COHORT_TEST_GPU} "-I${PROJECT_SOURCE_DIR}/include"
            "-L${COHORT_CUDA_ROOT}/lib" $<$<BOOL:${COHORT_WERROR}>:-Werror=all-warnings> -MD -MF "${program}.d"
            "${CMAKE_CURRENT_SOURCE_DIR}/${source}" ${ARGN} -o "${program}"
    DEPENDS "${source}"
    DEPFILE "${program}.d"
    COMMAND_EXPAND_LISTS)
  add_custom_target(${name}_program ALL DEPENDS "${program}")
  add_test(NAME ${name} COMMAND "${program}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# <cohort/location.hpp> on its own, in other people's compilers. Each suite skips itself if its compiler is missing.
foreach(suite IN ITEMS PlainCpu Hip Spirv ClangCuda Nvcc Dpcpp)
  add_test(NAME location.${suite} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_location.py" ${suite})
  set_tests_properties(location.${suite} PROPERTIES
    SKIP_RETURN_CODE 77
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};COHORT_CLANG=${COHORT_CLANG};COHORT_CUDA_ROOT=${COHORT_CUDA_ROOT}")
endforeach()
cohort_quick_tests(location.PlainCpu)

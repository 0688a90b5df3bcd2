set(names build_systems cohort_info device_mode dpcpp_flags driver environment external gpu_programs install layering
          packages rejections static_asserts tangles vector_code)
if(COHORT_CLANG)
  list(APPEND names attributes check plugin_version)
endif()
foreach(name IN LISTS names)
  add_test(NAME tools.${name} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(tools.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};CPACK=${CMAKE_CPACK_COMMAND};CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
# It builds Cohort again, so it starts first.
set_tests_properties(tools.packages PROPERTIES COST 1000 TIMEOUT 1200)
cohort_quick_tests(tools.cohort_info tools.driver tools.environment tools.external tools.layering)

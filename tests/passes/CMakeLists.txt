foreach(name caches cpu_pass oldest_toolkit passes seeded_agreement)
  add_test(NAME passes.${name} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(passes.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools")
endforeach()
cohort_quick_tests(passes.passes)

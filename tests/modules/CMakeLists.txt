add_test(NAME modules COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_modules.py")
set_tests_properties(modules PROPERTIES TIMEOUT 600 ENVIRONMENT
  "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools")
cohort_quick_tests(modules)

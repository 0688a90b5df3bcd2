# Tests of the timeline's formats, on synthetic and stored traces.

add_executable(timeline_writers_test "${CMAKE_CURRENT_LIST_DIR}/writers_test.cpp")
target_link_libraries(timeline_writers_test PRIVATE cohort_static GTest::gtest_main)
target_include_directories(timeline_writers_test PRIVATE "${PROJECT_SOURCE_DIR}/src")
add_test(NAME timeline.writers COMMAND timeline_writers_test)

add_executable(write_synthetic "${CMAKE_CURRENT_LIST_DIR}/write_synthetic.cpp")
target_link_libraries(write_synthetic PRIVATE cohort_static)
target_include_directories(write_synthetic PRIVATE "${PROJECT_SOURCE_DIR}/src")

set(check_page "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/check_page.py"
               "$<TARGET_FILE:write_synthetic>")
add_test(NAME timeline.files COMMAND ${check_page} Files)
add_test(NAME timeline.page COMMAND ${check_page} Page)
set_tests_properties(timeline.page PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)

add_test(NAME timeline.released COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_LIST_DIR}/test_released_files.py")
set_tests_properties(timeline.released PROPERTIES
  ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools")
cohort_quick_tests(timeline.writers timeline.files timeline.released NEEDS timeline_writers_test write_synthetic)

# Tests of the timeline's formats, on synthetic and stored traces.

add_executable(timeline_writers_test "${CMAKE_CURRENT_LIST_DIR}/writers_test.cpp")
target_link_libraries(timeline_writers_test PRIVATE cohort_static GTest::gtest_main)
target_include_directories(timeline_writers_test PRIVATE "${PROJECT_SOURCE_DIR}/src")
add_test(NAME timeline.writers COMMAND timeline_writers_test)

add_executable(write_synthetic "${CMAKE_CURRENT_LIST_DIR}/write_synthetic.cpp")
target_link_libraries(write_synthetic PRIVATE cohort_static)
target_include_directories(write_synthetic PRIVATE "${PROJECT_SOURCE_DIR}/src")

function(timeline_script name script)
  add_test(NAME timeline.${name} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${script}")
  set(environment "BUILD_DIRECTORY=${PROJECT_BINARY_DIR}" "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools" ${ARGN})
  set_tests_properties(timeline.${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

timeline_script(files test_files.py)
timeline_script(released test_released_files.py)
foreach(browser chromium firefox)
  timeline_script(plot.${browser} test_plot.py BROWSER=${browser})
  timeline_script(finding.${browser} test_finding.py BROWSER=${browser})
endforeach()
cohort_quick_tests(timeline.writers timeline.files timeline.released NEEDS timeline_writers_test write_synthetic)

# Records a real program, and reads back what it wrote.

cohort_test_program(recorded_program ROUTE plugin LEVEL O2 OPTIONS --timeline
                    SOURCES "${CMAKE_CURRENT_LIST_DIR}/recorded_program.cpp")
foreach(device cpu cuda)
  add_test(NAME timeline.recording.${device}
           COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/check_recording.py"
                   "$<TARGET_FILE:recorded_program>" "$<TARGET_FILE:histogram>")
  set_tests_properties(timeline.recording.${device} PROPERTIES ENVIRONMENT COHORT_DEVICE=${device} SKIP_RETURN_CODE 77)
endforeach()
cohort_quick_tests(timeline.recording.cpu timeline.recording.cuda NEEDS recorded_program histogram)

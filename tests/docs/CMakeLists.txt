function(add_docs_test name script)
  add_test(NAME docs.${name} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(docs.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};CLANG=${COHORT_CLANG};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools")
endfunction()

add_docs_test(links test_links.py)
add_docs_test(reference test_reference.py)
add_docs_test(walkthroughs test_walkthroughs.py OnTheCpu Comparison)
add_docs_test(walkthroughs.gpu test_walkthroughs.py OnAGpu)
cohort_quick_tests(docs.links docs.reference)

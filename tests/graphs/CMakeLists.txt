set(sources async_alloc_test.cpp graph_misuse_test.cpp graph_test.cpp graph_update_test.cpp)

cohort_test_program(graphs_test ROUTE plugin LEVEL O1 SPIRV SOURCES ${sources})
cohort_test_on(graphs_test 16 32 64 sim:nvidia cuda specialised opencl)

cohort_test_program(graphs_checked ROUTE plugin LEVEL O0 SOURCES ${sources} OPTIONS --gpu=none ${fullest_check})
cohort_add_checked_test(NAME graphs_checked COMMAND graphs_checked --gtest_brief=1 SUB_GROUP_SIZES 16 32 64 SEEDS 1
                        PROPERTIES TIMEOUT 600)

# For scripts/sanitize.
cohort_test_program(graphs_linked ROUTE linked LEVEL O0 SOURCES ${sources} EXCLUDE_FROM_ALL)

cohort_quick_tests(graphs_test.cpu32 graphs_test.cuda NEEDS graphs_test)

set(sources async_copy_test.cpp cluster_collectives_test.cpp cluster_launch_test.cpp split_barrier_test.cpp)

cohort_test_program(clusters_O2 ROUTE plugin LEVEL O2 SPIRV SOURCES ${sources})
cohort_test_on(clusters_O2 4 16 32 64 fibers sim:nvidia sim:amd cuda specialised opencl)
cohort_test_program(clusters_O0 ROUTE plugin LEVEL O0 SOURCES ${sources})
cohort_test_on(clusters_O0 32 cuda)
# This one has the CPU run the algorithms that a GPU runs.
cohort_test_program(clusters_linked ROUTE linked LEVEL O0 SOURCES ${sources})
target_compile_definitions(clusters_linked PRIVATE COHORT_PORTABLE_COLLECTIVES)
cohort_test_on(clusters_linked 4 32)

cohort_test_program(clusters_checked ROUTE plugin LEVEL O1 SOURCES ${sources} OPTIONS --gpu=none ${fullest_check})
cohort_add_checked_test(NAME clusters_checked COMMAND clusters_checked --gtest_brief=1 SUB_GROUP_SIZES 16 32 64 SEEDS 1
                        PROPERTIES TIMEOUT 600)

cohort_quick_tests(clusters_O2.cpu32 clusters_O2.cuda NEEDS clusters_O2)

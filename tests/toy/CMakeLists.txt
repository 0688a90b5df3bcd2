# A whole target and back end from outside the product's folders, as CONTRIBUTING.md describes them.

# What links this has its kernels compiled for the toy. As objects, since nothing refers to the one that registers it.
add_library(toy OBJECT backend/toy_backend.cpp backend/work_group.cpp)
target_compile_definitions(toy PUBLIC COHORT_TARGET_FOLDER=toy/target)
target_include_directories(toy PUBLIC .. PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_options(toy PUBLIC -O0 -Wconversion)
target_link_libraries(toy PUBLIC cohort_static cohort_warnings)

add_executable(toy_test toy_test.cpp)
target_link_libraries(toy_test PRIVATE toy GTest::gtest_main)
cohort_test_on(toy_test toy cpu)
set_property(TEST toy_test.toy APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-OnTheCpu.*")
set_property(TEST toy_test.cpu APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=OnTheCpu.*")

add_test(NAME toy_contract COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_contract.py")
set_tests_properties(toy_contract PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")

cohort_quick_tests(toy_test.toy toy_test.cpu toy_contract NEEDS toy_test)

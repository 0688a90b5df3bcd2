# CMake's own link line joins a program to a static library of device code, which is built at another level.
add_library(device_library STATIC branches.cpp leaves.cpp)
target_compile_options(device_library PRIVATE -O0)
set_property(TARGET device_library PROPERTY LINK_LIBRARIES cohort_warnings)
cohort_test_gpu_option(gpu TRUE)
add_sycl_to_target(TARGET device_library OPTIONS ${gpu})

cohort_test_program(linking_test ROUTE plugin LEVEL O2 SPIRV SOURCES device_global_test.cpp external_test.cpp)
if(COHORT_CLANG)
  target_sources(linking_test PRIVATE device_only_test.cpp)
endif()
target_link_libraries(linking_test PRIVATE device_library)
cohort_test_on(linking_test cpu sim:amd cuda opencl)
cohort_quick_tests(linking_test.cpu linking_test.cuda NEEDS linking_test)
# Only an empty COHORT_DEVICE shows both kinds of device.
add_test(NAME linking_test.every_device COMMAND linking_test --gtest_filter=DeviceGlobal.EachDeviceHasItsOwn)
set_tests_properties(linking_test.every_device PROPERTIES ENVIRONMENT "COHORT_DEVICE=;${opencl_environment}")

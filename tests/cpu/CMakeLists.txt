# The parts of the CPU back end, each alone.
add_executable(cpu_parts_test fiber_test.cpp group_queue_test.cpp group_waits_test.cpp seeded_random_test.cpp)

# Fibers as every processor but x86-64 has them.
add_executable(portable_switch_test fiber_test.cpp kernels_on_fibers_test.cpp)

foreach(program cpu_parts_test portable_switch_test)
  target_link_libraries(${program} PRIVATE cohort_static cohort_build_settings GTest::gtest_main)
  target_compile_options(${program} PRIVATE -O0)
  cohort_unity_build(${program})
endforeach()

add_test(NAME cpu.parts COMMAND cpu_parts_test --gtest_brief=1)
add_test(NAME cpu.portable_switch COMMAND portable_switch_test --gtest_brief=1)
set_tests_properties(cpu.portable_switch PROPERTIES ENVIRONMENT COHORT_DEVICE=cpu TIMEOUT 120)
cohort_quick_tests(cpu.parts NEEDS cpu_parts_test)

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

# Here that takes a copy of the back end, which the linker prefers to the one in the runtime's archive.
set(back_end "${PROJECT_SOURCE_DIR}/src/backends/cpu")
file(GLOB sources CONFIGURE_DEPENDS "${back_end}/*/*.cpp")
add_library(portable_back_end OBJECT ${sources})
target_compile_definitions(portable_back_end PUBLIC COHORT_PORTABLE_SWITCH)
target_compile_options(portable_back_end PRIVATE -O0)
target_include_directories(portable_back_end PRIVATE "$<TARGET_PROPERTY:cohort_objects,INCLUDE_DIRECTORIES>")
target_link_libraries(portable_back_end PRIVATE cohort_runtime_settings)
cohort_unity_build(portable_back_end)
target_link_libraries(portable_switch_test PRIVATE portable_back_end)

# The inline switch names the registers of instruction sets that no other build asks for.
if(COHORT_CLANG)
  add_test(NAME cpu.switch_builds_for_apx COMMAND "${COHORT_CLANG}" -std=c++20 -O2 -mapxf -mavx512f -Werror
    "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/src"
    -c "${back_end}/stacks/fiber.cpp" -o switch_for_apx.o)
endif()

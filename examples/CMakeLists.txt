include(../cmake/NvccProgram.cmake)

set(best_route "")
if(COHORT_CLANG AND COHORT_CUDA_ROOT)
  set(best_route "--gpu=${COHORT_TEST_GPU}")
endif()

function(example name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cohort_warnings)
  add_sycl_to_target(TARGET ${name} OPTIONS ${ARGN})
endfunction()

# Each example checks its own results, so a small run of it is a test.
function(example_test name sub_group_size)
  add_test(NAME example.${name}.cpu${sub_group_size} COMMAND ${ARGN})
  set_tests_properties(example.${name}.cpu${sub_group_size} PROPERTIES
    ENVIRONMENT "COHORT_DEVICE=cpu;COHORT_SUB_GROUP_SIZE=${sub_group_size}" TIMEOUT 300)
endfunction()

example(bfs bfs/main.cpp ${best_route})
example(bfs_library bfs/main.cpp "--cxx=${CMAKE_CXX_COMPILER}")
example(bfs_timeline bfs/main.cpp ${best_route} --timeline)
example(conjugate_gradients conjugate_gradients.cpp ${best_route})
example(histogram histogram.cpp ${best_route})
example(work_stealing work_stealing.cpp ${best_route} --timeline)
if(COHORT_CUDA_ROOT)
  nvcc_program(device_headers device_headers.cu)
endif()

foreach(size 1 8 32 64)
  foreach(program bfs bfs_library)
    foreach(graph road power-law)
      example_test(${program}.${graph} ${size} ${program} --graph=${graph} --vertices=30000 --runs=1)
    endforeach()
  endforeach()
endforeach()
example_test(conjugate_gradients 32 conjugate_gradients --unknowns=2000 --runs=1)
example_test(histogram 32 histogram --values=20000)
example_test(work_stealing 32 work_stealing --tiles=9 --runs=1)

foreach(program bfs conjugate_gradients histogram work_stealing)
  add_test(NAME example.${program}.cuda COMMAND ${program})
  set_tests_properties(example.${program}.cuda PROPERTIES
    ENVIRONMENT COHORT_DEVICE=cuda SKIP_REGULAR_EXPRESSION "^COHORT_DEVICE=cuda: " TIMEOUT 300)
endforeach()

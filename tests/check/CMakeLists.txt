add_library(corpus_main OBJECT main.cpp)
target_link_libraries(corpus_main PUBLIC cohort cohort_warnings)
target_include_directories(corpus_main PUBLIC ..)
set_source_files_properties(stacks.cpp PROPERTIES COMPILE_OPTIONS -g1)

# checked_program(name plugin|library O0|O2 SOURCES ... [OPTIONS cohort++ options...])
function(checked_program name route level)
  cmake_parse_arguments(PARSE_ARGV 3 given "" "" "SOURCES;OPTIONS")
  if(route STREQUAL "library")
    list(APPEND given_OPTIONS "--cxx=${CMAKE_CXX_COMPILER}")
  else()
    list(APPEND given_OPTIONS --gpu=none)
  endif()
  add_executable(${name} ${given_SOURCES})
  target_compile_options(${name} PRIVATE -${level})
  target_include_directories(${name} PRIVATE ..)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)  # The headers take longer than the kernels.
  target_link_libraries(${name} PRIVATE cohort_warnings)
  add_sycl_to_target(TARGET ${name} OPTIONS ${given_OPTIONS})
endfunction()

function(script_test name script)
  add_test(NAME check.${name} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(check.${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endfunction()

set(misuses clusters.cpp collectives.cpp indices.cpp stacks.cpp)
set(races overlaps.cpp races.cpp)
foreach(route plugin library)
  foreach(level O0 O2)
    set(build ${route}_${level})
    checked_program(misuses_${build} ${route} ${level} SOURCES ${misuses} $<TARGET_OBJECTS:corpus_main>)
    script_test(misuses_${build} test_corpus.py $<TARGET_FILE:misuses_${build}> ${misuses})
    checked_program(races_${build} ${route} ${level} SOURCES ${races} $<TARGET_OBJECTS:corpus_main> OPTIONS --races)
    script_test(races_${build} test_corpus.py $<TARGET_FILE:races_${build}> ${races})
  endforeach()
endforeach()

if(COHORT_CLANG)
  add_library(unchecked_library OBJECT unchecked_library.cpp)
  target_link_libraries(unchecked_library PRIVATE cohort cohort_warnings)
  foreach(level O0 O2)
    checked_program(memory_${level} plugin ${level} OPTIONS --check
      SOURCES graphs.cpp memory.cpp memory_probes.cpp order.cpp
              $<TARGET_OBJECTS:corpus_main> $<TARGET_OBJECTS:unchecked_library>)
    script_test(memory_${level} test_memory.py $<TARGET_FILE:memory_${level}> graphs.cpp memory.cpp order.cpp)
  endforeach()
  # Optimised, --check runs vector code first, which must let no other kind of fault through.
  target_sources(memory_O2 PRIVATE clusters.cpp collectives.cpp indices.cpp ${races})
  script_test(screened test_corpus.py $<TARGET_FILE:memory_O2> --check clusters.cpp collectives.cpp indices.cpp ${races})
endif()

target_sources(misuses_plugin_O2 PRIVATE probes.cpp)
target_sources(races_plugin_O2 PRIVATE race_limit.cpp)
script_test(behaviour test_behaviour.py $<TARGET_FILE:misuses_plugin_O2> $<TARGET_FILE:races_plugin_O2>)

cohort_quick_tests(check.misuses_plugin_O2 check.races_plugin_O2 check.behaviour NEEDS misuses_plugin_O2 races_plugin_O2)

script_test(debugging_library test_debugging.py $<TARGET_FILE:cohort++> "--cxx=${CMAKE_CXX_COMPILER}")
script_test(debugging_plugin test_debugging.py $<TARGET_FILE:cohort++> --gpu=none)
# For scripts/sanitize. It links the runtime directly, so that the tools need not be built.
add_executable(debugging EXCLUDE_FROM_ALL debugging.cpp)
target_link_libraries(debugging PRIVATE corpus_main)

checked_program(random_kernels library O2 SOURCES random_kernels.cpp)
checked_program(random_kernels_races plugin O2 SOURCES random_kernels.cpp OPTIONS --races)
cohort_add_checked_test(NAME check.random_kernels COMMAND random_kernels 200 SUB_GROUP_SIZES 1 4 32 DEVICES sim:amd SEEDS 3)
cohort_add_checked_test(NAME check.random_kernels_races COMMAND random_kernels_races 100 SUB_GROUP_SIZES 8 32 DEVICES sim:amd SEEDS 2)

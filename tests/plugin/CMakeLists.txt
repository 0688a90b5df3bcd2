if(NOT COHORT_CLANG)
  return()
endif()

cmake_path(GET COHORT_CLANG PARENT_PATH llvm_tools)
find_program(COHORT_LIT NAMES lit llvm-lit HINTS "${llvm_tools}")
if(COHORT_LIT AND EXISTS "${llvm_tools}/FileCheck")
  add_test(NAME plugin.lit COMMAND "${COHORT_LIT}" -sv -j1 "-Dplugin=$<TARGET_FILE:cohort-plugin-loader>"
                                   "-Dtools=${llvm_tools}" "${CMAKE_CURRENT_SOURCE_DIR}")
else()
  add_test(NAME plugin.lit COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: lit and FileCheck are in llvm-22-tools")
  set_tests_properties(plugin.lit PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endif()
cohort_quick_tests(plugin.lit NEEDS cohort-plugin)

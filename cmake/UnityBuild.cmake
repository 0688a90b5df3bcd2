# cohort_unity_build(target)
#
# Has the target's sources compiled as one file for each folder, since the headers that they share take longer than
# they do. So names in the unnamed namespaces of one folder must differ.
function(cohort_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${COHORT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  # By the end of the directory, the target has all its sources.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL cohort_group_by_folder [[${target}]])")
endfunction()

function(cohort_group_by_folder target)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_property(home TARGET ${target} PROPERTY SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(LENGTH sources count)
  if(count LESS 2)
    return()
  endif()
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${home}" NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE folder)
    # Such as src/runtime or src/backends/cpu, with the folders below it.
    cmake_path(REMOVE_FILENAME folder)
    string(REGEX MATCH "^[^/]+(/backends)?(/[^/]+)?" folder "${folder}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# What is installed besides the targets: the headers, the CMake package and the pkg-config file. Each finds the
# rest from its own place, so the tree can be moved, or packed by CPack.

include(CMakePackageConfigHelpers)
cmake_path(GET COHORT_HWLOC_LIBRARY PARENT_PATH hwloc_directory)
write_basic_package_version_file(CohortConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/CohortConfig.cmake.in package/CohortConfig.cmake @ONLY)
configure_file(cmake/cohort.pc.in package/cohort.pc @ONLY)

install(DIRECTORY include/ DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/cohort)
install(EXPORT CohortTargets NAMESPACE Cohort:: DESTINATION lib/cmake/Cohort)
install(FILES cmake/AddSyclToTarget.cmake cmake/CohortCheckedTest.cmake "${PROJECT_BINARY_DIR}/package/CohortConfig.cmake"
              "${PROJECT_BINARY_DIR}/CohortConfigVersion.cmake" DESTINATION lib/cmake/Cohort)
install(FILES "${PROJECT_BINARY_DIR}/package/cohort.pc" DESTINATION lib/pkgconfig)

if(COHORT_PACKAGE)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME cohort)
  set(CPACK_PACKAGE_VERSION "${PROJECT_VERSION}")
  set(CPACK_PACKAGE_FILE_NAME "cohort-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git(/|$)" "^${PROJECT_BINARY_DIR}/")
  include(CPack)
endif()

# lib/cohort/oneapi: Cohort's files under the names that build systems written for oneAPI look for. Links to them
# are relative, so the tree can be moved. cohort++ sees by which name it was started.
set(folder "${PROJECT_BINARY_DIR}/lib/cohort/oneapi")

# `name` is within the folder, and `original` within the prefix.
function(cohort_oneapi_link name original)
  cmake_path(GET name PARENT_PATH parent)
  file(MAKE_DIRECTORY "${folder}/${parent}")
  file(RELATIVE_PATH relative "${folder}/${parent}" "${PROJECT_BINARY_DIR}/${original}")
  file(CREATE_LINK "${relative}" "${folder}/${name}" SYMBOLIC)
endfunction()

foreach(compiler icpx clang++ icx clang)
  cohort_oneapi_link(bin/${compiler} bin/cohort++)
endforeach()
cohort_oneapi_link(lib/libsycl.so lib/libcohort.so)
# What is linked with libsycl.so asks for the runtime by its own name, along a run path to this folder.
cohort_oneapi_link(lib/libcohort.so.${COHORT_ABI} lib/libcohort.so.${COHORT_ABI})
foreach(headers sycl cohort CL/sycl.hpp)
  cohort_oneapi_link(include/${headers} include/${headers})
endforeach()
# For -ipo, CMake would otherwise take those of any LLVM on PATH, which may not read this one's objects.
cmake_path(GET COHORT_CLANG PARENT_PATH llvm_tools)
foreach(tool llvm-ar llvm-ranlib)
  file(CREATE_LINK "${llvm_tools}/${tool}" "${folder}/bin/${tool}" SYMBOLIC)
endforeach()
configure_file(cl.h "${folder}/include/CL/cl.h" COPYONLY)
configure_file(IntelSYCLConfig.cmake "${folder}/lib/cmake/IntelSYCL/IntelSYCLConfig.cmake" COPYONLY)

install(DIRECTORY "${folder}" DESTINATION lib/cohort)

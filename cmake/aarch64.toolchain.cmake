# For 64-bit Arm, with Debian's g++-aarch64-linux-gnu. scripts/cross unpacks the libraries that Cohort needs in sysroot/.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

set(sysroot "${CMAKE_BINARY_DIR}/sysroot")
set(libraries "${sysroot}/usr/lib/aarch64-linux-gnu")
list(APPEND CMAKE_PREFIX_PATH "${sysroot}/usr")
list(APPEND CMAKE_INCLUDE_PATH "${sysroot}/usr/include")
# hwloc keeps one header apart for each architecture.
set(CMAKE_CXX_FLAGS_INIT "-isystem \"${sysroot}/usr/include/aarch64-linux-gnu\"")
set(CMAKE_EXE_LINKER_FLAGS_INIT "\"-Wl,-rpath-link,${libraries}\"")

# Finds what Cohort is built with, and says what is off and how to turn it on.

find_path(COHORT_BOOST_INCLUDE_DIR boost/context/fiber.hpp HINTS ENV BOOST_ROOT PATH_SUFFIXES include)
find_library(COHORT_BOOST_CONTEXT_LIBRARY libboost_context.a HINTS ENV BOOST_ROOT PATH_SUFFIXES lib)
if(NOT COHORT_BOOST_INCLUDE_DIR OR NOT COHORT_BOOST_CONTEXT_LIBRARY)
  message(FATAL_ERROR "Cohort needs the static Boost.Context library. Install libboost-context-dev, or set BOOST_ROOT.")
endif()

find_path(COHORT_HWLOC_INCLUDE_DIR hwloc.h)
find_library(COHORT_HWLOC_LIBRARY hwloc)
if(NOT COHORT_HWLOC_INCLUDE_DIR OR NOT COHORT_HWLOC_LIBRARY)
  message(FATAL_ERROR "Cohort needs hwloc 2. Install libhwloc-dev, or add its prefix to CMAKE_PREFIX_PATH.")
endif()

# For the tools. Both are headers alone, so an installed Cohort needs neither.
find_package(CLI11 2.1 QUIET)
find_package(nlohmann_json 3.11 QUIET)
if(NOT CLI11_FOUND OR NOT nlohmann_json_FOUND)
  message(FATAL_ERROR "Cohort needs CLI11 2.1 and nlohmann/json 3.11, or later ones. Install libcli11-dev and "
                      "nlohmann-json3-dev, or add their prefixes to CMAKE_PREFIX_PATH.")
endif()

# Another version must not get into the cache, where it would hide a 22 that is installed later.
function(cohort_require_llvm_22 is_acceptable candidate)
  execute_process(COMMAND "${candidate}" --version OUTPUT_VARIABLE version)
  if(NOT version MATCHES "^22\\.")
    set(${is_acceptable} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(COHORT_CLANG "")
if(COHORT_ENABLE_PLUGIN)
  find_program(COHORT_LLVM_CONFIG NAMES llvm-config-22 llvm-config VALIDATOR cohort_require_llvm_22)
endif()
if(COHORT_ENABLE_PLUGIN AND COHORT_LLVM_CONFIG)
  execute_process(COMMAND "${COHORT_LLVM_CONFIG}" --version --bindir --includedir --libdir OUTPUT_VARIABLE llvm_facts)
  if(llvm_facts MATCHES "^22\\.[^\n]*\n([^\n]*)\n([^\n]*)\n([^\n]*)")
    if(EXISTS "${CMAKE_MATCH_1}/clang++" AND EXISTS "${CMAKE_MATCH_2}/llvm/Plugins/PassPlugin.h" AND
       EXISTS "${CMAKE_MATCH_3}/libclangOptions.a")
      set(COHORT_CLANG "${CMAKE_MATCH_1}/clang++")
      set(COHORT_LLVM_INCLUDE_DIR "${CMAKE_MATCH_2}")
      # For cohort++. Loading LLVM's shared libraries would add a tenth of a second to each command.
      set(COHORT_OPTION_LIBRARIES clangOptions LLVMOption LLVMSupport LLVMDemangle)
      list(TRANSFORM COHORT_OPTION_LIBRARIES REPLACE ".+" "${CMAKE_MATCH_3}/lib\\0.a")
    endif()
  endif()
endif()
if(COHORT_CLANG)
  message(STATUS "Cohort: the plugin route is on, with ${COHORT_CLANG}")
else()
  message(STATUS "Cohort: the plugin route is off, and GPU code with it. To turn it on, install clang-22, "
                 "llvm-22-dev and libclang-22-dev (or set COHORT_LLVM_CONFIG), with COHORT_ENABLE_PLUGIN=ON")
endif()

set(COHORT_CUDA_ROOT "")
if(COHORT_ENABLE_CUDA)
  find_program(COHORT_PTXAS ptxas HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(COHORT_ENABLE_CUDA AND COHORT_PTXAS)
  file(REAL_PATH "${COHORT_PTXAS}" ptxas)
  string(REGEX REPLACE "/bin/ptxas$" "" toolkit "${ptxas}")
  find_path(COHORT_CUDA_INCLUDE_DIR cuda.h PATHS "${toolkit}" NO_DEFAULT_PATH NO_CACHE
            PATH_SUFFIXES include targets/x86_64-linux/include targets/sbsa-linux/include)
  if(COHORT_CUDA_INCLUDE_DIR AND EXISTS "${toolkit}/nvvm/libdevice/libdevice.10.bc")
    set(COHORT_CUDA_ROOT "${toolkit}")
  endif()
endif()
if(COHORT_CUDA_ROOT)
  find_package(ZLIB QUIET)
  if(NOT ZLIB_FOUND)
    message(FATAL_ERROR "With CUDA, Cohort needs zlib. Install zlib1g-dev, or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
  message(STATUS "Cohort: CUDA is on, with ${COHORT_CUDA_ROOT}")
else()
  message(STATUS "Cohort: CUDA is off. To turn it on, install the CUDA toolkit and set CUDA_HOME, with "
                 "COHORT_ENABLE_CUDA=ON")
endif()

find_path(COHORT_OPENCL_INCLUDE_DIR CL/cl_ext.h)
if(COHORT_OPENCL_INCLUDE_DIR)
  # Headers from before 2022 lack Intel's unified shared memory.
  file(STRINGS "${COHORT_OPENCL_INCLUDE_DIR}/CL/cl_ext.h" recent REGEX "CL_DEVICE_IP_VERSION_INTEL")
endif()
if(COHORT_OPENCL_INCLUDE_DIR AND recent)
  message(STATUS "Cohort: OpenCL is on, with the headers in ${COHORT_OPENCL_INCLUDE_DIR}")
else()
  set(COHORT_OPENCL_INCLUDE_DIR "")
  message(STATUS "Cohort: OpenCL is off. To turn it on, install opencl-c-headers, of 2022 or later")
endif()

set(COHORT_OPTIONS "" CACHE STRING "Options of cohort++ for every SYCL target, such as --gpu=sm_90")

# add_sycl_to_target(TARGET target [SOURCES ...] [OPTIONS ...])
#
# Has cohort++ compile the target's C++ sources, and links the runtime. OPTIONS are cohort++'s own, and follow
# COHORT_OPTIONS. SOURCES is accepted as other implementations spell it; every source of the target is SYCL.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 given "" TARGET "SOURCES;OPTIONS")
  if(NOT TARGET "${given_TARGET}")
    message(FATAL_ERROR "add_sycl_to_target: '${given_TARGET}' is no target. Call add_sycl_to_target(TARGET name).")
  endif()
  get_property(prefix GLOBAL PROPERTY COHORT_PREFIX)
  set(options ${COHORT_OPTIONS} ${given_OPTIONS})

  set_target_properties(${given_TARGET} PROPERTIES COHORT_IS_SYCL TRUE COHORT_OPTIONS "${options}")
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL cohort_set_launcher [[${given_TARGET}]])")

  set(libraries Cohort::cohort)
  get_property(type TARGET ${given_TARGET} PROPERTY TYPE)
  if("-static-libcohort" IN_LIST options)
    if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
      message(FATAL_ERROR "add_sycl_to_target: -static-libcohort is for a program, and '${given_TARGET}' is a shared "
                          "library. A process must have one runtime: leave the option out for this target.")
    endif()
    set(libraries "$<LINK_LIBRARY:WHOLE_ARCHIVE,Cohort::static>")
    set_property(TARGET ${given_TARGET} APPEND PROPERTY LINK_OPTIONS "-Wl,--dynamic-list=${prefix}/lib/cohort/exports.list")
  else()
    # For a project that builds Cohort itself, and so installs it beside its own programs.
    set_property(TARGET ${given_TARGET} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib")
  endif()
  list(PREPEND libraries Cohort::module)
  if("--check" IN_LIST options)
    list(PREPEND libraries Cohort::check)
  elseif("--races" IN_LIST options)
    list(PREPEND libraries Cohort::races)
  endif()
  # Set directly, since target_link_libraries would tie the caller to one of its two signatures.
  set_property(TARGET ${given_TARGET} APPEND PROPERTY LINK_LIBRARIES ${libraries})
  set_property(TARGET ${given_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${libraries})
  add_dependencies(${given_TARGET} Cohort::cohort++)
endfunction()

# Runs once the project has been read, when the target has any launcher of its own, such as ccache.
function(cohort_set_launcher target)
  get_property(prefix GLOBAL PROPERTY COHORT_PREFIX)
  get_property(options TARGET ${target} PROPERTY COHORT_OPTIONS)
  get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  if(NOT "--launcher" IN_LIST launcher)
    list(TRANSFORM launcher PREPEND --through=)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "${prefix}/bin/cohort++" ${options} ${launcher} --launcher)
  endif()
endfunction()

# The runtime is static, so that a program carries it to any machine. Boost.Context's few objects go into the
# same archive, so that users need no Boost.
set(context_directory "${CMAKE_CURRENT_BINARY_DIR}/boost_context")
file(MAKE_DIRECTORY "${context_directory}")
execute_process(COMMAND "${CMAKE_AR}" t "${COHORT_BOOST_CONTEXT_LIBRARY}" OUTPUT_VARIABLE members
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "(jump|make)_[^\n]*" context_objects "${members}")
execute_process(COMMAND "${CMAKE_AR}" xo "${COHORT_BOOST_CONTEXT_LIBRARY}" ${context_objects}
                WORKING_DIRECTORY "${context_directory}" COMMAND_ERROR_IS_FATAL ANY)
list(TRANSFORM context_objects PREPEND "${context_directory}/")

add_library(cohort STATIC
  api/buffer.cpp
  api/context.cpp
  api/device.cpp
  api/event.cpp
  api/exception.cpp
  api/handler.cpp
  api/handler_buffers.cpp
  api/interop.cpp
  api/kernel.cpp
  api/platform.cpp
  api/queue.cpp
  api/reduction.cpp
  api/stream.cpp
  api/usm.cpp
  cpu/cpu_device.cpp
  cpu/cpu_executor.cpp
  cpu/fiber.cpp
  cpu/hardware_facts.cpp
  cpu/scheduler.cpp
  cpu/stack_pool.cpp
  cpu/topology.cpp
  cpu/wait_report.cpp
  cpu/work_group.cpp
  cpu/work_item_calls.cpp
  cpu/worker_pool.cpp
  runtime/access_order.cpp
  runtime/buffer.cpp
  runtime/command.cpp
  runtime/device.cpp
  runtime/device_globals.cpp
  runtime/discovery.cpp
  runtime/error_log.cpp
  runtime/host_threads.cpp
  runtime/launch_check.cpp
  runtime/process_exit.cpp
  runtime/queue.cpp
  runtime/rank.cpp
  runtime/settings.cpp
  runtime/text.cpp
  timeline/recorder.cpp
  ${context_objects})
add_library(Cohort::cohort ALIAS cohort)
include(timeline/sources.cmake)

if(COHORT_CUDA_ROOT)
  target_sources(cohort PRIVATE
    cuda/cuda_device.cpp
    cuda/cuda_executor.cpp
    cuda/device_facts.cpp
    cuda/driver.cpp
    cuda/module_table.cpp
    cuda/stream.cpp)
  target_include_directories(cohort SYSTEM PRIVATE "${COHORT_CUDA_ROOT}/include")
else()
  target_sources(cohort PRIVATE cuda/no_cuda.cpp)
endif()

target_compile_features(cohort PUBLIC cxx_std_20)
target_include_directories(cohort PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:include>")
target_include_directories(cohort SYSTEM PRIVATE "${COHORT_BOOST_INCLUDE_DIR}" "${COHORT_HWLOC_INCLUDE_DIR}")
target_link_libraries(cohort PRIVATE
  "$<BUILD_INTERFACE:cohort_build_settings>" "$<BUILD_INTERFACE:${COHORT_HWLOC_LIBRARY}>" -pthread ${CMAKE_DL_LIBS})
set_target_properties(cohort PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
# The scheduler's calls to itself can then be inlined.
target_compile_options(cohort PRIVATE -fno-semantic-interposition)
install(TARGETS cohort EXPORT CohortTargets ARCHIVE DESTINATION lib)

target_sources(cohort_objects PRIVATE
  backend.cpp
  device.cpp
  device_globals.cpp
  error_log.cpp
  executor.cpp
  host_threads.cpp
  images.cpp
  kernel_text.cpp
  launch_check.cpp
  modules.cpp
  scratch_pool.cpp
  settings.cpp
  commands/access_order.cpp
  commands/buffer_history.cpp
  commands/command.cpp
  commands/command_graph.cpp
  commands/device_backlog.cpp
  commands/device_waits.cpp
  commands/error_trail.cpp
  commands/placeholders.cpp
  commands/postponed_starts.cpp
  commands/queue.cpp
  commands/synchronous_device.cpp
  commands/waiting.cpp
  memory/buffer.cpp
  memory/deferred_release.cpp
  memory/shared_mutexes.cpp
  process/exit.cpp)
# The workers' state is static TLS already, so the rest may as well be reached without a call.
target_compile_options(cohort_objects PRIVATE -ftls-model=initial-exec)

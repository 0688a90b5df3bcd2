target_sources(cohort_objects PRIVATE
  access_order.cpp
  buffer.cpp
  command.cpp
  command_graph.cpp
  deferred_release.cpp
  device.cpp
  device_backlog.cpp
  device_filter.cpp
  device_globals.cpp
  device_waits.cpp
  discovery.cpp
  error_log.cpp
  error_trail.cpp
  host_threads.cpp
  launch_check.cpp
  placeholders.cpp
  process_exit.cpp
  queue.cpp
  settings.cpp
  waiting.cpp)
# The workers' state is static TLS already, so the rest may as well be reached without a call.
target_compile_options(cohort_objects PRIVATE -ftls-model=initial-exec)

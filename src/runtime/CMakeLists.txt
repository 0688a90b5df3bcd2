target_sources(cohort_objects PRIVATE
  access_order.cpp
  buffer.cpp
  command.cpp
  device.cpp
  device_filter.cpp
  device_globals.cpp
  discovery.cpp
  error_log.cpp
  host_threads.cpp
  launch_check.cpp
  misspelling.cpp
  process_exit.cpp
  queue.cpp
  rank.cpp
  settings.cpp
  text.cpp)

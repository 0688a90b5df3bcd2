target_sources(cohort_objects PRIVATE
  device_log.cpp
  fatal_signals.cpp
  recorder.cpp)

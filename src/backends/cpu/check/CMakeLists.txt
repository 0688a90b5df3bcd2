target_sources(cohort_objects PRIVATE
  call.cpp
  call_log.cpp
  findings.cpp
  monitor.cpp
  report.cpp
  source_lines.cpp
  spin_watch.cpp)

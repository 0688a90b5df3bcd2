target_sources(cohort_objects PRIVATE
  device_log.cpp
  last_words.cpp
  recorder.cpp)

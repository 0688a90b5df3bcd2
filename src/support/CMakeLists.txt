target_sources(cohort_objects PRIVATE
  affinity.cpp
  assert.cpp
  cache.cpp
  file_descriptor.cpp
  fork.cpp
  misspelling.cpp
  rank.cpp
  signals.cpp
  text.cpp
  thread_census.cpp
  threads.cpp)

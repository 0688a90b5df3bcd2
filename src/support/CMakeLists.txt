target_sources(cohort_objects PRIVATE
  affinity.cpp
  fork.cpp
  misspelling.cpp
  rank.cpp
  signals.cpp
  text.cpp
  threads.cpp)

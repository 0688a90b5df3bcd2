target_sources(cohort_unwatched PRIVATE
  arena.cpp
  checker.cpp
  command_order.cpp
  definedness.cpp
  evidence.cpp
  heap.cpp
  history.cpp
  host_accesses.cpp
  launch_memory.cpp
  local_frame.cpp
  transfers.cpp)

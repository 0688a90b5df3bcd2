# Includes point one way: check < check/races < stacks < launch < {fibers, vector} < worker < device.
target_sources(cohort_objects PRIVATE
  device/cpu_device.cpp
  device/cpu_executor.cpp
  device/hardware_facts.cpp
  device/residency.cpp
  device/topology.cpp
  device/worker_pool.cpp
  fibers/dispatcher.cpp
  fibers/divergent_shuffles.cpp
  fibers/group_waits.cpp
  fibers/open_waits.cpp
  fibers/program_order.cpp
  fibers/scheduler.cpp
  fibers/seeded_schedule.cpp
  fibers/supervisor.cpp
  fibers/watchdog.cpp
  fibers/work_item_calls.cpp
  launch/barrier_progress.cpp
  launch/faults.cpp
  launch/fiber_host.cpp
  launch/root_barrier.cpp
  launch/wait_report.cpp
  launch/wide_barriers.cpp
  stacks/address_space.cpp
  stacks/fiber.cpp
  stacks/portable_switch.cpp
  stacks/sanitizers.cpp
  stacks/stack_pool.cpp
  vector/absent_lanes.cpp
  vector/screen_calls.cpp
  vector/vector_calls.cpp
  vector/vector_layout.cpp
  vector/vector_runner.cpp
  worker/checked_calls.cpp
  worker/group_calls.cpp
  worker/overflow.cpp
  worker/worker.cpp)
# These are entered as one fiber and left as another.
set_source_files_properties(stacks/fiber.cpp stacks/portable_switch.cpp TARGET_DIRECTORY cohort_objects PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)

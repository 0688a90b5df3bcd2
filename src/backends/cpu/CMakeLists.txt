# Includes point one way: check < check/races < stacks < launch < fibers < vector < worker < device.
target_sources(cohort_objects PRIVATE
  device/cpu_device.cpp
  device/cpu_executor.cpp
  device/hardware_facts.cpp
  device/residency.cpp
  device/topology.cpp
  device/worker_pool.cpp
  fibers/wait_report.cpp
  fibers/work_group.cpp
  stacks/address_space.cpp
  stacks/fiber.cpp
  stacks/sanitizers.cpp
  stacks/stack_pool.cpp
  vector/absent_lanes.cpp
  vector/vector_layout.cpp
  worker/checked_calls.cpp
  worker/interruption.cpp
  worker/overflow.cpp
  worker/root_schedule.cpp
  worker/scheduler.cpp
  worker/seeded_schedule.cpp
  worker/supervision.cpp
  worker/vector_calls.cpp
  worker/vector_schedule.cpp
  worker/watchdog.cpp
  worker/work_item_calls.cpp)

target_sources(cohort_objects PRIVATE
  buffer.cpp
  context.cpp
  device.cpp
  event.cpp
  exception.cpp
  handler.cpp
  handler_buffers.cpp
  interop.cpp
  kernel.cpp
  platform.cpp
  queue.cpp
  reduction.cpp
  stream.cpp
  usm.cpp)

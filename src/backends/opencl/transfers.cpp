#include "backends/opencl/transfers.hpp"

#include <algorithm>
#include <bit>

namespace cohort::opencl {
namespace {

using sycl::detail::operation;
using sycl::detail::operation_kind;

void copy(const usm_functions& usm, command_end& end, void* destination, const void* source,
          std::size_t bytes) {
  check(end.try_step([&](auto... events) {
    return usm.clEnqueueMemcpyINTEL(end.queue, CL_FALSE, destination, source, bytes, events...);
  }),
        "a copy");
}

void fill(const usm_functions& usm, command_end& end, const operation& work, std::byte* start,
          std::size_t bytes) {
  constexpr std::size_t longest_pattern = 128;
  const std::size_t size = work.pattern_bytes;
  const void* const pattern = end.keep(work.payload.get(), size);
  // A driver may fill only its own memory.
  if (std::has_single_bit(size) && size <= longest_pattern &&
      reinterpret_cast<std::uintptr_t>(start) % size == 0 && end.try_step([&](auto... events) {
        return usm.clEnqueueMemFillINTEL(end.queue, start, pattern, size, bytes, events...);
      }) == CL_SUCCESS)
    return;
  // Any other pattern doubles itself.
  copy(usm, end, start, pattern, size);
  for (std::size_t done = size; done < bytes; done *= 2)
    copy(usm, end, start + done, start, std::min(done, bytes - done));
}

}  // namespace

void enqueue_transfer(const operation& work, opencl_device& device, command_end& end) {
  const usm_functions& usm = device.driver.usm;
  const auto write = [&](void* destination, const void* source, std::size_t bytes) {
    if (bytes == 0) return;
    work.kind == operation_kind::fill
        ? fill(usm, end, work, static_cast<std::byte*>(destination), bytes)
        : copy(usm, end, device.globals.address_for(destination), device.globals.address_for(source), bytes);
  };
  if (work.kind == operation_kind::copy || work.kind == operation_kind::fill)
    write(work.destination, work.source, work.bytes);
  for (const sycl::detail::strided_rows& rows : work.rows) {
    for (std::size_t row = 0; row < rows.count; ++row)
      write(rows.destination + row * rows.destination_pitch, rows.source + row * rows.source_pitch,
            rows.bytes);
  }
  // It is a hint, so no refusal matters.
  if (work.kind == operation_kind::prefetch && work.bytes != 0)
    end.try_step([&](auto... events) {
      return usm.clEnqueueMigrateMemINTEL(end.queue, work.source, work.bytes, 0, events...);
    });
}

}  // namespace cohort::opencl

// The parts of a command group that name accessors.
#include <algorithm>
#include <cstring>
#include <sycl/buffer.hpp>
#include <sycl/handler.hpp>

#include "runtime/commands/placeholders.hpp"
#include "runtime/commands/queue.hpp"
#include "runtime/memory/buffer.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

namespace runtime = cohort::runtime;
using detail::buffer_view;
using detail::region;
using detail::strided_rows;

/// Until there is a placeholder, no kernel's captures are searched for one.
constinit std::atomic<bool> are_there_placeholders = false;

std::shared_ptr<runtime::buffer> buffer_of(const buffer_view& view) {
  if (std::shared_ptr<runtime::buffer> found = runtime::buffer::find(view.buffer_key)) return found;
  throw exception(errc::invalid,
                  "this accessor's buffer has been destroyed. Keep it until after the submission");
}

void check_usable(const runtime::buffer& source, const runtime::queue& user, bool on_device) {
  using property::buffer::context_bound;
  if (source.properties.has_property<context_bound>() &&
      detail::handle_access::state(source.properties.get_property<context_bound>().get_context()) !=
          user.context) {
    throw exception(errc::invalid, "this buffer is bound to another context than the queue's");
  }
  if (on_device && source.begin % detail::sub_buffer_alignment != 0) {
    throw cohort::error(errc::invalid, "a sub-buffer starts at byte ", source.begin,
                        ", which is no multiple of ", detail::sub_buffer_alignment,
                        " (mem_base_addr_align). Use a ranged accessor instead");
  }
}

std::size_t bytes_of(const region& box) { return box.extent[0] * box.extent[1] * box.extent[2]; }

/// Walks a region's bytes in order, and knows how many lie together.
class byte_cursor {
 public:
  byte_cursor(const region& box, std::size_t bytes) : box_(box) {
    if (!box.has_size) box_.extent[0] = box_.whole[0] = bytes;
    for (int axis = 1; axis < 3 && box_.extent[0] == box_.whole[0]; ++axis) {
      box_ = {box_.first,
              true,
              {box_.extent[0] * box_.extent[1], box_.extent[2], 1},
              {box_.whole[0] * box_.whole[1], box_.whole[2], 1}};
    }
  }

  std::byte* address(std::size_t done) const {
    const std::size_t row = done / box_.extent[0];
    const std::size_t whole_row = row / box_.extent[1] * box_.whole[1] + row % box_.extent[1];
    return static_cast<std::byte*>(const_cast<void*>(box_.first)) + whole_row * box_.whole[0] +
           done % box_.extent[0];
  }
  std::size_t together(std::size_t done) const { return box_.extent[0] - done % box_.extent[0]; }

 private:
  region box_;
};

bool extend(strided_rows& rows, const strided_rows& next) {
  if (next.bytes != rows.bytes) return false;
  const auto destination_step = static_cast<std::size_t>(next.destination - rows.destination);
  const auto source_step = static_cast<std::size_t>(next.source - rows.source);
  if (rows.count == 1) {
    rows.destination_pitch = destination_step;
    rows.source_pitch = source_step;
  }
  if (destination_step != rows.count * rows.destination_pitch ||
      source_step != rows.count * rows.source_pitch)
    return false;
  ++rows.count;
  return true;
}

/// Replaces one run of bytes by sets of rows, if either side has gaps.
void cut_into_rows(detail::operation& work, const region& destination, const region& source) {
  if (work.bytes == 0) return;
  const byte_cursor to(destination, work.bytes);
  const byte_cursor from(source, work.bytes);
  if (std::min(to.together(0), from.together(0)) >= work.bytes) return;
  for (std::size_t done = 0; done < work.bytes;) {
    const std::size_t bytes = std::min({to.together(done), from.together(done), work.bytes - done});
    const strided_rows next{to.address(done), from.address(done), bytes, 1, 0, 0};
    if (work.rows.empty() || !extend(work.rows.back(), next)) work.rows.push_back(next);
    done += bytes;
  }
  work.bytes = 0;
}

}  // namespace

void detail::make_placeholder(buffer_view& view) {
  are_there_placeholders = true;
  view.is_placeholder = true;
  view.first = reinterpret_cast<void*>(~view.buffer_key);
}

void* detail::look_up_placeholder(const buffer_view& view, const runtime::queue* user) {
  std::byte* const start = runtime::find_placeholder(view.serial, user != nullptr ? &user->target : nullptr);
  return start != nullptr ? start + view.first_byte : view.first;
}

void* handler::use(const buffer_view& view, access_mode mode, target where) {
  if (view.buffer_key == 0) return nullptr;  // An accessor of no buffer.
  const std::shared_ptr<runtime::buffer> source = buffer_of(view);
  const bool on_device = where != target::host_task;
  check_usable(*source, *owner_, on_device);
  buffers_.push_back(
      source->use(on_device ? &owner_->target : nullptr, mode != access_mode::read, !view.discards_all));
  buffers_.back().accessor_serial = view.serial;
  buffers_.back().is_placeholder = view.is_placeholder;
  buffers_.back().is_for_host = !on_device;
  return buffers_.back().place.start + source->begin + view.first_byte;
}

void handler::bring_to_host(const buffer_view& view) {
  begin(detail::operation_kind::prefetch);
  use(view, access_mode::read, target::host_task);
}

void handler::bind_placeholders() {
  if (!are_there_placeholders) return;
  auto* const captures = static_cast<std::byte*>(operation_.payload.get());
  for (std::size_t at = 0; at + sizeof(buffer_view) <= operation_.payload_bytes; at += alignof(buffer_view)) {
    buffer_view view;
    std::memcpy(static_cast<void*>(&view), captures + at, sizeof view);
    if (!runtime::buffer::looks_like_key(view.buffer_key) || !view.lacks_address()) continue;
    const auto required = std::ranges::find(buffers_, view.serial, &runtime::buffer_use::accessor_serial);
    if (required == buffers_.end()) {
      throw exception(errc::kernel_argument,
                      "the command captures a placeholder accessor that it has not required. Call "
                      "handler::require with it, or make the accessor with the handler");
    }
    std::byte* const first = required->place.start + required->begin + view.first_byte;
    std::memcpy(captures + at, static_cast<const void*>(&first), sizeof first);
  }
}

void handler::copy_region(const region& destination, const region& source) {
  const std::size_t bytes = bytes_of(source.has_size ? source : destination);
  if (destination.has_size && bytes_of(destination) < bytes) {
    throw cohort::error(errc::invalid, "a copy's source has ", bytes, " bytes, and its destination only ",
                        bytes_of(destination), ". Give the source a smaller range");
  }
  memcpy(const_cast<void*>(destination.first), source.first, bytes);
  cut_into_rows(operation_, destination, source);
}

void handler::fill_region(const region& destination, const void* pattern, std::size_t pattern_bytes) {
  fill_bytes(const_cast<void*>(destination.first), pattern, pattern_bytes,
             bytes_of(destination) / pattern_bytes);
  cut_into_rows(operation_, destination, destination);
}

}  // namespace sycl

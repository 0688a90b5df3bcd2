#include "runtime/memory/buffer.hpp"

#include <sycl/accessor.hpp>

#include "runtime/graphs/draft_graph.hpp"
#include "support/text.hpp"

namespace sycl::detail {
namespace {

namespace runtime = cohort::runtime;
using cohort::error;

/// Throws errc::invalid, saying that `what` is not within the buffer.
void require_within(const buffer_box& box, const char* what) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.offset[axis] <= box.whole[axis] && box.extent[axis] <= box.whole[axis] - box.offset[axis])
      continue;
    throw error(errc::invalid, what, " of ", box.extent[axis], " elements from ", box.offset[axis],
                " leaves its buffer, which has ", box.whole[axis], " in that dimension. Make it smaller");
  }
}

std::size_t first_element(const buffer_box& box) {
  return (box.offset[2] * box.whole[1] + box.offset[1]) * box.whole[0] + box.offset[0];
}

}  // namespace

buffer_pointer make_buffer(std::size_t count, std::size_t element_bytes, host_data source,
                           host_allocator allocate, const property_list& properties) {
  if (count > PTRDIFF_MAX / element_bytes) {
    throw error(errc::memory_allocation, "a buffer of ", count,
                " elements is larger than memory. Look for a negative size");
  }
  return runtime::buffer::make(count * element_bytes, std::move(source), std::move(allocate), properties);
}

std::size_t sub_buffer_start(const buffer_box& box) {
  require_within(box, "a sub-buffer");
  // Above an axis that is not whole, each must have one element.
  const bool has_gaps = (box.extent[0] != box.whole[0] && box.extent[1] * box.extent[2] > 1) ||
                        (box.extent[1] != box.whole[1] && box.extent[2] > 1);
  if (!has_gaps) return first_element(box);
  throw exception(errc::invalid,
                  "a sub-buffer must be contiguous: take whole rows, or use a ranged accessor");
}

buffer_pointer make_sub_buffer(const buffer_pointer& parent, std::size_t first_byte, std::size_t bytes) {
  if (parent->parent)
    throw exception(errc::invalid, "a sub-buffer has no sub-buffers: make it from the whole");
  return runtime::buffer::make_sub_buffer(parent, first_byte, bytes);
}

void check_reinterpretation(std::size_t bytes, std::size_t count, std::size_t element_bytes) {
  if (bytes % element_bytes == 0 && bytes / element_bytes == count) return;
  throw error(errc::invalid, "a buffer of ", bytes, " bytes cannot be seen as ", count, " elements of ",
              element_bytes, " bytes. Make the sizes agree");
}

bool is_sub_buffer(const runtime::buffer& state) { return state.parent != nullptr; }
const property_list& properties_of_buffer(const runtime::buffer& state) { return state.properties; }
void set_final_data(runtime::buffer& state, final_data destination) {
  state.set_final_data(std::move(destination));
}
void set_write_back(runtime::buffer& state, bool is_wanted) { state.set_write_back(is_wanted); }

buffer_view view_of(const runtime::buffer& state, const buffer_box& box, access_mode mode,
                    const property_list& properties) {
  static constinit std::atomic<std::uint32_t> serials = 0;
  require_within(box, "an accessor");
  buffer_view view{nullptr, state.key, first_element(box) * box.element_bytes, ++serials};
  view.has_no_init = properties.has_property<property::no_init>();
  if (view.has_no_init && mode == access_mode::read) {
    throw exception(errc::invalid, "no_init leaves nothing to read: drop it, or ask for write access");
  }
  const bool discards =
      view.has_no_init || mode == access_mode::discard_write || mode == access_mode::discard_read_write;
  view.discards_all = discards && std::ranges::equal(box.extent, box.whole);
  return view;
}

std::shared_ptr<void> hold_on_host(const buffer_pointer& state, buffer_view& view, access_mode mode) {
  runtime::draft_graph::require_not_recorded(*state);
  const std::shared_ptr<runtime::command> held = runtime::command::hold();
  std::shared_ptr<void> lifetime = runtime::release_with_last_copy(held, state);
  view.first = state->hold(held, mode != access_mode::read, !view.discards_all) + view.first_byte;
  return lifetime;
}

}  // namespace sycl::detail

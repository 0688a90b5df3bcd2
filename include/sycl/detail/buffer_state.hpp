// What buffers and accessors ask of the compiled runtime.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include <sycl/access.hpp>
#include <sycl/property_list.hpp>

namespace cohort::runtime {
class buffer;  // NOLINT(bugprone-forward-declaration-namespace): it is named after its handle.
class queue;   // NOLINT(bugprone-forward-declaration-namespace)
}  // namespace cohort::runtime

namespace sycl::detail {

using buffer_pointer = std::shared_ptr<cohort::runtime::buffer>;

/// The host memory that a buffer starts from.
struct host_data {
  enum class kind {
    none,
    owned,      ///< The buffer's own copy.
    borrowed,   ///< The program's, which gets the results.
    unchanged,  ///< The program's, which the buffer must not write.
    constant,   ///< The program's, in a buffer of const elements.
  };
  kind use = kind::none;
  const void* address = nullptr;
  std::shared_ptr<const void> owner;
};

/// Gives host memory for the whole buffer.
using host_allocator = std::function<std::shared_ptr<void>()>;
/// Takes a buffer's last contents.
using final_data = std::function<void(const void*)>;

/// `count` is SIZE_MAX if it overflowed.
buffer_pointer make_buffer(std::size_t count, std::size_t element_bytes, host_data source,
                           host_allocator allocate, const property_list& properties);
buffer_pointer make_sub_buffer(const buffer_pointer& parent, std::size_t first_byte, std::size_t bytes);
bool is_sub_buffer(const cohort::runtime::buffer& state);
const property_list& properties_of_buffer(const cohort::runtime::buffer& state);
void set_final_data(cohort::runtime::buffer& state, final_data destination);
void set_write_back(cohort::runtime::buffer& state, bool is_wanted);

/// What an accessor knows of its buffer. It is trivially copyable, as a kernel's arguments must be.
///
/// A placeholder is made before its device is known. Its `first` is the complement of `buffer_key`, by which
/// the runtime finds it among a kernel's captures, and puts the address in.
struct buffer_view {
  void* first = nullptr;
  std::uint64_t buffer_key = 0;
  std::size_t first_byte = 0;  ///< Of `first`, in the buffer.
  std::uint32_t serial = 0;    ///< Copies share it.
  bool is_placeholder = false;
  bool has_no_init = false;
  bool discards_all = false;  ///< The buffer's contents need not be brought to it.

  bool lacks_address() const { return reinterpret_cast<std::uintptr_t>(first) == ~buffer_key; }
};

/// A box within a buffer, in elements, fastest axis first.
struct buffer_box {
  std::size_t element_bytes = 1;
  std::size_t whole[3] = {1, 1, 1};
  std::size_t extent[3] = {1, 1, 1};
  std::size_t offset[3] = {0, 0, 0};
};

/// Throws errc::invalid if the box leaves the buffer, or if no_init does not go with the mode.
buffer_view view_of(const cohort::runtime::buffer& state, const buffer_box& box, access_mode mode,
                    const property_list& properties);
void make_placeholder(buffer_view& view);
/// For one that a host task has required, but reaches through a pointer: its `first` on the device of `user`,
/// or on the host if that is null.
void* look_up_placeholder(const buffer_view& view, const cohort::runtime::queue* user);

/// Waits until the host may use the buffer, and sets `view.first`. Commands wait while the result lives.
std::shared_ptr<void> hold_on_host(const buffer_pointer& state, buffer_view& view, access_mode mode);

}  // namespace sycl::detail

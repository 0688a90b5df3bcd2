// The state behind sycl::buffer: its memory in each place, and what happens when its last handle goes.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <sycl/detail/buffer_state.hpp>

#include "runtime/commands/access_order.hpp"

namespace cohort::runtime {

struct buffer_memory;

class buffer : public std::enable_shared_from_this<buffer> {
 public:
  static std::shared_ptr<buffer> make(std::size_t size, sycl::detail::host_data source,
                                      sycl::detail::host_allocator allocate,
                                      const sycl::property_list& given);
  static std::shared_ptr<buffer> make_sub_buffer(std::shared_ptr<buffer> whole, std::size_t first_byte,
                                                 std::size_t size);
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;

  /// Null if that buffer has been destroyed.
  static std::shared_ptr<buffer> find(std::uint64_t key);
  static bool looks_like_key(std::uint64_t word);

  /// Allocates memory on `runner`, or on the host if it is null. Throws errc::memory_allocation.
  buffer_use use(device* runner, bool writes, bool needs_contents);
  /// Waits until the host may use it, and returns its first byte. Commands wait until `held` is released.
  std::byte* hold(const std::shared_ptr<command>& held, bool writes, bool needs_contents);

  /// Runs the task when the contents are on the host, as a command that may change them there.
  void write_on_host(std::function<void()> task);

  void set_final_data(sycl::detail::final_data destination);
  void set_write_back(bool is_wanted);
  /// Whether it has somewhere to write back to, once anything has been written.
  bool may_write_back();
  /// Brings the contents to the host now, if they will be written back.
  void prepare_write_back();

  const buffer& whole() const { return parent ? *parent : *this; }

  const std::shared_ptr<buffer> parent;
  const std::size_t begin = 0;
  const std::size_t bytes;
  const std::uint64_t key;
  const sycl::property_list properties;
  std::mutex* const shared_mutex = mutex_among(properties);  ///< That of use_mutex, or null.

 private:
  buffer(std::size_t size, sycl::detail::host_data source, sycl::detail::host_allocator allocate,
         const sycl::property_list& given);
  buffer(std::shared_ptr<buffer> whole, std::size_t first_byte, std::size_t size);
  ~buffer() = default;

  static std::mutex* mutex_among(const sycl::property_list& given);
  /// Gives out the first handle, and lets `find` see it.
  static std::shared_ptr<buffer> share(buffer* made);
  /// For when the last handle has gone. It writes back and deletes the buffer, now or from a later task.
  static void retire(buffer* unused) noexcept;
  void retire_after_users();

  buffer_place place_on(device* runner);
  std::byte* place_on_host();
  bool must_write_back();
  const std::byte* contents_on_host();
  void write_back();
  void write_back_and_wait();
  bool is_left_to_parent();
  command_list users();

  std::shared_ptr<buffer_memory> memory_;  ///< Shared with the parent.
  sycl::detail::final_data final_data_;
  bool is_write_back_wanted_ = true;
  bool is_final_data_the_source_ = false;
};

/// A hold that lasts as long as the result, or until the process exits.
std::shared_ptr<void> release_with_last_copy(std::shared_ptr<command> held, std::shared_ptr<buffer> source);

// For when the process exits. Static buffers may be destroyed after the GPU's driver has shut down.
void prepare_write_backs();

}  // namespace cohort::runtime

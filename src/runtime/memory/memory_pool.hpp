// The state behind a memory_pool.
//
// A freed block stays idle here, and goes to the next allocation of its size that is sure to come after the
// free. So a loop that allocates and frees calls no driver, and on an in-order queue makes no command.
#pragma once

#include <map>
#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool.hpp>

#include "runtime/commands/queue.hpp"

namespace cohort::runtime {

/// Any thread may call any member, several at once.
class memory_pool {
 public:
  /// The pool itself lasts until the result and all its allocations have gone.
  static std::shared_ptr<memory_pool> make(device& owner, sycl::usm::alloc kind,
                                           const sycl::detail::pool_options& options);
  static const std::shared_ptr<memory_pool>& default_of(device& owner, sycl::usm::alloc kind);

  /// Has every pool give up the idle blocks beyond its threshold whose frees have ended.
  static void trim_all();
  /// For when a device is out of memory: waits for the GPUs, and heeds no threshold. False if no pool had
  /// any.
  static bool empty_all();

  memory_pool(device& runner, sycl::usm::alloc of_kind, const sycl::detail::pool_options& options);

  /// For a command of `user` that follows `dependencies`. Throws errc::memory_allocation.
  void* allocate(std::size_t bytes, queue& user, const command_list& dependencies);
  /// After `end`, which may be null in an in-order queue, has been submitted.
  void release(void* start, std::size_t bytes, queue& user, std::shared_ptr<command> end);

  std::size_t threshold() const;
  void raise_threshold(std::size_t bytes);
  std::size_t used_bytes() const;
  std::size_t reserved_bytes() const { return source_->reserved_bytes(); }

  device& owner;
  const sycl::usm::alloc kind;
  const bool starts_as_zeros;

 private:
  struct idle_block {
    void* start;
    std::weak_ptr<queue> user;
    std::shared_ptr<free_count> frees;
    std::uint64_t number;
    std::shared_ptr<command> end;  ///< Null in an in-order queue.

    bool is_known_unused() const { return frees->ended >= number; }
    bool has_ended() const;
  };
  using idle_blocks = std::multimap<std::size_t, idle_block>;

  static std::vector<std::shared_ptr<memory_pool>> all();
  void* take_idle(std::size_t size, const queue& user, const command_list& dependencies);
  void* take_fresh(std::size_t size, queue& user);
  /// Until it has at most `kept` bytes. Unless `even_busy`, it leaves those that commands may be using.
  void give_up_idle(std::size_t kept, bool even_busy);
  void trim();
  void abandon();

  const std::size_t most_bytes_;
  const std::unique_ptr<device_pool> source_;
  // Under the lock of all pools.
  std::size_t threshold_;
  std::size_t used_bytes_ = 0;
  std::size_t idle_bytes_ = 0;
  idle_blocks idle_;
  bool is_abandoned_ = false;
};

}  // namespace cohort::runtime

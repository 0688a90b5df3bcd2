// Back ends that exist only in a test. Their memory is at addresses that fault if anybody else uses them, and
// their one kernel is `step`.
#pragma once

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <future>
#include <random>
#include <thread>

#include "runtime/backend.hpp"
#include "runtime/commands/command.hpp"
#include "runtime/commands/synchronous_device.hpp"

namespace fake {

namespace runtime = cohort::runtime;
using sycl::detail::operation_kind;

inline constexpr const char* format = "fake-code";

/// Not commutative, so a wrong order shows.
struct step {
  void operator()() const {
    for (std::size_t i = 0; i < count; ++i) to[i] = to[i] * 3 + from[i] + salt;
  }

  unsigned* to;
  const unsigned* from;
  std::size_t count;
  unsigned salt;
};

/// The first half of a mapping gives the addresses, and the second holds the bytes.
class hidden_memory {
 public:
  hidden_memory()
      : start_(static_cast<std::byte*>(
            mmap(nullptr, 2 * capacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
    mprotect(start_ + capacity, capacity, PROT_READ | PROT_WRITE);
  }

  void* allocate(std::size_t bytes) {
    constexpr std::size_t unit = runtime::device::allocation_alignment;
    const std::size_t at = used_.fetch_add((bytes + unit - 1) / unit * unit);
    return at + bytes <= capacity ? start_ + at : nullptr;
  }

  template <class T>
  T* reach(T* address) const {
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    const bool is_own = number - reinterpret_cast<std::uintptr_t>(start_) < capacity;
    return is_own ? reinterpret_cast<T*>(number + capacity) : address;
  }

  static constexpr std::size_t capacity = 64 << 20;

 private:
  std::byte* start_;
  std::atomic<std::size_t> used_ = 0;
};

template <class Base>
class basic_device : public Base {
 public:
  basic_device(const std::string& name, sycl::info::device_type type) {
    sycl::detail::device_facts& own = this->facts;
    own.name = name;
    own.device_type = type;
    own.max_compute_units = 1;
    own.global_mem_size = hidden_memory::capacity;
    own.sub_group_sizes = {1};
    own.max_work_group_size = own.max_parameter_size = 64;
    std::ranges::fill(own.max_work_item_axes, 64);
    std::ranges::fill(own.max_work_group_axes, 64);
  }

  void* allocate(sycl::usm::alloc, std::size_t bytes) override { return memory_.allocate(bytes); }
  void release(sycl::usm::alloc, void*) override {}
  void copy_now(void* destination, const void* source, std::size_t bytes) override {
    std::memcpy(memory_.reach(destination), memory_.reach(source), bytes);
  }

  void run_step(const step& kernel) {
    if (kernel.count == 0) throw sycl::exception(sycl::errc::kernel, "a step of nothing");
    step{memory_.reach(kernel.to), memory_.reach(kernel.from), kernel.count, kernel.salt}();
  }

 private:
  hidden_memory memory_;
};

/// No more than a back end has to implement.
class simple_device final : public basic_device<runtime::synchronous_device> {
 public:
  using basic_device::basic_device;

 private:
  void run_kernel(const sycl::detail::kernel_launch&, const void* entry,
                  const runtime::launch_plan&) override {
    run_step(*static_cast<const step*>(entry));
  }
};

class event final : public runtime::device_event {
 public:
  using device_event::device_event;
  void wait() override { ended_.wait(); }
  bool is_done() override { return ended_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  void end() { ending_.set_value(); }

 private:
  std::promise<void> ending_;
  const std::shared_future<void> ended_ = ending_.get_future().share();
};

/// Like a GPU, it takes commands into a stream for each queue, and runs them a while later.
class streaming_device final : public basic_device<runtime::device> {
 public:
  using basic_device::basic_device;
  std::unique_ptr<runtime::executor> make_executor(runtime::queue_options,
                                                   const std::shared_ptr<runtime::error_log>&) override;

  std::mutex running;  ///< A test holds it to keep the device from running anything.
  std::atomic<int> commands_taken = 0;
  std::atomic<int> events_awaited = 0;
};

class stream final : public runtime::executor {
 public:
  explicit stream(streaming_device& owner) : owner_(owner), thread_([this] { serve(); }) {}
  ~stream() override {
    add({});
    thread_.join();
  }

  bool can_wait_for(const runtime::device_event& end) const override {
    return end.source.platform == owner_.platform;
  }

  void start(std::shared_ptr<runtime::command> ready) override {
    for (const auto& each : ready->after) EXPECT_TRUE(can_wait_for(*each));
    ++owner_.commands_taken;
    owner_.events_awaited += static_cast<int>(ready->after.size());
    auto end = std::make_shared<event>(owner_);
    add({ready->after, action_of(ready->work), end});
    ready->settle(end);
  }

  void drain() override {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<event> last = last_;
    lock.unlock();
    if (last) last->wait();
  }

 private:
  struct entry {
    runtime::device_events after;
    std::function<void()> action;
    std::shared_ptr<event> end;  ///< Null to stop the thread.
  };

  std::function<void()> action_of(const sycl::detail::operation& work) {
    if (work.kind == operation_kind::kernel)
      return [this, kernel = *static_cast<const step*>(work.payload.get())] { owner_.run_step(kernel); };
    if (work.kind != operation_kind::copy) return [] {};
    return [this, to = work.destination, from = work.source, bytes = work.bytes] {
      owner_.copy_now(to, from, bytes);
    };
  }

  void add(entry next) {
    const std::lock_guard lock(mutex_);
    last_ = next.end;
    entries_.push_back(std::move(next));
    added_.notify_one();
  }

  void serve() {
    std::minstd_rand delays(1);
    while (true) {
      std::unique_lock lock(mutex_);
      added_.wait(lock, [this] { return !entries_.empty(); });
      const entry next = std::move(entries_.front());
      entries_.pop_front();
      lock.unlock();
      if (!next.end) return;
      for (const auto& each : next.after) each->wait();
      std::this_thread::sleep_for(std::chrono::microseconds(delays() % 400));
      const std::lock_guard unless_held(owner_.running);
      next.action();
      next.end->end();
    }
  }

  streaming_device& owner_;
  std::mutex mutex_;
  std::condition_variable added_;
  std::deque<entry> entries_;
  std::shared_ptr<event> last_;
  std::thread thread_;
};

inline std::unique_ptr<runtime::executor> streaming_device::make_executor(
    runtime::queue_options, const std::shared_ptr<runtime::error_log>&) {
  return std::make_unique<stream>(*this);
}

class backend final : public runtime::backend {
 public:
  backend(const std::string& name, runtime::device_search found)
      : runtime::backend({name, "Fake " + name, sycl::backend::opencl, format}), found_(std::move(found)) {}

  int searches = 0;

 private:
  runtime::device_search find_devices() override {
    ++searches;
    return found_;
  }

  const runtime::device_search found_;
};

}  // namespace fake

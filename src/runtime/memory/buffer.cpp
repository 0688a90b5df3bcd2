#include "runtime/memory/buffer.hpp"

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <sycl/buffer.hpp>
#include <unordered_map>

#include "runtime/commands/buffer_history.hpp"
#include "runtime/commands/command_graph.hpp"
#include "runtime/commands/observer.hpp"
#include "runtime/memory/deferred_release.hpp"
#include "runtime/memory/shared_mutexes.hpp"
#include "support/text.hpp"

namespace cohort::runtime {

using sycl::detail::host_data;

struct buffer_memory {
  buffer_memory(std::size_t size, host_data from, sycl::detail::host_allocator allocator)
      : bytes(size), source(std::move(from)), allocate(std::move(allocator)), history(size, source_start()) {}
  buffer_memory(const buffer_memory&) = delete;
  buffer_memory& operator=(const buffer_memory&) = delete;
  ~buffer_memory() {
    for (const auto& [runner, start] : on_devices) runner->release(sycl::usm::alloc::device, start);
  }

  std::byte* source_start() const { return static_cast<std::byte*>(const_cast<void*>(source.address)); }

  /// First, so that they go only once the memory has.
  std::list<pending_free> notices;
  const std::size_t bytes;
  const host_data source;
  const sycl::detail::host_allocator allocate;
  buffer_history history;
  std::atomic<bool> was_written = false;

  // The registry's lock guards the rest, and the final data of the buffers that share this.
  std::uint32_t generation_on_gpu = UINT32_MAX;  ///< Of the process that has it on a GPU, if any.
  std::byte* on_host = nullptr;
  std::shared_ptr<void> allocated_on_host;
  std::map<device*, std::byte*> on_devices;
};

namespace {

// No address has these bits, and no other data is likely to.
constexpr std::uint64_t key_mark = 0x5b3c'a700'0000'0000;
constexpr std::uint64_t key_mark_bits = 0xffff'ff00'0000'0000;

struct registry {
  std::atomic<std::uint64_t> next_key = key_mark;
  fork_safe_mutex mutex;
  std::unordered_map<std::uint64_t, std::weak_ptr<buffer>> buffers;
};

registry& the_registry() { return process_wide<registry>(); }

}  // namespace

buffer::buffer(std::size_t size, host_data source, sycl::detail::host_allocator allocate,
               const sycl::property_list& given)
    : bytes(size),
      key(the_registry().next_key++),
      properties(given),
      memory_(std::make_shared<buffer_memory>(size, std::move(source), std::move(allocate))) {
  if (memory_->source.use != host_data::kind::borrowed || memory_->source.address == nullptr) return;
  is_final_data_the_source_ = true;
  memory_->was_written = shared_mutex != nullptr;  // The program may write there at any time.
  final_data_ = [to = memory_->source_start(), size](const void* contents) {
    if (contents != to) std::memcpy(to, contents, size);
  };
}

buffer::buffer(std::shared_ptr<buffer> whole, std::size_t first_byte, std::size_t size)
    : parent(std::move(whole)),
      begin(first_byte),
      bytes(size),
      key(the_registry().next_key++),
      properties(parent->properties),
      memory_(parent->memory_) {}

std::shared_ptr<buffer> buffer::make(std::size_t size, host_data source,
                                     sycl::detail::host_allocator allocate,
                                     const sycl::property_list& given) {
  return share(new buffer(size, std::move(source), std::move(allocate), given));
}

std::shared_ptr<buffer> buffer::make_sub_buffer(std::shared_ptr<buffer> whole, std::size_t first_byte,
                                                std::size_t size) {
  return share(new buffer(std::move(whole), first_byte, size));
}

std::mutex* buffer::mutex_among(const sycl::property_list& given) {
  using sycl::property::buffer::use_mutex;
  return given.has_property<use_mutex>() ? given.get_property<use_mutex>().get_mutex_ptr() : nullptr;
}

std::shared_ptr<buffer> buffer::share(buffer* made) {
  std::shared_ptr<buffer> handle(made, retire);
  const std::lock_guard lock(the_registry().mutex);
  the_registry().buffers.emplace(made->key, handle);
  return handle;
}

void buffer::retire(buffer* unused) noexcept {
  {
    const std::lock_guard lock(the_registry().mutex);
    the_registry().buffers.erase(unused->key);
  }
  try {
    if (!unused->is_left_to_parent()) {
      if (is_destroying_captures && (!unused->parent || unused->must_write_back()))
        return unused->retire_after_users();
      unused->write_back_and_wait();
    }
  } catch (const std::exception& failure) {
    fail_process(std::string("while destroying a buffer: ") + failure.what());
    std::terminate();  // Commands may still use memory that the program is about to free.
  }
  delete unused;
}

/// The last handle was among the captures of a host task. That task may be a user, and cannot settle while
/// this thread waits.
void buffer::retire_after_users() {
  const auto task = command::on_host([this] { retire(this); });
  task->is_write_back = !parent && must_write_back();
  the_graph().run_after(task, users());
}

void buffer::write_back() {
  const std::byte* const contents = contents_on_host();
  if (shared_mutex == nullptr) return final_data_(contents);
  borrow_mutex(*shared_mutex);
  const std::unique_ptr<std::mutex, void (*)(std::mutex*)> loan(
      shared_mutex, [](std::mutex* lent) { return_mutex(*lent); });
  final_data_(contents);
}

void buffer::write_back_and_wait() {
  if (must_write_back()) write_back();
  if (parent) return;

  command_list pending = users();
  std::erase_if(pending,
                [](auto& user) { return user->status() == sycl::info::event_command_status::complete; });
  buffer_memory& memory = *memory_;
  if (shared_mutex != nullptr || (memory.source.address != nullptr && memory.source.owner.use_count() != 1)) {
    for (const std::shared_ptr<command>& user : pending) user->wait();
    return note_wait(memory.history, true, nullptr);
  }
  if (pending.empty()) return;
  if (memory.on_host != nullptr) memory.notices.emplace_back(nullptr, bytes);
  for (const auto& [runner, start] : memory.on_devices) memory.notices.emplace_back(runner, bytes);
  the_graph().run_after(command::on_host([kept = std::move(memory_)] {}), pending);
}

command_list buffer::users() {
  const std::lock_guard lock(the_graph().mutex);
  return memory_->history.users(begin, begin + bytes);
}

/// In a forked child, whether only the parent has the last contents. The child then lets go without a word.
bool buffer::is_left_to_parent() {
  if (fork_generation() == 0) return false;
  std::unique_lock<std::mutex> lock(the_registry().mutex);
  if (memory_->generation_on_gpu < fork_generation()) return true;
  lock.unlock();
  const std::lock_guard graph_lock(the_graph().mutex);
  bool is_left = false;
  memory_->history.for_each(begin, begin + bytes, [&](const run_history& run, std::size_t, std::size_t) {
    if (run.writer && run.writer->is_left_to_parent()) is_left = true;
  });
  return is_left;
}

bool buffer::may_write_back() {
  if (parent && parent->may_write_back()) return true;
  const std::lock_guard lock(the_registry().mutex);
  return final_data_ && is_write_back_wanted_;
}

bool buffer::must_write_back() {
  const std::lock_guard lock(the_registry().mutex);
  const bool is_source_abandoned = is_final_data_the_source_ && memory_->source.owner.use_count() == 1;
  return final_data_ && is_write_back_wanted_ && memory_->was_written && bytes != 0 && !is_source_abandoned;
}

const std::byte* buffer::contents_on_host() {
  const std::shared_ptr<command> held = command::hold();
  const std::shared_ptr<void> lifetime = release_with_last_copy(held, nullptr);
  return hold(held, false, true);
}

void buffer::prepare_write_back() {
  if (!is_left_to_parent() && must_write_back()) contents_on_host();
}

std::shared_ptr<buffer> buffer::find(std::uint64_t key) {
  const std::lock_guard lock(the_registry().mutex);
  const auto found = the_registry().buffers.find(key);
  return found == the_registry().buffers.end() ? nullptr : found->second.lock();
}

bool buffer::looks_like_key(std::uint64_t word) { return (word & key_mark_bits) == key_mark; }

// Memory is allocated outside the lock, since that may wait. If two threads do so at once, the first stands.
buffer_place buffer::place_on(device* runner) {
  if (parent) return parent->place_on(runner);
  if (runner == nullptr || runner->facts.host_unified_memory) return {nullptr, place_on_host()};
  buffer_memory& memory = *memory_;
  std::unique_lock<std::mutex> lock(the_registry().mutex);
  if (const auto found = memory.on_devices.find(runner); found != memory.on_devices.end())
    return {runner, found->second};
  lock.unlock();
  auto* const start = static_cast<std::byte*>(allocate_block(*runner, sycl::usm::alloc::device, bytes).start);
  if (start == nullptr) {
    throw error(sycl::errc::memory_allocation, runner->facts.name, " has no room for a buffer of ", bytes,
                " bytes. Destroy other buffers, or work in parts");
  }
  lock.lock();
  std::byte* const chosen = memory.on_devices.emplace(runner, start).first->second;
  if (!runner->is_host) memory.generation_on_gpu = fork_generation();
  lock.unlock();
  if (chosen != start) runner->release(sycl::usm::alloc::device, start);
  return {runner, chosen};
}

std::byte* buffer::place_on_host() {
  buffer_memory& memory = *memory_;
  std::shared_ptr<void> allocated;
  std::unique_lock<std::mutex> lock(the_registry().mutex);
  if (memory.on_host != nullptr) return memory.on_host;
  const host_data::kind use = memory.source.use;
  const bool gets_results = (is_final_data_the_source_ && is_write_back_wanted_) || shared_mutex != nullptr ||
                            properties.has_property<sycl::property::buffer::use_host_ptr>();
  if (use == host_data::kind::owned || use == host_data::kind::constant ||
      (use == host_data::kind::borrowed && gets_results)) {
    memory.on_host = memory.source_start();
  }
  if (memory.on_host != nullptr) return memory.on_host;
  lock.unlock();
  const bool has_room = allocate_with_retry(nullptr, bytes, [&] {
    try {
      allocated = memory.allocate();
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  });
  if (!has_room) {
    throw error(sycl::errc::memory_allocation, "the host has no room for a buffer of ", bytes,
                " bytes. Destroy other buffers, or work in parts");
  }
  lock.lock();
  if (memory.on_host == nullptr) {
    memory.allocated_on_host.swap(allocated);
    memory.on_host = static_cast<std::byte*>(memory.allocated_on_host.get());
  }
  return memory.on_host;
}

buffer_use buffer::use(device* runner, bool writes, bool needs_contents) {
  if (writes) memory_->was_written = true;
  const buffer_place place = bytes == 0 ? buffer_place{} : place_on(runner);
  return {weak_from_this().lock(), &memory_->history, begin, begin + bytes, place, writes, needs_contents};
}

std::byte* buffer::hold(const std::shared_ptr<command>& held, bool writes, bool needs_contents) {
  const std::vector<buffer_use> uses{use(nullptr, writes, needs_contents)};
  ready_commands ready;
  access_order order(nullptr, ready);
  std::unique_lock lock = the_graph().lock_for_submission();
  access_order::check(uses);
  order.place(held, uses);
  the_graph().admit(held, ready);
  lock.unlock();
  ready.dispatch();
  held->wait_for_access(order.predecessors());
  note_wait(memory_->history, writes, held);
  return uses.front().place.start + begin;
}

void buffer::write_on_host(std::function<void()> task) {
  const std::vector<buffer_use> uses{use(nullptr, true, true)};
  const std::shared_ptr<command> writer = command::on_host(std::move(task));
  ready_commands ready;
  access_order order(nullptr, ready);
  std::unique_lock lock = the_graph().lock_for_submission();
  access_order::check(uses);
  order.place(writer, uses);
  the_graph().admit(writer, ready);
  lock.unlock();
  ready.dispatch();
}

void buffer::set_final_data(sycl::detail::final_data destination) {
  const std::lock_guard lock(the_registry().mutex);
  final_data_ = std::move(destination);
  is_final_data_the_source_ = false;
}

void buffer::set_write_back(bool is_wanted) {
  const std::lock_guard lock(the_registry().mutex);
  is_write_back_wanted_ = is_wanted;
}

std::shared_ptr<void> release_with_last_copy(std::shared_ptr<command> held, std::shared_ptr<buffer> source) {
  // The buffer is written back only after its last host accessor has gone.
  return {nullptr, [held = std::move(held), source = std::move(source)](void*) mutable {
            command::release(held);
            source = nullptr;
          }};
}

void prepare_write_backs() {
  std::unique_lock<std::mutex> lock(the_registry().mutex);
  const auto buffers = the_registry().buffers;
  lock.unlock();
  for (const auto& [key, each] : buffers) {
    if (const std::shared_ptr<buffer> live = each.lock()) live->prepare_write_back();
  }
}

}  // namespace cohort::runtime

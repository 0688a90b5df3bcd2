#include "runtime/buffer.hpp"

#include <cstring>
#include <map>
#include <sycl/buffer.hpp>
#include <unordered_map>
#include <unordered_set>

#include "runtime/host_threads.hpp"
#include "runtime/text.hpp"

namespace cohort::runtime {

using sycl::detail::host_data;

struct buffer_memory {
  buffer_memory(std::size_t size, host_data from, sycl::detail::host_allocator allocator)
      : bytes(size), source(std::move(from)), allocate(std::move(allocator)), history{{size, {}, {}, {}}} {
    if (source.address != nullptr) history.front().copies.push_back({{nullptr, source_start()}, nullptr});
  }
  buffer_memory(const buffer_memory&) = delete;
  buffer_memory& operator=(const buffer_memory&) = delete;
  ~buffer_memory() {
    for (const auto& [runner, start] : on_devices) runner->release(sycl::usm::alloc::device, start);
  }

  std::byte* source_start() const { return static_cast<std::byte*>(const_cast<void*>(source.address)); }

  /// The commands that may still be using it. Only once no more can be submitted.
  std::vector<std::shared_ptr<command>> last_users() const {
    std::vector<std::shared_ptr<command>> users;
    for (const run_history& run : history) {
      users.insert(users.end(), run.readers.begin(), run.readers.end());
      if (run.writer) users.push_back(run.writer);
    }
    return users;
  }

  const std::size_t bytes;
  const host_data source;
  const sycl::detail::host_allocator allocate;
  buffer_history history;
  std::atomic<bool> was_written = false;

  std::mutex mutex;  ///< Guards the rest, and the final data of the buffers that share this.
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
  std::mutex mutex;
  std::unordered_map<std::uint64_t, std::weak_ptr<buffer>> buffers;
  std::unordered_set<std::shared_ptr<command>> holds;
};

registry& the_registry() {
  static auto* const all = new registry;  // Static destructors may still use it.
  return *all;
}

}  // namespace

buffer::buffer(std::size_t size, host_data source, sycl::detail::host_allocator allocate,
               const sycl::property_list& given)
    : bytes(size),
      key(the_registry().next_key++),
      properties(given),
      memory_(std::make_shared<buffer_memory>(size, std::move(source), std::move(allocate))) {
  if (memory_->source.use != host_data::kind::borrowed || memory_->source.address == nullptr) return;
  is_final_data_the_source_ = true;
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

buffer::~buffer() {
  {
    const std::lock_guard lock(the_registry().mutex);
    the_registry().buffers.erase(key);
  }
  try {
    write_back_and_wait();
  } catch (const std::exception& failure) {
    fail_process(std::string("while destroying a buffer: ") + failure.what());
    std::terminate();  // Commands may still use memory that the program is about to free.
  }
}

void buffer::write_back_and_wait() {
  if (is_destroying_captures && (must_write_back() || !parent)) {
    // The last handle was in a host task, which may itself be a user.
    auto* const heir = new buffer(*this);
    run_on_host_thread([heir] { delete heir; });
    return;
  }
  if (must_write_back()) final_data_(contents_on_host());
  if (parent) return;

  std::vector<std::shared_ptr<command>> users = memory_->last_users();
  std::erase_if(users,
                [](auto& user) { return user->status() == sycl::info::event_command_status::complete; });
  if (users.empty()) return;
  const host_data& source = memory_->source;
  const bool is_program_waiting = source.address != nullptr && source.owner.use_count() != 1;
  const auto wait_for_users = [users = std::move(users), memory = memory_] {
    for (const std::shared_ptr<command>& user : users) user->wait();
  };
  is_program_waiting ? wait_for_users() : run_on_host_thread(wait_for_users);
}

bool buffer::must_write_back() {
  const std::lock_guard lock(memory_->mutex);
  const bool is_source_abandoned = is_final_data_the_source_ && memory_->source.owner.use_count() == 1;
  return final_data_ && is_write_back_wanted_ && memory_->was_written && bytes != 0 && !is_source_abandoned;
}

const std::byte* buffer::contents_on_host() {
  const std::shared_ptr<command> held = command::hold();
  const std::byte* const contents = hold(held, false, true);
  command::release(held);
  return contents;
}

void buffer::bring_home() {
  if (must_write_back()) contents_on_host();
}

std::shared_ptr<buffer> buffer::enrol(std::shared_ptr<buffer> made) {
  const std::lock_guard lock(the_registry().mutex);
  the_registry().buffers.emplace(made->key, made);
  return made;
}

std::shared_ptr<buffer> buffer::find(std::uint64_t key) {
  const std::lock_guard lock(the_registry().mutex);
  const auto found = the_registry().buffers.find(key);
  return found == the_registry().buffers.end() ? nullptr : found->second.lock();
}

bool buffer::looks_like_key(std::uint64_t word) { return (word & key_mark_bits) == key_mark; }

buffer_place buffer::place_on(device* runner) {
  if (parent) return parent->place_on(runner);
  buffer_memory& memory = *memory_;
  const std::lock_guard lock(memory.mutex);
  if (runner != nullptr && !runner->facts.host_unified_memory) {
    if (!memory.on_devices.contains(runner)) {
      void* const start = runner->allocate(sycl::usm::alloc::device, bytes);
      if (start == nullptr) {
        throw error(sycl::errc::memory_allocation, runner->facts.name, " has no room for a buffer of ", bytes,
                    " bytes. Destroy other buffers, or work in parts");
      }
      memory.on_devices.emplace(runner, static_cast<std::byte*>(start));
    }
    return {runner, memory.on_devices.at(runner)};
  }

  if (memory.on_host != nullptr) return {nullptr, memory.on_host};
  const host_data::kind use = memory.source.use;
  const bool gets_results = (is_final_data_the_source_ && is_write_back_wanted_) ||
                            properties.has_property<sycl::property::buffer::use_host_ptr>();
  if (use == host_data::kind::owned || use == host_data::kind::constant ||
      (use == host_data::kind::borrowed && gets_results)) {
    memory.on_host = memory.source_start();
  }
  if (memory.on_host == nullptr) {
    try {
      memory.allocated_on_host = memory.allocate();
    } catch (const std::bad_alloc&) {
      throw error(sycl::errc::memory_allocation, "the host has no room for a buffer of ", bytes,
                  " bytes. Destroy other buffers, or work in parts");
    }
    memory.on_host = static_cast<std::byte*>(memory.allocated_on_host.get());
  }
  return {nullptr, memory.on_host};
}

buffer_use buffer::use(device* runner, bool writes, bool needs_contents) {
  if (writes) memory_->was_written = true;
  const buffer_place place = bytes == 0 ? buffer_place{} : place_on(runner);
  return {weak_from_this().lock(), &memory_->history, begin, begin + bytes, place, writes, needs_contents};
}

std::byte* buffer::hold(const std::shared_ptr<command>& held, bool writes, bool needs_contents) {
  const std::vector<buffer_use> uses{use(nullptr, writes, needs_contents)};
  access_order order(nullptr);
  std::unique_lock lock(the_graph().mutex);
  order.place(held, uses);
  lock.unlock();
  order.start_transfers();
  // A thread may have several host accessors of one buffer.
  for (const std::shared_ptr<command>& earlier : order.predecessors()) earlier->wait_apart_from_own_holds();
  return uses.front().place.start + begin;
}

void buffer::set_final_data(sycl::detail::final_data destination) {
  const std::lock_guard lock(memory_->mutex);
  final_data_ = std::move(destination);
  is_final_data_the_source_ = false;
}

void buffer::set_write_back(bool is_wanted) {
  const std::lock_guard lock(memory_->mutex);
  is_write_back_wanted_ = is_wanted;
}

std::shared_ptr<void> release_with_last_copy(std::shared_ptr<command> held, std::shared_ptr<buffer> source) {
  {
    const std::lock_guard lock(the_registry().mutex);
    the_registry().holds.insert(held);
  }
  // The buffer is written back only after its last host accessor has gone.
  return {nullptr, [held = std::move(held), source = std::move(source)](void*) mutable {
            {
              const std::lock_guard lock(the_registry().mutex);
              the_registry().holds.erase(held);
            }
            command::release(held);
            source = nullptr;
          }};
}

void release_host_accessors() {
  std::unique_lock lock(the_registry().mutex);
  const auto holds = the_registry().holds;
  lock.unlock();
  for (const std::shared_ptr<command>& held : holds) command::release(held);
}

void bring_buffers_home() {
  std::unique_lock lock(the_registry().mutex);
  const auto buffers = the_registry().buffers;
  lock.unlock();
  for (const auto& [key, each] : buffers) {
    if (const std::shared_ptr<buffer> live = each.lock()) live->bring_home();
  }
}

}  // namespace cohort::runtime

#include "runtime/memory/memory_pool.hpp"

#include <bit>
#include <unordered_map>

#include "runtime/commands/observer.hpp"
#include "runtime/memory/deferred_release.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

struct pool_registry {
  fork_safe_mutex mutex;
  std::vector<std::shared_ptr<memory_pool>> pools;
  std::map<std::pair<const device*, sycl::usm::alloc>, std::shared_ptr<memory_pool>> defaults;
};

pool_registry& the_pools() { return process_wide<pool_registry>(); }

/// For a device, or a kind of memory, that has no pool in its driver.
class plain_source final : public device_pool {
 public:
  plain_source(device& owner, sycl::usm::alloc kind) : owner_(owner), kind_(kind) {}

  void* allocate(std::size_t bytes, queue*) override {
    const usm_block block = allocate_block(owner_, kind_, bytes);
    if (block.start == nullptr) return nullptr;
    const std::lock_guard lock(the_pools().mutex);
    bytes_ += bytes;
    return blocks_.emplace(block.start, block).first->first;
  }
  void release(void* start) override {
    std::unique_lock<std::mutex> lock(the_pools().mutex);
    const usm_block block = blocks_.extract(start).mapped();
    bytes_ -= block.bytes;
    lock.unlock();
    release_in_background(block);
  }
  bool release_behind(void* start, queue*) override {
    release(start);
    return true;
  }
  void trim(std::size_t) override {}
  std::size_t reserved_bytes() override { return bytes_; }

 private:
  device& owner_;
  const sycl::usm::alloc kind_;
  std::unordered_map<void*, usm_block> blocks_;
  std::atomic<std::size_t> bytes_ = 0;
};

std::unique_ptr<device_pool> make_source(device& owner, sycl::usm::alloc kind) {
  std::unique_ptr<device_pool> native = kind == sycl::usm::alloc::device ? owner.make_pool() : nullptr;
  return native ? std::move(native) : std::make_unique<plain_source>(owner, kind);
}

/// Four sizes to each power of two, but no block wastes more than 16 MiB. --check must see the true bounds.
std::size_t block_size(std::size_t bytes) {
  if (the_observer != nullptr) return bytes;
  const std::size_t step =
      std::clamp<std::size_t>(std::bit_floor(bytes) / 4, device::allocation_alignment, 16 << 20);
  return (bytes + step - 1) / step * step;
}

}  // namespace

std::shared_ptr<memory_pool> memory_pool::make(device& owner, sycl::usm::alloc kind,
                                               const sycl::detail::pool_options& options) {
  const auto pool = std::make_shared<memory_pool>(owner, kind, options);
  {
    const std::lock_guard lock(the_pools().mutex);
    the_pools().pools.push_back(pool);
  }
  return {pool.get(), [pool](memory_pool*) { pool->abandon(); }};
}

const std::shared_ptr<memory_pool>& memory_pool::default_of(device& owner, sycl::usm::alloc kind) {
  pool_registry& registry = the_pools();
  std::unique_lock<std::mutex> lock(registry.mutex);
  if (const auto found = registry.defaults.find({&owner, kind}); found != registry.defaults.end())
    return found->second;
  lock.unlock();
  const std::shared_ptr<memory_pool> made = make(owner, kind, {});
  const std::lock_guard again(registry.mutex);
  return registry.defaults.try_emplace({&owner, kind}, made).first->second;
}

std::vector<std::shared_ptr<memory_pool>> memory_pool::all() {
  const std::lock_guard lock(the_pools().mutex);
  return the_pools().pools;
}

void memory_pool::trim_all() {
  for (const std::shared_ptr<memory_pool>& each : all()) each->trim();
}

bool memory_pool::empty_all() {
  bool had_any = false;
  for (const std::shared_ptr<memory_pool>& each : all()) {
    if (each->reserved_bytes() <= each->used_bytes()) continue;
    had_any = true;
    each->give_up_idle(0, true);
    device_backlog::drain_all();
    each->give_up_idle(0, true);
    each->source_->trim(0);
  }
  return had_any;
}

memory_pool::memory_pool(device& runner, sycl::usm::alloc of_kind, const sycl::detail::pool_options& options)
    : owner(runner),
      kind(of_kind),
      starts_as_zeros(options.starts_as_zeros),
      most_bytes_(options.most_bytes),
      source_(make_source(runner, of_kind)),
      threshold_(options.threshold) {}

bool memory_pool::idle_block::has_ended() const {
  return is_known_unused() || (end && end->status() == sycl::info::event_command_status::complete);
}

void* memory_pool::allocate(std::size_t bytes, queue& user, const command_list& dependencies) {
  std::unique_lock<std::mutex> lock(the_pools().mutex);
  if (bytes > most_bytes_ - used_bytes_ && most_bytes_ != SIZE_MAX) {
    throw error(sycl::errc::memory_allocation, "a pool whose maximum_size is ", most_bytes_, " bytes has ",
                used_bytes_, " in use, and no room for ", bytes, ". Free some, or raise that size");
  }
  void* start = nullptr;
  if (bytes <= PTRDIFF_MAX) {
    used_bytes_ += bytes;
    lock.unlock();
    start = take_idle(block_size(bytes), user, dependencies);
    if (start == nullptr) start = take_fresh(block_size(bytes), user);
    if (start != nullptr) return start;
    lock.lock();
    used_bytes_ -= bytes;
  }
  throw error(sycl::errc::memory_allocation, owner.facts.name, " has no room for ", bytes,
              " bytes. Free some memory, or look for a negative size");
}

/// The latest block is the likeliest to be ordered before the caller, and the oldest to have ended.
void* memory_pool::take_idle(std::size_t size, const queue& user, const command_list& dependencies) {
  idle_blocks::node_type taken;  // It may hold a queue's last reference, so it goes outside the lock.
  std::unique_lock<std::mutex> lock(the_pools().mutex);
  const auto [first, end] = idle_.equal_range(size);
  if (first == end) return nullptr;
  const auto precedes = [&](const idle_block& block) {
    return block.is_known_unused() ||
           (block.end ? std::ranges::count(dependencies, block.end) != 0 : block.frees == user.frees);
  };
  auto found = std::prev(end);
  for (int tried = 1; tried < 8 && found != first && !precedes(found->second); ++tried) --found;
  const bool is_ordered = precedes(found->second);
  taken = idle_.extract(is_ordered ? found : first);
  idle_bytes_ -= size;
  lock.unlock();
  if (is_ordered || taken.mapped().has_ended()) return taken.mapped().start;
  lock.lock();
  idle_bytes_ += size;
  idle_.insert(std::move(taken));
  return nullptr;
}

void* memory_pool::take_fresh(std::size_t size, queue& user) {
  // Blocks of other sizes are of no use, but the source can join and cut them.
  give_up_idle(std::max<std::size_t>(threshold(), owner.facts.global_mem_size / 64), true);
  const auto attempt = [&] { return source_->allocate(size, starts_as_zeros ? nullptr : &user); };
  void* start = attempt();
  if (start == nullptr && empty_all()) start = attempt();
  if (start != nullptr && starts_as_zeros) owner.zero_now(start, size);
  return start;
}

void memory_pool::release(void* start, std::size_t bytes, queue& user, std::shared_ptr<command> end) {
  const bool is_kept = the_observer == nullptr;  // --check would not see a use after the free.
  if (!is_kept) source_->release_behind(start, &user);
  idle_block block{start, user.weak_from_this(), user.frees, ++user.frees->submitted,
                   user.options.in_order ? nullptr : std::move(end)};
  const std::lock_guard lock(the_pools().mutex);
  used_bytes_ -= bytes;
  if (!is_kept) return;
  idle_bytes_ += idle_.emplace(block_size(bytes), std::move(block))->first;
}

void memory_pool::give_up_idle(std::size_t kept, bool even_busy) {
  idle_blocks blocks;
  std::unique_lock<std::mutex> lock(the_pools().mutex);
  if (idle_bytes_ <= kept) return;
  blocks.swap(idle_);
  std::size_t left = idle_bytes_;
  lock.unlock();
  const std::size_t before = left;
  std::erase_if(blocks, [&](const auto& each) {
    const auto& [size, block] = each;
    if (left <= kept) return false;
    if (block.has_ended()) {
      source_->release(block.start);
    } else if (!even_busy || !source_->release_behind(block.start, block.user.lock().get())) {
      return false;
    }
    left -= size;
    return true;
  });
  lock.lock();
  idle_bytes_ -= before - left;
  idle_.merge(blocks);
}

void memory_pool::trim() {
  const std::size_t wanted = threshold();
  give_up_idle(wanted - std::min(wanted, used_bytes()), false);
  source_->trim(wanted);
  const std::lock_guard lock(the_pools().mutex);  // The caller has a reference too.
  if (is_abandoned_ && used_bytes_ == 0 && idle_bytes_ == 0)
    std::erase_if(the_pools().pools, [this](const auto& each) { return each.get() == this; });
}

void memory_pool::abandon() {
  {
    const std::lock_guard lock(the_pools().mutex);
    is_abandoned_ = true;
    threshold_ = 0;
  }
  trim();
}

std::size_t memory_pool::threshold() const {
  const std::lock_guard lock(the_pools().mutex);
  return threshold_;
}

void memory_pool::raise_threshold(std::size_t bytes) {
  const std::lock_guard lock(the_pools().mutex);
  threshold_ = std::max(threshold_, bytes);
}

std::size_t memory_pool::used_bytes() const {
  const std::lock_guard lock(the_pools().mutex);
  return used_bytes_;
}

}  // namespace cohort::runtime

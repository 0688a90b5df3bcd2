#include "backends/cpu/check/races/undefined_values.hpp"

#include <unordered_map>
#include <unordered_set>

#include "backends/cpu/check/memory/evidence.hpp"
#include "backends/cpu/check/races/access.hpp"

namespace cohort::check {

/// One for each worker and launch.
class value_tracker {
 public:
  value_tracker() { values = {&calls_, this}; }
  value_tracker(const value_tracker&) = delete;
  value_tracker& operator=(const value_tracker&) = delete;
  ~value_tracker();

  /// Notes a load of undefined bits by the running work-item. Returns a row of its number.
  origin* note_load(address_range loaded, std::uint32_t chain, std::uintptr_t code);
  /// Null for an address that is on no work-item's stack.
  metadata on_stack(std::uintptr_t address);
  void report(origin source, std::uintptr_t code);

 private:
  struct load {
    address_range bytes;
    cell made;
  };
  struct stack_shadow {
    address_range stack;
    address_range room;  ///< Its shadow in the arena has the origins.
  };

  call_shadows calls_{};
  origin loads_noted_ = 0;
  std::vector<load> loads_;  ///< The latest, as a ring.
  origin latest_[256]{};
  std::unordered_map<std::uintptr_t, stack_shadow> stacks_;
  stack_shadow last_stack_;
  std::unordered_set<std::uint64_t> reported_;
};

namespace {

constexpr std::size_t most_loads = std::size_t{1} << 16;

constinit call_shadows shared_calls{};

class busy {
 public:
  busy() = default;
  busy(const busy&) = delete;
  busy& operator=(const busy&) = delete;
  ~busy() { values.is_busy = was_busy_; }

 private:
  unwatched unwatched_;
  bool was_busy_ = std::exchange(values.is_busy, true);
};

/// A read beyond an allocation has its own report.
bool is_in_bounds(address_range read) {
  const allocation_handle around = allocation_around(read.start);
  return around && around->memory.holds(read);
}

/// Null unless it has undefined bits.
origin* note_if_undefined(address_range loaded, std::uint32_t chain, std::uintptr_t code) {
  const busy in_runtime;
  if (values.tracker == nullptr || !has_undefined_bits(loaded) || !is_in_bounds(loaded)) return nullptr;
  return values.tracker->note_load(loaded, chain, code);
}

metadata on_stack_or(std::byte* otherwise, std::uintptr_t address) {
  const metadata found = values.has_undefined ? values.tracker->on_stack(address) : metadata{};
  return found.shadow != nullptr ? found : at_both(otherwise);
}

}  // namespace

[[gnu::tls_model("initial-exec")]] constinit thread_local value_view values{&shared_calls};
alignas(64) std::byte clean_shadow[];
alignas(64) std::byte ignored_shadow[];

metadata metadata_for_load(address_range loaded, std::uintptr_t code) {
  if (!is_tracked(loaded.start)) return on_stack_or(clean_shadow, loaded.start);
  origin* const source = note_if_undefined(loaded, call_chain, code);
  return source != nullptr ? metadata{reinterpret_cast<std::byte*>(shadow_of(loaded.start)), source}
                           : at_both(clean_shadow);
}

metadata metadata_for_store(address_range stored) {
  if (!is_tracked(stored.start)) return on_stack_or(ignored_shadow, stored.start);
  const busy in_runtime;
  prepare_shadow(stored);
  return {reinterpret_cast<std::byte*>(shadow_of(stored.start)), at_both(ignored_shadow).origins};
}

void note_copy(std::uintptr_t to, address_range from, std::uintptr_t code) {
  if (from.bytes == 0) return;
  const metadata source = metadata_for_load(from, code);
  if (source.shadow == clean_shadow) return note_definition({to, from.bytes});
  const metadata destination = metadata_for_store({to, from.bytes});
  if (destination.shadow == ignored_shadow) return;
  const busy in_runtime;
  std::memmove(destination.shadow, source.shadow, from.bytes);
  if (arena.holds(to)) return;
  const std::size_t words = (to % 4 + from.bytes + 3) / 4;
  if (arena.holds(from.start)) {
    std::fill_n(destination.origins, words, *source.origins);
  } else {
    std::memmove(destination.origins, source.origins, words * sizeof(origin));
  }
}

void note_definition(address_range written) {
  const busy in_runtime;
  if (arena.holds(written.start)) return mark_defined(written);
  const metadata found = on_stack_or(ignored_shadow, written.start);
  if (found.shadow != ignored_shadow) std::memset(found.shadow, 0, written.bytes);
}

void note_atomic_read(address_range read, std::uint32_t chain, std::uintptr_t code) {
  if (!is_tracked(read.start)) return;
  if (const origin* const source = note_if_undefined(read, chain, code)) report_undefined(*source, code);
}

void report_undefined(origin source, std::uintptr_t code) {
  const busy in_runtime;
  if (values.tracker != nullptr) values.tracker->report(source, code);
}

void begin_tracking_values() { values.tracker = new value_tracker; }

bool end_tracking_values() {
  const std::unique_ptr<value_tracker> ended(values.tracker);
  return values.has_run_instrumented_code;
}

value_tracker::~value_tracker() {
  values = {&shared_calls};
  for (const auto& [bottom, each] : stacks_) give_back(each.room);
}

origin* value_tracker::note_load(address_range loaded, std::uint32_t chain, std::uintptr_t code) {
  values.has_undefined = true;
  const std::size_t slot = loads_noted_++ % most_loads;
  if (slot == loads_.size()) loads_.emplace_back();
  loads_[slot] = {loaded, view.order.stamp | cell{running_item()} << cell_layout::item_shift |
                              view.places->add_access(std::max(chain, kernel_call_chain), code)};
  std::fill_n(latest_, std::min(std::size(latest_), loaded.bytes / 4 + 1), loads_noted_);
  return latest_;
}

metadata value_tracker::on_stack(std::uintptr_t address) {
  if (!last_stack_.stack.holds(address)) {
    const busy in_runtime;
    const address_range stack = view.find_stack(address);
    if (!stack.holds(address)) return {};
    stack_shadow& found = stacks_[stack.start];
    if (found.room.bytes == 0) found = {stack, take_room(stack.bytes)};
    if (found.room.bytes == 0) return {};
    last_stack_ = found;
  }
  const std::uintptr_t shadow = last_stack_.room.start + (address - last_stack_.stack.start);
  return {reinterpret_cast<std::byte*>(shadow), reinterpret_cast<origin*>(shadow_of(shadow - shadow % 4))};
}

void value_tracker::report(origin source, std::uintptr_t code) {
  const bool is_known = source != 0 && loads_noted_ - source < loads_.size();
  const load* const from = is_known ? &loads_[(source - 1) % most_loads] : nullptr;
  if (!reported_.insert(code << 16 | (is_known ? cell_layout::place_of(from->made) : 0)).second) return;
  std::vector<evidence> lines{{{target::worker.site, capture_stack()}, "the value is used here"}};
  if (is_known) {
    lines.push_back(
        describe_access(*view.launch, from->made, access_kind::read, "it from " + bytes_text(from->bytes)));
    lines = with_allocation(std::move(lines), from->bytes.start);
  }
  view.launch->found.add({&rules::uninitialised, view.group->linear_id(), std::move(lines)});
}

}  // namespace cohort::check

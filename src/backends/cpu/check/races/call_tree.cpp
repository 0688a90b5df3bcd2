#include "backends/cpu/check/races/call_tree.hpp"

namespace cohort::check {
namespace {

// As the table fills, it first gives up on new calls, and then on the calls that lead to a new access.
constexpr std::size_t room_for_calls = 30'000;
constexpr std::size_t room_for_accesses = 50'000;
constexpr std::size_t room_for_bare_accesses = 60'000;

}  // namespace

call_tree::call_tree() { keys_[0] = keys_[kernel_call_chain] = kernel_call_chain; }

std::uint32_t call_tree::add(std::uint32_t chain, std::uintptr_t address, std::size_t limit) {
  if (const std::uint32_t known = find(chain, address)) return known;
  const std::lock_guard lock(mutex_);
  const std::uint64_t key = key_of(chain, address);
  std::uint32_t slot = first_slot(key);
  while (keys_[slot] != 0 && keys_[slot] != key) slot = (slot + 1) % unnamed_call;
  if (keys_[slot] == key) return slot;
  if (used_.size() >= limit) return 0;
  keys_[slot] = key;
  used_.push_back(slot);
  return slot;
}

std::uint32_t call_tree::add_new_access(std::uint32_t chain, std::uintptr_t address) {
  const std::uint32_t number = add(chain, address, room_for_accesses);
  return number != 0 ? number : add(kernel_call_chain, address, room_for_bare_accesses);
}

std::uint32_t call_tree::add_call(std::uint32_t chain, std::uintptr_t return_address) {
  for (std::uint32_t at = chain; at != kernel_call_chain; at = caller_of(at)) {
    if (keys_[at] >> 16 == return_address) return chain + unnamed_call;
  }
  const std::uint32_t number = add(chain, return_address, room_for_calls);
  return number != 0 ? number : chain + unnamed_call;
}

call_stack call_tree::stack_of(std::uint32_t number) const {
  // The number may come from another thread's cell, which a weak memory model can show before its node.
  const std::lock_guard lock(mutex_);
  call_stack stack;
  for (; number > kernel_call_chain; number = caller_of(number)) stack.push_back((keys_[number] >> 16) - 1);
  return stack;
}

void call_tree::clear() {
  for (const std::uint32_t slot : used_) keys_[slot].store(0, std::memory_order_relaxed);
  used_.clear();
}

}  // namespace cohort::check

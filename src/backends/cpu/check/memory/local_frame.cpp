#include "backends/cpu/check/memory/local_frame.hpp"

#include <algorithm>

#include "backends/cpu/check/memory/heap.hpp"
#include "support/text.hpp"

namespace cohort::check {

local_frame::local_frame(const observed_command& launch) {
  if (launch.local_parts.empty()) return;
  layout_.whole = take(launch.local_room);
  for (const local_part& each : launch.local_parts)
    layout_.accessors.push_back(add_local_memory({layout_.whole.start + each.offset, room_for(each.bytes)},
                                                 each.bytes, each.made_at));
}

local_frame::~local_frame() {
  for (const address_range room : rooms_) {
    remove_local_memory(room);
    give_back(room);
  }
}

address_range local_frame::variable(const void* key, std::size_t bytes) {
  const auto found = std::ranges::find_if(
      variables_, [&](const auto& each) { return each.first == key && each.second.bytes >= bytes; });
  if (found != variables_.end()) return found->second;
  return variables_.emplace_back(key, add_local_memory(take(room_for(bytes)), bytes, capture_stack())).second;
}

address_range local_frame::take(std::size_t bytes) {
  const address_range room = take_room(bytes);
  if (room.bytes == 0)
    throw error(sycl::errc::memory_allocation,
                "--check has no addresses left for local memory. Free some allocations");
  return rooms_.emplace_back(room);
}

}  // namespace cohort::check

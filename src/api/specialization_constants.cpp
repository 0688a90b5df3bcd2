#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <sycl/specialization_constants.hpp>

#include "runtime/modules.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace sycl::detail {
namespace {

struct constant_list {
  constant_list() {
    cohort::runtime::when_module_closes([this](const cohort::runtime::module_span& closing) {
      const std::lock_guard lock(mutex);
      std::erase_if(known, [&](const auto& each) { return closing.holds(each.first); });
    });
  }

  struct constant {
    std::vector<std::uint64_t> keys;
    bool is_read = false;
  };

  cohort::fork_safe_mutex mutex;
  std::map<const void*, constant> known;
};

constant_list& all_constants() { return cohort::process_wide<constant_list>(); }

exception too_many(const auto&... what) {
  return cohort::error(errc::kernel_argument, "a launch takes at most ", what...,
                       ". Set only those that its kernel reads, and put large data in USM or a buffer");
}

}  // namespace

bool register_constant(const void* id, std::uint64_t key, bool is_read) {
  const std::lock_guard lock(all_constants().mutex);
  constant_list::constant& known = all_constants().known[id];
  if (std::ranges::count(known.keys, key) == 0) known.keys.push_back(key);
  known.is_read = known.is_read || is_read;
  return true;
}

bool is_constant_read(const void* id) {
  const std::lock_guard lock(all_constants().mutex);
  return std::ranges::any_of(all_constants().known, [&](const auto& each) {
    return each.second.is_read && (id == nullptr || id == each.first);
  });
}

void constant_values::set(const void* id, const void* value, std::size_t bytes) {
  const auto* const first = static_cast<const std::byte*>(value);
  std::erase_if(values_, [&](const auto& each) { return each.first == id; });
  values_.emplace_back(id, std::vector(first, first + bytes));
}

const void* constant_values::find(const void* id) const {
  const auto found = std::ranges::find(values_, id, [](const auto& each) { return each.first; });
  return found != values_.end() ? found->second.data() : nullptr;
}

void constant_values::add(const constant_values& other) {
  for (const auto& each : other.values_) {
    if (find(each.first) == nullptr) values_.push_back(each);
  }
}

void constant_values::write_to(constant_table& empty_table) const {
  const std::lock_guard lock(all_constants().mutex);
  std::size_t large_used = 0;
  for (const auto& [id, bytes] : values_) {
    std::uint64_t value = 0;
    if (bytes.size() <= sizeof value) {
      std::memcpy(&value, bytes.data(), bytes.size());
    } else if (bytes.size() <= constant_table::large_bytes - large_used) {
      std::ranges::copy(bytes, empty_table.large + large_used);
      value = std::exchange(large_used, large_used + bytes.size());
    } else {
      throw too_many(constant_table::large_bytes, " bytes of specialization constants that have more than ",
                     sizeof value, " each");
    }
    for (const std::uint64_t key : all_constants().known[id].keys) {
      constant_table::slot& place = empty_table.slots[empty_table.place_of(key)];
      if (place.key != 0 && place.key != key)
        throw too_many(constant_table::capacity, " specialization constants");
      place = {key, value};
    }
  }
}

}  // namespace sycl::detail

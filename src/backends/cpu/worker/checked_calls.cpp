// What a work-item calls only in a checked run, and the checks that it needs nobody else for.
#include <bit>
#include <cohort/target/cpu/index_checks.hpp>
#include <cohort/target/cpu/lanes.hpp>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "backends/cpu/launch/faults.hpp"
#include "runtime/settings.hpp"
#include "support/text.hpp"

namespace cohort::target::checker {
namespace {

using check::running_calls;
using cpu::current_item;
using cpu::fail_at;
namespace rules = check::rules;

std::string own_lane() { return check::lanes_text({current_item()}, sub_group_width()); }

[[noreturn, gnu::cold, gnu::noinline]] void reject_stranger(const char* name, call_site site,
                                                            lane_mask members) {
  fail_at(rules::not_a_member, site, [&] {
    std::vector<std::uint32_t> lanes;
    for (std::uint32_t lane = 0; lane < sub_group_width(); ++lane) {
      if ((members >> lane & 1) != 0) lanes.push_back(lane);
    }
    return text(own_lane(), " called ", name, ", whose mask 0x", std::hex, members, " holds ",
                lanes.empty() ? "no lane" : "only lanes " + support::number_ranges(lanes));
  });
}

[[gnu::noinline]] void declare_another_call(const char* name, call_site site, collective_call call,
                                            type_list types) noexcept {
  const check::unwatched in_runtime;
  running_calls.calls[current_item()] = running_calls.latest =
      &check::call{site, name, types, call.level, call.rules}.kept();
}

[[gnu::noinline]] void add_another_parameter(const char* name, notation form) noexcept {
  const check::unwatched in_runtime;
  const check::call*& own = running_calls.calls[current_item()];
  own = &own->with_parameter({name, form});
}

}  // namespace

bool is_on() noexcept {
  const check::unwatched in_runtime;
  return runtime::wants_checking();
}

void declare_call(const char* name, call_site site, collective_call call, type_list types) noexcept {
  if (call.level == call_level::lanes && (call.members >> lane_id() & 1) == 0)
    reject_stranger(name, site, call.members);
  const check::call*& own = running_calls.calls[current_item()];
  if (own != nullptr) return;
  const check::call* const latest = running_calls.latest;
  if (latest == nullptr || std::bit_cast<const void*>(latest->site) != std::bit_cast<const void*>(site) ||
      latest->name != name || latest->types != types || latest->level != call.level) [[unlikely]]
    return declare_another_call(name, site, call, types);
  own = latest;
}

void require_uniform(const char* name, std::uint64_t bits, notation form) noexcept {
  const check::call*& own = running_calls.calls[current_item()];
  const std::size_t place = own->parameter_count;
  if (place == check::most_uniform_arguments) return;
  running_calls.arguments[place * running_calls.row + current_item()] = bits;
  const check::call* const longer = own->longer;
  if (longer == nullptr || longer->parameters[place].name != name || longer->parameters[place].form != form)
      [[unlikely]]
    return add_another_parameter(name, form);
  own = longer;
}

void reject(bad_argument which, std::size_t value, std::size_t bound, call_site site) {
  if (which == bad_argument::chunk_size) {
    fail_at(rules::chunk_size, site,
            [&] { return text(own_lane(), " cut a parent of ", bound, " lanes into chunks of ", value); });
  }
  if (which == bad_argument::warp_width) {
    fail_at(rules::warp_width, site,
            [&] { return text(own_lane(), " passed a width of ", static_cast<std::int32_t>(value)); });
  }
  fail_at(rules::broadcast_source, site, [&] {
    return text("work-item ", current_item(), " named rank ", value, " in a group of ", bound);
  });
}

void reject_index(std::size_t index, std::size_t extent, const char* accessor, int dimension,
                  call_site site) noexcept {
  const auto describe = [&] {
    return text(" used index ", static_cast<std::ptrdiff_t>(index), " of ", accessor, " whose range is ",
                extent, dimension < 0 ? "" : text(" in dimension ", dimension));
  };
  if (worker.launch != nullptr) {
    fail_at(rules::index_out_of_range, site, [&] { return text("work-item ", current_item(), describe()); });
  }
  std::fprintf(stderr, "cohort: %s [%s]\n    %s: the host%s\n", rules::index_out_of_range.headline,
               rules::index_out_of_range.name, check::site_text(site).c_str(), describe().c_str());
  std::abort();
}

void poison(void* object, std::size_t bytes) noexcept {
  constexpr std::uint32_t word = conspicuous_word;
  constexpr std::uint32_t words[16] = {word, word, word, word, word, word, word, word,
                                       word, word, word, word, word, word, word, word};
  auto* at = static_cast<std::byte*>(object);
  constexpr std::size_t step = sizeof words;
  for (; bytes >= step; bytes -= step, at += step) std::memcpy(at, words, step);
  if (bytes != 0) std::memcpy(at, words, bytes);
}

}  // namespace cohort::target::checker

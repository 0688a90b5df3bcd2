// The collectives that the work-items of one work-group have declared, and whether they agree.
#pragma once

#include <optional>
#include <vector>

#include "backends/cpu/check/call.hpp"
#include "backends/cpu/check/findings.hpp"

namespace cohort::check {

using target::lane_mask;

/// Where the running work-group's items declare their calls. Each step of a lookup costs about as much as a
/// switch of fibers, so they write there directly.
struct call_slots {
  const call** calls;        ///< By local linear id. Null if none is pending.
  std::uint64_t* arguments;  ///< A row for each parameter.
  std::size_t row;
  const call* latest;  ///< The next work-item's is likely to be the same.
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local call_slots running_calls{};

class call_log {
 public:
  call_log(std::uint32_t size, std::uint32_t width)
      : width_(width), calls_(size), arguments_(size * most_uniform_arguments) {}

  void enter() { running_calls = {calls_.data(), arguments_.data(), calls_.size(), running_calls.latest}; }

  /// The call that the work-item has declared and not yet got through.
  std::optional<full_call> pending(std::uint32_t item) const;
  /// The same without its arguments.
  const call* peek(std::uint32_t item) const { return calls_[item]; }

  /// Takes the calls of those lanes of the sub-group at `first` that `came`, out of `members`.
  std::optional<finding> settle_lanes(std::uint32_t first, lane_mask members, lane_mask came);
  /// Takes the calls of a work-group of `size`, of which `live` have not returned.
  std::optional<finding> settle_all(std::uint32_t size, std::uint32_t live);

 private:
  bool take_if_alike(std::uint32_t first, std::uint32_t count);
  bool take_lanes_if_alike(std::uint32_t first, lane_mask lanes);
  std::optional<finding> examine(const std::vector<std::uint32_t>& came,
                                 const std::vector<std::uint32_t>& returned);

  std::uint32_t width_;
  std::vector<const call*> calls_;
  std::vector<std::uint64_t> arguments_;
};

}  // namespace cohort::check

#include "runtime/commands/error_trail.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace cohort::runtime {

struct error_trail::link {
  link(std::weak_ptr<error_log> of_queue, std::vector<std::shared_ptr<link>> before)
      : log(std::move(of_queue)), earlier(std::move(before)) {}
  link(const link&) = delete;
  link& operator=(const link&) = delete;

  /// Takes over what only it refers to, since recursion would overflow the stack on a long trail.
  ~link() {
    while (!earlier.empty()) {
      const std::shared_ptr<link> next = std::move(earlier.back());
      earlier.pop_back();
      if (next.use_count() == 1) earlier.insert(earlier.end(), next->earlier.begin(), next->earlier.end());
    }
  }

  std::weak_ptr<error_log> log;
  std::vector<std::shared_ptr<link>> earlier;
};

bool error_trail::is_empty() const { return !last_ || (last_->log.expired() && last_->earlier.empty()); }

void error_trail::add(const std::shared_ptr<error_log>& log) {
  if (!log->has_pending() || (last_ && last_->log.lock() == log)) return;
  last_ = std::make_shared<link>(log, is_empty() ? std::vector<std::shared_ptr<link>>{} : std::vector{last_});
}

void error_trail::add(const error_trail& earlier) {
  if (earlier.is_empty() || earlier.last_ == last_) return;
  last_ = is_empty() ? earlier.last_
                     : std::make_shared<link>(std::weak_ptr<error_log>(), std::vector{last_, earlier.last_});
}

std::vector<std::shared_ptr<error_log>> error_trail::pending_logs() const {
  if (is_empty()) return {};
  std::vector<std::shared_ptr<error_log>> logs;
  std::vector links{last_};
  std::unordered_set<const link*> seen;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const link& next = *links[i];
    if (auto log = next.log.lock(); log && log->has_pending()) logs.push_back(std::move(log));
    for (const std::shared_ptr<link>& each : next.earlier) {
      if (seen.insert(each.get()).second) links.push_back(each);
    }
  }
  std::ranges::reverse(logs);
  if (!logs.empty()) return logs;
  for (const std::shared_ptr<link>& each : links) {
    each->log.reset();
    each->earlier.clear();
  }
  return {};
}

}  // namespace cohort::runtime

// The queues with undelivered errors that a command came after. Commands share their trails, so a chain of
// any length costs one link for each, and nothing while there is no error. All under the graph's lock.
#pragma once

#include <memory>
#include <vector>

#include "runtime/error_log.hpp"

namespace cohort::runtime {

class error_trail {
 public:
  void add(const std::shared_ptr<error_log>& log);
  void add(const error_trail& earlier);

  /// Those that still have errors. If there is none, all who share the trail find it empty from then on.
  std::vector<std::shared_ptr<error_log>> pending_logs() const;

 private:
  struct link;
  bool is_empty() const;

  std::shared_ptr<link> last_;
};

}  // namespace cohort::runtime

// A running work-group of the toy: a thread for each work-item, and the meetings at which they wait.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "toy/target/work_item.hpp"

namespace cohort::target::inline toy {

class work_group {
 public:
  /// Runs `body(local_linear_id)` on `size` threads. Once all have ended, throws the first exception of any.
  void run(std::uint32_t size, const std::function<void(std::uint32_t)>& body);

  std::shared_ptr<const offers> meet(std::uint32_t id, const work_item_set& members,
                                     std::vector<std::byte> offer);

 private:
  struct meeting {
    work_item_set came;
    offers brought;
    bool is_over = false;
    std::condition_variable ended;
  };

  void leave(std::uint32_t id);
  void fail(const std::exception_ptr& error);
  void end_meetings();

  std::mutex mutex_;
  work_item_set running_;
  std::unordered_map<work_item_set, std::shared_ptr<meeting>>
      meetings_;  ///< The open ones, by their members.
  std::exception_ptr error_;
};

}  // namespace cohort::target::inline toy

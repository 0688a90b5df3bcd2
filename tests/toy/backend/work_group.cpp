#include "toy/backend/work_group.hpp"

#include <sycl/exception.hpp>
#include <thread>

namespace cohort::target::inline toy {

void work_group::run(std::uint32_t size, const std::function<void(std::uint32_t)>& body) {
  running_ = ~work_item_set() >> (max_work_group_size - size);
  const auto run_work_item = [&](std::uint32_t id) {
    try {
      body(id);
      leave(id);
    } catch (...) {
      fail(std::current_exception());
    }
  };
  std::vector<std::thread> threads;
  try {
    for (std::uint32_t id = 0; id < size; ++id) threads.emplace_back(run_work_item, id);
  } catch (...) {
    fail(std::current_exception());
  }
  for (std::thread& thread : threads) thread.join();
  if (error_) std::rethrow_exception(error_);
}

std::shared_ptr<const offers> work_group::meet(std::uint32_t id, const work_item_set& members,
                                               std::vector<std::byte> offer) {
  std::unique_lock lock(mutex_);
  const auto joined = meetings_.try_emplace(members, std::make_shared<meeting>()).first->second;
  joined->came.set(id);
  joined->brought[id] = std::move(offer);
  end_meetings();
  joined->ended.wait(lock, [&] { return joined->is_over; });
  if (error_) std::rethrow_exception(error_);
  return {joined, &joined->brought};
}

void work_group::leave(std::uint32_t id) {
  const std::lock_guard lock(mutex_);
  running_.reset(id);
  end_meetings();
}

void work_group::fail(const std::exception_ptr& error) {
  const std::lock_guard lock(mutex_);
  if (!error_) error_ = error;
  end_meetings();
}

/// Ends those that have nobody left to wait for. After an error that is all of them.
void work_group::end_meetings() {
  std::erase_if(meetings_, [&](const auto& entry) {
    const auto& [members, open] = entry;
    open->is_over = error_ || (members & running_ & ~open->came).none();
    if (open->is_over) open->ended.notify_all();
    return open->is_over;
  });
}

std::shared_ptr<const offers> meet(const work_item_set& members, const void* offer, std::size_t bytes) {
  const auto* const first = static_cast<const std::byte*>(offer);
  return this_work_item->group->meet(this_work_item->local_linear_id, members, {first, first + bytes});
}

void refuse(const char* reason) { throw sycl::exception(sycl::errc::kernel, reason); }

}  // namespace cohort::target::inline toy

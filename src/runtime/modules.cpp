#include "runtime/modules.hpp"

#include <mutex>
#include <vector>

#include "support/fork.hpp"

namespace cohort::runtime {
namespace {

struct forgetter_list {
  fork_safe_mutex mutex;
  std::vector<std::function<void(const module_span&)>> all;
};

}  // namespace

void when_module_closes(std::function<void(const module_span&)> forget) {
  auto& forgetters = process_wide<forgetter_list>();
  const std::lock_guard lock(forgetters.mutex);
  forgetters.all.push_back(std::move(forget));
}

void forget_module(const module_span& closing) {
  auto& forgetters = process_wide<forgetter_list>();
  std::unique_lock<std::mutex> lock(forgetters.mutex);
  const auto all = forgetters.all;
  lock.unlock();
  for (const auto& forget : all) forget(closing);
}

}  // namespace cohort::runtime

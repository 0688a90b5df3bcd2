#include "runtime/memory/shared_mutexes.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>

#include "runtime/memory/buffer.hpp"
#include "support/fork.hpp"
#include "support/threads.hpp"

namespace cohort::runtime {
namespace {

struct mutex_loan {
  std::size_t borrowers = 0;
  bool is_locked = false;
};

struct mutex_loans {
  fork_safe_mutex guard;
  std::condition_variable changed;
  std::map<std::mutex*, std::shared_ptr<mutex_loan>> open;
};

/// The body of a thread, since only the thread that has locked a mutex may unlock it.
void keep_locked(std::mutex& shared, mutex_loan& loan) {
  auto& loans = process_wide<mutex_loans>();
  shared.lock();
  std::unique_lock<std::mutex> lock(loans.guard);
  loan.is_locked = true;
  loans.changed.notify_all();
  loans.changed.wait(lock, [&] { return loan.borrowers == 0; });
  shared.unlock();
  loan.is_locked = false;
  loans.changed.notify_all();
}

}  // namespace

void borrow_mutex(std::mutex& shared) {
  auto& loans = process_wide<mutex_loans>();
  std::unique_lock<std::mutex> lock(loans.guard);
  if (!loans.open.contains(&shared)) {
    const auto made = std::make_shared<mutex_loan>();
    start_runtime_thread([&shared, made] { keep_locked(shared, *made); });
    loans.open.emplace(&shared, made);
  }
  mutex_loan& loan = *loans.open.at(&shared);
  ++loan.borrowers;
  loans.changed.wait(lock, [&] { return loan.is_locked; });
}

void return_mutex(std::mutex& shared) {
  auto& loans = process_wide<mutex_loans>();
  std::unique_lock<std::mutex> lock(loans.guard);
  const auto found = loans.open.find(&shared);
  if (found == loans.open.end() || --found->second->borrowers != 0) return;  // Borrowing may have failed.
  const std::shared_ptr<mutex_loan> loan = std::move(found->second);
  loans.open.erase(found);
  loans.changed.notify_all();
  loans.changed.wait(lock, [&] { return !loan->is_locked; });  // The program may now destroy the mutex.
}

mutex_bracket::mutex_bracket(const std::vector<buffer_use>& uses) {
  for (const buffer_use& use : uses) {
    buffer* const source = use.source.get();
    if (source->shared_mutex == nullptr || std::ranges::find(guarded_, source) != guarded_.end()) continue;
    guarded_.push_back(source);
    source->write_on_host([shared = source->shared_mutex] { borrow_mutex(*shared); });
  }
}

mutex_bracket::~mutex_bracket() {
  for (buffer* const source : guarded_)
    source->write_on_host([shared = source->shared_mutex] { return_mutex(*shared); });
}

}  // namespace cohort::runtime

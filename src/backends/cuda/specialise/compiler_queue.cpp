#include "backends/cuda/specialise/compiler_queue.hpp"

#include <system_error>

#include "backends/cuda/specialise/compiler_process.hpp"
#include "support/fork.hpp"
#include "support/threads.hpp"

namespace cohort::cuda {
namespace {

struct waiting_jobs {
  job_batch batch;
  std::vector<std::shared_ptr<compilation>> results;

  template <class NextReply>
  void deliver(const NextReply& next_reply) const {
    for (const std::shared_ptr<compilation>& each : results) {
      each->reply = next_reply();
      each->is_done = true;
      each->is_done.notify_all();
    }
  }
};

struct compiler_queue {
  /// Held from taking a batch until the compiler has it. So none is lost at exit, and a forked child gets no
  /// end of its pipe that would keep that open.
  fork_safe_mutex starting;
  std::mutex mutex;
  waiting_jobs waiting;
  bool has_thread = false;
  bool holds_back = false;

  void serve() {
    while (true) {
      std::unique_lock<std::mutex> start(starting);
      std::unique_lock lock(mutex);
      has_thread = !holds_back && !waiting.batch.jobs.empty();
      if (!has_thread) return;
      const waiting_jobs taken = std::exchange(waiting, {});
      lock.unlock();
      const compiler_process compiler(taken.batch);
      start.unlock();
      taken.deliver([&] { return compiler.next_reply(); });
    }
  }

  /// Under the lock.
  void add(compiler_job job) {
    waiting.batch.jobs.push_back(std::move(job));
    if (has_thread || holds_back) return;
    try {
      start_runtime_thread([this] { serve(); });
      has_thread = true;
    } catch (const std::system_error& refusal) {
      std::exchange(waiting, {}).deliver([&] { return compiler_reply{{}, refusal.what()}; });
    }
  }
};

}  // namespace

std::shared_ptr<compilation> compile_later(compiler_job job, const target::image_source& source) {
  auto& queue = process_wide<compiler_queue>();
  auto result = std::make_shared<compilation>();
  job.source = source.digest;
  const std::lock_guard lock(queue.mutex);
  // A copy, since the image's library may be closed meanwhile.
  if (!queue.waiting.batch.sources.contains(job.source))
    queue.waiting.batch.sources[job.source] = {{source.deflated, source.deflated_bytes}, source.text_bytes};
  queue.waiting.results.push_back(result);
  queue.add(std::move(job));
  return result;
}

void store_later(const cache_place& place, version_record version) {
  if (place.root.empty()) return;
  auto& queue = process_wide<compiler_queue>();
  const std::lock_guard lock(queue.mutex);
  queue.add({place, std::move(version), {}, {}, {}, {}});
}

void hold_back_jobs() {
  auto& queue = process_wide<compiler_queue>();
  const std::lock_guard lock(queue.mutex);
  queue.holds_back = true;
}

void hand_over_jobs() {
  auto& queue = process_wide<compiler_queue>();
  const std::lock_guard<std::mutex> start(queue.starting);
  const std::lock_guard lock(queue.mutex);
  const job_batch left = std::exchange(queue.waiting, {}).batch;
  if (!left.jobs.empty() && !left.jobs.front().place.root.empty()) const compiler_process unheard(left);
  queue.holds_back = false;
}

}  // namespace cohort::cuda

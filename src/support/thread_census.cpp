#include "support/thread_census.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "support/text.hpp"
#include "support/threads.hpp"

extern "C" [[gnu::weak]] void* __tsan_get_current_fiber();

namespace cohort::inline support {
namespace {

std::ifstream file_of(pid_t thread, const char* name) {
  return std::ifstream(text("/proc/self/task/", thread, '/', name));
}

std::string first_word_of(pid_t thread, const char* name) {
  std::string word;
  file_of(thread, name) >> word;
  return word;
}

/// NVIDIA's driver names its threads "cuda-EvtHandlr", and "cuda" with eleven hexadecimal digits.
bool is_drivers(pid_t thread) {
  const std::string name = first_word_of(thread, "comm");
  return name == "cuda-EvtHandlr" || (name.size() == 15 && name.starts_with("cuda") &&
                                      name.find_first_not_of("0123456789abcdef", 4) == std::string::npos);
}

/// No other process can wake a private futex, and with no timeout the kernel will not.
bool sleeps_on_private_futex(pid_t thread, const void* held_lock) {
  std::ifstream file = file_of(thread, "syscall");
  file.imbue(std::locale::classic());
  long call = -1;
  std::uintptr_t address = 0;
  std::uintptr_t operation = 0;
  std::uintptr_t expected = 0;
  std::uintptr_t timeout = 0;
  file >> call >> std::hex >> address >> operation >> expected >> timeout;
  const int kind = static_cast<int>(operation) & ~FUTEX_CLOCK_REALTIME;
  return file && call == SYS_futex && (kind == FUTEX_WAIT_PRIVATE || kind == FUTEX_WAIT_BITSET_PRIVATE) &&
         timeout == 0 && address != reinterpret_cast<std::uintptr_t>(held_lock);
}

std::optional<std::uint64_t> context_switches_of(pid_t thread) {
  std::ifstream file = file_of(thread, "status");
  file.imbue(std::locale::classic());
  std::uint64_t count = 0;
  for (std::string word; file >> word;) {
    if (word == "voluntary_ctxt_switches:" && file >> count) return count;
  }
  return std::nullopt;
}

/// Such a handler may post a semaphore. A fault, on the other hand, needs a thread that runs.
bool catches_outside_signal() {
  constexpr int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action{};
    if (std::ranges::count(faults, number) != 0 || sigaction(number, nullptr, &action) != 0) continue;
    if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN) return true;
  }
  return false;
}

}  // namespace

std::optional<thread_census> take_thread_census(const void* held_lock) {
  const std::set<pid_t> of_runtime = runtime_threads();
  const std::vector<pid_t> all = threads_of_process();
  thread_census census;
  bool has_other_waker = catches_outside_signal();
  for (const pid_t thread : all) {
    if (of_runtime.contains(thread)) {
      if (thread != gettid() && first_word_of(thread, "syscall") == "running") has_other_waker = true;
    } else if (is_drivers(thread)) {
      has_other_waker = true;
    } else {
      ++census.program_threads;
      if (!sleeps_on_private_futex(thread, held_lock)) continue;
      if (const auto switches = context_switches_of(thread)) census.parked[thread] = *switches;
    }
  }
  // A thread that ends while the list is read can hide another from it.
  if (all.empty() || all != threads_of_process()) return std::nullopt;
  if (has_other_waker) census.parked.clear();
  const bool has_sanitizers_thread = &__tsan_get_current_fiber != nullptr && census.program_threads > 1;
  if (has_sanitizers_thread) --census.program_threads;
  return census;
}

}  // namespace cohort::inline support

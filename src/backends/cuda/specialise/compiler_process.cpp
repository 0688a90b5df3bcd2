#include "backends/cuda/specialise/compiler_process.hpp"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "runtime/settings.hpp"
#include "support/signals.hpp"

// Within the runtime, it is there wherever that is copied to or linked.
extern "C" const char cohort_compiler_start[], cohort_compiler_end[];
// clone, by the name that sanitizers do not take for a fork.
extern "C" int __clone(int (*body)(void*), void* stack, int flags, void* argument, ...);

namespace cohort::cuda {
namespace {

/// Above the standard three, which a program may have closed.
file_descriptor moved_up(int number) {
  const file_descriptor original(number);
  return file_descriptor(number < 0 ? -1 : fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

struct spawn_request {
  spawn_request(int program, int input, int output) : path("/proc/self/fd/" + std::to_string(program)) {
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
  }
  spawn_request(const spawn_request&) = delete;
  spawn_request& operator=(const spawn_request&) = delete;
  ~spawn_request() {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  }

  std::string path;
  /// Its whole environment, which thus lacks a profiler's LD_PRELOAD.
  std::string search_path = "LD_LIBRARY_PATH=" + runtime::the_settings().library_path;
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  int result = 0;
};

int spawn(void* erased) {
  auto& request = *static_cast<spawn_request*>(erased);
  char name[] = "cohort-compile";
  char* const arguments[] = {name, nullptr};
  char* const variables[] = {request.search_path.data(), nullptr};
  pid_t ignored = 0;
  request.result =
      posix_spawn(&ignored, request.path.c_str(), &request.files, &request.attributes, arguments, variables);
  return 0;
}

/// A go-between starts it, and ends with no signal. It shares this process's memory, so nothing is copied.
int spawn_orphan(spawn_request& request) {
  std::vector<std::max_align_t> stack((256 << 10) / sizeof(std::max_align_t));
  const outside_signals_blocked for_go_between;
  const pid_t go_between = __clone(spawn, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &request);
  if (go_between < 0) return errno;
  TEMP_FAILURE_RETRY(waitpid(go_between, nullptr, static_cast<int>(__WCLONE)));
  return request.result;
}

}  // namespace

compiler_process::compiler_process(const job_batch& batch) {
  int ends[2] = {-1, -1};
  const bool has_pipe = pipe2(ends, O_CLOEXEC) == 0;
  replies_ = moved_up(ends[0]);
  const file_descriptor output = moved_up(ends[1]);
  const file_descriptor program = moved_up(memfd_create("cohort-compile", MFD_CLOEXEC));
  const file_descriptor input = moved_up(memfd_create("cohort-jobs", MFD_CLOEXEC));
  if (!has_pipe || !program.write_all({cohort_compiler_start, cohort_compiler_end}) ||
      !input.write_all(encoded(batch))) {
    refusal_ = errno;
    return;
  }
  spawn_request request(program.get(), input.get(), output.get());
  refusal_ = spawn_orphan(request);
}

compiler_reply compiler_process::next_reply() const {
  if (refusal_ != 0) return {{}, "the compiler did not start: " + std::system_category().message(refusal_)};
  try {
    const auto size = decoder(replies_.read_up_to(sizeof(std::size_t))).next<std::size_t>();
    return decoder(replies_.read_up_to(std::min(size, 2 * max_code_bytes))).next<compiler_reply>();
  } catch (const std::out_of_range&) {
    return {{}, "the compiler's process ended early"};
  }
}

}  // namespace cohort::cuda

#include "self_test/run_checks.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <iostream>

#include "support/text.hpp"

namespace cohort::self_test {
namespace {

/// Its wait status.
int run_program(const std::string& selector, std::size_t lanes, double seconds) {
  std::string program = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
                        "lib/cohort/cohort-self-test";
  std::string limit = text(seconds);
  setenv("COHORT_DEVICE", selector.c_str(), 1);
  setenv("COHORT_SUB_GROUP_SIZE", text(lanes).c_str(), 1);
  char* const words[] = {program.data(), limit.data(), nullptr};
  pid_t child = 0;
  if (const int failure = posix_spawn(&child, words[0], nullptr, nullptr, words, environ); failure != 0)
    throw error(sycl::errc::runtime, "cannot start ", program, ": ", std::strerror(failure),
                ". Install Cohort again");
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status;
}

}  // namespace

bool passes_on(const runtime::device& device, double seconds) {
  bool has_passed = true;
  const std::vector<std::size_t> own_size{device.default_sub_group_size};
  // Cohort's own CPU code is the same for every size, and is tested at all of them.
  for (const std::size_t lanes : device.is_host ? own_size : device.facts.sub_group_sizes) {
    std::cout << "Self-test with sub-groups of " << lanes << '\n' << std::flush;
    const int status = run_program(device.selector, lanes, seconds);
    has_passed = has_passed && status == 0;
    if (!WIFSIGNALED(status)) continue;
    std::cout << (WTERMSIG(status) == SIGALRM ? text("no answer within ", seconds, " s")
                                              : text("crashed: ", strsignal(WTERMSIG(status))))
              << '\n';
    break;  // The device may still be stuck.
  }
  std::cout << "Self-test of " << device.selector << ": "
            << (has_passed ? "passed"
                           : "FAILED. Do not trust this device with Cohort, and please send us this report")
            << "\n\n";
  return has_passed;
}

}  // namespace cohort::self_test

#include "process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cohort::driver {

void run(const arguments& command, bool verbose) {
  std::vector<char*> words;
  for (const std::string& word : command) {
    words.push_back(const_cast<char*>(word.c_str()));
    const bool needs_quotes = word.find_first_of(" \"$^*<>|&;()") != std::string::npos;
    if (verbose) std::fprintf(stderr, needs_quotes ? "'%s' " : "%s ", word.c_str());
  }
  if (verbose) std::fputc('\n', stderr);
  words.push_back(nullptr);

  pid_t child = 0;
  if (const int failure = posix_spawnp(&child, words.front(), nullptr, nullptr, words.data(), environ)) {
    throw usage_error("cannot run " + command.front() + ": " + std::strerror(failure) +
                      ". Install it, or name another compiler with --cxx");
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status))
    throw usage_error(command.front() + " was stopped: " + strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) throw tool_failure{WEXITSTATUS(status)};
}

temporary_directory::temporary_directory() {
  const char* const chosen = std::getenv("TMPDIR");
  std::string pattern = std::string(chosen != nullptr && *chosen != 0 ? chosen : "/tmp") + "/cohort-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw usage_error("cannot create " + pattern + ": " + std::strerror(errno) +
                      ". Set TMPDIR to a writable directory");
  }
  path_ = pattern;
}

temporary_directory::~temporary_directory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cohort::driver

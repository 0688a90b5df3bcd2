#include "base/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <memory>
#include <span>
#include <sstream>

namespace cohort::driver {
namespace {

std::vector<char*> words_of(const arguments& command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  return words;
}

void print(const arguments& command) {
  for (const std::string& word : command) {
    const bool needs_quotes = word.find_first_of(" \"$^*<>|&;()") != std::string::npos;
    std::fprintf(stderr, needs_quotes ? "'%s' " : "%s ", word.c_str());
  }
  std::fputc('\n', stderr);
}

usage_error cannot_run(const std::string& program, int failure) {
  return usage_error("cannot run " + program + ": " + std::strerror(failure) +
                     ". Install it, or name another compiler with --cxx");
}

bool replays_standard_input = false;

/// Returns the exit status.
int spawn_and_wait(const arguments& command, const posix_spawn_file_actions_t* redirection) {
  // A parent that ignores this would have the system discard the child's status.
  std::signal(SIGCHLD, SIG_DFL);
  if (replays_standard_input) lseek(STDIN_FILENO, 0, SEEK_SET);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, command.front().c_str(), redirection, nullptr, words_of(command).data(), environ);
  if (failure == E2BIG && command.size() > 2) {
    const temporary_directory scratch;
    const std::filesystem::path path = scratch.path() / "arguments";
    std::ofstream file(path);
    for (const std::string& word : std::span(command).subspan(1)) file << std::quoted(word) << '\n';
    file.close();
    return spawn_and_wait({command.front(), "@" + path.string()}, redirection);
  }
  if (failure != 0) throw cannot_run(command.front(), failure);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw usage_error("cannot wait for " + command.front() + ": " + std::strerror(errno));
  }
  if (WIFSIGNALED(status))
    throw usage_error(command.front() + " was stopped: " + strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status);
}

}  // namespace

void run(const arguments& command, bool verbose) {
  if (verbose) print(command);
  if (const int status = spawn_and_wait(command, nullptr)) throw tool_failure{status};
}

outcome run_capturing(int descriptor, const arguments& command, bool verbose) {
  if (verbose) print(command);
  const temporary_directory scratch;
  const std::filesystem::path path = scratch.path() / "output";
  posix_spawn_file_actions_t redirection;
  posix_spawn_file_actions_init(&redirection);
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
      &redirection, posix_spawn_file_actions_destroy);
  posix_spawn_file_actions_addopen(&redirection, descriptor, path.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  const int status = spawn_and_wait(command, &redirection);
  return {status, contents_of(path)};
}

std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(text).str();
}

std::string output_of(const arguments& command, bool verbose) {
  outcome result = run_capturing(STDOUT_FILENO, command, verbose);
  if (result.status != 0) throw tool_failure{result.status};
  return std::move(result.text);
}

void replay_standard_input() {
  const temporary_directory scratch;
  const std::filesystem::path path = scratch.path() / "input";
  std::ofstream copy(path, std::ios::binary);
  // Copying an empty stream would count as a failure.
  if (std::cin.peek() != EOF) copy << std::cin.rdbuf();
  if (!copy.flush() || std::freopen(path.c_str(), "r", stdin) == nullptr)
    throw usage_error("cannot keep standard input in " + path.string() +
                      ". Set TMPDIR to a writable directory");
  replays_standard_input = true;
}

void become(const arguments& command) {
  execvp(command.front().c_str(), words_of(command).data());
  throw cannot_run(command.front(), errno);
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

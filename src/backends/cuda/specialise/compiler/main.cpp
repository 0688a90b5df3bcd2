// The program that compiles versions of kernels and writes the cache. The runtime holds it as data, and
// starts it with a job_batch as its input. Its output is the replies, each after its length.
//
// In a process of its own the compiler cannot crash the program or delay its exit. It uses no GPU.
#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <zlib.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "backends/cuda/specialise/cache_file.hpp"
#include "backends/cuda/specialise/compiler/cache_writer.hpp"
#include "backends/cuda/specialise/compiler/rewrite_ptx.hpp"

namespace cohort::cuda {
namespace {

constexpr rlim_t most_seconds_for_a_job = 60;

/// The PTX compiler API, as the driver's own compiler exports it. Each function gives 0 if it succeeds.
class ptx_compiler {
 public:
  ptx_compiler() : library_(dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_NOW)) {
    if (library_ == nullptr) throw std::runtime_error(dlerror());
    function<unsigned*, unsigned*>("GetVersion");
  }

  std::string compile(const std::string& ptx, const std::vector<std::string>& options) const {
    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& each : options) words.push_back(each.c_str());
    void* state = nullptr;
    if (call("Create", &state, ptx.size(), ptx.c_str()) != 0) throw std::runtime_error("ptxas did not start");
    if (call("Compile", state, static_cast<int>(words.size()), words.data()) != 0)
      throw std::runtime_error(result("GetErrorLog", state));
    return result("GetCompiledProgram", state);
  }

 private:
  template <class... Parameters>
  auto function(const std::string& name) const -> int (*)(Parameters...) {
    void* const found = dlsym(library_, ("nvPTXCompiler" + name).c_str());
    if (found == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<int (*)(Parameters...)>(found);
  }

  template <class... Arguments>
  int call(const std::string& name, Arguments... arguments) const {
    return function<Arguments...>(name)(arguments...);
  }

  std::string result(const std::string& name, void* state) const {
    std::size_t size = 0;
    call(name + "Size", state, &size);
    std::string bytes(size + 1, '\0');  // A log gets a terminator.
    call(name, state, bytes.data());
    bytes.pop_back();
    return bytes;
  }

  void* library_;
};

std::string inflated(const deflated_text& source) {
  std::string text(source.text_bytes, '\0');
  uLongf size = text.size();
  if (uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                 reinterpret_cast<const Bytef*>(source.bytes.data()), source.bytes.size()) != Z_OK)
    throw std::runtime_error("its image's PTX is damaged");
  return text;
}

/// The first line is a comment that has the program's own options for ptxas.
std::vector<std::string> options_for(const compiler_job& job, const std::string& ptx) {
  std::vector<std::string> options{"--gpu-name=" + job.architecture, "--entry=" + job.symbol};
  std::istringstream words(ptx.substr(2, ptx.find('\n') - 2));
  for (std::string word; words >> word;) options.push_back(word);
  return options;
}

compiler_reply compile(const compiler_job& job, const std::string& ptx, const ptx_compiler& compiler) {
  // Another rank may have been quicker.
  for (version_record& each : read_versions(job.place)) {
    if (each.given == job.version.given && !each.code.empty()) return {std::move(each.code), {}};
  }
  try {
    std::string code = compiler.compile(specialised_ptx(ptx, job), options_for(job, ptx));
    if (code.size() > max_code_bytes) return {{}, "its code is too large"};
    return {std::move(code), {}};
  } catch (const std::runtime_error& failure) {
    return {{}, failure.what()};
  }
}

void send(const compiler_reply& reply) {
  static const file_descriptor output(STDOUT_FILENO);
  output.write_all(encoded(encoded(reply)));
}

void conclude(const compiler_job& job, const compiler_reply& reply) {
  store_version(job.place,
                {job.version.given, reply.code.empty() ? verdict::drop : verdict::open, {}, reply.code});
  send(reply);
}

void run_apart(const compiler_job& job, const std::string& ptx, const ptx_compiler& compiler) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit seconds{most_seconds_for_a_job, most_seconds_for_a_job};
    setrlimit(RLIMIT_CPU, &seconds);
    conclude(job, compile(job, ptx, compiler));
    _exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) return send({{}, "the system refused a process"});
  if (status != 0) conclude(job, {{}, "the compiler crashed, or took too long"});
}

void run(const job_batch& batch) {
  for (const compiler_job& job : batch.jobs) {
    if (job.source.empty()) store_version(job.place, job.version);
  }
  std::map<std::string, std::string> texts;
  for (const compiler_job& job : batch.jobs) {
    if (job.source.empty()) continue;
    try {
      static const ptx_compiler compiler;
      std::string& ptx = texts[job.source];
      if (ptx.empty()) ptx = inflated(batch.sources.at(job.source));
      run_apart(job, ptx, compiler);
    } catch (const std::runtime_error& failure) {
      send({{}, failure.what()});
    }
  }
  close(STDOUT_FILENO);
  if (!texts.empty()) trim_cache(batch.jobs.front().place.root);
}

/// It may outlive the program, and must hold none of its pipes or files, or its terminal.
void leave_program() {
  std::vector<int> inherited;
  for (const auto& each : std::filesystem::directory_iterator("/proc/self/fd"))
    inherited.push_back(std::stoi(each.path().filename()));
  for (const int each : inherited) {
    if (each > STDERR_FILENO) close(each);
  }
  setsid();
  prctl(PR_SET_NAME, "cohort-compile");
  setpriority(PRIO_PROCESS, 0, PRIO_MAX - 1);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  umask(S_IRWXG | S_IRWXO);
  for (const int each : {SIGPIPE, SIGXFSZ}) std::signal(each, SIG_IGN);
}

}  // namespace
}  // namespace cohort::cuda

int main() try {
  using namespace cohort::cuda;
  leave_program();
  const cohort::file_descriptor input(dup(STDIN_FILENO));
  const auto size = static_cast<std::size_t>(lseek(input.get(), 0, SEEK_END));
  lseek(input.get(), 0, SEEK_SET);
  run(decoder(input.read_up_to(size)).next<job_batch>());
} catch (const std::exception&) {
  return EXIT_FAILURE;
}

// A stand-in for the driver's PTX compiler, which runs the toolkit's ptxas. As the runtime's compiler process
// has no environment, a kernel asks for a failure by a comment in its own assembly.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

namespace {

struct compiler_state {
  std::string ptx;
  std::string code;
  std::string log;
};

std::string take_file(const std::string& path) {
  std::ifstream file(path);
  unlink(path.c_str());
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

extern "C" {

int nvPTXCompilerGetVersion(unsigned*, unsigned*) { return 0; }

int nvPTXCompilerCreate(compiler_state** state, std::size_t size, const char* ptx) {
  *state = new compiler_state{{ptx, size}, {}, {}};
  return 0;
}

int nvPTXCompilerCompile(compiler_state* state, int count, const char* const* options) {
  const auto asks = [&](const char* wish) { return state->ptx.find(wish) != std::string::npos; };
  if (asks("stand-in: crash")) std::abort();
  if (asks("stand-in: dawdle")) sleep(2);
  const std::string stem = std::filesystem::temp_directory_path() / ("stand-in-" + std::to_string(getpid()));
  std::ofstream(stem + ".ptx") << state->ptx << (asks("stand-in: fail") ? "nonsense" : "");
  std::string command = "'" PTXAS "' " + stem + ".ptx -o " + stem + ".cubin 2>" + stem + ".log";
  for (int i = 0; i < count; ++i) command.append(" '").append(options[i]).append("'");
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  take_file(stem + ".ptx");
  state->code = take_file(stem + ".cubin");
  state->log = take_file(stem + ".log");
  return status;
}

int nvPTXCompilerGetCompiledProgramSize(compiler_state* state, std::size_t* size) {
  *size = state->code.size();
  return 0;
}

int nvPTXCompilerGetCompiledProgram(compiler_state* state, char* code) {
  state->code.copy(code, state->code.size());
  return 0;
}

int nvPTXCompilerGetErrorLogSize(compiler_state* state, std::size_t* size) {
  *size = state->log.size();
  return 0;
}

int nvPTXCompilerGetErrorLog(compiler_state* state, char* log) {
  std::memcpy(log, state->log.c_str(), state->log.size() + 1);
  return 0;
}
}

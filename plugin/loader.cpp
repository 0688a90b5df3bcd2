// What clang or opt loads. It checks the compiler's version, and only then loads the passes and the front
// end, which would crash another version or fail to link with it. So this file uses none of LLVM's symbols
// directly.
#define LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING 1

#include <dlfcn.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Plugins/PassPlugin.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace cohort::plugin {
namespace {

template <class Function>
Function* find(void* library, const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(library, symbol));
}

[[noreturn]] void fail(const std::string& message) {
  std::fprintf(stderr, "cohort: error: %s\n", message.c_str());
  std::_Exit(1);
}

/// Such as 22.1.3, or empty if the compiler does not say.
std::string version_of_compiler() {
  if (auto* const get = find<void(unsigned*, unsigned*, unsigned*)>(RTLD_DEFAULT, "LLVMGetVersion")) {
    unsigned parts[3] = {};
    get(&parts[0], &parts[1], &parts[2]);
    return std::to_string(parts[0]) + '.' + std::to_string(parts[1]) + '.' + std::to_string(parts[2]);
  }
  // That came with LLVM 16. This one gives the text of __VERSION__.
  auto* const describe = find<std::string()>(RTLD_DEFAULT, "_ZN5clang22getClangFullCPPVersionB5cxx11Ev");
  const std::string text = describe != nullptr ? describe() : "";
  const std::size_t name = text.find("Clang ");
  if (name == std::string::npos) return {};
  const std::size_t start = text.find(' ', name) + 1;
  return text.substr(start, text.find(' ', start) - start);
}

void* load_passes() {
  // LLVM keeps its ABI only from one patch release to the next.
  const std::string wanted = std::to_string(LLVM_VERSION_MAJOR) + '.' + std::to_string(LLVM_VERSION_MINOR);
  const std::string remedy =
      "Compile with clang " + wanted + ", or take the library route with cohort++ --cxx=COMPILER";
  const std::string found = version_of_compiler();
  if (!found.empty() && !found.starts_with(wanted + '.'))
    fail("the plugin was built for clang " + wanted + ", but clang " + found + " loaded it. " + remedy);

  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&load_passes), &own);
  const std::string path = own.dli_fname;
  const auto load = [&](const std::string& part, const std::string& file) {
    const std::string beside = path.substr(0, path.rfind('/') + 1) + file;
    if (void* const library = dlopen(beside.c_str(), RTLD_LAZY | RTLD_GLOBAL)) return library;
    fail("the plugin cannot load its " + part + ": " + dlerror() + ". Keep " + file + " beside it. " +
         remedy);
  };
  void* const passes = load("passes", COHORT_PASSES);
  // Without the front end clang would ignore kernels' attributes, so only opt may go without.
  const std::string program = program_invocation_short_name;
  if (program != "opt" && !program.starts_with("opt-")) load("front end", COHORT_FRONT_END);
  return passes;
}

// The front end and the options register themselves as they are loaded, which -fplugin relies on.
void* const passes = load_passes();

}  // namespace
}  // namespace cohort::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  using namespace cohort::plugin;
  return find<llvm::PassPluginLibraryInfo()>(passes, "llvmGetPassPluginInfo")();
}

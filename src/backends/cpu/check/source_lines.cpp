#include "backends/cpu/check/source_lines.hpp"

#include <backtrace.h>
#include <cxxabi.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

#include "support/text.hpp"

namespace cohort::check {
namespace {

void ignore_error(void*, const char*, int) {}

backtrace_state* debug_information() {
  static backtrace_state* const state = backtrace_create_state(nullptr, 1, ignore_error, nullptr);
  return state;
}

bool is_library_file(std::string_view file) {
  constexpr std::string_view own = __FILE__;
  constexpr std::string_view runtime_directory = own.substr(0, own.rfind("backends/"));
  if (!runtime_directory.empty() && file.starts_with(runtime_directory)) return true;
  for (const std::string_view part : {"include/sycl/", "include/cohort/", "include/c++/", "/usr/include/"}) {
    if (file.find(part) != std::string_view::npos) return true;
  }
  return false;
}

/// Inlined calls give one address several lines.
std::string users_line(std::uintptr_t address) {
  std::string found;
  const auto visit = [](void* result, std::uintptr_t, const char* file, int line, const char*) {
    if (file == nullptr || line == 0 || is_library_file(file)) return 0;
    // Some versions put the directory of the compilation even in front of an absolute path.
    const char* const absolute = std::strstr(file, "//");
    const bool is_doubled = absolute != nullptr && access(file, F_OK) != 0;
    *static_cast<std::string*>(result) = support::text(is_doubled ? absolute + 1 : file, ':', line);
    return 1;
  };
  backtrace_pcinfo(debug_information(), address, visit, ignore_error, &found);
  return found;
}

std::string function_at(std::uintptr_t address) {
  std::string found;
  const auto visit = [](void* result, std::uintptr_t, const char* symbol, std::uintptr_t, std::uintptr_t) {
    if (symbol == nullptr) return;
    char* const plain = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
    *static_cast<std::string*>(result) = plain != nullptr ? plain : symbol;
    std::free(plain);
  };
  backtrace_syminfo(debug_information(), address, visit, ignore_error, &found);
  return found;
}

}  // namespace

frame_array capture_frames() {
  frame_array stack{};
  const auto visit = [](_Unwind_Context* context, void* result) {
    frame_array& frames = *static_cast<frame_array*>(result);
    int was_interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    if (address == 0) return _URC_END_OF_STACK;
    if (was_interrupted != 0) frames.count = 0;
    frames.addresses[frames.count++] = was_interrupted != 0 ? address : address - 1;
    return frames.count < frames.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &stack);
  return stack;
}

std::string site_text(call_site site) { return support::text(site.file_name(), ':', site.line()); }

bool is_same_site(call_site a, call_site b) {
  return a.line() == b.line() && a.column() == b.column() && std::strcmp(a.file_name(), b.file_name()) == 0 &&
         std::strcmp(a.function_name(), b.function_name()) == 0;
}

std::string place::text() const {
  for (const std::uintptr_t address : stack) {
    if (std::string line = users_line(address); !line.empty()) return line;
  }
  if (site.line() != 0) return site_text(site);
  if (stack.empty()) return {};
  const std::string function = function_at(stack.front());
  const bool is_telling = !function.empty() && function.size() <= 80;
  return (is_telling ? "in " + function : "in the kernel") + " (build with -g for the line)";
}

}  // namespace cohort::check

#include "runtime/process/module_lifetime.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <sycl/detail/module.hpp>
#include <vector>

#include "runtime/modules.hpp"
#include "runtime/process/exit.hpp"
#include "runtime/timeline_recorder.hpp"
#include "support/fork.hpp"

namespace cohort::runtime {
namespace {

using sycl::detail::build_facts;

struct module_list {
  fork_safe_mutex mutex;
  std::vector<void*> open;  ///< Oldest first.
};

module_list& modules() { return process_wide<module_list>(); }

/// Null if there is none. No string is built, since the module's may be of another kind.
const char* misfit_of(const build_facts& module) {
  constexpr build_facts runtime;
  if (module.abi != runtime.abi) return "the headers of another release of Cohort";
  if (module.string_bytes != runtime.string_bytes)
    return "another std::string (-stdlib or _GLIBCXX_USE_CXX11_ABI)";
  if (module.vector_bytes != runtime.vector_bytes) return "another std::vector (_GLIBCXX_DEBUG)";
  if (module.padded_bytes != runtime.padded_bytes) return "another layout of structures (-fpack-struct)";
  return nullptr;
}

const char* file_holding(const void* address) {
  Dl_info place{};
  return dladdr(address, &place) != 0 ? place.dli_fname : "this program";
}

/// Empty for the executable, which stays to the end.
module_span span_of_library(const void* inside) {
  struct search {
    const void* inside;
    module_span found;
  } state{inside, {}};
  const auto visit = [](dl_phdr_info* module, std::size_t, void* erased) {
    module_span span{UINTPTR_MAX, 0};
    for (int i = 0; i < module->dlpi_phnum; ++i) {
      const auto& segment = module->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD) continue;
      span.begin = std::min(span.begin, module->dlpi_addr + segment.p_vaddr);
      span.end = std::max(span.end, module->dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
    search& wanted = *static_cast<search*>(erased);
    if (!span.holds(wanted.inside)) return 0;
    if (*module->dlpi_name != 0) wanted.found = span;
    return 1;
  };
  dl_iterate_phdr(visit, &state);
  return state.found;
}

}  // namespace

void destroy_statics_now() {
  std::unique_lock<std::mutex> lock(modules().mutex);
  // The statics of an executable that the runtime does not know may use those of the libraries that it links.
  const auto is_executable = [](const void* handle) { return span_of_library(handle).end == 0; };
  const bool is_linked = dlsym(dlopen(nullptr, RTLD_LAZY), "__cohort_open_module") != nullptr;
  if (is_linked && std::ranges::none_of(modules().open, is_executable)) return;
  while (!modules().open.empty()) {
    void* const newest = modules().open.back();
    modules().open.pop_back();
    lock.unlock();
    abi::__cxa_finalize(newest);
    lock.lock();
  }
  lock.unlock();
  finish_submitted_work();
}

extern "C" void __cohort_open_module(void* handle, const build_facts& facts) {
  if (const char* const misfit = misfit_of(facts)) {
    std::fprintf(stderr,
                 "cohort: error: %s was compiled with %s than the runtime in %s. Compile it again with that "
                 "installation's cohort++ and without that option, or build Cohort with the option too\n",
                 file_holding(handle), misfit, file_holding(reinterpret_cast<void*>(&misfit_of)));
    std::_Exit(1);
  }
  const std::lock_guard lock(modules().mutex);
  modules().open.push_back(handle);
}

extern "C" void __cohort_close_module(void* handle) {
  std::unique_lock<std::mutex> lock(modules().mutex);
  std::erase(modules().open, handle);
  lock.unlock();
  const module_span closing = span_of_library(handle);
  if (is_exiting() || closing.end == 0) return;
  finish_submitted_work(&closing);
  detach_timeline_from_code();
  forget_module(closing);
}

}  // namespace cohort::runtime

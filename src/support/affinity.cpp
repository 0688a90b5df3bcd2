#include "support/affinity.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "support/fork.hpp"
#include "support/threads.hpp"

extern "C" {
[[gnu::weak]] int omp_get_num_places();
[[gnu::weak]] int omp_get_place_num_procs(int place);
[[gnu::weak]] void omp_get_place_proc_ids(int place, int* ids);
[[gnu::weak]] void __kmpc_fork_call();
}

namespace cohort::inline support {
namespace {

/// Room for the 8,192 processors that Linux allows.
class processor_mask {
 public:
  void add(std::size_t processor) { CPU_SET_S(processor, sizeof sets_, sets_); }
  void add(const processor_mask& other) { CPU_OR_S(sizeof sets_, sets_, sets_, other.sets_); }
  void add_those_of(pid_t thread) {
    processor_mask own;
    if (sched_getaffinity(thread, sizeof sets_, own.sets_) == 0) add(own);
  }
  void bind_this_thread() const { sched_setaffinity(0, sizeof sets_, sets_); }

  std::vector<std::uint32_t> members() const {
    std::vector<std::uint32_t> found;
    for (std::uint32_t id = 0; id < 8 * sizeof sets_; ++id) {
      if (CPU_ISSET_S(id, sizeof sets_, sets_)) found.push_back(id);
    }
    return found;
  }

 private:
  cpu_set_t sets_[8192 / CPU_SETSIZE]{};
};

struct mask_at_load : processor_mask {
  mask_at_load() { add_those_of(0); }
};

struct openmp_runtime {
  decltype(&omp_get_num_places) count_places;
  decltype(&omp_get_place_num_procs) count_in_place;
  decltype(&omp_get_place_proc_ids) list_place;
  /// LLVM's and Intel's bind nothing as they load. Asking them would bind the caller.
  bool binds_on_first_use;

  /// GCC's binds the main thread as it loads, having made its places from the mask that it found.
  void add_places_to(processor_mask& mask) const {
    if (binds_on_first_use || !count_places || !count_in_place || !list_place) return;
    for (int place = 0; place < count_places(); ++place) {
      std::vector<int> ids(static_cast<std::size_t>(count_in_place(place)));
      list_place(place, ids.data());
      for (const int id : ids) mask.add(static_cast<std::size_t>(id));
    }
  }
};

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  const auto note = [](dl_phdr_info* library, std::size_t, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  return paths;
}

void add_openmp_places(processor_mask& mask) {
  openmp_runtime{omp_get_num_places, omp_get_place_num_procs, omp_get_place_proc_ids,
                 &__kmpc_fork_call != nullptr}
      .add_places_to(mask);
  // A Python module may have a private copy.
  for (const std::string& path : loaded_libraries()) {
    void* const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    openmp_runtime{
        reinterpret_cast<decltype(&omp_get_num_places)>(dlsym(library, "omp_get_num_places")),
        reinterpret_cast<decltype(&omp_get_place_num_procs)>(dlsym(library, "omp_get_place_num_procs")),
        reinterpret_cast<decltype(&omp_get_place_proc_ids)>(dlsym(library, "omp_get_place_proc_ids")),
        dlsym(library, "__kmpc_fork_call") != nullptr}
        .add_places_to(mask);
    dlclose(library);
  }
}

bool may_openmp_bind() {
  constexpr std::array names{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  return std::ranges::any_of(names, [](const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr && strcasecmp(value, "false") != 0;
  });
}

std::vector<std::uint32_t> read_processors() {
  processor_mask mask;
  mask.add_those_of(0);
  for (const pid_t thread : threads_of_process()) mask.add_those_of(thread);
  if (may_openmp_bind()) {
    mask.add(process_wide<mask_at_load>());
    add_openmp_places(mask);
  }
  return mask.members();
}

}  // namespace

const std::vector<std::uint32_t>& process_processors() {
  static const auto* const found = new std::vector(read_processors());
  return *found;
}

void bind_this_thread(const std::vector<std::uint32_t>& processors) {
  processor_mask mask;
  for (const std::uint32_t id : processors) mask.add(id);
  mask.bind_this_thread();
}

}  // namespace cohort::inline support

#include "backends/cpu/device/topology.hpp"

#include <hwloc.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>

#include "backends/cpu/device/rank_share.hpp"
#include "support/affinity.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

std::string info_of(hwloc_obj_t object, const char* name, const char* otherwise) {
  for (; object != nullptr; object = object->parent) {
    if (const char* const value = hwloc_obj_get_info_by_name(object, name)) {
      std::string trimmed = value;
      return trimmed.erase(trimmed.find_last_not_of(' ') + 1);
    }
  }
  return otherwise;
}

std::uint32_t ancestor_index(hwloc_topology_t machine, hwloc_obj_type_t type, hwloc_obj_t object) {
  const hwloc_obj* const ancestor = hwloc_get_ancestor_obj_by_type(machine, type, object);
  return ancestor == nullptr ? 0 : ancestor->logical_index;
}

using owned_bitmap = std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)>;

/// A launcher gives its ranks a process group, and a wrapper script stays in that. So it is the leader's
/// parent.
pid_t launcher_process() {
  std::ifstream status(text("/proc/", getpgrp(), "/status"));
  pid_t parent = 0;
  for (std::string word; status >> word && word != "PPid:";) {
  }
  return status >> parent && parent != 0 ? parent : getppid();
}

std::size_t processors_of_launcher(hwloc_topology_t machine, hwloc_const_bitmap_t own) {
  const owned_bitmap mask(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (hwloc_get_proc_cpubind(machine, launcher_process(), mask.get(), 0) != 0 ||
      hwloc_bitmap_isincluded(own, mask.get()) == 0) {
    hwloc_bitmap_fill(mask.get());
  }
  return static_cast<std::size_t>(hwloc_get_nbobjs_inside_cpuset_by_type(machine, mask.get(), HWLOC_OBJ_PU));
}

topology load_topology() {
  hwloc_topology_t machine = nullptr;
  const bool is_loaded = hwloc_topology_init(&machine) == 0 && hwloc_topology_load(machine) == 0;
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(machine, hwloc_topology_destroy);
  const owned_bitmap allowed(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (!is_loaded || hwloc_get_cpubind(machine, allowed.get(), HWLOC_CPUBIND_PROCESS) != 0) {
    throw support::error(sycl::errc::runtime,
                         "hwloc could not read the processors. See that /sys and /proc are mounted");
  }
  for (const std::uint32_t id : support::process_processors()) hwloc_bitmap_set(allowed.get(), id);

  topology found{};
  hwloc_obj_t unit = nullptr;
  while ((unit = hwloc_get_next_obj_inside_cpuset_by_type(machine, allowed.get(), HWLOC_OBJ_PU, unit)) !=
         nullptr) {
    found.processors.push_back({unit->os_index, ancestor_index(machine, HWLOC_OBJ_CORE, unit),
                                ancestor_index(machine, HWLOC_OBJ_PACKAGE, unit),
                                static_cast<std::uint32_t>(std::max(0, hwloc_bitmap_first(unit->nodeset)))});
  }
  found.threads = static_cast<std::uint32_t>(found.processors.size());
  if (const std::optional<support::rank> self = support::rank_sharing_machine()) {
    rank_share share = share_for(*self, found.processors, processors_of_launcher(machine, allowed.get()));
    found.processors = std::move(share.processors);
    found.threads = static_cast<std::uint32_t>(share.threads);
  }
  hwloc_obj_t first = hwloc_get_obj_by_type(machine, HWLOC_OBJ_PU, 0);
  found.model = info_of(first, "CPUModel", "CPU");
  found.vendor = info_of(first, "CPUVendor", "unknown");
  for (const hwloc_obj* level = first; level != nullptr; level = level->parent) {
    if (hwloc_obj_type_is_dcache(level->type) == 0) continue;
    found.last_cache_bytes = level->attr->cache.size;
    found.cache_line_bytes = level->attr->cache.linesize;
  }
  found.memory_bytes = hwloc_get_root_obj(machine)->total_memory;
  found.numa_nodes = static_cast<std::uint32_t>(hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_NUMANODE));
  return found;
}

/// In processors; infinite if there is none. The tightest of this control group and its ancestors holds.
double cpu_quota() {
  double tightest = INFINITY;
  const auto consider = [&](std::istream&& quota_source, std::istream* period_source) {
    double quota = 0;
    double period = 0;
    if (quota_source >> quota && (period_source != nullptr ? *period_source : quota_source) >> period &&
        quota > 0) {
      tightest = std::min(tightest, quota / period);
    }
  };
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    std::filesystem::path group = line.substr(line.find(':', line.find(':') + 1) + 1);
    for (bool is_root = false; !is_root; group = group.parent_path()) {
      is_root = !group.has_relative_path();
      if (line.starts_with("0::"))
        consider(std::ifstream("/sys/fs/cgroup" + group.string() + "/cpu.max"), nullptr);
      if (line.find(":cpu,") == std::string::npos && line.find(":cpu:") == std::string::npos) continue;
      std::ifstream period("/sys/fs/cgroup/cpu" + group.string() + "/cpu.cfs_period_us");
      consider(std::ifstream("/sys/fs/cgroup/cpu" + group.string() + "/cpu.cfs_quota_us"), &period);
    }
  }
  return tightest;
}

std::map<std::string, std::string> apic_ids_by_processor() {
  std::map<std::string, std::string> ids;
  std::ifstream cpuinfo("/proc/cpuinfo");
  std::string current;
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::string value = line.substr(line.find_last_of(' ') + 1);
    if (line.starts_with("processor")) current = value;
    if (line.starts_with("apicid")) ids[current] = value;
  }
  return ids;
}

}  // namespace

const topology& the_topology() {
  static const topology* const loaded = new topology(load_topology());
  return *loaded;
}

std::uint32_t default_thread_count() {
  const std::optional<support::rank> self = support::rank_sharing_machine();
  const double quota = std::ceil(cpu_quota() / (self ? self->ranks_on_machine : 1));
  return static_cast<std::uint32_t>(std::max(1.0, std::min<double>(the_topology().threads, quota)));
}

std::vector<std::string> describe_processors() {
  const auto apic_ids = apic_ids_by_processor();
  std::vector<std::string> lines;
  for (const processor& each : the_topology().processors) {
    const auto apic = apic_ids.find(text(each.id));
    lines.push_back(text("processor ", each.id, ": core ", each.core, ", package ", each.package,
                         ", NUMA node ", each.numa_node,
                         apic == apic_ids.end() ? "" : ", APIC id " + apic->second));
  }
  return lines;
}

}  // namespace cohort::cpu

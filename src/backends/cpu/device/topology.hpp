// The processors that this process may use, as hwloc finds them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cohort::cpu {

struct processor {
  std::uint32_t id;  ///< The operating system's number, which is the `device_core` id.
  std::uint32_t core;
  std::uint32_t package;
  std::uint32_t numa_node;
};

struct topology {
  std::string model;
  std::string vendor;
  std::uint64_t memory_bytes;
  std::uint64_t last_cache_bytes;
  std::uint32_t cache_line_bytes;
  std::uint32_t numa_nodes;
  std::vector<processor> processors;  ///< Those in the affinity mask, or this rank's share of them.
  std::uint32_t threads;              ///< Fewer than the processors if other ranks have them too.
};

const topology& the_topology();

/// The topology's threads, but no more than this rank's part of the control group's CPU quota.
std::uint32_t default_thread_count();

/// A line for each processor, with its APIC id where it has one.
std::vector<std::string> describe_processors();

}  // namespace cohort::cpu

// The machine behind a stand-in for NVIDIA's driver. Its memory works, and its kernels do nothing.
//
// A test that links the stand-in sets the machine up before its first SYCL call, and looks at it afterwards.
// Any other program finds the stand-in through LD_LIBRARY_PATH, and these variables set it up:
//   STAND_IN_GPUS=3           how many GPUs there are; one by default
//   STAND_IN_FAIL=cuInit=803  a function, and the CUresult that it gives
//   STAND_IN_LOG=1            prints "stand-in: cuMemAlloc" and so on to stderr, for each call
//   STAND_IN_CAPTURES="k 16"  kernels' symbols and sizes: each launch prints that much of its second
//   parameter
// Like the driver, it shuts down in an exit handler that cuInit registers, and is of no use after a fork.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace stand_in {

struct gpu {
  int architecture = 90;
  std::size_t total_bytes = std::size_t{80} << 30;
  std::size_t bytes_of_other_processes = 0;
  bool is_integrated = false;
  bool reads_pageable_memory = false;
  bool pages_on_demand = true;
  bool is_lost = false;  ///< It answers no question.
  bool is_busy = false;  ///< It opens no context.

  bool has_peers = true;

  bool is_open = false;
  std::set<int> enabled_peers;
  std::size_t device_bytes = 0;  ///< Managed memory counts as untouched, and takes none.
  std::size_t stack_bytes = 1024;

  static constexpr std::size_t multiprocessors = 132;
  static constexpr std::size_t threads_per_multiprocessor = 2048;
};

struct launch {
  int gpu;
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  std::vector<std::byte> first_parameter;
  std::uint64_t start;  ///< On the GPU's clock.
  std::string symbol;
  bool is_version;  ///< Its code was compiled at run time.
  bool is_cooperative = false;
  bool starts_early = false;
  bool is_in_graph = false;
  std::array<unsigned, 3> cluster{1, 1, 1};
};

struct machine {
  int driver_version = 12000;
  std::vector<gpu> gpus{1};
  std::map<std::string, int> failures;  ///< The CUresult of each function that is to fail.
  std::size_t first_parameter_bytes = 0;
  int twin_registers = 0;                ///< Other kernels have none.
  std::byte* next_allocation = nullptr;  ///< Unless null, allocations follow each other from here.

  /// In nanoseconds. Unless it is zero, it is the host's time, and waiting for a GPU advances it.
  std::atomic<std::uint64_t> virtual_time = 0;
  double clock_rate = 1;         ///< Of the GPUs' clock, against the host's.
  std::uint64_t clock_lead = 0;  ///< Likewise.
  std::uint64_t kernel_nanoseconds = 0;
  std::uint64_t version_nanoseconds = 0;
  std::uint64_t busy_until = 0;  ///< With any stream's kernels.

  int loaded_architecture = 90;
  bool versions_take_more_registers = false;
  bool is_capturing = false;

  std::map<std::string, std::size_t> calls;
  std::vector<launch> launches;
  std::size_t loads_while_busy = 0;  ///< Of versions.
  std::size_t live_events = 0;
  std::size_t live_graphs = 0;
  std::size_t live_modules = 0;
  std::size_t live_streams = 0;
  std::size_t pages_kept_on_host = 0;
};

machine& the_machine();

}  // namespace stand_in

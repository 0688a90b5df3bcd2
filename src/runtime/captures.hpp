// A kernel object as the GPU's code expects it.
#pragma once

#include <cohort/abi.hpp>
#include <cstring>
#include <vector>

namespace cohort::runtime {

/// For a kernel whose captures the two compiler passes laid out differently.
inline std::vector<std::byte> rearranged(const void* on_host, const target::capture_move* moves) {
  const target::capture_move* last = moves;
  while (last->bytes != 0) ++last;
  std::vector<std::byte> on_gpu(last->to);
  for (const target::capture_move* each = moves; each != last; ++each)
    std::memcpy(on_gpu.data() + each->to, static_cast<const std::byte*>(on_host) + each->from, each->bytes);
  return on_gpu;
}

}  // namespace cohort::runtime

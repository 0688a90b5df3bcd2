// Graphs and stream-ordered allocation in CUDA.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace twin {

inline constexpr unsigned step_items = 1024;

/// Captures `steps` kernels, each of which adds 1 to all `counts`. The result launches the graph some times,
/// and waits. `starts_early` asks for programmatic dependent launches, which each kernel must be written for.
std::function<void(unsigned)> graph_of_steps(unsigned steps, bool starts_early, unsigned* counts);

/// Allocates and frees a block of each size, and waits. With `counts`, a kernel uses it in between.
void allocate_in_turn(std::span<const std::size_t> sizes, unsigned* counts);

}  // namespace twin

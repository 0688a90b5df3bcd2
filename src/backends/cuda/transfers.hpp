// Copies, fills and prefetches.
#pragma once

#include "backends/cuda/cuda_device.hpp"

namespace cohort::cuda {

/// Whether it is a copy or a fill that reads no pageable memory, and writes none.
bool can_be_captured(const sycl::detail::operation& work, cuda_device& gpu);

/// Puts `work` at the end of the stream, if it is one of those. The GPU's context must be current.
void enqueue_transfer(const sycl::detail::operation& work, cuda_device& gpu, CUstream handle);

bool copies_to_pageable_memory(const sycl::detail::operation& copy, cuda_device& gpu);

}  // namespace cohort::cuda

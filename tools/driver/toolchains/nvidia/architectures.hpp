// NVIDIA's architectures, and which of them a toolkit should build for.
#pragma once

#include "toolchains/nvidia/toolkit.hpp"

namespace cohort::driver::nvidia {

/// Lanes that wait for each other across a branch need Volta's independent scheduling.
inline constexpr int oldest_architecture = 70;

/// 90 for "sm_90" and "sm_90a"; 0 if it is no such name.
int number_of(const std::string& architecture);

/// Throws usage_error unless the toolkit can build for it.
void require_architecture(const std::string& architecture, const toolkit& cuda);

/// For GPUs of these numbers. One that is newer than the toolkit runs the PTX of an older one.
arguments architectures_for(const std::set<int>& gpus, const toolkit& cuda);

/// The oldest that works with the toolkit. Its PTX runs on any later GPU.
std::string oldest_of(const toolkit& cuda);

}  // namespace cohort::driver::nvidia

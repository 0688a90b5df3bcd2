// The device descriptors that the operating system and the processor answer.
#pragma once

#include <sycl/info/device.hpp>

namespace cohort::cpu {

/// Sets the clock's frequency and resolution, the width of vectors, and whether memory corrects errors.
void describe_hardware(sycl::detail::device_facts& facts);

/// The bytes that can be allocated without swapping.
std::uint64_t available_memory();

}  // namespace cohort::cpu

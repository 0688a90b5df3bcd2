// What plain_kernels.cpp calls in another file.
#include <cstdint>
#include <sycl/sycl.hpp>

SYCL_EXTERNAL std::uint32_t scrambled(std::uint32_t value) { return (value ^ value >> 9) * 0x9E3779B1U; }

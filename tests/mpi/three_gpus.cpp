// Answers as much as finding GPUs needs. refusing_driver.cpp has the other functions.
#include <cstdio>

#include "cuda/driver.hpp"

namespace {

template <class T>
CUresult answer(T* question, T value) {
  *question = value;
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return answer(version, CUDA_VERSION); }
CUresult cuDeviceGetCount(int* count) { return answer(count, 3); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return answer(device, ordinal); }
CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice) { return answer(bytes, std::size_t{1} << 30); }
/// Among others, the compute capability is 9.9.
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute, CUdevice) { return answer(value, 9); }
CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  std::snprintf(name, static_cast<std::size_t>(room), "GPU %d", device);
  return CUDA_SUCCESS;
}

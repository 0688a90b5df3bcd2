// Starting and stopping, the GPUs' facts, and contexts.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "call.hpp"

namespace stand_in {
namespace {

std::mutex mutex;
pid_t starter = 0;
bool has_shut_down = false;

machine* machine_from_environment() {
  auto* const made = new machine;
  if (const char* const count = std::getenv("STAND_IN_GPUS")) made->gpus.resize(std::stoul(count));
  if (const char* const given = std::getenv("STAND_IN_FAIL")) {
    const std::string failure = given;
    made->failures[failure.substr(0, failure.find('='))] = std::stoi(failure.substr(failure.find('=') + 1));
  }
  return made;
}

CUcontext context_of(int ordinal) { return reinterpret_cast<CUcontext>(std::intptr_t{ordinal} + 1); }
int ordinal_of(CUcontext context) { return static_cast<int>(reinterpret_cast<std::intptr_t>(context) - 1); }

}  // namespace

machine& the_machine() {
  static machine* const only = machine_from_environment();
  return *only;
}

call::call(const char* function, bool needs_context) {
  const std::string name(function, std::strcspn(function, "_"));
  if (starter != 0 && starter != getpid()) {
    std::fprintf(stderr, "stand-in: %s was called in a forked child\n", name.c_str());
    std::abort();
  }
  lock_ = std::unique_lock(mutex);
  ++the_machine().calls[name];
  if (needs_context && current_ordinal < 0) refusal = CUDA_ERROR_INVALID_CONTEXT;
  if (const auto failure = the_machine().failures.find(name); failure != the_machine().failures.end())
    refusal = static_cast<CUresult>(failure->second);
  if (has_shut_down) refusal = CUDA_ERROR_DEINITIALIZED;
  if (std::getenv("STAND_IN_LOG") != nullptr)
    std::fprintf(stderr, "stand-in: %s%s\n", name.c_str(), has_shut_down ? " after shutdown" : "");
}

}  // namespace stand_in

using namespace stand_in;

CUresult cuInit(unsigned) {
  STAND_IN_CALL(false);
  if (the_machine().gpus.empty()) return CUDA_ERROR_NO_DEVICE;
  if (starter != 0) return CUDA_SUCCESS;
  starter = getpid();
  std::atexit([] {
    if (starter != getpid()) return;
    const std::lock_guard lock(mutex);
    has_shut_down = true;
  });
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult result, const char** name) {
  switch (result) {
    case CUDA_ERROR_DEINITIALIZED: return answer(name, "CUDA_ERROR_DEINITIALIZED");
    case CUDA_ERROR_ILLEGAL_ADDRESS: return answer(name, "CUDA_ERROR_ILLEGAL_ADDRESS");
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: return answer(name, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH");
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuGetErrorString(CUresult result, const char** meaning) { return cuGetErrorName(result, meaning); }

CUresult cuDriverGetVersion(int* version) {
  STAND_IN_CALL(false);
  return answer(version, the_machine().driver_version);
}

CUresult cuDeviceGetCount(int* count) {
  STAND_IN_CALL(false);
  return answer(count, the_machine().gpus.size());
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  STAND_IN_CALL(false);
  return answer(device, ordinal);
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  STAND_IN_CALL(false);
  std::snprintf(name, static_cast<std::size_t>(room), "GPU %d", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
  STAND_IN_CALL(false);
  return answer(bytes, gpu_at(device).total_bytes);
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  STAND_IN_CALL(false);
  const gpu& asked = gpu_at(device);
  if (asked.is_lost) return CUDA_ERROR_UNKNOWN;
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return answer(value, asked.architecture / 10);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return answer(value, asked.architecture % 10);
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: return answer(value, 1);
    case CU_DEVICE_ATTRIBUTE_INTEGRATED: return answer(value, asked.is_integrated);
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS: return answer(value, asked.reads_pageable_memory);
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS: return answer(value, asked.pages_on_demand);
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return answer(value, gpu::multiprocessors);
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      return answer(value, gpu::threads_per_multiprocessor);
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR: return answer(value, 32);
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return answer(value, 1024);
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return answer(value, 64);
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return answer(value, INT32_MAX);
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return answer(value, 65535);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return answer(value, 227 << 10);
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID: return answer(value, 0xA0 + device);
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return answer(value, 2'619'000);
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return answer(value, 5120);
    default: return answer(value, 0);
  }
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  STAND_IN_CALL(false);
  std::memset(uuid->bytes, device + 1, sizeof uuid->bytes);
  return CUDA_SUCCESS;
}

/// As over PCI Express, which has no atomics.
CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute which, CUdevice from, CUdevice to) {
  STAND_IN_CALL(false);
  if (from == to) return CUDA_ERROR_INVALID_DEVICE;
  return answer(value, which == CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED && gpu_at(from).has_peers &&
                           gpu_at(to).has_peers);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned) {
  STAND_IN_CALL(true);
  const bool is_new = gpu_at(current_ordinal).enabled_peers.insert(ordinal_of(peer)).second;
  return is_new ? CUDA_SUCCESS : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  STAND_IN_CALL(true);
  const bool was_enabled = gpu_at(current_ordinal).enabled_peers.erase(ordinal_of(peer)) != 0;
  return was_enabled ? CUDA_SUCCESS : CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  STAND_IN_CALL(false);
  if (gpu_at(device).is_busy) return CUDA_ERROR_DEVICE_UNAVAILABLE;
  gpu_at(device).is_open = true;
  return answer(context, context_of(device));
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  STAND_IN_CALL(false);
  return answer(context, context_of(current_ordinal));
}

CUresult cuCtxSetCurrent(CUcontext context) {
  STAND_IN_CALL(false);
  return answer(&current_ordinal, ordinal_of(context));
}

CUresult cuCtxGetLimit(std::size_t* value, CUlimit which) {
  STAND_IN_CALL(true);
  return answer(value, which == CU_LIMIT_STACK_SIZE ? gpu_at(current_ordinal).stack_bytes : 1 << 20);
}

CUresult cuCtxSetLimit(CUlimit which, std::size_t value) {
  STAND_IN_CALL(true);
  if (which != CU_LIMIT_STACK_SIZE || value >= 512 << 10) return CUDA_ERROR_INVALID_VALUE;
  gpu changed = gpu_at(current_ordinal);
  changed.stack_bytes = value;
  return free_bytes(changed) < 0 ? CUDA_ERROR_OUT_OF_MEMORY : answer(&gpu_at(current_ordinal), changed);
}

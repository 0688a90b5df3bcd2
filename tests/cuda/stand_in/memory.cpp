// All memory is the host's, and copies and fills are done when they return.
#include <sys/mman.h>

#include <cstring>

#include "call.hpp"

using namespace stand_in;

namespace {

enum class kind { device, managed, pinned };

struct allocation {
  std::size_t bytes;
  kind of_kind;
  int ordinal;
};

auto& allocations = *new std::map<CUdeviceptr, allocation>;

char* pointer(CUdeviceptr address) { return reinterpret_cast<char*>(address); }

const allocation* holding(CUdeviceptr address) {
  const auto next = allocations.upper_bound(address);
  if (next == allocations.begin()) return nullptr;
  const auto& [start, found] = *std::prev(next);
  return address - start < found.bytes ? &found : nullptr;
}

CUresult allocate(CUdeviceptr* address, std::size_t bytes, kind of_kind) {
  gpu& owner = gpu_at(current_ordinal);
  if (of_kind == kind::device && bytes > static_cast<std::size_t>(free_bytes(owner)))
    return CUDA_ERROR_OUT_OF_MEMORY;
  std::byte*& next = the_machine().next_allocation;
  void* const memory = next != nullptr ? std::exchange(next, next + bytes)
                                       : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
  if (of_kind == kind::device) owner.device_bytes += bytes;
  *address = reinterpret_cast<CUdeviceptr>(memory);
  allocations[*address] = {bytes, of_kind, current_ordinal};
  return CUDA_SUCCESS;
}

CUresult release(CUdeviceptr address) {
  const auto node = allocations.extract(address);
  if (!node) return CUDA_ERROR_INVALID_VALUE;
  const allocation& freed = node.mapped();
  if (freed.of_kind == kind::device) gpu_at(freed.ordinal).device_bytes -= freed.bytes;
  munmap(pointer(address), freed.bytes);
  return CUDA_SUCCESS;
}

template <class Word>
CUresult fill(CUdeviceptr start, Word word, std::size_t count) {
  if (holding(start) == nullptr || start % sizeof word != 0) return CUDA_ERROR_INVALID_VALUE;
  for (std::size_t i = 0; i < count; ++i) std::memcpy(pointer(start) + i * sizeof word, &word, sizeof word);
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  STAND_IN_CALL(true);
  *total = gpu_at(current_ordinal).total_bytes;
  return answer(free, free_bytes(gpu_at(current_ordinal)));
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  STAND_IN_CALL(true);
  return allocate(address, bytes, kind::device);
}

// A pool keeps nothing.

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps*) {
  STAND_IN_CALL(true);
  return answer(pool, nullptr);
}

CUresult cuMemPoolDestroy(CUmemoryPool) { return CUDA_SUCCESS; }
CUresult cuMemPoolSetAttribute(CUmemoryPool, CUmemPool_attribute, void*) { return CUDA_SUCCESS; }
CUresult cuMemPoolTrimTo(CUmemoryPool, std::size_t) { return CUDA_SUCCESS; }

CUresult cuMemPoolGetAttribute(CUmemoryPool, CUmemPool_attribute, void* bytes) {
  STAND_IN_CALL(false);
  return answer(static_cast<cuuint64_t*>(bytes), gpu_at(0).device_bytes);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, std::size_t bytes, CUmemoryPool, CUstream) {
  STAND_IN_CALL(true);
  return allocate(address, bytes, kind::device);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream) {
  STAND_IN_CALL(true);
  return release(address);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, std::size_t bytes, unsigned) {
  STAND_IN_CALL(true);
  return allocate(address, bytes, kind::managed);
}

CUresult cuMemHostAlloc(void** memory, std::size_t bytes, unsigned) {
  STAND_IN_CALL(true);
  CUdeviceptr address = 0;
  const CUresult result = allocate(&address, bytes, kind::pinned);
  *memory = pointer(address);
  return result;
}

CUresult cuMemFree(CUdeviceptr address) {
  STAND_IN_CALL(true);
  return release(address);
}

CUresult cuMemFreeHost(void* memory) {
  STAND_IN_CALL(true);
  return release(reinterpret_cast<CUdeviceptr>(memory));
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute which, CUdeviceptr address) {
  STAND_IN_CALL(false);
  const allocation* const found = holding(address);
  if (found == nullptr || which != CU_POINTER_ATTRIBUTE_IS_MANAGED) return CUDA_ERROR_INVALID_VALUE;
  return answer(static_cast<unsigned*>(value), found->of_kind == kind::managed);
}

extern "C" CUresult cuMemAdvise(CUdeviceptr address, std::size_t, CUmem_advise advice, CUdevice) {
  STAND_IN_CALL(true);
  const allocation* const found = holding(address);
  if (found == nullptr || found->of_kind != kind::managed) return CUDA_ERROR_INVALID_VALUE;
  if (advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION) ++the_machine().pages_kept_on_host;
  if (advice == CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION) --the_machine().pages_kept_on_host;
  return CUDA_SUCCESS;
}

extern "C" CUresult cuMemPrefetchAsync(CUdeviceptr address, std::size_t, CUdevice device, CUstream) {
  STAND_IN_CALL(true);
  if (!gpu_at(device).pages_on_demand) return CUDA_ERROR_INVALID_DEVICE;
  const allocation* const found = holding(address);
  return found != nullptr && found->of_kind == kind::managed ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream) {
  STAND_IN_CALL(true);
  std::memcpy(pointer(to), pointer(from), bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream) {
  STAND_IN_CALL(true);
  for (std::size_t row = 0; row < copy->Height; ++row) {
    std::memcpy(pointer(copy->dstDevice + row * copy->dstPitch),
                pointer(copy->srcDevice + row * copy->srcPitch), copy->WidthInBytes);
  }
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr start, unsigned char word, std::size_t count, CUstream) {
  STAND_IN_CALL(true);
  return fill(start, word, count);
}

CUresult cuMemsetD16Async(CUdeviceptr start, unsigned short word, std::size_t count, CUstream) {
  STAND_IN_CALL(true);
  return fill(start, word, count);
}

CUresult cuMemsetD32Async(CUdeviceptr start, unsigned word, std::size_t count, CUstream) {
  STAND_IN_CALL(true);
  return fill(start, word, count);
}

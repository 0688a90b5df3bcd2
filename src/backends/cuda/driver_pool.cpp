// A memory pool of the driver, which can hand one stream's freed memory to that stream's next allocation.
#include "backends/cuda/cuda_executor.hpp"
#include "runtime/commands/queue.hpp"

namespace cohort::cuda {
namespace {

class driver_pool final : public runtime::device_pool {
 public:
  explicit driver_pool(cuda_device& gpu) : gpu_(gpu), own_stream_(gpu.borrow_stream()) {
    const context_scope scope(gpu.context());
    const char* const making = "making a memory pool";
    CUmemPoolProps wanted{};
    wanted.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    wanted.location = {CU_MEM_LOCATION_TYPE_DEVICE, gpu.handle()};
    check(driver.cuMemPoolCreate(&pool_, &wanted), making);
    // Only `trim` gives memory back, and the pool's own stream never waits for a queue's.
    cuuint64_t threshold = UINT64_MAX;
    int may_add_waits = 0;
    check(driver.cuMemPoolSetAttribute(pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold), making);
    check(driver.cuMemPoolSetAttribute(pool_, CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES,
                                       &may_add_waits),
          making);
  }

  ~driver_pool() override {
    if (driver.is_of_parent) return;
    driver.cuMemPoolDestroy(pool_);
    gpu_.give_back_stream(own_stream_);
  }

  void* allocate(std::size_t bytes, runtime::queue* user) override {
    CUdeviceptr start = 0;
    CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
    // With a byte between them, no block's start is another's end: see allocation_map.
    const auto take = [&](CUstream stream) {
      result = driver.cuMemAllocFromPoolAsync(&start, bytes + 1, pool_, stream);
    };
    if (bytes <= gpu_.facts.global_mem_size && !in_stream_of(user, take)) in_own_stream(take);
    if (result != CUDA_SUCCESS) return nullptr;
    gpu_.allocations.add(reinterpret_cast<void*>(start), bytes);
    return reinterpret_cast<void*>(start);
  }

  void release(void* block) override {
    in_own_stream([&](CUstream stream) { free_in(stream, block); });
  }

  bool release_behind(void* block, runtime::queue* user) override {
    return in_stream_of(user, [&](CUstream stream) { free_in(stream, block); });
  }

  void trim(std::size_t bytes) override { driver.cuMemPoolTrimTo(pool_, bytes); }

  std::size_t reserved_bytes() override {
    cuuint64_t bytes = 0;
    driver.cuMemPoolGetAttribute(pool_, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &bytes);
    return bytes;
  }

 private:
  void free_in(CUstream stream, void* block) {
    gpu_.allocations.remove(block);
    driver.cuMemFreeAsync(device_address(block), stream);
  }

  void in_own_stream(const auto& call) {
    const context_scope scope(gpu_.context());
    call(own_stream_);
    driver.cuStreamSynchronize(own_stream_);
  }

  /// False unless one stream of this GPU holds all the queue's commands.
  bool in_stream_of(runtime::queue* user, const auto& call) {
    bool was_called = false;
    if (user == nullptr || &user->target != &gpu_ || driver.is_of_parent) return false;
    user->use_directly([&](runtime::executor& runner) {
      stream& only = static_cast<cuda_executor&>(runner).first_stream();
      was_called = !only.is_captured();
      if (was_called) only.add_without_event(call);
    });
    return was_called;
  }

  cuda_device& gpu_;
  CUstream own_stream_;
  CUmemoryPool pool_ = nullptr;
};

}  // namespace

std::unique_ptr<runtime::device_pool> cuda_device::make_pool() {
  require_own_driver();
  return attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) != 0 ? std::make_unique<driver_pool>(*this)
                                                                    : nullptr;
}

}  // namespace cohort::cuda

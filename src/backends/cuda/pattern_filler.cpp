#include "backends/cuda/pattern_filler.hpp"

#include <numeric>
#include <vector>

namespace cohort::cuda {
namespace {

constexpr const char* doing = "a fill";

/// Repeats the first `period` words of 16 bytes up to word `count`. A block has a whole number of periods,
/// and writes four rows of them.
constexpr const char* repeat_source = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry repeat(.param .u64 words, .param .u64 count, .param .u32 period) {
  .reg .u64 base, end, at, row, low, high, skipped;
  .reg .u32 thread, width, block, length, phase, turn;
  .reg .pred p;
  ld.param.u64 base, [words];
  ld.param.u64 end, [count];
  ld.param.u32 length, [period];
  cvta.to.global.u64 base, base;
  mov.u32 thread, %tid.x;
  mov.u32 width, %ntid.x;
  mov.u32 block, %ctaid.x;
  rem.u32 phase, thread, length;
  mad.wide.u32 at, phase, 16, base;
  ld.global.v2.u64 {low, high}, [at];
  mad.lo.u64 end, end, 16, base;
  mul.wide.u32 row, width, 16;
  mul.wide.u32 skipped, block, 4;
  add.u32 thread, thread, length;
  mad.wide.u32 at, thread, 16, base;
  mad.lo.u64 at, skipped, row, at;
  mov.u32 turn, 0;
again:
  setp.lt.u64 p, at, end;
  @p st.global.v2.u64 [at], {low, high};
  add.u64 at, at, row;
  add.u32 turn, turn, 1;
  setp.lt.u32 p, turn, 4;
  @p bra again;
}
)";

}  // namespace

CUfunction pattern_filler::kernel() {
  std::call_once(is_loaded_, [&] {
    CUmodule module = nullptr;
    check(driver.cuModuleLoadData(&module, repeat_source), doing);
    check(driver.cuModuleGetFunction(&repeat_, module, "repeat"), doing);
  });
  return repeat_;
}

void pattern_filler::fill(CUdeviceptr start, std::size_t bytes, std::span<const std::byte> pattern,
                          CUstream handle) {
  // The host writes what comes before the first word, the first period, and what follows the last word.
  constexpr std::size_t word = 16;
  const auto copy = [&](std::size_t from, std::size_t to) {
    std::vector<std::byte> part(to - from);
    for (std::size_t i = from; i < to; ++i) part[i - from] = pattern[i % pattern.size()];
    if (!part.empty())
      check(driver.cuMemcpyAsync(start + from, device_address(part.data()), part.size(), handle), doing);
  };
  const std::size_t head = -start % word;
  // With 32 words, each warp writes whole lines of an aligned array.
  auto period = static_cast<unsigned>(std::lcm(pattern.size(), word) / word);
  if (32 % period == 0) period = 32;
  std::size_t count = (bytes - head) / word;
  copy(0, head + period * word);
  copy(head + count * word, bytes);

  const unsigned width = std::max(256 / period, 1U) * period;
  CUdeviceptr words = start + head;
  void* arguments[] = {&words, &count, &period};
  check(driver.cuLaunchKernel(kernel(), static_cast<unsigned>(count / (std::size_t{4} * width) + 1), 1, 1,
                              width, 1, 1, 0, handle, arguments, nullptr),
        doing);
}

}  // namespace cohort::cuda

// A global that is older than the first queue submits work from its destructor, and a static buffer is
// written back.
#include <cstdio>
#include <memory>
#include <optional>
#include <sycl/sycl.hpp>

namespace {

struct results {
  std::unique_ptr<sycl::queue> q;
  int* on_device = nullptr;
  int written_back = 0;

  ~results() {
    int copied = 0;
    q->copy(on_device, &copied, 1).wait_and_throw();
    sycl::free(on_device, *q);
    std::printf("%d %d\n", copied, written_back);
  }
} all;

std::optional<sycl::buffer<int>> kept;

}  // namespace

int main() {
  all.q = std::make_unique<sycl::queue>(sycl::property::queue::in_order{});
  sycl::queue& q = *all.q;
  all.on_device = sycl::malloc_device<int>(1, q);
  q.fill(all.on_device, 42, 1);
  kept.emplace(&all.written_back, 1);
  q.submit([](sycl::handler& h) { h.fill(sycl::accessor(*kept, h), 7); });
}

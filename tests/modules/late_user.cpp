// A program with no SYCL of its own, whose static uses a library's queue when it is destroyed.
#include <memory>

#include "library.hpp"

namespace {

struct user {
  std::unique_ptr<library> kernels;
  void* queue = nullptr;

  ~user() { std::printf("copied %d\n", kernels->call<int>("round_trip", queue, 42)); }
} late;

}  // namespace

int main(int, char** argv) {
  late.kernels = std::make_unique<library>(argv[1]);
  late.queue = late.kernels->call<void*>("make_queue");
}

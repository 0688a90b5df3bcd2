// A program with no SYCL of its own, whose static uses a library's queue when it is destroyed.
#include <optional>

#include "library.hpp"

namespace {

struct user {
  std::optional<library> kernels;
  void* queue = nullptr;

  ~user() {
    std::printf("copied %d\n", kernels->call<int>("round_trip", queue, 42));
  }  // NOLINT(bugprone-unchecked-optional-access)
} late;

}  // namespace

int main(int, char** argv) { late.queue = late.kernels.emplace(argv[1]).call<void*>("make_queue"); }

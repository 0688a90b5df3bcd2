// Loads libraries as Python loads extensions, and has no SYCL of its own. The first makes a queue and memory,
// all use them, and the last frees them once the others have been closed.
#include <cstring>
#include <vector>

#include "library.hpp"

int main(int argc, char** argv) {
  std::vector<library> libraries(argv + 2, argv + argc);
  auto* const q = libraries.front().call<void*>("make_queue");
  auto* const values = libraries.front().call<int*>("allocate", q);
  libraries.back().call("zero", q, values);
  for (const library& each : libraries) each.call(argv[1], q, values);
  const library last = libraries.back();
  libraries.pop_back();
  for (const library& each : libraries) each.close();
  last.call("finish", q);
  std::printf("in order %d, sums %d %d\n", last.call<bool>("is_in_order", q), values[0], values[1023]);
  last.call("release", q, values);
  last.call("destroy_queue", q);
  last.close();
  std::puts("end");
}

// What more workers gain on a long kernel, and cost on a tiny one. Run it with several values of
// COHORT_THREADS. session.hpp describes the arguments and the output.
#include "session.hpp"

namespace {

using namespace bench;

uint32_t churned(uint32_t state, int turns) {
  for (int turn = 0; turn < turns; ++turn) state = (state ^ state >> 7) * 0x9E3779B1U + 1;
  return state;
}

/// The time is for each of `units`.
void churn(session& run, const char* name, sycl::nd_range<1> shape, int turns, size_t units) {
  const size_t items = shape.get_global_range().size();
  auto output = run.filled<uint32_t>(items, 0);
  const auto kernel = [=, out = output.data()](item it) {
    out[it.get_global_id(0)] = churned(static_cast<uint32_t>(it.get_global_id(0)), turns);
  };
  const auto check = [&] {
    for (uint32_t i = 0; i < items; i += 251) {
      if (output[i] != churned(i, turns)) return false;
    }
    return true;
  };
  run.measure(name, units, [&] { return run.queue.parallel_for(shape, kernel); }, check);
}

void compute_bound(session& run) { churn(run, "compute_bound", run.shape(), 4000, run.items); }

void tiny_launch(session& run) {
  run.repeats *= 200;
  churn(run, "tiny_launch", {256, 4}, 1, 1);
}

}  // namespace

int main(int argc, char** argv) { return run_all(argc, argv, {compute_bound, tiny_launch}); }

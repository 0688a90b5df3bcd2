// The thread-local state that kernels read. It is here alone, so every module of a process sees the same.
#include <cohort/target/cpu/compiled_kernel.hpp>
#include <cohort/target/cpu/location.hpp>

namespace cohort::target {

[[gnu::tls_model("initial-exec")]] constinit thread_local worker_state worker{};
[[gnu::tls_model("initial-exec")]] constinit thread_local lockstep_state lockstep{};

const worker_state* worker_of_this_thread() { return &worker; }

}  // namespace cohort::target

// Kernels that the two passes cannot be made to agree on. Each comment is part of the error for its line.
#include <sycl/sycl.hpp>

#ifdef __SYCL_DEVICE_ONLY__
using real = float;
constexpr int width = 32;
#else
using real = int;
constexpr int width = 1;
#endif

struct sample {
#ifdef __SYCL_DEVICE_ONLY__
  int first, second;
#else
  int second, first;
#endif
};

template <int Width>
struct widened {  // error: with other template arguments
  int* out;
  void operator()() const { *out = Width; }
};

struct with_member {  // error: only the GPU's pass sees this kernel hold 'spare'
  int* out;
#ifdef __SYCL_DEVICE_ONLY__
  int spare = 0;
#endif
  void operator()() const { *out = 1; }
};

void launch(sycl::queue& q, int* out, [[maybe_unused]] int hint, real scale, real* scales) {
  q.single_task([=] {  // error: only the GPU's pass sees this kernel hold 'hint'
    *out = 1;
#ifdef __SYCL_DEVICE_ONLY__
    *out = hint;
#endif
  });
  q.single_task([=] { *out = scale > 0; });    // error: 'scale' is 'int' for the host but 'float' for the GPU
  q.single_task([=] { *out = *scales > 0; });  // error: 'scales' is 'int *' for the host
  const sample samples[2] = {};
  q.single_task([=] { *out = samples[1].first; });  // error: 'samples' is a 'sample[2]' of another layout
  q.single_task(widened<width>{out});
  q.single_task(with_member{out});

  // Unnamed, these have nothing to do with each other.
#ifdef __SYCL_DEVICE_ONLY__
  q.single_task([=] { *out = 2; });
#else
  q.single_task([=] { *out = 3; });  // error: does not see this kernel launched
#endif

  // One macro writes all of these, but which is which?
#define STORE(value) q.single_task([=] { *out = value; })
#ifdef __SYCL_DEVICE_ONLY__
  STORE(5);
  STORE(6);
#else
  STORE(6);  // error: does not see this kernel launched
#endif

  q.single_task([=] {  // error: differ between GPU architectures
    *out = 4;
#if !defined(__SYCL_DEVICE_ONLY__) || __SYCL_CUDA_ARCH__ >= 900
    *out = hint;
#endif
  });

  // Cohort's own wrapper is around this one.
  q.parallel_for(8, sycl::reduction(out, sycl::plus<>()), [=](sycl::id<1>, auto& sum) {  // error: hold 'hint'
    sum += 1;
#ifdef __SYCL_DEVICE_ONLY__
    sum += hint;
#endif
  });
}

// The complex functions that a GPU runs, on the host.
#include <cohort/target/common/complex_math.hpp>

#include "support/complex_cases.hpp"

namespace {

namespace math = cohort::target::complex_math;

template <class T>
std::complex<T> as_standard(math::number<T> z) {
  return {z.re, z.im};
}

template <class T>
std::complex<T> as_standard(T x) {
  return x;
}

template <class T>
void expect_all_right() {
  for (const auto& given : test::complex_cases<T>(1, 5000)) {
    const math::number<T> z{given.z.real(), given.z.imag()};
    const math::number<T> w{given.w.real(), given.w.imag()};
#define CALL(name) as_standard(math::name(z))
    test::expect_right(given, {as_standard(math::multiply(z, w)), as_standard(math::divide(z, w)),
                               as_standard(math::pow(z, w)), COHORT_UNARY_COMPLEX(CALL)});
#undef CALL
  }
}

TEST(ComplexMath, Float) { expect_all_right<float>(); }
TEST(ComplexMath, Double) { expect_all_right<double>(); }

}  // namespace

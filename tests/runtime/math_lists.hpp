// Expressions that call every function of <cmath>, and a sample of the SYCL built-ins.
#pragma once

#include <cmath>
#include <sycl/sycl.hpp>

namespace test {

template <class T>
struct operands {
  T unit;      ///< Between -1 and 1.
  T positive;  ///< Above 1.
  T any;
  int small;
};

// A list calls `record(text, value)` for each expression. The device keeps the values and the host the texts.
#define TRY(...) record(#__VA_ARGS__, static_cast<double>(__VA_ARGS__))

struct standard_functions {
  template <class T>
  void operator()(operands<T> given, auto record) const {
    using namespace std;
    const auto [u, p, x, n] = given;
    TRY(sin(x)), TRY(cos(x)), TRY(tan(x)), TRY(asin(u)), TRY(acos(u)), TRY(atan(x)), TRY(atan2(x, u));
    TRY(sinh(x)), TRY(cosh(x)), TRY(tanh(x)), TRY(asinh(x)), TRY(acosh(p)), TRY(atanh(u));
    TRY(exp(x)), TRY(exp2(x)), TRY(expm1(u)), TRY(log(p)), TRY(log2(p)), TRY(log10(p)), TRY(log1p(u));
    TRY(pow(p, x)), TRY(pow(x, n)), TRY(sqrt(p)), TRY(cbrt(x)), TRY(hypot(x, p)), TRY(hypot(x, p, u));
    TRY(erf(u)), TRY(erfc(u)), TRY(tgamma(p)), TRY(lgamma(p + 10));
    TRY(ceil(x)), TRY(floor(x)), TRY(trunc(x)), TRY(round(x)), TRY(lround(x)), TRY(llround(x));
    TRY(nearbyint(x)), TRY(rint(x)), TRY(lrint(x)), TRY(llrint(x));
    TRY(abs(x)), TRY(fabs(x)), TRY(fmod(x, p)), TRY(remainder(x, p)), TRY(fma(x, p, u));
    TRY(fmax(x, u)), TRY(fmin(x, u)), TRY(fdim(x, u)), TRY(lerp(p, 2 * p, abs(u))), TRY(copysign(p, x));
    TRY(ldexp(x, n)), TRY(scalbn(x, n)), TRY(scalbln(x, n)), TRY(scalbln(x, n * (1L << 40)));
    TRY(ilogb(x)), TRY(logb(x)), TRY(nextafter(x, p) - x), TRY(isnan(nan(""))), TRY(isnan(nanf("")));
    TRY(fpclassify(x)), TRY(isfinite(x)), TRY(isinf(p / (x - x))), TRY(isnan(sqrt(u))), TRY(isnormal(x));
    TRY(signbit(x)), TRY(isgreater(x, u)), TRY(isgreaterequal(x, u)), TRY(isless(x, u));
    TRY(islessequal(x, u)), TRY(islessgreater(x, u)), TRY(isunordered(x, u));
    int integer = 0;
    T whole = 0;
    TRY(frexp(x, &integer)), TRY(integer), TRY(modf(x, &whole)), TRY(whole);
    TRY(remquo(x, p, &integer)), TRY(integer % 8);
  }
};

struct sycl_functions {
  template <class T>
  void operator()(operands<T> given, auto record) const {
    const auto [u, p, x, n] = given;
    const sycl::vec<T, 3> v{u, p, x};
    TRY(sycl::sin(x)), TRY(sycl::exp(v).z()), TRY(sycl::exp10(u)), TRY(sycl::log(p)), TRY(sycl::rsqrt(p));
    TRY(sycl::pown(x, n)), TRY(sycl::powr(p, u)), TRY(sycl::cospi(u)), TRY(sycl::fmod(x, p));
    TRY(sycl::clamp(x, u, p)), TRY(sycl::degrees(x)), TRY(sycl::sign(x)), TRY(sycl::isnan(x));
    TRY(sycl::dot(v, v)), TRY(sycl::length(v)), TRY(sycl::normalize(v).y());
    TRY(sycl::popcount(n)), TRY(sycl::clz(n)), TRY(sycl::mul_hi(n, 1 << 30)), TRY(sycl::abs(n));
    TRY(static_cast<float>(sycl::half(static_cast<float>(x)) * sycl::half(3.0F)));
  }
};

#undef TRY

}  // namespace test

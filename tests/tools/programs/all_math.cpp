// A kernel that calls every function of <cmath>.
#include "runtime/math_lists.hpp"

void launch(sycl::queue& q, test::operands<float> narrow, test::operands<double> wide, double* results) {
  q.single_task([=] {
    double* next = results;
    const auto record = [&](const char*, double value) { *next++ = value; };
    test::standard_functions{}(narrow, record);
    test::standard_functions{}(wide, record);
  });
}

#include <sycl/sycl.hpp>

SYCL_EXTERNAL int doubled(const int* value) { return 2 * *value; }

#pragma once

#include <cstddef>
#include <span>

namespace sycl {

using std::dynamic_extent;
using std::span;

}  // namespace sycl

// The base classes of SYCL's types are in a namespace that has no functions. In `detail` itself, they would
// bring its helpers into the lookup of a program's own `linearize(id, range)` or `enqueue(queue, task)`.
#pragma once

namespace sycl::detail {
namespace bases {}
using namespace bases;
}  // namespace sycl::detail

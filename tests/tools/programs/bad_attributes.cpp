// Each value of CASE is a misuse of a kernel attribute.
#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

void launch(sycl::queue& q, [[maybe_unused]] int unknown) {
#if CASE == 1
  q.single_task([]() [[sycl::reqd_sub_group_size(0)]] {});
  q.single_task([] [[sycl::reqd_sub_group_size(unknown)]] () {});
  q.single_task([]() [[sycl::reqd_work_group_size(1, 1, 1, 1)]] {});
  [[sycl::reqd_sub_group_size(8)]] int variable;
#else
  q.single_task(oneapi::properties{oneapi::sub_group_size<4>}, []() [[sycl::reqd_sub_group_size(8)]] {});
#endif
}

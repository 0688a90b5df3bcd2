// A program's own unqualified call must not find Cohort's helpers through the type of an argument.
#include <gtest/gtest.h>

#include <sycl/sycl.hpp>

namespace sycl::detail {
void a_helper(const auto&);
}

namespace {

namespace exp = sycl::ext::oneapi::experimental;

template <class T>
concept leaks = requires(T object) { a_helper(object); } || requires(T object) { assign(object, object); } ||
                requires(T object) { write(object, 0, 0); };

template <class... Types>
std::vector<bool> leaks_of_each() {
  return {leaks<Types>...};
}

TEST(Lookup, NoPublicTypeBringsInAHelper) {
  EXPECT_TRUE(leaks<sycl::detail::factory>);
  const std::vector<bool> found =
      leaks_of_each<sycl::id<2>, sycl::range<3>, sycl::item<2>, sycl::nd_item<1>, sycl::group<1>,
                    sycl::sub_group, exp::fragment<sycl::sub_group>, exp::chunk<4, sycl::sub_group>,
                    sycl::queue, sycl::event, sycl::buffer<int>, sycl::accessor<int>,
                    sycl::host_accessor<int>, sycl::local_accessor<int>, sycl::accessor<int, 2>::iterator,
                    sycl::stream, sycl::int4, decltype(sycl::int4().lo()), sycl::marray<int, 3>>();
  EXPECT_EQ(found, std::vector<bool>(found.size(), false));
}

}  // namespace

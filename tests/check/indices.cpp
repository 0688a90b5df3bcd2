// Accessors that are indexed out of range.
#include "check/corpus.hpp"

namespace corpus {
namespace {

// expect: index-out-of-range; work-item 63 used index 64 of a local accessor whose range is 64
CASE(halo_off_the_tile) {
  with_tile(q, groups(1, 64), [=](item it, auto tile) {
    tile[local(it)] = 1;
    sycl::group_barrier(it.get_group());
    if (bug || local(it) < 63) data[local(it)] = tile[local(it) + 1];  // <-
  });
}

// expect: index-out-of-range; used index 8 of a local accessor whose range is 8 in dimension 1
CASE(tile_transposed) {
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<int, 2> tile({9, 8}, h);
    h.parallel_for(groups(1, 9), [=](item it) {
      tile[bug ? 0 : local(it)][bug ? local(it) : 0] = 1;  // <-
    });
  });
}

// expect: index-out-of-range; work-group: 1 of 2; used index 100 of an accessor whose range is 100
CASE(range_rounded_up) {
  sycl::buffer<int> values(100);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor out(values, h, sycl::write_only);
    h.parallel_for(groups(2, 64), [=](item it) {
      if (global(it) < (bug ? 101 : 100)) out[it.get_global_id()] = 1;  // <-
    });
  });
}

[[gnu::noinline]] int left_of(const sycl::accessor<int>& values, int i) {
  return values[i - 1];  // <- before_a_ranged_accessor
}

// expect: index-out-of-range; used index -1 of an accessor whose range is 10
CASE(before_a_ranged_accessor) {
  sycl::buffer<int> values(data + 1000, 100);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor<int> middle(values, h, 10, 50);
    h.parallel_for(10,
                   [=](sycl::id<1> i) { data[i] = left_of(middle, static_cast<int>(i) + (bug ? 0 : 1)); });
  });
}

// expect: index-out-of-range; used index 3 of an accessor whose range is 3 in dimension 2
CASE(past_the_end_of_a_row) {
  sycl::buffer<int, 3> values({2, 2, 3});
  q.submit([&](sycl::handler& h) {
    const sycl::accessor out(values, h);
    h.parallel_for(sycl::range{2, 2}, [=](sycl::item<2> it) {
      for (std::size_t k = 0; k < (bug ? 4 : 3); ++k) out[{it[0], it[1], k}] = 1;  // <-
    });
  });
}

// expect: index-out-of-range; used index 64 of a local accessor whose range is 64
CASE(reference_to_the_end) {
  with_tile(q, groups(1, 64), [=](item it, auto tile) {
    int& next = tile[local(it) + (bug ? 1 : 0)];  // <-
    next = 1;
  });
}

#ifdef COHORT_WITH_PLUGIN
constexpr std::size_t past_the_last = 1;
#else
constexpr std::size_t past_the_last = 0;  // Only the plugin can tell that an element is not used.
#endif

// expect: index-out-of-range; used index 66 of a local accessor
CASE(pointer_beyond_the_end) {
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<int> tile(64, h);
    const sycl::local_accessor<int, 2> rows({4, 8}, h);
    h.parallel_for(groups(1, 1), [=](item) {
      const int* const end = &tile[bug ? 66 : 63 + past_the_last];  // <-
      std::fill(&rows[0][0], &rows[3 + past_the_last][0], 1);
      std::fill(&rows[1][0], &rows[{1, 7 + past_the_last}], 2);
      data[0] = static_cast<int>(end - &tile[0]);
    });
  });
}

}  // namespace
}  // namespace corpus

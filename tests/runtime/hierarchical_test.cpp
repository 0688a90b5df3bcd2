// The two scopes of a hierarchical kernel, whether a GPU replicates the group's code or gives it a leader.
#include <numeric>

#include "support/device.hpp"

namespace {

namespace hierarchical {

constexpr std::size_t groups = 37;
constexpr std::size_t items = 96;

int input_at(std::size_t index) { return static_cast<int>(index * 7919 % 101); }

/// `kernel(group, inputs, outputs)` gets its work-group's part of each array.
template <class Kernel, class Reference>
void check(Kernel kernel, Reference reference) {
  std::vector<int> values(groups * items);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = input_at(i);
  std::vector<int> expected(values.size());
  for (std::size_t i = 0; i < values.size(); i += items) reference(&values[i], &expected[i]);
  const test::device_array inputs(values);
  const test::device_array<int> outputs(values.size());
  test::queue().submit([&](sycl::handler& h) {
    h.parallel_for_work_group(sycl::range(groups), sycl::range(items),
                              [=, in = inputs.data(), out = outputs.data()](sycl::group<1> group) {
                                kernel(group, in + group[0] * items, out + group[0] * items);
                              });
  });
  EXPECT_EQ(outputs.read(), expected);
}

TEST(Hierarchical, GroupSeesWhatOneWorkItemWrote) {
  check(
      [](sycl::group<1> group, const int* in, int* out) {
        int chosen = -1;
        for (int round = 0; round < in[0] % 5 + 1; ++round) {
          group.parallel_for_work_item([&](sycl::h_item<1> at) {
            if (at.get_local_id(0) == items - 1 - static_cast<std::size_t>(round))
              chosen += in[at.get_local_id(0)];
          });
          const int seen = chosen;
          chosen = seen % 17;
          if (seen % 2 == 0) continue;
          group.parallel_for_work_item([&](sycl::h_item<1> at) { out[at.get_local_id(0)] += seen + chosen; });
        }
      },
      [](const int* in, int* out) {
        int chosen = -1;
        for (int round = 0; round < in[0] % 5 + 1; ++round) {
          const int seen = chosen + in[items - 1 - static_cast<std::size_t>(round)];
          chosen = seen % 17;
          for (std::size_t i = 0; seen % 2 != 0 && i < items; ++i) out[i] += seen + chosen;
        }
      });
}

TEST(Hierarchical, GroupUpdatesGlobalMemoryOnce) {
  check(
      [](sycl::group<1> group, const int* in, int* out) {
        out[0] += 5;
        const int before = out[1];
        group.parallel_for_work_item([&](sycl::h_item<1> at) {
          if (at.get_local_id(0) != 0) out[at.get_local_id(0)] = out[0] + in[at.get_local_id(0)] + before;
        });
        out[0] += out[items - 1] + before;
      },
      [](const int* in, int* out) {
        for (std::size_t i = 1; i < items; ++i) out[i] = 5 + in[i];
        out[0] = 5 + out[items - 1];
      });
}

TEST(Hierarchical, TreeSumWithLogicalRanges) {
  check(
      [](sycl::group<1> group, const int* in, int* out) {
        int partial[128];
        sycl::private_memory<int> own(group);
        group.parallel_for_work_item([&](sycl::h_item<1> at) { own(at) = in[at.get_local_id(0)]; });
        group.parallel_for_work_item(sycl::range<1>(128), [&](sycl::h_item<1> at) {
          partial[at.get_local_id(0)] = at.get_local_id(0) < items ? own(at) : 0;
        });
        for (std::size_t half = 64; half != 0; half /= 2) {
          group.parallel_for_work_item(sycl::range(half), [&](sycl::h_item<1> at) {
            partial[at.get_local_id(0)] += partial[at.get_local_id(0) + half];
          });
        }
        const int total = std::min(partial[0], 1'000'000);
        group.parallel_for_work_item([&](sycl::h_item<1> at) { out[at.get_local_id(0)] = total - own(at); });
      },
      [](const int* in, int* out) {
        for (std::size_t i = 0; i < items; ++i) out[i] = std::accumulate(in, in + items, 0) - in[i];
      });
}

TEST(Hierarchical, WorkItemsWriteThroughAPointerThatTheGroupChose) {
  check(
      [](sycl::group<1> group, const int* in, int* out) {
        struct {
          int first = 1;
          int second = 2;
        } pair;
        int third = 3;
        int* const target = in[1] % 2 == 0 ? &pair.second : &third;
        group.parallel_for_work_item([=](sycl::h_item<1> at) {
          if (at.get_local_id(0) == 40) *target = in[40];
        });
        group.parallel_for_work_item([&](sycl::h_item<1> at) {
          out[at.get_local_id(0)] = pair.first + 10 * pair.second + 1000 * third;
        });
      },
      [](const int* in, int* out) {
        std::fill_n(out, items, in[1] % 2 == 0 ? 3001 + 10 * in[40] : 21 + 1000 * in[40]);
      });
}

TEST(Hierarchical, GroupRunsAtomicsAndSerialLoopsOnce) {
  check(
      [](sycl::group<1> group, const int* in, int* out) {
        int running[items];
        const int before =
            sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(out[0]).fetch_add(
                3);
        for (std::size_t i = 0; i < items; ++i) running[i] = in[i] + (i == 0 ? before : running[i - 1]);
        group.parallel_for_work_item(
            [&](sycl::h_item<1> at) { out[at.get_local_id(0)] += running[at.get_local_id(0)]; });
      },
      [](const int* in, int* out) {
        std::partial_sum(in, in + items, out);
        out[0] += 3;
      });
}

}  // namespace hierarchical
}  // namespace

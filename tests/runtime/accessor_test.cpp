// Accessors: which elements they reach, and the copies, fills and pointers that come from them.
#include <CL/sycl.hpp>
#include <numeric>
#include <random>

#include "support/device.hpp"

namespace {

using sycl::errc;
using sycl::id;
using sycl::range;

struct box {
  range<3> whole;
  range<3> extent;
  id<3> offset;

  /// Where its elements are in the buffer, row by row.
  std::vector<std::size_t> places() const {
    std::vector<std::size_t> found;
    for (std::size_t z = offset[0]; z < offset[0] + extent[0]; ++z) {
      for (std::size_t y = offset[1]; y < offset[1] + extent[1]; ++y) {
        for (std::size_t x = offset[2]; x < offset[2] + extent[2]; ++x)
          found.push_back((z * whole[1] + y) * whole[2] + x);
      }
    }
    return found;
  }
};

box random_box(std::mt19937& random) {
  box made;
  for (int d = 0; d < 3; ++d) {
    made.whole[d] = 1 + random() % 6;
    made.extent[d] = random() % 2 == 0 ? made.whole[d] : 1 + random() % made.whole[d];
    made.offset[d] = random() % (made.whole[d] - made.extent[d] + 1);
  }
  return made;
}

TEST(Accessor, SubscriptsAndIteratorsReachItsBox) {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    const box part = random_box(random);
    std::vector<std::size_t> actual(part.whole.size());
    std::vector<std::size_t> expected = actual;
    for (std::size_t i = 0; const std::size_t place : part.places())
      expected[place] = 1000 * place + 3 * i++ + 1;
    {
      sycl::buffer memory(actual.data(), part.whole);
      test::queue().submit([&](sycl::handler& h) {
        const sycl::accessor values(memory, h, part.extent, part.offset);
        h.parallel_for(part.extent, [=](sycl::item<3> at) {
          const std::size_t i = at.get_linear_id();
          values[at] += i + 1000 * static_cast<std::size_t>(&values[at] - values.get_pointer().get());
          values[at[0]][at[1]][at[2]] += i;
          values.begin()[static_cast<std::ptrdiff_t>(i)] += i;
        });
      });
      for (std::size_t& value : sycl::host_accessor(memory, part.extent, part.offset)) ++value;
    }
    ASSERT_EQ(actual, expected) << "round " << round;
  }
}

TEST(Accessor, CopiesAndFillsTouchOnlyItsBox) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    box from = random_box(random);
    box to = random_box(random);
    if (from.extent.size() > to.extent.size()) std::swap(from, to);
    std::vector<double> source(from.whole.size());
    std::iota(source.begin(), source.end(), 1);
    std::vector<double> actual(to.whole.size());
    std::vector<double> expected = actual;
    std::vector<double> packed(from.extent.size());
    std::vector<double> expected_packed;
    for (const std::size_t place : from.places()) expected_packed.push_back(source[place]);
    for (std::size_t i = 0; const std::size_t place : to.places()) {
      expected[place] = i < packed.size() ? expected_packed[i] : -1.5;
      ++i;
    }
    {
      sycl::buffer in(source.data(), from.whole);
      sycl::buffer out(actual.data(), to.whole);
      const sycl::accessor reader(in, from.extent, from.offset, sycl::read_only);
      const sycl::accessor writer(out, to.extent, to.offset, sycl::write_only, sycl::no_init);
      test::queue().fill(writer, -1.5);
      test::queue().copy(reader, sycl::accessor(out, to.extent, to.offset));
      test::queue().copy(reader, packed.data()).wait_and_throw();
    }
    ASSERT_EQ(actual, expected) << "round " << round;
    ASSERT_EQ(packed, expected_packed) << "round " << round;
  }
}

TEST(Accessor, ACopyKeepsItsSharedPointer) {
  sycl::buffer<int> memory(3);
  {
    const sycl::host_accessor delay(memory);
    test::queue().copy(std::shared_ptr<const int[]>(new int[3]{4, 5, 6}), sycl::accessor(memory));
  }
  EXPECT_EQ(sycl::host_accessor(memory)[2], 6);
}

TEST(Accessor, UpdateHostBringsTheResults) {
  int value = 0;
  sycl::buffer memory(&value, range(1));
  test::queue().fill(sycl::accessor(memory), 8);
  test::queue().update_host(sycl::accessor(memory)).wait_and_throw();
  EXPECT_EQ(value, 8);
}

struct scale {
  float factor;
  sycl::accessor<float> values;
  void operator()(id<1> i) const { values[i] *= factor; }
};

TEST(Placeholder, IsBoundInAKernelThatWasMadeBeforeTheCommand) {
  std::vector<float> host{1, 2, 3, 4};
  {
    sycl::buffer memory(host);
    const scale kernel{2, {memory, range(2), id(1)}};
    EXPECT_TRUE(kernel.values.is_placeholder());
    for (int round = 0; round < 2; ++round) {
      test::queue().submit([&](sycl::handler& h) {
        h.require(kernel.values);
        h.parallel_for(2, kernel);
      });
    }
    const sycl::accessor on_host(memory, sycl::read_write_host_task);
    test::queue().submit([&](sycl::handler& h) {
      h.host_task([=] { on_host[3] += on_host[2]; });
      h.require(on_host);
    });
  }
  EXPECT_EQ(host, (std::vector<float>{1, 8, 12, 16}));
}

TEST(Placeholder, ThatIsNotRequiredOrHasNoBufferIsRefused) {
  std::optional<sycl::buffer<float>> memory(range(2));
  const scale kernel{2, {*memory}};
  test::expect_error(errc::kernel_argument, {"handler::require"},
                     [&] { test::queue().parallel_for(2, kernel); });
  memory.reset();
  test::expect_error(errc::invalid, {"has been destroyed"}, [&] { test::queue().fill(kernel.values, 0); });
}

TEST(Accessor, OfNoDimensionsIsOneElement) {
  int value = 3;
  {
    sycl::buffer memory(&value, range(1));
    test::queue().submit([&](sycl::handler& h) {
      const sycl::accessor<int, 0> only(memory, h);
      const sycl::accessor<const int, 0> reader = only;
      h.single_task([=] { only = 2 * reader; });
    });
  }
  EXPECT_EQ(value, 6);
}

TEST(Accessor, HasTheSpellingsOfSycl121) {
  namespace access = cl::sycl::access;
  const std::vector<int> input(64, 2);
  cl::sycl::queue q{cl::sycl::default_selector{}};
  cl::sycl::buffer<int, 1> in(input.data(), range<1>(64));
  cl::sycl::buffer<int, 1> total(range<1>(1));
  total.get_access<access::mode::discard_write>()[0] = 0;
  q.submit([&](cl::sycl::handler& h) {
    auto values = in.get_access<access::mode::read, access::target::constant_buffer>(h);
    auto sum = total.get_access<access::mode::atomic>(h);
    cl::sycl::accessor<int, 1, access::mode::read_write, access::target::local> staged(range<1>(16), h);
    h.parallel_for<class older>(cl::sycl::nd_range<1>(64, 16), [=](cl::sycl::nd_item<1> item) {
      staged[item.get_local_id(0)] = values[item.get_global_id()];
      item.barrier(access::fence_space::local_space);
      sum[0].fetch_add(item.get_sub_group().shuffle_xor(staged[15 - item.get_local_id(0)], 0));
    });
  });
  EXPECT_EQ(total.get_access<access::mode::read>()[0], 128);
  const sycl::accessor as_dpcpp_allows = total.get_host_access();
  EXPECT_EQ(as_dpcpp_allows[sycl::id()], 128);
}

TEST(MultiPtr, ConvertsAndStepsLikeAPointer) {
  using sycl::access::decorated;
  static_assert(std::is_convertible_v<sycl::raw_global_ptr<int>, sycl::decorated_generic_ptr<const void>>);
  static_assert(!std::is_convertible_v<sycl::raw_generic_ptr<int>, sycl::raw_local_ptr<int>>);
  static_assert(!std::is_convertible_v<sycl::raw_global_ptr<int>, sycl::raw_local_ptr<int>>);
  static_assert(!std::is_constructible_v<sycl::raw_global_ptr<int>, sycl::raw_global_ptr<const int>>);
  static_assert(!std::is_convertible_v<int*, sycl::raw_global_ptr<int>>);

  const test::device_array<int> out(6);
  test::queue().submit([&](sycl::handler& h) {
    const sycl::local_accessor<int> local(4, h);
    h.parallel_for(sycl::nd_range<1>(1, 1), [=, raw = out.data()](sycl::nd_item<1>) {
      auto next = sycl::address_space_cast<sycl::addrspace_global, decorated::yes>(raw);
      const sycl::multi_ptr staged(local);
      const sycl::raw_generic_ptr<void> erased = staged + 2;
      staged[2] = 7;
      *next++ = *static_cast<sycl::raw_local_ptr<int>>(erased);
      *next++ = static_cast<int>(staged + 3U - staged);
      *next++ = staged < staged + 1 && staged != nullptr && staged > nullptr;
      int own = 0;
      *next++ = sycl::address_space_cast<sycl::addrspace_private, decorated::no>(&own) != nullptr;
      *next++ = sycl::address_space_cast<sycl::addrspace_local, decorated::no>(&local[0]) == staged;
      *next = sycl::address_space_cast<sycl::addrspace_local, decorated::no>(raw) == nullptr;
    });
  });
  EXPECT_EQ(out.read(), (std::vector{7, 3, 1, 1, 1, test::on_cuda() ? 1 : 0}));
}

TEST(Interop, GivesCudasObjectsOnlyForAGpu) {
  constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
  sycl::queue q(test::rethrow_first);
  if (!test::on_cuda()) {
    test::expect_error(errc::backend_mismatch, {"get_backend"}, [&] { sycl::get_native<cuda>(q); });
    return;
  }
  sycl::buffer<int> memory(4);
  CUstream_st* stream = nullptr;
  unsigned long long address = 0;
  q.submit([&](sycl::handler& h) {
     h.host_task([&, values = sycl::accessor(memory, h)](const sycl::interop_handle& handle) {
       stream = handle.get_native_queue<cuda>();
       address = handle.get_native_mem<cuda>(values);
     });
   }).wait_and_throw();
  EXPECT_EQ(stream, sycl::get_native<cuda>(q));
  EXPECT_NE(address, 0U);
}

}  // namespace

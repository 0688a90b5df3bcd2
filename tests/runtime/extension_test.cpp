// The small extensions that real projects use, and spellings that DPC++ accepts.
#include <atomic>
#include <map>
#include <sstream>

#include "runtime/gate.hpp"

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
namespace intel_info = sycl::ext::intel::info::device;
using sycl::errc;
using syclex::arch_category;
using syclex::architecture;

TEST(EmptyQueue, IsSoOnlyOnceEveryCommandHasEnded) {
  for (const bool in_order : {false, true}) {
    sycl::queue q(in_order ? sycl::property_list{sycl::property::queue::in_order{}} : sycl::property_list{});
    EXPECT_TRUE(q.khr_empty());
    int* const value = sycl::malloc_host<int>(1, q);
    *value = 0;
    test::gate gate(q);
    q.single_task(gate.event(), [value] { *value = 7; });
    q.khr_flush();
    EXPECT_FALSE(q.khr_empty());
    EXPECT_FALSE(q.ext_oneapi_empty());
    gate.open();
    while (!q.khr_empty()) {
    }
    EXPECT_EQ(*value, 7);
    sycl::free(value, q);
  }
}

TEST(NativeCommand, IsCalledOnceAndKeepsItsPlace) {
  sycl::queue q(test::rethrow_first);
  sycl::buffer<int> values(1);
  std::atomic<int> calls = 0;
  test::gate gate(q);
  q.submit([&](sycl::handler& h) {
    h.depends_on(gate.event());
    h.fill(sycl::accessor(values, h), 5);
  });
  sycl::event native = q.submit([&](sycl::handler& h) {
    h.ext_codeplay_enqueue_native_command(
        [&, memory = sycl::accessor(values, h)](const sycl::interop_handle& handle) {
          constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
          ++calls;
          EXPECT_EQ(handle.get_backend(), q.get_backend());
          if (!test::on_cuda()) return;
          EXPECT_EQ(handle.get_native_queue<cuda>(), sycl::get_native<cuda>(q));
          EXPECT_NE(handle.get_native_mem<cuda>(memory), 0U);
        });
  });
  q.submit([&](sycl::handler& h) { h.single_task([all = sycl::accessor(values, h)] { all[0] *= 3; }); });
  EXPECT_NE(test::status_of(native), sycl::info::event_command_status::complete);
  gate.open();
  native.wait_and_throw();
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(sycl::host_accessor(values)[0], 15);
}

TEST(NativeCommand, ThatThrowsGivesAnAsynchronousError) {
  sycl::queue q(test::rethrow_first);
  q.submit([](sycl::handler& h) {
    h.ext_codeplay_enqueue_native_command(
        [](const sycl::interop_handle&) { throw std::range_error("mine"); });
  });
  EXPECT_THROW(q.wait_and_throw(), std::range_error);
}

TEST(ScratchMemory, IsApartFromLocalAccessorsAtEverySize) {
  for (const std::size_t items : {1U, 37U, 256U}) {
    const test::device_array<std::size_t> out(3 * items);
    const syclex::launch_config config{
        sycl::nd_range<1>{3 * items, items},
        syclex::properties{syclex::work_group_scratch_size{items * sizeof(std::size_t)}}};
    test::queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<char> bytes(items, h);
      syclex::nd_launch(h, config, [=, results = out.data()](sycl::nd_item<1> item) {
        auto* const scratch = static_cast<std::size_t*>(syclex::get_work_group_scratch_memory());
        const std::size_t own = item.get_local_id(0);
        scratch[own] = item.get_global_id(0);
        bytes[own] = 1;
        sycl::group_barrier(item.get_group());
        results[item.get_global_id(0)] = scratch[items - 1 - own] + static_cast<std::size_t>(bytes[own]) +
                                         reinterpret_cast<std::uintptr_t>(scratch) % 128;
      });
    });
    std::vector<std::size_t> expected(3 * items);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i / items * items + items - i % items;
    EXPECT_EQ(out.read(), expected);
  }
}

TEST(ScratchMemory, CountsAgainstTheDevicesLocalMemory) {
  const std::size_t limit = test::queue().get_device().get_info<sycl::info::device::local_mem_size>();
  const auto launch = [](std::size_t scratch_bytes, std::size_t accessor_bytes) {
    test::queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<char> bytes(accessor_bytes, h);
      h.parallel_for(
          sycl::nd_range<1>{1, 1},
          syclex::properties{syclex::work_group_scratch_size{scratch_bytes}, syclex::work_group_size<1>},
          [](sycl::nd_item<1>) {});
    });
  };
  launch(limit - 128, 128);
  test::expect_error(errc::memory_allocation, {std::to_string(limit)}, [&] { launch(limit - 127, 128); });
  test::expect_error(errc::memory_allocation, {std::to_string(limit)}, [&] { launch(SIZE_MAX, 1); });
  test::queue().wait_and_throw();
}

TEST(Architecture, OfAKernelIsItsDevices) {
  const test::device_array<int> out(4);
  test::queue().single_task([taken = out.data()] {
    syclex::if_architecture_is<arch_category::intel_gpu, arch_category::amd_gpu>([&] { taken[0] = -1; })
        .else_if_architecture_is<arch_category::nvidia_gpu>([&] { taken[0] += 1; })
        .else_if_architecture_is_ge<architecture::nvidia_gpu_sm_50>([&] { taken[0] = -2; })
        .else_if_architecture_is<architecture::unknown, architecture::x86_64>([&] { taken[0] += 2; })
        .otherwise([&] { taken[0] = -3; });
    syclex::if_architecture_is_ge<architecture::nvidia_gpu_sm_70>([&] { taken[1] = 1; });
    syclex::if_architecture_is_lt<architecture::nvidia_gpu_sm_70>([&] { taken[2] = -1; }).otherwise([&] {
      taken[2] = 1;
    });
    syclex::if_architecture_is_between<architecture::nvidia_gpu_sm_70, architecture::nvidia_gpu_sm_121>(
        [&] { taken[3] = 1; });
  });
  const int is_nvidia = test::on_cuda() ? 1 : 0;
  EXPECT_EQ(out.read(), (std::vector{2 - is_nvidia, is_nvidia, 1, is_nvidia}));

  const sycl::device device = test::queue().get_device();
  EXPECT_EQ(device.ext_oneapi_architecture_is(arch_category::nvidia_gpu), test::on_cuda());
  EXPECT_TRUE(device.ext_oneapi_architecture_is(device.get_info<syclex::info::device::architecture>()));
  EXPECT_FALSE(device.ext_oneapi_architecture_is(architecture::intel_gpu_pvc));
  static_assert(architecture::intel_gpu_12_60_7 == architecture::intel_gpu_pvc &&
                architecture::intel_gpu_dg1 < architecture::intel_gpu_pvc &&
                architecture::amd_gpu_gfx90a < architecture::amd_gpu_gfx1010 &&
                architecture::nvidia_gpu_sm_90a < architecture::nvidia_gpu_sm_100);
}

TEST(HardwareFacts, AreGivenOnlyWithTheirAspects) {
  const sycl::device device = test::queue().get_device();
  const auto free_bytes = [&] { return device.get_info<intel_info::free_memory>(); };
  if (test::on_opencl()) {
    test::expect_error(errc::feature_not_supported, {"aspect::ext_intel_free_memory"}, free_bytes);
  } else {
    EXPECT_GT(free_bytes(), 0U);
    EXPECT_LE(free_bytes(), device.get_info<sycl::info::device::global_mem_size>());
  }
  test::expect_error(errc::feature_not_supported, {"aspect::ext_intel_gpu_slices"},
                     [&] { device.get_info<intel_info::gpu_slices>(); });
  ASSERT_EQ(device.has(sycl::aspect::ext_intel_device_info_uuid), !test::on_cpu());
  if (!test::on_cpu()) {
    EXPECT_NE(device.get_info<intel_info::uuid>(), (std::array<unsigned char, 16>{}));
  } else {
    test::expect_error(errc::feature_not_supported, {"uuid"}, [&] { device.get_info<intel_info::uuid>(); });
  }
}

TEST(SubGroupSizes, EndWithTheOneThatAKernelGets) {
  if (test::queue().get_device().has(sycl::aspect::emulated)) GTEST_SKIP() << "it lists what its vendor does";
  const auto sizes = test::queue().get_device().get_info<sycl::info::device::sub_group_sizes>();
  EXPECT_TRUE(std::ranges::is_sorted(sizes));
  EXPECT_EQ(sizes.back(), test::sub_group_size());
  EXPECT_GE(sizes.front(), std::min(4U, test::sub_group_size()));
}

TEST(Backend, OfASimulatedGpuIsItsVendors) {
  const sycl::device device = test::queue().get_device();
  const std::map<std::uint32_t, std::string> of_gpus{
      {0x10de, "ext_oneapi_cuda"}, {0x1002, "ext_oneapi_hip"}, {0x8086, "ext_oneapi_level_zero"}};
  std::ostringstream printed;
  printed << device.get_backend();
  EXPECT_EQ(printed.str(), test::on_opencl() ? "opencl"
                           : device.is_gpu() ? of_gpus.at(device.get_info<sycl::info::device::vendor_id>())
                                             : "ext_cohort_cpu");
}

TEST(AddressSpaces, AreCastWithAndWithoutATest) {
  namespace intel = sycl::ext::intel;
  const test::device_array<int> out(4);
  test::queue().submit([&](sycl::handler& h) {
    const sycl::local_accessor<int> local(1, h);
    h.parallel_for(sycl::nd_range<1>{1, 1}, [=, raw = out.data()](sycl::nd_item<1>) {
      *sycl::khr::static_addrspace_cast<sycl::addrspace_local>(&local[0]) = 5;
      const sycl::decorated_generic_ptr<int> generic(&local[0]);
      raw[0] = *sycl::khr::dynamic_addrspace_cast<sycl::addrspace_local>(generic);
      raw[1] = sycl::khr::dynamic_addrspace_cast<sycl::addrspace_global>(&local[0]) == nullptr ? 1 : 0;
      const intel::device_ptr<int> on_device = raw;
      on_device[2] = 6;
      static_cast<sycl::raw_global_ptr<int>>(intel::raw_device_ptr<int>(raw))[3] = 7;
    });
  });
  EXPECT_EQ(out.read(), (std::vector{5, test::on_cuda() ? 1 : 0, 6, 7}));
  static_assert(!std::is_convertible_v<intel::raw_host_ptr<int>, sycl::raw_global_ptr<int>>);
  static_assert(!std::is_convertible_v<intel::raw_device_ptr<int>, intel::raw_host_ptr<int>>);
}

TEST(Spellings, ThatDpcppAccepts) {
  struct cursor {
    std::size_t next = 0;
    operator sycl::id<2>() { return {1, next++}; }
  };
  int values[3] = {4, 5, 6};
  sycl::buffer from{values, {3}};
  sycl::buffer<int, 2> to{nullptr, sycl::range{2, 3}};
  sycl::nd_range<1> assigned_later;
  assigned_later = sycl::nd_range{{1}, {1}};
  test::queue().submit([&](sycl::handler& h) {
    const auto in = from.get_access<sycl::access_mode::read, sycl::target::constant_buffer>(h);
    h.parallel_for(assigned_later, [in, out = sycl::accessor(to, h)](sycl::nd_item<1>) {
      const sycl::constant_ptr<int> constants = in.get_pointer();
      cursor place;
      for (int i = 0; i < 3; ++i) out[place] = constants[i];
    });
  });
  const sycl::host_accessor seen(to);
  EXPECT_EQ((std::vector{seen[1][0], seen[1][1], seen[1][2]}), (std::vector{4, 5, 6}));
}

}  // namespace

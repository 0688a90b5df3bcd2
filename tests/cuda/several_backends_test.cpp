// Registered back ends beside the built-in ones: choosing their devices, and work that passes between them.
#include <algorithm>
#include <numeric>

#include "cuda/fake_backends.hpp"
#include "cuda/fresh_process.hpp"
#include "cuda/stand_in/machine.hpp"
#include "support/device.hpp"

namespace {

namespace runtime = cohort::runtime;
namespace target = cohort::target;
using fake::step;
using sycl::errc;
using sycl::info::device_type;
using test::expect_error;
using severity = runtime::unusable_device::severity;

stand_in::machine& machine = stand_in::the_machine();

fake::backend& add_backend(const std::string& name, runtime::device_search found) {
  return static_cast<fake::backend&>(
      runtime::register_backend(std::make_unique<fake::backend>(name, std::move(found))));
}

fake::streaming_device& alpha0 = *new fake::streaming_device("alpha 0", device_type::gpu);
fake::streaming_device& alpha1 = *new fake::streaming_device("alpha 1", device_type::gpu);
fake::streaming_device& beta = *new fake::streaming_device("beta", device_type::gpu);
fake::backend& alpha = add_backend("alpha", {{&alpha0, &alpha1}});
const fake::backend& beta_backend = add_backend("beta", {{&beta}});
const fake::backend& simple =
    add_backend("simple", {{new fake::simple_device("simple", device_type::accelerator)}});

void load_cuda_code() {
  static constexpr target::image image{.format = target::image_format::cuda_fatbin, .architectures = "sm_90"};
  target::__cohort_register_image(&image);
}

/// Only `step` has code for the fake devices. It has none for the stand-in, whose kernels would do nothing.
void load_all_code() {
  load_cuda_code();
  static constexpr target::image image{.format = fake::format};
  static target::kernel_code code{.image = &image, .symbol = "step"};
  sycl::detail::record_named<step>->code = &code;
  target::__cohort_register_image(&image);
}

std::string name_of(const sycl::device& device) {
  return device.is_cpu() ? "CPU" : device.get_info<sycl::info::device::name>();
}

std::string all_names() {
  std::string names;
  for (const sycl::device& each : sycl::device::get_devices())
    names += (names.empty() ? "" : ", ") + name_of(each);
  return names;
}

sycl::queue queue_on(const std::string& name, const sycl::property_list& properties = {}) {
  return sycl::queue([&](const sycl::device& each) { return name_of(each) == name ? 1 : -1; },
                     test::rethrow_first, properties);
}

const std::vector<std::string> every_name{"GPU 0", "alpha 0", "alpha 1", "beta", "simple", "CPU"};

bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

TEST(Registry, PutsDevicesBetweenTheGpusAndTheCpu) {
  load_all_code();
  EXPECT_EQ(all_names(), "GPU 0, alpha 0, alpha 1, beta, simple, CPU");
  std::string platforms;
  for (const sycl::platform& each : sycl::platform::get_platforms()) {
    platforms +=
        each.get_info<sycl::info::platform::name>() + ':' + std::to_string(each.get_devices().size()) + ' ';
    // Three of them have the same sycl::backend.
    EXPECT_TRUE(each.khr_get_default_context().get_devices() == each.get_devices());
  }
  EXPECT_EQ(platforms, "Cohort CUDA:1 Fake alpha:2 Fake beta:1 Fake simple:1 Cohort CPU:1 ");
  EXPECT_EQ(queue_on("beta").get_backend(), sycl::backend::opencl);
  EXPECT_EQ(alpha.searches, 1);
  expect_error(errc::invalid, {"late", "before"}, [] { add_backend("late", {}); });
}

TEST(Registry, FollowsTheEnvironment) {
  load_all_code();
  for (const auto& [chosen, filter, names] : {std::tuple{"alpha", "", "alpha 0, alpha 1"},
                                              {"alpha:1", "cuda:*", "alpha 1"},
                                              {"alpha", "*:0", "alpha 0"},
                                              {"", "beta:*;cuda:0", "GPU 0, beta"},
                                              {"", "*:fpga", "simple"},
                                              {"", "*:gpu;!alpha:0;!cuda:*", "alpha 1, beta"},
                                              {"cpu", "", "CPU"}}) {
    test::apart([&] {
      setenv("COHORT_DEVICE", chosen, 1);
      setenv("ONEAPI_DEVICE_SELECTOR", filter, 1);
      EXPECT_EQ(all_names(), names);
      EXPECT_EQ(machine.calls.empty(), !std::string(names).starts_with("GPU")) << names;
    });
  }
  for (const auto& [name, value, code, remedy] :
       {std::tuple{"COHORT_DEVICE", "alpha:2", errc::runtime, "one of: alpha:0, alpha:1"},
        {"COHORT_DEVICE", "alpha:", errc::invalid,
         "cpu, cuda, cuda:N, opencl, opencl:N, alpha, alpha:N, beta"},
        {"COHORT_DEVICE", "cpu:0", errc::invalid, "simple:N, sim:nvidia, sim:amd or sim:intel"},
        {"ONEAPI_DEVICE_SELECTOR", "gamma:0", errc::invalid,
         "cuda, opencl, alpha, beta, simple, native_cpu or *"}}) {
    test::apart([&] {
      setenv(name, value, 1);
      expect_error(code, {name, value, remedy}, all_names);
    });
  }
  setenv("COHORT_DEVICE", "beta", 1);
  setenv("COHORT_CHECK", "1", 1);
  expect_error(errc::invalid, {"COHORT_DEVICE=beta", "only on the CPU"}, all_names);
}

TEST(Registry, StartsNoBackEndThatTheProgramHasNoCodeFor) {
  load_cuda_code();
  test::apart([] {
    EXPECT_EQ(all_names(), "GPU 0, CPU");
    EXPECT_EQ(alpha.searches, 0);
  });
  setenv("COHORT_DEVICE", "beta", 1);
  expect_error(errc::runtime, {"beta:0 is beta", fake::format}, all_names);
}

TEST(Registry, ReportsADeviceThatIsBroken) {
  load_all_code();
  add_backend("gamma", {{nullptr, new fake::simple_device("gamma 1", device_type::gpu)},
                        {{"gamma:0 is on fire", severity::fault, 0}}});
  test::apart([] {
    setenv("COHORT_DEVICE", "gamma:0", 1);
    expect_error(errc::runtime, {"gamma:0 is on fire"}, all_names);
  });
  setenv("COHORT_DEVICE", "gamma", 1);
  testing::internal::CaptureStderr();
  EXPECT_EQ(all_names(), "gamma 1");
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "cohort: not every GPU can be used: gamma:0 is on fire.\n");
}

TEST(Registry, RefusesABackEndThatIsIncomplete) {
  load_all_code();
  test::apart([] {
    add_backend("cuda", {});
    expect_error(errc::invalid, {"two back ends are named cuda"}, all_names);
  });
  auto* const vague = new fake::simple_device("vague", device_type::gpu);
  vague->facts.max_parameter_size = 0;
  add_backend("gamma", {{vague}});
  expect_error(errc::invalid, {"gamma:0", "facts.max_parameter_size"}, all_names);
}

struct other_kernel {
  void operator()() const {}
};

TEST(Kernels, RunOnlyWhereTheyHaveCode) {
  load_all_code();
  expect_error(errc::kernel_not_supported, {"other_kernel", "simple", fake::format},
               [] { queue_on("simple").single_task(other_kernel{}); });
  expect_error(errc::kernel_not_supported, {"step", "--gpu=sm_90"},
               [] { queue_on("GPU 0").single_task(step{}); });
  EXPECT_TRUE(sycl::is_compatible<step>(queue_on("beta").get_device()));
  EXPECT_FALSE(sycl::is_compatible<other_kernel>(queue_on("beta").get_device()));

  sycl::detail::record_named<step>->run_on_cpu = nullptr;
  expect_error(errc::kernel_not_supported, {"step", "code for the host"},
               [] { queue_on("CPU").single_task(step{}); });
}

TEST(Defaults, RefuseWhatABackEndLacks) {
  load_all_code();
  sycl::queue q = queue_on("simple");
  expect_error(errc::feature_not_supported, {"simple:0", "printf"},
               [&] { q.get_device().get_info<sycl::info::device::printf_buffer_size>(); });
  expect_error(errc::backend_mismatch, {"simple has no CUDA objects"},
               [&] { sycl::get_native<sycl::backend::ext_oneapi_cuda>(q); });
  unsigned value = 0;
  const sycl::event timed =
      queue_on("beta", sycl::property::queue::enable_profiling{}).single_task(step{&value, &value, 1, 1});
  expect_error(errc::feature_not_supported, {"beta:0", "profiling"},
               [&] { timed.get_profiling_info<sycl::info::event_profiling::command_end>(); });
}

TEST(SynchronousDevice, FillsAndCopiesRowsAndReportsFailures) {
  load_all_code();
  sycl::queue q = queue_on("simple");
  using triple = std::array<unsigned char, 3>;
  constexpr std::size_t rows = 800;
  constexpr std::size_t columns = 500;
  std::vector<triple> seen(rows * columns);
  std::vector<triple> corner(4);
  {
    sycl::buffer<triple, 2> grid(seen.data(), {rows, columns});
    const auto part = [&](sycl::handler& h, sycl::id<2> first) {
      return sycl::accessor(grid, h, sycl::range<2>{2, 2}, first);
    };
    q.submit([&](sycl::handler& h) { h.fill(sycl::accessor(grid, h), triple{1, 2, 3}); });
    q.submit([&](sycl::handler& h) { h.fill(part(h, {1, 1}), triple{7, 8, 9}); });
    q.submit([&](sycl::handler& h) { h.copy(part(h, {0, 0}), corner.data()); });
    q.wait_and_throw();
  }
  EXPECT_EQ(std::ranges::count(seen, triple{1, 2, 3}), rows * columns - 4);
  EXPECT_EQ(seen[2 * columns + 2], (triple{7, 8, 9}));
  EXPECT_EQ(corner, (std::vector<triple>{{1, 2, 3}, {1, 2, 3}, {1, 2, 3}, {7, 8, 9}}));

  q.single_task(step{});
  expect_error(errc::kernel, {"a step of nothing"}, [&] { q.wait_and_throw(); });
}

TEST(Events, OfAnotherBackEndAreAwaitedByTheHostBehindSubmit) {
  load_all_code();
  std::vector<sycl::queue> queues;
  queues.reserve(every_name.size());
  for (const std::string& name : every_name) queues.push_back(queue_on(name));
  unsigned first = 0;
  std::vector<unsigned> copies(queues.size());
  std::vector<sycl::event> events;
  events.reserve(queues.size());
  std::unique_lock held(alpha0.running);
  const sycl::event written = queues[1].single_task(step{&first, &first, 1, 7});
  for (std::size_t i = 0; i < queues.size(); ++i)
    events.push_back(queues[i].copy(&first, &copies[i], 1, written));

  // Its own back end has the work already, and waits on the device.
  EXPECT_EQ(alpha1.events_awaited, 1);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(beta.commands_taken, 0);
  EXPECT_TRUE(std::ranges::none_of(events, is_complete));
  held.unlock();
  sycl::event::wait_and_throw(events);
  EXPECT_EQ(copies, std::vector(queues.size(), 7U));
  EXPECT_EQ(beta.events_awaited, 0);
  EXPECT_EQ(machine.calls["cuStreamWaitEvent"], 0);
}

TEST(Events, OfItsOwnBackEndStayWithTheDeviceAmongOthers) {
  load_all_code();
  sycl::queue gpu = queue_on("GPU 0");
  sycl::queue other_gpu_queue = queue_on("GPU 0");
  sycl::queue foreign = queue_on("beta");
  unsigned values[2] = {1, 2};
  auto* const seen =
      sycl::malloc_shared<unsigned>(2, gpu);  // The host waits before a copy to pageable memory.
  const std::vector<sycl::event> both{other_gpu_queue.fill(&values[0], 5U, 1),
                                      foreign.single_task(step{&values[1], &values[1], 1, 0})};
  gpu.copy(values, seen, 2, both).wait_and_throw();
  EXPECT_EQ(seen[0], 5U);
  EXPECT_EQ(seen[1], 8U);
  EXPECT_EQ(machine.calls["cuStreamWaitEvent"], 1);

  // The other way round, the host asks the driver.
  const sycl::event filled = other_gpu_queue.fill(&values[0], 6U, 1);
  const std::size_t waits = machine.calls["cuEventSynchronize"];
  foreign.copy(values, seen, 1, filled).wait_and_throw();
  EXPECT_EQ(machine.calls["cuEventSynchronize"], waits + 1);
}

template <class Accessor>
auto* address_of(const Accessor& values) {
  return values.template get_multi_ptr<sycl::access::decorated::no>().get();
}

TEST(Buffers, MoveBetweenAnyTwoDevices) {
  load_all_code();
  // More than passes through the host at once, and no multiple of it.
  std::vector<unsigned> values((5 << 20) / sizeof(unsigned));
  std::iota(values.begin(), values.end(), 0);
  for (const auto& [first, second] :
       {std::pair{"GPU 0", "beta"}, {"beta", "GPU 0"}, {"alpha 0", "alpha 1"}, {"simple", "beta"}}) {
    std::vector<unsigned> seen(values.size());
    sycl::buffer<unsigned> moved{sycl::range{values.size()}};
    sycl::queue from = queue_on(first);
    sycl::queue to = queue_on(second);
    machine.calls.clear();
    from.submit([&](sycl::handler& h) { h.copy(values.data(), sycl::accessor(moved, h, sycl::write_only)); });
    to.submit([&](sycl::handler& h) { h.copy(sycl::accessor(moved, h, sycl::read_only), seen.data()); });
    to.wait_and_throw();
    EXPECT_TRUE(seen == values) << first << " to " << second;
    // The command's own copy, and two pieces. The fake could read the stand-in's memory, but must not.
    const bool has_gpu = from.get_device().get_backend() != to.get_device().get_backend();
    EXPECT_EQ(machine.calls["cuMemcpyAsync"], has_gpu ? 3 : 0);
  }
}

/// Commands on every device, each after a few earlier ones, and the same steps on the host alone.
class RandomGraph : public testing::Test {
 protected:
  static constexpr unsigned seeds = 8;
  static constexpr unsigned commands = 400;

  void SetUp() override {
    load_all_code();
    for (const std::string& name : every_name) {
      queues_.push_back(queue_on(name));
      queues_.push_back(queue_on(name, sycl::property::queue::in_order{}));
    }
  }

  std::size_t below(std::size_t bound) { return random_() % bound; }
  sycl::queue& any_queue() { return queues_[below(queues_.size())]; }

  void wait_for_all() {
    for (sycl::queue& q : queues_) q.wait_and_throw();
  }

  /// A kernel, a copy or a host task. `reach` gives the step's addresses, for a host task or for the device.
  template <class Reach>
  sycl::event submit_any(sycl::queue& q, const step& serial, const Reach& reach) {
    const bool has_kernels = q.get_backend() != sycl::backend::ext_oneapi_cuda;
    const bool is_task = below(6) == 0;
    const bool is_copy = !is_task && (!has_kernels || below(4) == 0);
    is_copy ? void(std::copy_n(serial.from, serial.count, serial.to)) : serial();
    return q.submit([&](sycl::handler& h) {
      const step work = reach(h, is_task);
      if (is_task) return h.host_task(work);
      is_copy ? h.copy(work.from, work.to, work.count) : h.single_task(work);
    });
  }

  std::mt19937 random_;
  std::vector<sycl::queue> queues_;
};

TEST_F(RandomGraph, OfEventsGivesTheSerialResult) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    random_.seed(seed);
    // Each command writes a cell of its own from that of one of its predecessors.
    std::vector<unsigned> cells(commands, 1);
    std::vector<unsigned> expected = cells;
    std::vector<sycl::event> events(1);
    for (unsigned own = 1; own < commands; ++own) {
      const auto recent = [&] { return own - 1 - below(std::min(own, 12U)); };
      const std::size_t source = recent();
      std::vector<sycl::event> after{events[source]};
      for (std::size_t more = below(4); more > 0; --more) after.push_back(events[recent()]);
      std::ranges::shuffle(after, random_);
      sycl::queue& q = any_queue();
      if (below(8) == 0) after = {any_queue().ext_oneapi_submit_barrier(after)};
      if (below(8) == 0) q.ext_oneapi_submit_barrier(std::exchange(after, {}));
      events.push_back(
          submit_any(q, {&expected[own], &expected[source], 1, own}, [&](sycl::handler& h, bool) {
            h.depends_on(after);
            return step{&cells[own], &cells[source], 1, own};
          }));
    }
    wait_for_all();
    EXPECT_EQ(cells, expected) << "seed " << seed;
  }
  EXPECT_GT(alpha0.events_awaited, 0);
  EXPECT_GT(machine.calls["cuStreamWaitEvent"], 0);
}

TEST_F(RandomGraph, OfBuffersGivesTheSerialResult) {
  // Enough parts for the history of a buffer to be merged, and to be kept in several pieces.
  constexpr std::size_t part = 32;
  constexpr std::size_t parts = 96;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    random_.seed(seed);
    std::vector expected(2, std::vector<unsigned>(parts * part, 1));
    std::vector values = expected;
    {
      std::vector<sycl::buffer<unsigned>> buffers(values.begin(), values.end());
      for (unsigned salt = 0; salt < commands; ++salt) {
        const std::size_t to = below(2);
        const std::size_t length = 1 + below(below(16) == 0 ? parts : 2);
        const std::size_t count = length * part;
        const std::size_t first[] = {below(parts - length + 1) * part, below(parts - length + 1) * part};
        sycl::buffer<unsigned> written(buffers[to], first[0], count);
        sycl::buffer<unsigned> read(buffers[1 - to], first[1], count);
        const step serial{&expected[to][first[0]], &expected[1 - to][first[1]], count, salt};
        submit_any(any_queue(), serial, [&](sycl::handler& h, bool is_task) {
          if (is_task) {
            return step{&sycl::accessor(written, h, sycl::read_write_host_task)[0],
                        &sycl::accessor(read, h, sycl::read_only_host_task)[0], count, salt};
          }
          return step{address_of(sycl::accessor(written, h)),
                      address_of(sycl::accessor(read, h, sycl::read_only)), count, salt};
        });
        if (below(100) != 0) continue;
        ASSERT_TRUE(std::ranges::equal(sycl::host_accessor(buffers[to], sycl::read_only), expected[to]))
            << "seed " << seed << ", command " << salt;
      }
    }
    wait_for_all();
    EXPECT_TRUE(values == expected) << "seed " << seed;
  }
}

}  // namespace

int main(int argc, char** argv) { return test::run_each_in_fresh_process(argc, argv); }

// A kernel's versions, from its first launches to the next run. Each `run` is a process of its own.
#include <cuda.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "cuda/fresh_process.hpp"
#include "cuda/stand_in/machine.hpp"
#include "cuda/virtual_clock.hpp"
#include "support/device.hpp"

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

stand_in::machine& machine = stand_in::the_machine();

enum class wish { none, fail, crash, dawdle, unrounded };

struct arguments {
  int count = 7;
  int round = 0;
  std::uintptr_t address = 0x1000;
  std::size_t group_size = 64;
  std::size_t groups = 10;
};

/// Whether it ran as a version.
template <wish Wish = wish::none>
bool launch(arguments given = {}) {
  test::queue().parallel_for(sycl::nd_range<1>(given.groups * given.group_size, given.group_size),
                             [count = given.count, round = given.round,
                              out = reinterpret_cast<int*>(given.address)](sycl::nd_item<1> at) {
#ifdef __NVPTX__
                               if constexpr (Wish == wish::fail)
                                 asm volatile("membar.cta; // stand-in: fail");
                               if constexpr (Wish == wish::crash)
                                 asm volatile("membar.cta; // stand-in: crash");
                               if constexpr (Wish == wish::dawdle)
                                 asm volatile("membar.cta; // stand-in: dawdle");
                               if constexpr (Wish == wish::unrounded)
                                 asm volatile("{ .reg .f32 x; mul.f32 x, x, x; }");
#endif
                               out[at.get_global_id(0) % static_cast<std::size_t>(count)] = round;
                             });
  return machine.launches.back().is_version;
}

template <wish Wish = wish::none>
std::size_t versions_among(int launches, arguments given = {}) {
  std::size_t versions = 0;
  for (int i = 0; i < launches; ++i) {
    versions += launch<Wish>(given) ? 1 : 0;
    test::queue().wait();
  }
  return versions;
}

template <class Condition>
bool eventually(const Condition& holds) {
  for (int attempt = 0; attempt < 12'000; ++attempt) {
    if (holds()) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

class Specialise : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder_);
    setenv("COHORT_CACHE", cache_.c_str(), 1);
    setenv("COHORT_SPECIALISE_LOG", "1", 1);
    machine.virtual_time = 1;
    machine.kernel_nanoseconds = 400'000;
    machine.version_nanoseconds = 300'000;
  }
  void TearDown() override {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  template <class Body>
  void run(const Body& body) const {
    test::apart([&] {
      ASSERT_NE(std::freopen(log_path_.c_str(), "w", stderr), nullptr);
      std::setvbuf(stderr, nullptr, _IONBF, 0);
      body();
    });
  }

  std::size_t times_logged(const std::string& part) const {
    std::ifstream log(log_path_);
    std::size_t times = 0;
    for (std::string line; std::getline(log, line);) times += line.find(part) != std::string::npos ? 1 : 0;
    return times;
  }

  template <wish Wish = wish::none>
  void launch_until_logged(const std::string& part, arguments given = {}) const {
    ASSERT_TRUE(eventually([&] { return versions_among<Wish>(1, given), times_logged(part) != 0; })) << part;
  }

  std::vector<fs::path> cache_files() const {
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const auto& each : fs::recursive_directory_iterator(cache_, ignored)) {
      if (each.is_regular_file(ignored) && each.path().extension() == ".cohort-versions")
        files.push_back(each);
    }
    return files;
  }

  /// The cache is written after the run has ended.
  void fill_cache() const {
    run([&] { launch_until_logged("kept"); });
    ASSERT_TRUE(eventually([] { return test::status_of_child([] { return launch() ? 0 : 1; }) == 0; }));
  }

  const fs::path folder_ = fs::temp_directory_path() / ("cohort-specialise-" + std::to_string(getpid()));
  const fs::path cache_ = folder_ / "a \"cache\"";
  const fs::path log_path_ = folder_ / "log";
};

TEST_F(Specialise, KeepsAFasterVersionAndGuardsWhatItAssumes) {
  run([&] {
    launch_until_logged("kept, at 0.75 times");
    EXPECT_EQ(versions_among(20), 20U);
    EXPECT_FALSE(launch({.count = 8}));
    EXPECT_FALSE(launch({.round = 1}));
    EXPECT_FALSE(launch({.address = 0x1004}));
    EXPECT_FALSE(launch({.group_size = 32}));
    EXPECT_FALSE(launch({.groups = 11}));
    EXPECT_TRUE(launch({.address = 0x2010}));
    EXPECT_EQ(machine.loads_while_busy, 0U);
    EXPECT_EQ(wait(nullptr), -1) << "the compiler is no child of the program";
  });
}

TEST_F(Specialise, DropsAVersionThatIsNoFaster) {
  for (const std::uint64_t nanoseconds : {399'000U, 800'000U}) {
    machine.version_nanoseconds = nanoseconds;
    const arguments given{.count = static_cast<int>(nanoseconds)};
    run([&] {
      launch_until_logged("dropped, at", given);
      EXPECT_EQ(versions_among(50, given), 0U);
      EXPECT_LE(std::ranges::count_if(machine.launches, &stand_in::launch::is_version),
                nanoseconds > 400'000 ? 2 : 5);
    });
  }
}

TEST_F(Specialise, ReachesAKernelInAGraph) {
  run([&] {
    sycl::ext::oneapi::experimental::command_graph graph(test::queue());
    launch();
    graph.begin_recording(test::queue());
    launch({.count = 9});
    graph.end_recording();
    const auto ready = graph.finalize();
    EXPECT_TRUE(eventually([&] {
      for (int i = 0; i < 4; ++i) test::queue().ext_oneapi_graph(ready).wait_and_throw();
      return machine.launches.back().is_in_graph && machine.launches.back().is_version;
    }));
    EXPECT_EQ(times_logged("kept, at 0.75 times"), 1U);
    EXPECT_EQ(machine.loads_while_busy, 0U);
  });
}

TEST_F(Specialise, UsesTheCacheFromTheFirstLaunch) {
  fill_cache();
  run([&] {
    EXPECT_EQ(versions_among(10), 10U);
    EXPECT_EQ(times_logged("compiling"), 0U);
    EXPECT_EQ(machine.calls["cuEventRecord"], 0U) << "nothing is timed";
  });
  for (const fs::path& each : {cache_, cache_files().at(0).parent_path(), cache_files().at(0)})
    EXPECT_EQ(fs::status(each).permissions() & ~fs::perms::owner_all, fs::perms::none) << each;
  machine.driver_version = 12010;
  run([] { EXPECT_FALSE(launch()); });
}

TEST_F(Specialise, PassesOverADamagedOrSharedCacheAndMendsIt) {
  fill_cache();
  const fs::path file = cache_files().at(0);
  const std::uintmax_t size = fs::file_size(file);
  const fs::path whole = folder_ / "whole";
  fs::copy_file(file, whole);
  const auto expect_unused = [&](const auto& damage) {
    fs::remove(file);
    fs::copy_file(whole, file);
    damage();
    run([] { EXPECT_FALSE(launch()); });
  };
  expect_unused([&] { fs::permissions(file, fs::perms::group_write, fs::perm_options::add); });
  for (const std::uintmax_t at :
       {std::uintmax_t{0}, std::uintmax_t{7}, std::uintmax_t{30}, size / 2, size - 1}) {
    expect_unused([&] { fs::resize_file(file, at); });
    expect_unused([&] { std::fstream(file).seekp(static_cast<std::streamoff>(at)).put('\x9D'); });
  }
  fill_cache();
}

TEST_F(Specialise, WorksWithACacheThatCannotBeWritten) {
  std::ofstream(cache_) << "in the way";
  run([&] { launch_until_logged("kept"); });
  EXPECT_EQ(fs::file_size(cache_), 10U);
}

TEST_F(Specialise, ManyRanksShareOneCache) {
  std::vector<pid_t> ranks;
  for (int rank = 0; rank < 6; ++rank) {
    ranks.push_back(fork());
    if (ranks.back() != 0) continue;
    unsetenv("COHORT_SPECIALISE_LOG");
    std::exit(eventually([&] { return versions_among(8, {.count = 1 + rank % 3}) == 8; }) ? 0 : 1);
  }
  for (const pid_t each : ranks) {
    int status = 1;
    waitpid(each, &status, 0);
    EXPECT_EQ(status, 0);
  }
  const auto has_all = [] {
    return versions_among(1, {.count = 1}) + versions_among(1, {.count = 2}) +
               versions_among(1, {.count = 3}) ==
           3;
  };
  EXPECT_TRUE(eventually([&] { return test::status_of_child([&] { return has_all() ? 0 : 1; }) == 0; }));
  EXPECT_EQ(cache_files().size(), 1U);
}

TEST_F(Specialise, ExitsDuringACompilationWhichStillFillsTheCache) {
  run([] {
    for (int i = 0; i < 10; ++i) launch<wish::dawdle>();
  });
  EXPECT_EQ(times_logged("compiling"), 1U);
  EXPECT_TRUE(cache_files().empty());
  ASSERT_TRUE(eventually([&] { return !cache_files().empty(); }));
  run([&] {
    launch<wish::dawdle>();
    EXPECT_EQ(times_logged("on trial"), 1U);
  });
}

TEST_F(Specialise, GoesOnAfterACompilationHasFailed) {
  run([&] {
    launch_until_logged<wish::fail>("not compiled: ptxas");
    launch_until_logged<wish::crash>("not compiled: the compiler crashed");
    launch_until_logged<wish::unrounded>("product with no rounding");
    launch_until_logged("kept");
    EXPECT_EQ(versions_among<wish::fail>(10) + versions_among<wish::crash>(10), 0U);
  });
  run([&] {
    versions_among<wish::crash>(20);
    EXPECT_EQ(times_logged("compiling"), 0U);
  });
}

TEST_F(Specialise, GoesOnIfTheDriverRefusesTheCode) {
  run([&] {
    launch();
    machine.failures["cuModuleLoadData"] = CUDA_ERROR_INVALID_IMAGE;
    launch_until_logged("not loaded");
    EXPECT_EQ(versions_among(10), 0U);
    test::queue().wait_and_throw();
  });
}

TEST_F(Specialise, AssumesNothingOfAValueThatKeepsChanging) {
  run([&] {
    int round = 0;
    EXPECT_TRUE(eventually([&] { return versions_among(1, {.round = ++round}), times_logged("kept") != 0; }));
    EXPECT_TRUE(launch({.round = -5}));
    EXPECT_FALSE(launch({.count = 8}));
    EXPECT_EQ(times_logged("compiling"), 1U);
  });
}

TEST_F(Specialise, BoundsTheVersionsOfAKernel) {
  machine.kernel_nanoseconds = 2'000'000;
  setenv("LD_LIBRARY_PATH", "", 1);  // Nothing need be compiled.
  run([&] {
    for (int round = 0; round < 100; ++round) versions_among(5, {.round = round});
    EXPECT_EQ(times_logged("compiling"), 9U);
    for (std::size_t size = 65; size < 200; ++size) versions_among(5, {.group_size = size});
    EXPECT_EQ(times_logged("compiling"), 32U);
  });
}

TEST_F(Specialise, LeavesAloneWhatTakesLittleTime) {
  run([&] {
    machine.kernel_nanoseconds = 1'000;
    versions_among(2000);
    machine.kernel_nanoseconds = 20'000;
    versions_among(20, {.count = 9});
  });
  EXPECT_EQ(times_logged("compiling"), 0U);
}

TEST_F(Specialise, NeverLoadsWhileAKernelRuns) {
  fill_cache();
  run([&] {
    sycl::queue other;
    machine.kernel_nanoseconds = 3'600'000'000'000;
    other.single_task([] {});
    machine.kernel_nanoseconds = 10'000;
    EXPECT_EQ(versions_among(100), 0U);
    EXPECT_LT(machine.calls["cuCtxRecordEvent"], 10U);
    other.wait();
    EXPECT_GT(versions_among(300), 0U);
    EXPECT_EQ(machine.loads_while_busy, 0U);
  });
}

TEST_F(Specialise, KeepsResidentWhatWasResident) {
  constexpr std::size_t resident = 2 * stand_in::gpu::multiprocessors;
  machine.versions_take_more_registers = true;
  setenv("COHORT_SPECIALISE", "force", 1);
  run([] {
    EXPECT_TRUE(launch({.group_size = 1024, .groups = resident / 2}));
    EXPECT_FALSE(launch({.group_size = 1024, .groups = resident}));
    EXPECT_TRUE(launch({.group_size = 1024, .groups = resident + 1}));
  });
  EXPECT_TRUE(cache_files().empty());
}

TEST_F(Specialise, IsOffOnRequest) {
  fill_cache();
  setenv("COHORT_SPECIALISE", "0", 1);
  run([] {
    EXPECT_EQ(versions_among(50), 0U);
    EXPECT_EQ(machine.calls["cuEventCreate"], 0U);
  });
}

constexpr sycl::specialization_id<int> factor(3);

TEST_F(Specialise, TakesSpecializationConstantsForValues) {
  const auto launch_with = [](int value) {
    test::queue().submit([&](sycl::handler& h) {
      h.set_specialization_constant<factor>(value);
      h.single_task([out = static_cast<int*>(nullptr)](sycl::kernel_handler constants) {
        *out /= constants.get_specialization_constant<factor>();
      });
    });
    test::queue().wait();
    return machine.launches.back().is_version;
  };
  run([&] {
    EXPECT_TRUE(eventually([&] { return launch_with(5), times_logged("kept") != 0; }));
    EXPECT_TRUE(launch_with(5));
    EXPECT_FALSE(launch_with(6));
  });
}

TEST(EarlyStart, IsForCodeThatWaitsAndNotInAGraph) {
  for (const int architecture : {80, 90}) {
    test::apart([&] {
      machine.loaded_architecture = architecture;
      launch();
      EXPECT_EQ(machine.launches.back().starts_early, architecture == 90);
      sycl::get_native<sycl::backend::ext_oneapi_cuda>(test::queue());
      machine.is_capturing = true;
      launch();
      EXPECT_FALSE(machine.launches.back().starts_early);
    });
  }
}

}  // namespace

int main(int argc, char** argv) { return test::run_each_in_fresh_process(argc, argv); }

// Which devices a program gets, and what it is told, on machines that a stand-in driver makes up.
#include <algorithm>
#include <deque>
#include <fstream>

#include "backends/cuda/load_failure.hpp"
#include "cuda/fresh_process.hpp"
#include "cuda/stand_in/machine.hpp"
#include "support/device.hpp"

namespace {

using sycl::errc;
using test::apart;
using test::expect_error;
using testing::IsSubstring;

stand_in::machine& machine = stand_in::the_machine();

void load_code_for(const char* architectures) {
  static std::deque<cohort::target::image> images;
  images.push_back({.format = cohort::target::image_format::cuda_fatbin, .architectures = architectures});
  cohort::target::__cohort_register_image(&images.back());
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

template <class Action>
std::string printed_by(const Action& action) {
  testing::internal::CaptureStderr();
  action();
  return testing::internal::GetCapturedStderr();
}

std::string printed_on_taking(const std::string& expected) {
  return printed_by([&] {
    for (int i = 0; i < 2; ++i) EXPECT_EQ(name_of(sycl::queue().get_device()), expected);
  });
}

void expect_refusal_but_of_the_cpu(const std::string& cause) {
  expect_error(errc::runtime, {cause, "COHORT_DEVICE=cpu"}, [] { return sycl::queue(); });
  expect_error(errc::runtime, {cause}, [] { return sycl::queue(sycl::gpu_selector_v); });
  EXPECT_EQ(printed_by([] {
              EXPECT_TRUE(sycl::queue(sycl::cpu_selector_v).get_device().is_cpu());
              EXPECT_TRUE(sycl::device(sycl::aspect_selector(sycl::aspect::cpu)).is_cpu());
            }),
            "");
  EXPECT_PRED_FORMAT2(IsSubstring, cause, printed_by([] { EXPECT_EQ(all_names(), "CPU"); }));
}

TEST(Driver, OfCuda12IsEnough) {
  load_code_for("sm_90");
  EXPECT_EQ(printed_on_taking("GPU 0"), "");
  EXPECT_EQ(sycl::device().get_info<sycl::info::device::driver_version>(), "CUDA 12.0");
}

TEST(Driver, ThatIsOlderIsNamed) {
  load_code_for("sm_90");
  machine.driver_version = 11080;
  expect_refusal_but_of_the_cpu("driver is for CUDA 11.8");
}

TEST(Driver, ThatDoesNotStartIsNamed) {
  load_code_for("sm_90");
  machine.failures["cuInit"] = CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
  for (const auto& [name, value] : {std::pair{"COHORT_DEVICE", "cpu"},
                                    {"ONEAPI_DEVICE_SELECTOR", "*:cpu"},
                                    {"CUDA_VISIBLE_DEVICES", ""}}) {
    apart([&] {
      setenv(name, value, 1);
      EXPECT_EQ(printed_on_taking("CPU"), "") << name;
    });
  }
  expect_refusal_but_of_the_cpu("CUDA_ERROR_SYSTEM_DRIVER_MISMATCH");
}

TEST(Driver, WithNoGpuIsQuiet) {
  if (cohort::cuda::has_gpu_file()) GTEST_SKIP() << "this machine's own GPU would be mentioned";
  apart([] {
    EXPECT_EQ(printed_on_taking("CPU"), "");
    EXPECT_TRUE(machine.calls.empty()) << "a program with no GPU code has started the driver";
  });
  load_code_for("sm_90");
  machine.driver_version = 11080;
  for (const CUresult result : {CUDA_ERROR_NO_DEVICE, CUDA_ERROR_STUB_LIBRARY}) {
    machine.failures["cuInit"] = result;
    apart([] { EXPECT_EQ(printed_on_taking("CPU"), ""); });
  }
}

TEST(Driver, ThatRefusesANewerToolkitsCodeIsNamed) {
  load_code_for("sm_90");
  const cohort::target::image image{.format = cohort::target::image_format::cuda_fatbin,
                                    .architectures = "sm_90"};
  cohort::target::kernel_code code{.image = &image};
  cohort::runtime::kernel_record kernel{};
  kernel.signature = [] { return "saxpy"; };
  kernel.code = &code;
  const auto& gpu = static_cast<const cohort::cuda::cuda_device&>(*cohort::cuda::find_gpus().gpus[0].handle);
  for (const CUresult result : {CUDA_ERROR_INVALID_IMAGE, CUDA_ERROR_UNSUPPORTED_PTX_VERSION}) {
    expect_error(errc::kernel_not_supported, {"saxpy", "CUDA 12.0", "newer toolkit", "Update the driver"},
                 [&] { cohort::cuda::check_loaded(result, kernel, gpu); });
  }
}

TEST(GpuFiles, AreThoseWithANumber) {
  const std::filesystem::path directory = testing::TempDir() + "gpu_files" + std::to_string(getpid());
  EXPECT_FALSE(cohort::cuda::has_gpu_file(directory));
  std::filesystem::create_directory(directory);
  for (const char* const name : {"nvidia", "nvidiactl", "nvidia-uvm", "tty0"})
    std::ofstream(directory / name).close();
  EXPECT_FALSE(cohort::cuda::has_gpu_file(directory));
  std::ofstream(directory / "nvidia12").close();
  EXPECT_TRUE(cohort::cuda::has_gpu_file(directory));
  std::filesystem::remove_all(directory);
}

TEST(Code, RunsOnTheArchitecturesThatItCovers) {
  for (const auto& [code, architecture, runs] : {std::tuple{"sm_80", 90, true},
                                                 {"sm_90", 80, false},
                                                 {"sm_90a", 90, true},
                                                 {"sm_90a", 100, false},
                                                 {"sm_90a,sm_80", 100, true},
                                                 {"sm_100f", 103, true},
                                                 {"sm_100f", 120, false}}) {
    apart([&] {
      load_code_for(code);
      machine.gpus[0].architecture = architecture;
      const std::string message = printed_on_taking(runs ? "GPU 0" : "CPU");
      EXPECT_EQ(std::ranges::count(message, '\n'), runs ? 0 : 1) << code;
      EXPECT_EQ(message.find("--gpu=sm_" + std::to_string(architecture)) == std::string::npos, runs)
          << message;
    });
  }
}

TEST(Code, ThatIsLoadedLateBringsItsGpus) {
  machine.gpus.resize(2);
  machine.gpus[0].architecture = 80;
  printed_on_taking("CPU");
  load_code_for("sm_90");
  EXPECT_PRED_FORMAT2(IsSubstring, "cuda:0 is GPU 0 (sm_80)", printed_on_taking("GPU 1"));
  load_code_for("sm_80");
  EXPECT_EQ(printed_on_taking("GPU 0"), "");
}

TEST(BadGpu, LeavesTheOthers) {
  load_code_for("sm_90");
  machine.gpus.resize(3);
  machine.gpus[0].is_lost = machine.gpus[2].is_busy = true;
  EXPECT_PRED_FORMAT2(IsSubstring, "cuda:0 does not answer", printed_on_taking("GPU 1"));
  expect_error(errc::runtime, {"cuda:2", "COHORT_DEVICE=cuda:N"},
               [] { return sycl::queue(sycl::device::get_devices().at(1)); });
}

TEST(BadGpu, AloneIsAnError) {
  load_code_for("sm_90");
  machine.gpus[0].is_lost = true;
  expect_refusal_but_of_the_cpu("cuda:0 does not answer");
}

TEST(Ranks, SeeEveryGpuAndPreferTheirOwn) {
  load_code_for("sm_90");
  machine.gpus.resize(3);
  for (std::size_t rank = 0; rank < 5; ++rank) {
    apart([&] {
      setenv("PALS_LOCAL_RANKID", std::to_string(rank).c_str(), 1);
      const sycl::device own = sycl::device::get_devices(sycl::info::device_type::gpu).at(rank % 3);
      EXPECT_EQ(name_of(own), "GPU " + std::to_string(rank % 3));
      EXPECT_TRUE(sycl::device(sycl::gpu_selector_v) == own);
      EXPECT_TRUE(sycl::device([](const sycl::device& each) { return each.is_gpu() ? 7 : 0; }) == own);
      EXPECT_TRUE(sycl::platform().get_devices(sycl::info::device_type::automatic).at(0) == own);
      const sycl::context all{sycl::platform()};
      sycl::free(sycl::malloc_host(8, all), all);
      EXPECT_TRUE(sycl::queue().get_device() == own);
      constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
      EXPECT_EQ(sycl::get_native<cuda>(all), sycl::get_native<cuda>(sycl::context(own)));
      for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(machine.gpus[i].is_open, i == rank % 3);
      setenv("COHORT_PLACEMENT", "off", 1);
      EXPECT_EQ(name_of(sycl::device()), "GPU 0");
    });
  }
}

TEST(Environment, NarrowsTheDevices) {
  load_code_for("sm_90");
  machine.gpus.resize(3);
  for (const auto& [chosen, filter, names] : {std::tuple{"", "cuda:1", "GPU 1"},
                                              {"", "CUDA:2,00", "GPU 0, GPU 2"},
                                              {"", "*:gpu", "GPU 0, GPU 1, GPU 2"},
                                              {"", "cuda:*;!cuda:0", "GPU 1, GPU 2"},
                                              {"", "!cuda:1", "GPU 0, GPU 2, CPU"},
                                              {"", "level_zero:*;cuda:2;opencl:cpu", "GPU 2, CPU"},
                                              {"", "*:0", "GPU 0, CPU"},
                                              {"", "native_cpu:*;cuda:0.*", "CPU"},
                                              {"", "!*:gpu", "CPU"},
                                              {"cuda", "*:*;!cuda:0", "GPU 1, GPU 2"},
                                              {"cuda:2", "cuda:0", "GPU 2"},
                                              {"cpu", "level_zero:gpu", "CPU"}}) {
    apart([&] {
      setenv("COHORT_DEVICE", chosen, 1);
      setenv("ONEAPI_DEVICE_SELECTOR", filter, 1);
      EXPECT_EQ(printed_by([&] { EXPECT_EQ(all_names(), names) << filter; }), "");
      EXPECT_EQ(machine.calls.empty(), std::string(names) == "CPU") << filter;
    });
  }
  for (const auto& [name, value] :
       {std::pair{"COHORT_DEVICE", "cuda:3"}, {"ONEAPI_DEVICE_SELECTOR", "cuda:3"}}) {
    apart([&] {
      setenv(name, value, 1);
      expect_error(errc::runtime, {name, "cuda:0, cuda:1, cuda:2"}, all_names);
    });
  }
}

}  // namespace

int main(int argc, char** argv) { return test::run_each_in_fresh_process(argc, argv); }

// The parts of the runtime's compiler that need no process: its rewriting of PTX, and its cache.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "backends/cuda/specialise/cache_file.hpp"
#include "backends/cuda/specialise/compiler/cache_writer.hpp"
#include "backends/cuda/specialise/compiler/rewrite_ptx.hpp"

namespace cohort::cuda {
namespace {

namespace fs = std::filesystem;
using kind = target::launch_value::kind;

/// What follows the line, in a kernel with these values. The grid's y and the last value are not assumed.
std::string added_after(const std::string& line, const std::string& earlier = "") {
  compiler_job job;
  job.symbol = "k";
  job.values = {{kind::integer, 1, 0, 4},
                {kind::integer, 1, 4, 1},
                {kind::pointer, 1, 8, 8},
                {kind::other, 0, 0, 8},
                {kind::integer, 1, 16, 4}};
  const std::uint64_t facts[] = {64, 2, 1, 10, 11, 12, 0x01020304, 0xFE, 16, 0xFFFFFFFF00000005, 9};
  job.version.given = {facts, 0b01111101111};
  const std::string ptx = specialised_ptx(
      ".visible .entry k2(\n)\n{\n\t{ // }\n\t}\n}\n.visible .entry k(\n)\n.maxntid 128\n{\n" + earlier +
          '\t' + line + ";\n}\n",
      job);
  EXPECT_TRUE(ptx.starts_with(".visible .entry k(\n)\n.reqntid 64, 2, 1\n{\n")) << ptx;
  const std::size_t start = ptx.rfind(line) + line.size() + 2;
  return ptx.substr(start, ptx.size() - 2 - start);
}

TEST(RewritePtx, ReplacesWhatIsAssumed) {
  EXPECT_EQ(added_after("mov.u32 \t%r1, %ntid.y"), "\tmov.u32 %r1, 2;\n");
  EXPECT_EQ(added_after("mov.u32 \t%r1, %nctaid.z"), "\tmov.u32 %r1, 12;\n");
  EXPECT_EQ(added_after("ld.param.b32 \t%r1, [k_param_1]"), "\tmov.b32 %r1, 16909060U;\n");
  EXPECT_EQ(added_after("ld.param.b16 \t%rs1, [k_param_1+3]"), "\tmov.b16 %rs1, 65025U;\n");
  EXPECT_EQ(added_after("ld.param.s8 \t%r1, [k_param_1+4]"), "\tmov.b32 %r1, 4294967294U;\n");
  EXPECT_EQ(added_after("ld.param.b8 \t%rd1, [k_param_1+4]"), "\tmov.b64 %rd1, 254U;\n");
  EXPECT_EQ(added_after("ld.param.v2.b32 \t{%r1, %r2}, [k_param_0]"),
            "\tmov.b32 %r1, 5U;\n\tmov.b32 %r2, 4294967295U;\n");
  EXPECT_EQ(added_after("ld.param.v2.b64 \t{%rd1, %rd2}, [k_param_1]"), "\tand.b64 %rd2, %rd2, -16;\n");
  EXPECT_EQ(added_after("ld.param.b8 \t%r1, [%rd7+4]", "\tmov.b64 \t%rd7, k_param_1;\n"),
            "\tmov.b32 %r1, 254U;\n");
}

TEST(RewritePtx, LeavesAllElse) {
  for (const char* const line :
       {"mov.u32 \t%r1, %nctaid.y", "mov.u32 \t%r1, %tid.x", "ld.param.b32 \t%r1, [k_param_1+16]",
        "ld.param.b64 \t%rd1, [k_param_1]", "ld.param.b32 \t%r1, [k_param_1+8]",
        "ld.param.b32 \t%r1, [retval0]", "ld.param.b32 \t%r1, [%rd7]", "ld.global.b32 \t%r1, [k_param_1]"})
    EXPECT_EQ(added_after(line), "") << line;
  EXPECT_EQ(
      added_after("ld.param.b32 \t%r1, [%rd7]", "\tmov.b64 \t%rd7, k_param_1;\n\tadd.s64 \t%rd7, %rd7, 4;\n"),
      "");
}

class Cache : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  cache_place place(int kernel) const {
    return {root_, std::string("image") + cache_extension + '/' + std::to_string(kernel) + cache_extension,
            "key"};
  }
  static version_record version(std::uint64_t size, verdict outcome, std::string code) {
    return {{{&size, 1}, 1}, outcome, {}, std::move(code)};
  }

  const fs::path root_ = fs::temp_directory_path() / ("cohort-cache-" + std::to_string(getpid()));
};

TEST_F(Cache, KeepsTheFirstVerdictAndTheNewestVersions) {
  store_version(place(0), version(1, verdict::open, "code"));
  store_version(place(0), version(1, verdict::keep, ""));
  store_version(place(0), version(1, verdict::open, "again"));
  store_version(place(0), version(2, verdict::keep, ""));
  std::vector<version_record> stored = read_versions(place(0));
  ASSERT_EQ(stored.size(), 1U);
  EXPECT_EQ(stored[0].outcome, verdict::keep);
  EXPECT_EQ(stored[0].code, "code");
  EXPECT_TRUE(read_versions({root_, place(0).file, "another key"}).empty());

  for (std::uint64_t size = 2; size <= 40; ++size)
    store_version(place(0), version(size, verdict::open, "code"));
  stored = read_versions(place(0));
  ASSERT_EQ(stored.size(), max_versions);
  EXPECT_EQ(stored.back().given.values[0], 40U);
}

TEST_F(Cache, StaysWholeIfTheDiskIsFull) {
  store_version(place(0), version(1, verdict::open, "code"));
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1000, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  store_version(place(0), version(2, verdict::open, std::string(2000, 'x')));
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_EQ(read_versions(place(0)).size(), 1U);
  EXPECT_EQ(std::distance(fs::directory_iterator((root_ / place(0).file).parent_path()), {}), 1);
}

TEST_F(Cache, IsTrimmedOfItsOwnOldestFiles) {
  for (int kernel = 0; kernel < 10; ++kernel) {
    store_version(place(kernel), version(1, verdict::open, std::string(1 << 20, 'x')));
    const timespec times[] = {{1000 + kernel, 0}, {1000, 0}};
    ASSERT_EQ(utimensat(AT_FDCWD, (root_ / place(kernel).file).c_str(), times, 0), 0);
  }
  fs::create_directory(root_ / "thesis");
  std::ofstream(root_ / "thesis/draft") << std::string(8 << 20, 'x');
  trim_cache(root_, 4 << 20);
  for (int kernel = 0; kernel < 10; ++kernel)
    EXPECT_EQ(fs::exists(root_ / place(kernel).file), kernel >= 7) << kernel;
  EXPECT_TRUE(fs::exists(root_ / "thesis/draft"));
}

}  // namespace
}  // namespace cohort::cuda

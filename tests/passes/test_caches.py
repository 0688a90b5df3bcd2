"""A compiler cache gives GPU code back only if nothing that decides it has changed."""

import os
import re
import shutil
import unittest
from pathlib import Path

from support import BUILD, DRIVER, STAND_IN, Result, ToolTest, main, run

CMAKE = os.environ.get("CMAKE", "cmake")
SOURCE = """#include <cohort/target/launch.hpp>
struct entry {{
  int* out;
  void operator()() const {{
#ifdef __SYCL_DEVICE_ONLY__
#include "for_gpu.hpp"
    *out = {} + FROM_HEADER + FROM_FLAG;
#endif
  }}
}};
void launch() {{ cohort::target::include_in_gpu_image(entry{{}}); }}
"""


class Caches(ToolTest):
    def run_with(self, variables: dict[str, str], *command: str | Path) -> Result:
        return run(*command, cwd=self.scratch, **variables)

    def write(self, name: str, text: str) -> None:
        (self.scratch / name).write_text(text)
        # A cache takes no short cut over a file that is brand new.
        os.utime(self.scratch / name, (10**9, 10**9))

    def check_cache(self, cache: str, hits_pattern: str, variables: dict[str, str]) -> None:
        def build(constant: int, header: int, flag: int, *flags: str, **more: str) -> bytes:
            self.write("kernel.cpp", SOURCE.format(constant))
            self.write("for_gpu.hpp", f"#define FROM_HEADER {header}\n")
            command = [f"-DFROM_FLAG={flag}", *flags, "-c", "kernel.cpp", "-o", "kernel.o"]
            self.succeeds(self.run_with(variables | more, cache, DRIVER, *command))
            return (self.scratch / "kernel.o").read_bytes()

        def hits() -> int:
            statistics = self.run_with(variables, cache, "--print-stats" if cache == "ccache" else "--show-stats")
            return sum(int(count) for count in re.findall(hits_pattern, statistics.stdout))

        first = build(1, 10, 100, "--gpu=sm_90")
        self.assertEqual((build(1, 10, 100, "--gpu=sm_90"), hits()), (first, 1))
        others = [build(*values, "--gpu=sm_90") for values in ((2, 10, 100), (1, 20, 100), (1, 10, 200))]
        self.assertEqual((len({first, *others}), hits()), (4, 1))

        # One cache serves a login node and a node with a GPU.
        self.assertNotIn(b".nv_fatbin", build(1, 10, 100))
        self.assertIn(b".nv_fatbin", build(1, 10, 100, **STAND_IN))

    @unittest.skipUnless(shutil.which("ccache"), "needs ccache")
    def test_ccache(self) -> None:
        variables = {"CCACHE_DIR": str(self.scratch / "ccache"), "CCACHE_SLOPPINESS": "include_file_ctime"}
        self.check_cache("ccache", r"(?:direct|preprocessed)_cache_hit\t(\d+)", variables)

    @unittest.skipUnless(shutil.which("sccache"), "needs sccache")
    def test_sccache(self) -> None:
        port = str(20000 + os.getpid() % 10000)
        variables = {"SCCACHE_DIR": str(self.scratch / "sccache"), "SCCACHE_SERVER_PORT": port}
        self.succeeds(self.run_with(variables, "sccache", "--start-server"))
        self.addCleanup(self.run_with, variables, "sccache", "--stop-server")
        self.check_cache("sccache", r"Cache hits +(\d+)", variables)

    @unittest.skipUnless(shutil.which("ccache"), "needs ccache")
    def test_cmake_uses_the_launcher_and_cohort(self) -> None:
        prefix, project = self.scratch / "prefix", self.scratch / "project"
        self.succeeds(run(CMAKE, "--install", BUILD, "--prefix", prefix))
        project.mkdir()
        (project / "kernel.cpp").write_text(SOURCE.format(1).replace('#include "for_gpu.hpp"', ""))
        (project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(cached CXX)\nfind_package(Cohort REQUIRED)\n"
            "add_compile_definitions(FROM_HEADER=1 FROM_FLAG=1)\nadd_library(cached STATIC kernel.cpp)\n"
            "add_sycl_to_target(TARGET cached OPTIONS --gpu=sm_90)\n"
        )
        variables = {"CCACHE_DIR": str(self.scratch / "launched")}
        options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"]
        self.succeeds(self.run_with(variables, CMAKE, "-S", project, "-B", project / "build", *options))
        for _ in range(2):
            self.succeeds(self.run_with(variables, CMAKE, "--build", project / "build", "--clean-first"))
            self.assertIn(b".nv_fatbin", Path(project, "build/libcached.a").read_bytes())
        self.assertRegex(self.run_with(variables, "ccache", "--print-stats").stdout, r"_cache_hit\t1")


if __name__ == "__main__":
    main(needs_gpu_compiler=True)

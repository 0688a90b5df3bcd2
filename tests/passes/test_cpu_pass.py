"""The CPU's pass under the options of real builds, and what happens where its code cannot be used."""

import unittest

from support import DRIVER, ToolTest, main, run

SIDE = """#pragma once
#include <cstdio>
#include <sycl/sycl.hpp>
#if __SYCL_DEVICE_ONLY__
#include "for_device.hpp"
#else
inline int side() { return 0; }
#endif
inline void launch_in_header(sycl::queue& q, int* out) { q.single_task([=] { *out = side(); }).wait(); }
"""
PROGRAM = """#include "side.hpp"
int main() {{
  sycl::queue q;
  int* out = sycl::malloc_shared<int>(2, q);
  [[maybe_unused]] int spare = 5;
  launch_in_header(q, out);
  q.single_task([=] {{ out[1] = side(); {} }}).wait();
  std::printf("%d %d %d", out[0], out[1], side());
}}
"""


@unittest.skipIf("library route only" in run(DRIVER, "--version").stdout, "needs the plugin")
class CpuPass(ToolTest):
    def setUp(self) -> None:
        (self.scratch / "side.hpp").write_text(SIDE)
        (self.scratch / "for_device.hpp").write_text("#ifndef ONE\n#define ONE 1\n#endif\ninline int side() { return ONE; }\n")

    def build_and_run(self, *flags: str, device_code: str = "") -> tuple[str, str]:
        (self.scratch / "main.cpp").write_text(PROGRAM.format(device_code and f"\n#ifdef __SYCL_DEVICE_ONLY__\n{device_code}\n#endif\n"))
        built = self.cohort("--gpu=none", "-Wall", "-Werror", *flags, "main.cpp", "-o", "main")
        self.succeeds(built)
        return self.succeeds(run("./main", cwd=self.scratch)), built.stderr

    def test_debugging_dependencies_and_macros_for_the_device(self) -> None:
        flags = ("-O0", "-g", "-gsplit-dwarf", "-MD", "-Xarch_device", "-DONE=7", "-Xclang", "-llvm-verify-each")
        self.assertEqual(self.build_and_run(*flags), ("7 7 0", ""))
        self.assertIn("for_device.hpp", (self.scratch / "main.d").read_text())
        self.assertIn("for_device.hpp", self.succeeds(self.cohort("--gpu=none", "-MM", "main.cpp")))

    def test_only_a_file_that_mentions_the_macro_has_it(self) -> None:
        kernel = "#include <sycl/sycl.hpp>\nvoid launch(sycl::queue& q) { q.single_task([] {}); }\n"
        for mention in ("", "#ifdef __SYCL_DEVICE_ONLY__\n#endif\n"):
            (self.scratch / "plain.cpp").write_text(kernel + mention)
            flags = ("--gpu=none", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-")
            code = self.succeeds(self.cohort(*flags, "plain.cpp"))
            self.assertEqual("@__cohort_cpu_pass" in code, bool(mention))

    def test_a_precompiled_header(self) -> None:
        (self.scratch / "all.hpp").write_text('#include "side.hpp"\n')
        self.succeeds(self.cohort("--gpu=none", "all.hpp", "-o", "all.pch"))
        self.assertEqual(self.build_and_run("-include-pch", "all.pch"), ("1 1 0", ""))

    def test_a_cache_sees_the_device_code_in_the_preprocessed_text(self) -> None:
        (self.scratch / "main.cpp").write_text(PROGRAM.format(""))
        before = self.succeeds(self.cohort("--gpu=none", "-E", "main.cpp"))
        self.assertIn("for_device.hpp", before)
        (self.scratch / "for_device.hpp").write_text("inline int side() { return 2; }\n")
        self.assertTrue(self.succeeds(self.cohort("--gpu=none", "-E", "main.cpp")) != before)

    def test_a_file_with_builtins_of_a_gpu_keeps_the_hosts_code(self) -> None:
        output, said = self.build_and_run(device_code="out[1] = __nvvm_read_ptx_sreg_laneid();")
        self.assertEqual(output, "0 0 0")
        self.assertRegex(said, r"warning: on the CPU this file's kernels .* main.cpp:9:10: .*__nvvm_read.*__NVPTX__")

    def test_a_kernel_with_a_capture_for_the_device_alone_keeps_the_hosts_code(self) -> None:
        output, said = self.build_and_run(device_code="out[1] = spare;")
        self.assertEqual(output, "1 0 0")
        self.assertRegex(said, r"main.cpp:7:\d+: warning: on the CPU this kernel runs without .*'spare'")


if __name__ == "__main__":
    main()

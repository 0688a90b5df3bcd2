"""The command lines of Makefiles that were written for DPC++ or AdaptiveCpp, dependency files, and precompiled headers."""

import re
import shlex

from support import PROGRAMS, ToolTest, main, run

NVIDIA = "-fsycl-targets=nvptx64-nvidia-cuda"


class Makefiles(ToolTest):
    def setUp(self) -> None:
        # With no SYCL header, each compilation is quick.
        (self.scratch / "plain.cpp").write_text(
            '#ifdef __SYCL_DEVICE_ONLY__\n#include "for gpu.hpp"\n#include <csetjmp>\n'
            '#else\n#include "for_host.hpp"\n#endif\nint main() {}\n'
        )
        for header in ("for gpu.hpp", "for_host.hpp"):
            (self.scratch / header).touch()

    def architectures(self, flags: str) -> list[str]:
        result = self.cohort("-v", *shlex.split(flags), "-c", "plain.cpp")
        self.succeeds(result)
        return re.findall(r"--gpu-name=(\w+)", result.stderr)

    def test_targets(self) -> None:
        for flags, expected in (
            (f"-fsycl {NVIDIA} -Xsycl-target-backend --cuda-gpu-arch=sm_80", ["sm_80"]),
            (f"{NVIDIA},spir64 -Xsycl-target-backend=nvptx64-nvidia-cuda ' --offload-arch=sm_86'", ["sm_86"]),
            ("-fsycl-targets=nvidia_gpu_sm_90,spir64_x86_64,nvidia_gpu_sm_80", ["sm_80", "sm_90"]),
            ("--offload-arch=sm_89", ["sm_89"]),
            ("-fsycl -fsycl-targets=spir64", []),
            ("-fsycl-targets=amdgcn-amd-amdhsa --gpu=sm_90", ["sm_90"]),
            (f"{NVIDIA} --gpu=none", []),
            ("'--acpp-targets=omp;cuda:sm_80,sm_90' --acpp-use-accelerated-cpu", ["sm_80", "sm_90"]),
            ("--hipsycl-targets=cuda.explicit-multipass:sm_86 --acpp-targets=cuda-nvcxx:cc89", ["sm_86", "sm_89"]),
            ("--acpp-targets=omp.library-only", []),
        ):
            with self.subTest(flags):
                self.assertEqual(self.architectures(flags), expected)

    def test_no_architecture_or_too_old_a_one_gives_the_oldest(self) -> None:
        (oldest,) = self.architectures(NVIDIA)
        self.assertIn(oldest, ("sm_70", "sm_75"))
        self.assertEqual(self.architectures("--acpp-targets=generic"), [oldest])
        result = self.cohort(NVIDIA, "--cuda-gpu-arch=sm_50", "-c", "plain.cpp")
        self.succeeds(result)
        self.assertIn(f"building for {oldest} in place of sm_50", result.stderr)

    def test_common_flags_build_quietly(self) -> None:
        flags = shlex.split(
            "-std=c++17 -Wall -Werror -fsycl --gcc-toolchain= -fsycl-targets=nvidia_gpu_sm_90 -fsycl-unnamed-lambda"
            " -sycl-std=2020 -fsycl-device-code-split=per_kernel -fno-sycl-id-queries-fit-in-int -fp-model precise"
            " -fgpu-inline-threshold=100000 -Xcuda-ptxas --maxrregcount=40 -Xs -O2 -xHost -O3"
            " -Wno-sycl-strict -Rno-debug-disables-optimization -frelaxed-template-template-args -qopenmp-simd"
        )
        for step in (["-c", str(PROGRAMS / "squares.cpp")], ["squares.o", "-lsycl", "-o", "squares"]):
            result = self.cohort(*flags, *step)
            self.assertEqual(self.succeeds(result) + result.stderr, "")
        program = self.scratch / "squares"
        self.assertTrue(b"-maxrregcount 40" in program.read_bytes())
        self.assertEqual(self.succeeds(run(program)), "cpu 285\n")

    def test_refusals(self) -> None:
        for flags, parts in (
            ("-fsycl-targets=amdgcn-amd-amdhsa", ["amdgcn-amd-amdhsa", "--gpu=none"]),
            ("-Xsycl-target-backend --offload-arch=gfx908", ["gfx908"]),
            ("--acpp-targets=omp;hip:gfx90a", ["hip", "--gpu=none"]),
            ("--acpp-targets", ["needs a value"]),
            ("--acpp-stdpar", ["oneDPL"]),
            ("--acpp-novel", ["Leave it out"]),
            ("--acpp-cuda-path=missing", ["missing", "ptxas"]),
            ("-qmkl=sequential", ["oneMath"]),
            ("-fsycl-device-only", ["--keep"]),
            ("-fsycl-default-sub-group-size=16", ["COHORT_SUB_GROUP_SIZE"]),
            (f"{NVIDIA} --cxx=g++", ["CPU only"]),
            ("--cuda-path=missing", ["missing", "ptxas"]),
            ("-Xsycl-target-backend", ["needs a value"]),
        ):
            with self.subTest(flags):
                self.fails(self.cohort("plain.cpp", *flags.split()), *parts)

    def test_dependencies_cover_both_passes(self) -> None:
        for flags, written, has_system_headers in (
            ("-c -MD", "plain.d", True),
            ("-c -MMD -MP -o other.o", "other.d", False),
            ("-c -MD -MF named -MT plain.o", "named", True),
            ("-c -Wp,-MMD,wrapped", "wrapped", False),
            ("-MM -o alone", "alone", False),
        ):
            with self.subTest(flags):
                self.succeeds(self.cohort("--gpu=sm_90", *flags.split(), "plain.cpp"))
                rule = (self.scratch / written).read_text()
                for name in ("plain.cpp", r"for\ gpu.hpp", "for_host.hpp"):
                    self.assertIn(name, rule)
                self.assertEqual("csetjmp" in rule, has_system_headers)
                self.assertEqual(rule.count(".hpp:"), 2 if "-MP" in flags else 0)

    def test_precompiled_header(self) -> None:
        (self.scratch / "common.hpp").write_text(
            "#include <sycl/sycl.hpp>\ninline void clear(sycl::queue& q, int* p) { q.single_task([=] { *p = 0; }); }\n"
        )
        as_cmake_asks = "-fpch-instantiate-templates"
        self.succeeds(self.cohort("--gpu=sm_90", as_cmake_asks, "common.hpp", "-o", "common.hpp.pch"))
        for use in (["-include-pch", "common.hpp.pch"], ["-include", "common.hpp"]):
            with self.subTest(use):
                result = self.cohort("-v", "--gpu=sm_90", "--keep=.", *use, PROGRAMS / "squares.cpp", "-o", "quick")
                self.succeeds(result)
                self.assertIn("common.hpp.pch.sm_90", result.stderr)
                self.assertIn(".entry", (self.scratch / "squares.sm_90.ptx").read_text())
                self.assertEqual(self.succeeds(run(self.scratch / "quick")), "cpu 285\n")
        self.fails(self.cohort("--gpu=sm_80", "-include-pch", "common.hpp.pch", "plain.cpp"), "no twin for sm_80")


if __name__ == "__main__":
    main(needs_gpu_compiler=True)

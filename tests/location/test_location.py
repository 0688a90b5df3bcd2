#!/usr/bin/env python3
"""Builds <cohort/location.hpp> with no Cohort runtime, runs it on the CPU, and reads its code for GPUs.

Usage: test_location.py [PlainCpu | Hip | Spirv | ClangCuda | Nvcc | Dpcpp | any other unittest argument]
CXX, COHORT_CLANG and COHORT_CUDA_ROOT name the compilers; icpx is looked for on PATH.
Exits with 77 if everything that was asked for was skipped.
"""

import functools
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

SKIPPED = 77
HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
READS = HERE / "reads.cpp"
STRICT = ("-std=c++17", "-O2", "-Wall", "-Wextra", "-Wconversion", "-Werror")

CXX = shutil.which(os.environ.get("CXX", "c++")) or ""
CLANG = shutil.which(os.environ.get("COHORT_CLANG", "clang++-22")) or ""
CUDA_ROOT = os.environ.get("COHORT_CUDA_ROOT", "/usr/local/cuda")
NVCC = (CUDA_ROOT and shutil.which(f"{CUDA_ROOT}/bin/nvcc")) or ""
ICPX = shutil.which("icpx") or ""

Argument = str | Path


class CommandFailed(AssertionError):
    """Carries what the command wrote to its standard error."""


def run(*command: Argument) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


@functools.cache
def output_of(*command: Argument) -> str:
    result = run(*command)
    if result.returncode != 0:
        raise CommandFailed(result.stderr)
    return result.stdout


def body(code: str, name: str) -> str:
    """One function of AMD assembly, PTX or LLVM IR."""
    found = re.search(rf"^(?:{name}:|[^\n]*(?:\.entry |\.func |define [^\n]*@){name}\().*?(?:^\}}|s_endpgm)",
                      code, re.MULTILINE | re.DOTALL)
    if found is None:
        raise AssertionError(f"no function {name} in:\n{code}")
    return found.group()


def loop(function: str) -> str:
    """From a label to the branch that goes back to it."""
    found = re.search(r"^([\w.$]+):.*?(?:s_cbranch_\w+ |bra(?:\.uni)?\s+|br [^\n]*label %)\1\b",
                      function, re.MULTILINE | re.DOTALL)
    if found is None:
        raise AssertionError(f"no loop in:\n{function}")
    return found.group()


def stored_constant(function: str) -> int:
    """What a probe that folded to a constant writes."""
    if found := re.search(r"store i32 (\d+),", function):
        return int(found.group(1))
    raise AssertionError(f"no constant is stored in:\n{function}")


def ranges(code: str) -> tuple[int, ...]:
    return tuple(stored_constant(body(code, f"{level}_range")) for level in ("sub_device", "core", "slot"))


class Case(unittest.TestCase):
    scratch: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def assert_reads_stay(self, code: str, read: str) -> None:
        self.assertEqual(body(code, "core").count(read), 1)
        self.assertEqual(body(code, "core_twice").count(read), 2)
        self.assertIn(read, loop(body(code, "core_in_loop")))

    def assert_ptx(self, code: str) -> None:
        self.assert_reads_stay(code, "%smid")
        registers = {"core_range": "%nsmid", "slot": "%warpid", "slot_range": "%nwarpid", "lane": "%laneid"}
        for probe, register in registers.items():
            self.assertIn(register, body(code, probe))
        self.assertEqual(body(code, "device_clock_twice").count("%globaltimer"), 2)
        self.assertEqual(body(code, "core_clock_twice").count("%clock64"), 2)


@unittest.skipUnless(CXX, "no C++ compiler")
class PlainCpu(Case):
    def program(self, standard: str = "c++17") -> Path:
        path = self.scratch / standard
        output_of(CXX, *STRICT, f"-std={standard}", f"-I{INCLUDE}", HERE / "plain_cpu.cpp", "-o", path)
        return path

    def test_ids_follow_the_thread(self) -> None:
        for standard in ("c++17", "c++20"):
            with self.subTest(standard):
                self.assertEqual(run(self.program(standard), "ids").returncode, 0)

    def test_clock_counts_nanoseconds(self) -> None:
        self.assertEqual(run(self.program(), "clock").returncode, 0)

    def test_a_read_makes_no_system_call(self) -> None:
        control = run(self.program(), "filtered-system-call").returncode
        if control == SKIPPED:
            self.skipTest("no seccomp filters here")
        self.assertEqual(control, -signal.SIGSYS)
        self.assertEqual(run(self.program(), "filtered-reads").returncode, 0)

    def test_reads_stay_and_run_no_cpuid(self) -> None:
        code = output_of(CXX, *STRICT, "-Wno-unknown-pragmas", f"-I{INCLUDE}", "-S", READS, "-o", "-")
        self.assertNotIn("cpuid", code.lower())
        twice = code[code.index("\ncore_twice:"):code.index("\ncore_in_loop:")]
        self.assertEqual(twice.count("sched_getcpu"), 2)

    def test_cpp17_takes_nothing_of_the_runtime(self) -> None:
        self.assertNotIn("target/cpu/state.hpp", output_of(CXX, "-std=c++17", f"-I{INCLUDE}", "-MM", READS))


@unittest.skipUnless(CLANG, "no clang 22")
class Hip(Case):
    HW_ID = "hwreg(HW_REG_HW_ID)"
    HW_ID1 = "hwreg(HW_REG_HW_ID1)"
    XCC_ID = "hwreg(HW_REG_XCC_ID, 0, 4)"

    def build(self, gpu: str, *flags: Argument, source: Path = READS, side: str = "device") -> str:
        return output_of(CLANG, "-x", "hip", "-nogpuinc", "-nogpulib", f"--offload-arch={gpu}",
                         f"--offload-{side}-only", *STRICT, f"-I{INCLUDE}", "-S", source, "-o", "-", *flags)

    def test_reads_stay(self) -> None:
        for gpu, register in {"gfx90a": self.HW_ID, "gfx942": self.HW_ID, "gfx1100": self.HW_ID1}.items():
            with self.subTest(gpu):
                code = self.build(gpu)
                self.assert_reads_stay(code, register)
                self.assertIn(register, body(code, "slot"))
                self.assertIn("v_mbcnt_lo", body(code, "lane"))

    def test_only_cdna3_has_dies(self) -> None:
        self.assert_reads_stay(self.build("gfx942"), self.XCC_ID)
        self.assertIn(self.XCC_ID, body(self.build("gfx942"), "sub_device"))
        self.assertNotIn("XCC_ID", self.build("gfx90a") + self.build("gfx1100"))

    def test_names_assemble_to_the_register_numbers_of_the_manuals(self) -> None:
        for gpu, numbers in {"gfx90a": {4}, "gfx942": {4, 20}, "gfx1100": {23}}.items():
            with self.subTest(gpu):
                listing = self.scratch / f"{gpu}.s"
                listing.write_text("\n".join(re.findall(r"s_getreg_b32.*", self.build(gpu))) + "\n")
                encoded = output_of(CLANG, "-cc1as", "-triple", "amdgcn-amd-amdhsa", "-target-cpu", gpu,
                                    "-filetype", "asm", "-show-encoding", listing)
                low_bytes = re.findall(r"encoding: \[(0x\w\w),", encoded)
                self.assertEqual({int(byte, 16) % 64 for byte in low_bytes}, numbers)

    def test_ranges(self) -> None:
        expected = {"gfx90a": (1, 256, 64), "gfx942": (16, 2048, 64), "gfx950": (16, 2048, 64),
                    "gfx1100": (1, 512, 64), "gfx1151": (1, 512, 64)}
        for gpu, bounds in expected.items():
            with self.subTest(gpu):
                self.assertEqual(ranges(self.build(gpu, "-emit-llvm")), bounds)

    def test_lane_range_is_the_wave_size(self) -> None:
        self.assertRegex(body(self.build("gfx90a"), "lane_range"), r"v\d, 64\b")
        self.assertRegex(body(self.build("gfx1100"), "lane_range"), r"v\d, 32\b")
        self.assertRegex(body(self.build("gfx1100", "-mwavefrontsize64"), "lane_range"), r"v\d, 64\b")

    def test_fields(self) -> None:
        # Fields are set apart by underscores. The bits between them are ones, and must not show.
        cdna = 0b1111111111111111_101_0_0110_11_10_1001
        rdna = 0b11111111111_101_1_0_11_0110_0_1_111_01001
        expected = [("gfx90a", 0, cdna | 1 << 12, 0b101_1_0110, 0b10_1001),
                    ("gfx942", 6, cdna, 0b110_101_0110, 0b10_1001),
                    ("gfx1100", 0, rdna, 0b101_0_0110_1, 0b0_01001)]
        for gpu, die, register, core, slot in expected:
            with self.subTest(gpu):
                code = self.build(gpu, "-emit-llvm", f"-DDIE={die}", f"-DHARDWARE_ID={register}U",
                                  source=HERE / "amd_fields.cpp")
                self.assertEqual(stored_constant(body(code, "core")), core)
                self.assertEqual(stored_constant(body(code, "slot")), slot)

    def test_clocks(self) -> None:
        real_time = "MSG_RTN_GET_REALTIME"
        expected = [("gfx90a", "s_memrealtime", "s_memtime"), ("gfx942", "s_memrealtime", "s_memtime"),
                    ("gfx1100", real_time, real_time)]
        for gpu, device, core in expected:
            with self.subTest(gpu):
                self.assertEqual(body(self.build(gpu), "device_clock_twice").count(device), 2)
                self.assertEqual(body(self.build(gpu), "core_clock_twice").count(core), 2)

    def test_host_pass_compiles(self) -> None:
        for gpu in ("gfx942", "gfx1100"):
            self.build(gpu, side="host")

    def test_other_gpus_are_refused_all_but_lanes(self) -> None:
        self.build("gfx1030", "-DONLY_LANES")
        with self.assertRaisesRegex(CommandFailed, "knows the id registers of gfx90a"):
            self.build("gfx1030")


@unittest.skipUnless(CLANG, "no clang 22")
class Spirv(Case):
    def build(self, *flags: str) -> str:
        return output_of(CLANG, "-fsycl", "-fsycl-device-only", *STRICT, f"-I{INCLUDE}", "-S", "-emit-llvm",
                         READS, "-o", "-", *flags)

    def gpu(self, family: str) -> str:
        return self.build(f"-DCOHORT_LOCATION_DEVICE={family}", "-DNO_DEVICE_CLOCK")

    def test_cpu(self) -> None:
        code = self.build("-DCOHORT_LOCATION_DEVICE=cpu")
        self.assert_reads_stay(code, "@sched_getcpu")
        self.assertEqual(body(code, "device_clock_twice").count("@clock_gettime"), 2)
        self.assertNotRegex(code, "cpuid|syscall|intel_get")

    def test_intel_gpus(self) -> None:
        expected = {"xe_lp": (1, 2048, 8), "xe_hpg": (1, 1024, 8), "xe_hpc": (2, 1024, 8),
                    "xe2": (1, 1024, 8), "xe3": (1, 2048, 16)}
        for family, bounds in expected.items():
            with self.subTest(family):
                code = self.gpu(family)
                for read in ("intel_get_slice_id", "intel_get_subslice_id", "intel_get_eu_id"):
                    self.assert_reads_stay(code, read)
                self.assertEqual("intel_get_dual_subslice_id" in code, family in ("xe_lp", "xe_hpg"))
                self.assertEqual("intel_get_tile_id" in body(code, "core"), family == "xe_hpc")
                self.assertIn("intel_get_eu_thread_id", body(code, "slot"))
                self.assertIn("SubgroupLocalInvocationId", body(code, "lane"))
                self.assertEqual(body(code, "core_clock_twice").count("intel_get_cycle_counter"), 2)
                self.assertNotIn("getcpu", code)
                self.assertEqual(ranges(code), bounds)

    def test_an_ahead_of_time_target_outranks_the_users_macro(self) -> None:
        code = self.build("-D__SYCL_TARGET_INTEL_GPU_PVC__=1", "-D__SYCL_TARGET_INTEL_X86_64__=0",
                          "-DCOHORT_LOCATION_DEVICE=cpu", "-DNO_DEVICE_CLOCK")
        self.assertEqual(code, self.gpu("xe_hpc"))

    def test_an_unnamed_device_is_refused_all_but_lanes(self) -> None:
        self.build("-DONLY_LANES")
        with self.assertRaisesRegex(CommandFailed, "add -DCOHORT_LOCATION_DEVICE="):
            self.build()

    def test_an_intel_gpus_device_clock_is_refused(self) -> None:
        with self.assertRaisesRegex(CommandFailed, r"use core_clock\(\)"):
            self.build("-DCOHORT_LOCATION_DEVICE=xe2")


@unittest.skipUnless(CLANG, "no clang 22")
class ClangCuda(Case):
    def test_ptx(self) -> None:
        self.assert_ptx(output_of(CLANG, "-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_80",
                                  "--cuda-device-only", "-Wno-unknown-cuda-version", *STRICT, f"-I{INCLUDE}",
                                  "-S", READS, "-o", "-"))


@unittest.skipUnless(NVCC, "no nvcc")
class Nvcc(Case):
    def test_ptx(self) -> None:
        output_of(NVCC, "-x", "cu", "-std=c++17", "-arch=sm_80", "-Werror=all-warnings", f"-I{INCLUDE}", "-c",
                  "--keep", "--keep-dir", self.scratch, READS, "-o", self.scratch / "reads.o")
        self.assert_ptx((self.scratch / "reads.ptx").read_text())


@unittest.skipUnless(ICPX, "no icpx on PATH")
class Dpcpp(Case):
    def device_code(self, target: str, *flags: str) -> str:
        bitcode = self.scratch / f"{target}.bc"  # icpx writes no IR as text.
        output_of(ICPX, "-fsycl", f"-fsycl-targets={target}", "-fsycl-device-only", "-O2", f"-I{INCLUDE}",
                  READS, "-o", bitcode, *flags)
        triple = "amdgcn-amd-amdhsa" if "amd" in target else target if "nvptx" in target else "spir64"
        return output_of(CLANG, "-cc1", "-triple", triple, "-emit-llvm", "-x", "ir", bitcode, "-o", "-")

    def run_confined(self, *flags: str) -> None:
        program = self.scratch / "dpcpp_cpu"
        output_of(ICPX, "-fsycl", *STRICT, "-idirafter", INCLUDE, HERE / "dpcpp_cpu.cpp",
                  f"-Wl,-rpath,{Path(ICPX).parents[1] / 'lib'}", "-o", program, *flags)
        allowed = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, allowed)
        for processor in {min(allowed), max(allowed)}:
            os.sched_setaffinity(0, {processor})
            result = run(program, str(processor))
            if result.returncode == SKIPPED:
                self.skipTest("DPC++ has no CPU device")
            self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_cpu_device_with_sycl_first(self) -> None:
        self.run_confined("-DCOHORT_LOCATION_DEVICE=cpu")

    def test_cpu_device_ahead_of_time_with_location_first(self) -> None:
        self.run_confined("-fsycl-targets=spir64_x86_64", "-DLOCATION_FIRST")

    @unittest.skipUnless(CLANG, "no clang 22")
    def test_gpu_targets(self) -> None:
        self.assert_reads_stay(self.device_code("intel_gpu_pvc", "-DNO_DEVICE_CLOCK"), "intel_get_eu_id")
        self.assert_reads_stay(self.device_code("nvptx64-nvidia-cuda", "-nogpulib"), "%smid")
        self.assert_reads_stay(self.device_code("amd_gpu_gfx942", "-nogpulib"), "HW_REG_HW_ID")

    def test_hiding_its_sycl_header_is_explained(self) -> None:
        result = run(ICPX, "-fsycl", "-fsycl-device-only", f"-I{INCLUDE}", "-E", HERE / "dpcpp_cpu.cpp")
        self.assertIn("with -idirafter, not -I", result.stderr)


def main() -> int:
    result = unittest.main(exit=False).result
    if not result.wasSuccessful():
        return 1
    return SKIPPED if len(result.skipped) == result.testsRun else 0


if __name__ == "__main__":
    sys.exit(main())

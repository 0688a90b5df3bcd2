"""Pins what the collectives compile to, which takes a CUDA toolkit but no GPU."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77
DRIVER, CLANG, CUDA = sys.argv[1:4]


class GeneratedCode(unittest.TestCase):
    kernels: dict[str, dict[str, str]]
    assembler_report: str

    @classmethod
    def setUpClass(cls) -> None:
        source = Path(__file__).with_name("pinned_kernels.cpp")
        with tempfile.TemporaryDirectory() as kept:
            subprocess.run([DRIVER, "--gpu=sm_75,sm_90", f"--keep={kept}", "-O2", "-S", "-emit-llvm", "-Xclang",
                            "-disable-llvm-passes", source, "-o", f"{kept}/host.ll"], check=True)
            cls.kernels = {}
            for architecture in ("sm_75", "sm_90"):
                ptx = Path(kept, f"pinned_kernels.{architecture}.ptx").read_text()
                cls.kernels[architecture] = dict(re.findall(r"\.entry (\w+)\((.*?)\n}", ptx, re.DOTALL))
            cls.assembler_report = subprocess.run(
                [f"{CUDA}/bin/ptxas", "-v", "--gpu-name=sm_90", f"{kept}/pinned_kernels.sm_90.ptx", "-o",
                 f"{kept}/out.cubin"], check=True, capture_output=True, text=True).stderr

    def code_of(self, tag: str, architecture: str = "sm_90") -> str:
        [code] = [code for name, code in self.kernels[architecture].items() if f"{len(tag)}{tag}" in name]
        return code

    def test_collectives_use_no_local_memory_and_make_no_calls(self) -> None:
        for architecture, kernels in self.kernels.items():
            self.assertEqual(len(kernels), 20)
            for name, code in kernels.items():
                self.assertNotRegex(code, r"\.local\b|\bcall\b", f"{name} on {architecture}")
        frames = re.findall(r"(\d+) bytes stack frame, (\d+) bytes spill stores", self.assembler_report)
        self.assertEqual(frames, [("0", "0")] * 20)

    def test_integers_use_the_hardware_reduction_where_there_is_one(self) -> None:
        for tag, instruction in (("int_sum", "redux.sync.add.s32"), ("sparse_int_maximum", "redux.sync.max.s32")):
            self.assertEqual(self.code_of(tag).count(instruction), 1)
            self.assertNotIn("shfl", self.code_of(tag))
            self.assertNotIn("redux", self.code_of(tag, "sm_75"))

    def test_a_sparse_scan_is_five_shuffles_and_a_select_one(self) -> None:
        for tag, shuffles in (("sparse_float_scan", 5), ("sparse_select", 1)):
            self.assertEqual(self.code_of(tag).count("shfl.sync"), shuffles)
            self.assertNotRegex(self.code_of(tag), r"\bfns\b|(popc|bfind|clz)\.[bu]64")

    def test_location_reads_are_not_merged(self) -> None:
        self.assertEqual(self.code_of("two_core_reads").count("%smid"), 2)

    def test_a_build_without_the_timeline_reads_no_clock(self) -> None:
        for code in self.kernels["sm_90"].values():
            self.assertNotIn("globaltimer", code)


if __name__ == "__main__":
    if not CLANG or not CUDA:
        print("Skipped: Cohort was built without its plugin or without CUDA")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])

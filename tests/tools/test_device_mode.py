"""What Cohort relies on in clang's SYCL device mode."""

import re

from support import PROGRAMS, ROOT, ToolTest, main, run

KERNELS_IN_MIXED_SOURCE = 8


class DeviceMode(ToolTest):
    def test_host_code_is_left_alone_and_both_passes_name_kernels_alike(self) -> None:
        for level in ("-O0", "-O2"):
            with self.subTest(level):
                self.succeeds(self.cohort("--gpu=sm_90", "--keep=.", level, "-c", PROGRAMS / "mixed.cpp"))
                ptx = (self.scratch / "mixed.sm_90.ptx").read_text()
                entries = set(re.findall(r"\.entry (\S+)\(", ptx))
                self.assertEqual(len(entries), KERNELS_IN_MIXED_SOURCE)

                image = (self.scratch / "mixed.fatbin").read_bytes()
                before, found, after = (self.scratch / "mixed.o").read_bytes().partition(image)
                self.assertTrue(found, "the object file lacks the GPU's image")
                names = re.findall(rb"\bsycl_\w+_[0-9a-f]{16}\b", before + b"\0" + after)
                self.assertEqual({name.decode() for name in names}, entries)

                self.succeeds(self.cohort("mixed.o", "-o", "mixed"))
                self.assertEqual(self.succeeds(run(self.scratch / "mixed")), "host 21, kernels 36\n")

    def test_cmath_compiles_with_fast_math(self) -> None:
        flags = ["--gpu=sm_90", "--keep=.", "-ffast-math", f"-I{ROOT / 'tests'}", "-c"]
        self.succeeds(self.cohort(*flags, PROGRAMS / "all_math.cpp"))
        ptx = (self.scratch / "all_math.sm_90.ptx").read_text()
        self.assertEqual(ptx.count(".entry"), 1)
        self.assertNotIn(".extern .func", ptx)


if __name__ == "__main__":
    main(needs_gpu_compiler=True)

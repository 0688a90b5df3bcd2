"""Pins what the collectives compile to, which takes a CUDA toolkit but no GPU."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77
KERNELS = 40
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
        [code] = [code for name, code in self.kernels[architecture].items() if name[:-17] == f"sycl_{tag}"]
        return code

    def test_collectives_use_no_local_memory_and_make_no_calls(self) -> None:
        for architecture, kernels in self.kernels.items():
            self.assertEqual(len(kernels), KERNELS)
            for name, code in kernels.items():
                if "callee_exits" not in name:
                    self.assertNotRegex(code, r"\.local\b|\bcall\b", f"{name} on {architecture}")
        frames = re.findall(r"(\d+) bytes stack frame, (\d+) bytes spill stores", self.assembler_report)
        self.assertEqual(frames, [("0", "0")] * (KERNELS + 1))  # And the one callee.

    def test_a_loop_of_root_reductions_leaves_room_for_every_work_item(self) -> None:
        [registers] = re.findall(r"for sycl_root_sums_.*?Used (\d+) registers", self.assembler_report, re.DOTALL)
        self.assertLessEqual(int(registers), 32)

    def test_integers_use_the_hardware_reduction_where_there_is_one(self) -> None:
        for tag, instruction in (("int_sum", "redux.sync.add.s32"), ("sparse_int_maximum", "redux.sync.max.s32")):
            self.assertEqual(self.code_of(tag).count(instruction), 1)
            self.assertNotIn("shfl", self.code_of(tag))
            self.assertNotIn("redux", self.code_of(tag, "sm_75"))

    def test_a_sparse_scan_is_five_shuffles_and_a_select_one(self) -> None:
        for tag, shuffles in (("sparse_float_scan", 5), ("sparse_select", 1)):
            self.assertEqual(self.code_of(tag).count("shfl.sync"), shuffles)
            self.assertNotRegex(self.code_of(tag), r"\bfns\b|(popc|bfind|clz)\.[bu]64")

    def test_nobody_is_counted_where_all_must_come(self) -> None:
        for tag in ("nobody_returns", "groups_return", "paths_join"):
            self.assertNotRegex(self.code_of(tag), "activemask|bar.red", tag)

    def test_work_items_are_counted_where_some_may_have_returned(self) -> None:
        for tag in ("items_return", "memory_decides", "path_decides", "callee_exits"):
            self.assertIn("activemask", self.code_of(tag), tag)
            self.assertIn("bar.red.popc", self.code_of(tag), tag)

    def test_a_chunk_does_not_wait_for_a_sibling_that_may_be_spinning(self) -> None:
        self.assertIn("activemask", self.code_of("lanes_spin"))
        self.assertNotIn("bar.red", self.code_of("lanes_spin"))

    def test_a_loop_has_a_copy_for_whole_sub_groups_and_one_that_votes(self) -> None:
        blocks = re.split(r"\n\$L__BB\w+:", self.code_of("lane_sums"))
        self.assertTrue(any(block.count("shfl.sync.bfly") > 5 and "vote" not in block for block in blocks))
        self.assertIn("vote.sync.ballot", self.code_of("lane_sums"))

    def test_memory_is_ordered_once_before_a_loop_that_touches_none(self) -> None:
        code = self.code_of("only_shifts")
        self.assertEqual(code.count("bar.warp.sync"), 1)
        self.assertLess(code.index("bar.warp.sync"), code.index("shfl.sync"))
        code = self.code_of("shifts_and_stores")
        self.assertEqual(code.count("bar.warp.sync"), code.count("shfl.sync"))

    def test_only_assembly_with_a_role_is_unrolled(self) -> None:
        self.assertGreater(self.code_of("only_shifts").count("shfl.sync"), 4)
        self.assertEqual(self.code_of("own_assembly").count("shfl.sync"), 1)

    def test_the_plugin_answers_every_query(self) -> None:
        self.assertRegex(self.code_of("int_sum"), r"begin inline asm\s+/\*\*/ redux")
        for code in self.kernels["sm_90"].values():
            self.assertNotRegex(code, r"begin inline asm\s+/\*\*/ mov\.u32 %r\d+, 0;")

    def test_the_headers_give_every_role(self) -> None:
        include = Path(__file__).parents[2] / "include"
        abi = (include / "cohort/abi.hpp").read_text()
        headers = "".join(each.read_text() for each in include.rglob("*.hpp"))
        for enumeration, macro, not_given in (
            ("role", "(?:MEMBER_)?ROLE", {"none", "external"}),
            ("marker_kind", "MARKER", {"none", "frame", "save", "restore", "leave"}),
            ("assembly_role", "ASSEMBLY", {"none"}),
        ):
            body = abi.partition(f"enum class {enumeration} {{")[2].partition("};")[0]
            declared = set(re.findall(r"^  (\w+),", body, re.MULTILINE))
            self.assertEqual(set(re.findall(rf"(?<!define )COHORT_{macro}\((\w+)\)", headers)), declared - not_given)

    def test_atomics_name_their_address_space_where_it_is_known(self) -> None:
        self.assertEqual(re.findall(r"atom(\S*)\.relaxed", self.code_of("atomics_in_three_places")),
                         [".shared", ".global", ""])

    def test_a_hierarchical_kernel_has_only_the_barrier_of_its_twin(self) -> None:
        self.assertEqual(len(re.findall(r"bar(?:rier)?\.sync", self.code_of("two_levels"))), 1)

    def test_a_required_size_bounds_the_launch(self) -> None:
        self.assertIn(".maxntid 256", self.code_of("sized_by_attribute"))
        self.assertIn(".maxntid 96", self.code_of("sized_by_property"))
        self.assertNotIn(".maxntid", self.code_of("fused"))

    def test_products_and_sums_fuse_unless_the_source_forbids_it(self) -> None:
        self.assertEqual(re.findall(r"(?:fma|mul|add)\S*f32", self.code_of("fused")), ["fma.rn.f32"])
        # ptxas fuses those that name no rounding.
        self.assertEqual(re.findall(r"(?:fma|mul|add)\S*f32", self.code_of("kept_apart")), ["mul.rn.f32", "add.rn.f32"])

    def test_a_standard_atomic_keeps_its_order_and_scope(self) -> None:
        self.assertRegex(self.code_of("standard_atomic"), r"(?s)fence\.sc\.sys.*atom\.global\.acq_rel\.sys\.add")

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

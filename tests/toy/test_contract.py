"""A target that breaks its contract does not compile, and the message says where."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include"
BALLOT = "inline lane_mask ballot("


def compile_contract(*options: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["CXX"], "-std=c++20", "-fsyntax-only", f"-I{INCLUDE}", *options, "-x", "c++", "-"]
    return subprocess.run(command, input="#include <cohort/target/target.hpp>\n", capture_output=True, text=True)


def compile_toy_with(old: str, new: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as directory:
        primitives = Path(shutil.copytree(HERE / "target", Path(directory) / "copy")) / "primitives.hpp"
        text = primitives.read_text()
        assert old in text, f"the toy has no {old}"
        primitives.write_text(text.replace(old, new))
        return compile_contract(f"-I{directory}", "-DCOHORT_TARGET_FOLDER=copy")


class Contract(unittest.TestCase):
    def assert_refused(self, result: subprocess.CompletedProcess[str], pattern: str) -> None:
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stderr, pattern)

    def test_the_toy_keeps_it(self) -> None:
        result = compile_toy_with(BALLOT, BALLOT)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_missing_primitive_is_named(self) -> None:
        result = compile_toy_with("work_group_roll_call", "head_count")
        self.assert_refused(result, r"cohort/target/primitives\.hpp:\d+:\d+: error: .*work_group_roll_call")

    def test_a_wrong_return_type_is_named(self) -> None:
        result = compile_toy_with(BALLOT, "inline std::uint64_t ballot(")
        self.assert_refused(result, r"does not keep the contract(?s:.*)ballot\(members, vote\)")

    def test_a_pass_for_an_unknown_target_is_refused(self) -> None:
        result = compile_contract("-D__SYCL_DEVICE_ONLY__")
        self.assert_refused(result, "error: .*Cohort has no target for this compiler pass")


if __name__ == "__main__":
    unittest.main()

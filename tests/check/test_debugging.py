"""Usage: test_debugging.py COHORT++ OPTION...

The sanitizers and gdb on kernels, built with those options.
"""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from reports import HERE, read_cases, run

CASES = {case.name: case for case in read_cases("debugging.cpp")}


class Debugging(unittest.TestCase):
    program = ""

    @classmethod
    def setUpClass(cls) -> None:
        cls.program = str(Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "program")
        sources = [str(HERE / name) for name in ("debugging.cpp", "main.cpp")]
        flags = ["-g", "-fsanitize=address,undefined", f"-I{HERE.parent}"]
        subprocess.run([*sys.argv[1:], *flags, *sources, "-o", cls.program], check=True)

    def test_sanitizers_name_the_line(self) -> None:
        for name in ("write_past_an_allocation", "write_past_a_private_array", "overflow_a_sum"):
            with self.subTest(name):
                report = run(self.program, name, "buggy").stderr
                self.assertIn(CASES[name].rule, report)
                self.assertIn(f"debugging.cpp:{min(CASES[name].lines)}", report)

    def test_sanitizers_are_silent_on_legal_programs(self) -> None:
        for name in CASES:
            for variables in ({"CHECK": "0"}, {"CHECK": "1", "SEED": "1"}):
                with self.subTest(name, **variables):
                    done = run(self.program, name, "legal", **variables)
                    self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_dropped_fibers_leave_nothing_behind(self) -> None:
        done = run(self.program, "several_threads_submit", "buggy")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("[deadlock]", done.stderr)
        self.assertNotRegex(done.stderr, "Sanitizer|ASan|runtime error")

    @unittest.skipUnless(shutil.which("gdb"), "gdb is not installed")
    def test_gdb_shows_the_stack_of_the_work_item(self) -> None:
        commands = ["-ex=break cohort_found_fault", "-ex=run", "-ex=backtrace"]
        done = run("gdb", "-nx", "-batch", *commands, "--args", self.program, "stop_in_a_helper", "buggy", CHECK="1")
        for line in CASES["stop_in_a_helper"].lines:
            self.assertIn(f"debugging.cpp:{line}", done.stdout)
        self.assertIn("fiber_main", done.stdout)
        self.assertNotIn("corrupt stack", done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

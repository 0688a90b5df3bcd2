"""Usage: test_memory.py PROGRAM SOURCE...

For a corpus that was built with --check. Each buggy program must give its report with exactly its lines, and fail.
"""

import os
import re
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from reports import Case, named_places, named_rules, read_cases, run

PROGRAM, *SOURCES = sys.argv[1:]
CASES = {case.name: case for source in SOURCES for case in read_cases(source)}
SCHEDULES = [{"THREADS": "3"}, {"SEED": "1"}]
WORKS = "the queue still works\n"


class Corpus(unittest.TestCase):
    def each_run(self) -> Iterator[tuple[Case, dict[str, str]]]:
        for case in CASES.values():
            for late, schedule in zip(("second", "first"), SCHEDULES):
                with mock.patch.dict(os.environ, LATE=late):
                    yield case, schedule

    def test_every_case_is_in_the_program(self) -> None:
        self.assertGreater(len(CASES), 30)
        self.assertLessEqual(set(CASES), set(run(PROGRAM).stdout.split()))

    def test_buggy_programs_are_reported(self) -> None:
        for case, schedule in self.each_run():
            with self.subTest(case.name, late=os.environ["LATE"], **schedule):
                done = run(PROGRAM, case.name, "buggy", **schedule)
                self.assertEqual(named_rules(done.stderr), {case.rule}, done.stderr)
                self.assertEqual(named_places(done.stderr), {(case.source, line) for line in case.lines}, done.stderr)
                for words in case.words:
                    self.assertIn(words, done.stderr)
                self.assertEqual(done.returncode, 1)
                self.assertTrue(done.stdout.endswith(WORKS), done.stdout)

    def test_legal_twins_are_silent(self) -> None:
        for case, schedule in self.each_run():
            with self.subTest(case.name, late=os.environ["LATE"], **schedule):
                done = run(PROGRAM, case.name, "legal", SPIN_LIMIT="", **schedule)
                self.assertEqual((done.stderr, done.returncode, done.stdout), ("", 0, WORKS))


class Probes(unittest.TestCase):
    def test_two_commands_are_reported_exactly_if_nothing_orders_them(self) -> None:
        for schedule in SCHEDULES:
            output = run(PROGRAM, "random_orders", "buggy", **schedule).stdout
            self.assertRegex(output, rf"\A[1-3]\d\d unordered, [1-3]\d\d ordered\n{WORKS}\Z")

    def test_a_queue_without_a_handler_runs_on(self) -> None:
        done = run(PROGRAM, "two_faults_with_no_handler", "buggy")
        self.assertEqual((named_rules(done.stderr), done.returncode), ({"out-of-bounds", "uninitialised"}, 1))
        self.assertEqual(done.stdout, WORKS)

    def test_a_launch_that_is_run_again_has_its_effects_once(self) -> None:
        done = run(PROGRAM, "doubt_at_the_end_of_a_launch", "legal", THREADS="3")
        self.assertEqual((done.stderr, done.stdout), ("", f"{2**14} are right\n{WORKS}"))

    def test_local_memory_that_no_kernel_uses_may_have_any_size(self) -> None:
        done = run(PROGRAM, "huge_accessor_that_is_not_used", "legal")
        self.assertEqual((done.stderr, done.stdout), ("", WORKS))

    def test_shadows_grow_only_with_the_memory_that_is_used(self) -> None:
        done = run(PROGRAM, "little_of_much_memory", "legal", THREADS="2")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertLess(int(done.stdout.split()[0]), 150)

    def test_what_an_unchecked_kernel_may_have_written_counts_as_written(self) -> None:
        done = run(PROGRAM, "kernel_that_is_not_checked", "legal")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_limit_on_addresses_is_named(self) -> None:
        done = run("/bin/sh", "-c", 'ulimit -v 8000000 && exec "$@"', "sh", PROGRAM, "odd_byte", "legal")
        self.assertIn("ulimit -v unlimited", done.stderr)


class Suppressions(unittest.TestCase):
    def run_with(self, contents: bytes, case: str = "size_in_elements") -> tuple[int, str]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "known bugs.txt")
            path.write_bytes(contents)
            done = run(PROGRAM, case, "buggy", SUPPRESS=str(path))
        return done.returncode, done.stderr

    def test_a_report_is_left_out_by_any_of_its_places_or_by_its_kernel(self) -> None:
        first, last = sorted(CASES["size_in_elements"].lines)
        for line in (
            "out-of-bounds:memory.cpp",
            f"out-of-bounds:memory.cpp:{first}",
            f" out-of-bounds : check/memory.cpp:{last} ",
            "*:mem*.cpp",
            "out-of-bounds:*lambda*",
        ):
            with self.subTest(line):
                self.assertEqual(self.run_with(line.encode()), (0, ""))
        self.assertEqual(self.run_with(b"device-memory-on-host:memory.cpp", "result_read_in_place"), (0, ""))

    def test_any_other_is_kept(self) -> None:
        first = min(CASES["size_in_elements"].lines)
        for line in ("", "uninitialised:memory.cpp", "*:ory.cpp", f"*:memory.cpp:{first // 10}", "*:[m]emory.cpp"):
            with self.subTest(line):
                status, report = self.run_with(line.encode())
                self.assertEqual((status, named_rules(report)), (1, {"out-of-bounds"}))

    def test_a_file_reads_alike_however_it_was_saved(self) -> None:
        text = "# Known\n\ndata-race:other.cpp\nout-of-bounds:memory.cpp\n"
        for contents in (text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode(), text.replace("\n", "\r").encode()):
            self.assertEqual(self.run_with(contents), (0, ""))

    def test_a_bad_file_is_refused_with_its_cause(self) -> None:
        for contents, cause in (
            (b"#\nout-of-bounds\n", "line 2 is not RULE:PLACE"),
            (b"deadlock:memory.cpp", "line 1 has 'deadlock'.*one of .*data-race"),
            ("out-of-bounds:memory.cpp".encode("utf-16"), "save it as UTF-8"),
            (b"#" * 2**21, "over 1 MiB"),
        ):
            with self.subTest(cause):
                status, message = self.run_with(contents)
                self.assertNotEqual(status, 0)
                self.assertRegex(message, re.compile(f"COHORT_SUPPRESS=.* is not valid: .*{cause}"))
        self.assertIn("cannot read it", run(PROGRAM, "size_in_elements", "legal", SUPPRESS="/no/such/file").stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

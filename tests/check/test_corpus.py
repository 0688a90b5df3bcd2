"""Usage: test_corpus.py PROGRAM [--check] SOURCE...

Each buggy program must give its report with exactly its lines, and its twin must stay silent.
"""

import sys
import unittest

from reports import Case, named_places, named_rules, read_cases, run

IS_CHECK_BUILD = "--check" in sys.argv
PROGRAM, *SOURCES = (each for each in sys.argv[1:] if each != "--check")
CASES = [case for source in SOURCES for case in read_cases(source)]
if IS_CHECK_BUILD:  # It rightly takes that one's static variable for the host's memory.
    CASES = [case for case in CASES if case.name != "same_value_from_everyone"]
# A seeded run has no vector code, and so is the same with --check.
SCHEDULES = [{"THREADS": "3"}] + ([] if IS_CHECK_BUILD else [{"SEED": "1"}])
ALWAYS_ON = {"deadlock", "root-barrier-skipped", "split-barrier-order", "no-root-sync", "refused-call", "stack-overflow"}
ALWAYS_ON |= {"cluster-barrier-skipped"}


class Corpus(unittest.TestCase):
    def expect_report(self, case: Case, **variables: str) -> str:
        done = run(PROGRAM, case.name, "buggy", **variables)
        self.assertEqual(done.returncode, int(IS_CHECK_BUILD), done.stderr)
        self.assertEqual(named_rules(done.stderr), {case.rule}, done.stderr)
        self.assertEqual(named_places(done.stderr), {(case.source, line) for line in case.lines}, done.stderr)
        self.assertRegex(done.stderr, rf"kernel: .*({case.name}|{case.source}|corpus.hpp)")
        self.assertIn(f"COHORT_SEED={variables['SEED']}" if "SEED" in variables else "seed:       none", done.stderr)
        self.assertLessEqual(len(done.stderr.splitlines()), 24, done.stderr)
        self.assertEqual(done.stdout.replace("handled: ", "cohort: "), done.stderr + "the queue still works\n")
        return done.stderr

    def test_every_case_is_in_the_program(self) -> None:
        self.assertGreater(len(CASES), 20)
        self.assertLessEqual({case.name for case in CASES}, set(run(PROGRAM).stdout.split()))

    def test_buggy_programs_are_reported(self) -> None:
        for case in CASES:
            for schedule in SCHEDULES:
                with self.subTest(case.name, **schedule):
                    report = self.expect_report(case, CHECK="1", **schedule)
                    for words in case.words:
                        self.assertIn(words.replace("at 0x", "at offset") if IS_CHECK_BUILD else words, report)

    def test_some_need_no_checking(self) -> None:
        for case in CASES:
            if case.rule in ALWAYS_ON:
                with self.subTest(case.name):
                    self.expect_report(case)

    def test_legal_twins_are_silent(self) -> None:
        for case in CASES:
            for schedule in SCHEDULES:
                with self.subTest(case.name, **schedule):
                    done = run(PROGRAM, case.name, "legal", CHECK="1", SPIN_LIMIT="", **schedule)
                    self.assertEqual((done.returncode, done.stderr, done.stdout), (0, "", "the queue still works\n"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

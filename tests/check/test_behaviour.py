"""Usage: test_behaviour.py PROGRAM PROGRAM_WITH_RACES

Where reports go, what checking fills in, and what a seed does.
"""

import re
import signal
import sys
import unittest

from reports import run

PROGRAM, PROGRAM_WITH_RACES = sys.argv[1:]
POISON = 0x7FFADEAD


def values(probe: str, **variables: str) -> list[int]:
    return [int(word) for word in run(PROGRAM, probe, "legal", **variables).stdout.splitlines()[0].split()[1:]]


class Reports(unittest.TestCase):
    def test_process_fails_unless_the_report_is_handled(self) -> None:
        for errors, status in (("handled", 0), ("uncollected", 1), ("unhandled", 1)):
            done = run(PROGRAM, "return_before_barrier", "buggy", errors, CHECK="1")
            self.assertEqual((done.returncode, done.stderr.count("[skipped-collective]")), (status, 1), done.stderr)

    def test_skipped_barrier_completes_without_checking(self) -> None:
        for variables in ({"CHECK": ""}, {"CHECK": "0"}, {"SEED": "3"}):
            done = run(PROGRAM, "return_before_barrier", "buggy", "unhandled", **variables)
            self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_repeats_are_printed_once_and_all_handled(self) -> None:
        done = run(PROGRAM, "same_fault_in_many_launches", "buggy", CHECK="1")
        self.assertEqual((done.stderr.count("remedy:"), done.stdout.count("remedy:")), (1, 50))
        self.assertIn("was found in 50 launches", done.stderr)

    def test_long_waits_are_not_endless(self) -> None:
        for probe in ("long_wait_for_work", "long_work_that_polls"):
            self.assertEqual(run(PROGRAM, probe, "legal", CHECK="1", SPIN_LIMIT="200", THREADS="2").stderr, "")

    def test_race_detector_says_when_its_clock_runs_out(self) -> None:
        self.assertEqual(run(PROGRAM_WITH_RACES, "too_many_synchronisations", "legal", SPIN_LIMIT="").stderr, "")
        done = run(PROGRAM_WITH_RACES, "too_many_synchronisations", "buggy", SPIN_LIMIT="")
        self.assertCountEqual(re.findall(r"^cohort: .*\[(.*)\]$", done.stderr, re.MULTILINE), ["data-race", "race-limit"])
        self.assertIn(f"first {2**22 - 1} synchronisations", done.stderr)
        self.assertIn("the queue still works", done.stdout)

    def test_other_faults_stay_faults(self) -> None:
        self.assertEqual(run(PROGRAM, "null_pointer", "buggy").returncode, -signal.SIGSEGV)

    def test_unspecified_values_stand_out(self) -> None:
        self.assertEqual(values("unspecified_values", CHECK="1"), 2 * [POISON, POISON, POISON, POISON, 5, 5, POISON])

    def test_checking_refuses_a_gpu(self) -> None:
        for name in ("CHECK", "SEED"):
            done = run(PROGRAM, "order", "legal", DEVICE="cuda", **{name: "1"})
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(f"COHORT_{name} works only on the CPU", done.stderr)


class Seeds(unittest.TestCase):
    def test_seed_replays_its_run_whatever_the_threads(self) -> None:
        runs = [values("order", SEED=str(seed)) for seed in range(5)]
        self.assertEqual(len({tuple(each) for each in runs}), 5)
        for seed, first in enumerate(runs):
            self.assertEqual(sorted(first), list(range(2048)))
            self.assertEqual(values("order", SEED=str(seed), THREADS="7", CHECK="1"), first)

    def test_every_level_is_shuffled(self) -> None:
        runs = [values("order", SEED=str(seed)) for seed in range(12)]
        for step in (1, 32, 64):
            self.assertEqual({each[0] < each[step] for each in runs}, {False, True}, step)
        spans = [[each[start + 1024] - each[start] for start in range(0, 1024, 64)] for each in runs]
        self.assertGreater(max(max(each) for each in spans), 128, "no two work-groups were ever interleaved")

    def test_core_ids_have_gaps_and_change(self) -> None:
        bound, *cores = values("cores", SEED="1")
        self.assertLess(max(cores), bound)
        self.assertTrue(8 < len(set(cores)) < max(cores) - min(cores))
        self.assertNotEqual(cores[0::2], cores[1::2])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

"""Runs recorded_program on the device that COHORT_DEVICE names, and checks its timeline."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

SKIPPED = 77
RECORDED, UNRECORDED = sys.argv[1:3]
ON_GPU = os.environ.get("COHORT_DEVICE", "").startswith("cuda")


def run(command: list[str], **variables: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True, timeout=120,
                          check=False)


class Recording(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def record(self, **variables: str) -> tuple[dict[str, Any], str]:
        path = self.directory / "run.json"
        done = run([RECORDED], COHORT_TIMELINE=str(path), **variables)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return json.loads(path.read_text()), done.stderr

    @staticmethod
    def records(trace: dict[str, Any], category: str, launch: int) -> list[dict[str, int]]:
        found = [event["args"] for event in trace["traceEvents"] if event.get("cat") == category]
        return sorted((each for each in found if each["launch"] == launch), key=lambda each: each["work_group"])

    def test_every_work_group_has_its_start_and_both_ends(self) -> None:
        trace, summary = self.record()
        metadata = trace["metadata"]
        self.assertEqual([each["name"].split("::")[-1] for each in metadata["launches"]],
                         ["late_finisher", "with_spans"])
        self.assertGreater(metadata["devices"][0]["clock_step_ns"], 0)
        self.assertIn("utilisation", summary.lower())
        groups = self.records(trace, "work_group", 0)
        self.assertEqual([each["work_group"] for each in groups], list(range(12)))
        for each in groups:
            self.assertLessEqual(each["start_ns"], each["first_end_ns"])
            self.assertGreaterEqual(each["last_end_ns"] - each["start_ns"], 190_000)
        self.assertTrue(any(each["first_end_ns"] < each["last_end_ns"] for each in groups))

    def test_a_span_lies_in_its_work_group_and_keeps_its_name(self) -> None:
        trace, _ = self.record()
        self.assertEqual(trace["metadata"]["span_names"], [{"name": '</script><b>"quoted"\\'}])
        spans = self.records(trace, "span", 1)
        self.assertEqual(len(spans), 12)
        for span, group in zip(spans, self.records(trace, "work_group", 1), strict=True):
            self.assertTrue(group["start_ns"] <= span["start_ns"] <= span["end_ns"] - 50_000)
            self.assertLessEqual(span["end_ns"], group["last_end_ns"])

    def test_each_run_of_a_graph_has_its_own_launches(self) -> None:
        trace, _ = self.record(GRAPH="1")
        self.assertEqual([each["name"].split("::")[-1] for each in trace["metadata"]["launches"][2:]], ["in_graph"] * 3)
        runs = [self.records(trace, "work_group", launch) for launch in (2, 3, 4)]
        self.assertEqual([len(each) for each in runs], [5, 5, 5])
        self.assertLessEqual(max(each["last_end_ns"] for each in runs[0]), min(each["start_ns"] for each in runs[1]))

    def test_a_full_buffer_drops_records_and_says_so(self) -> None:
        trace, summary = self.record(COHORT_TIMELINE_RECORDS="16")
        self.assertEqual((trace["metadata"]["dropped_work_groups"], trace["metadata"]["dropped_spans"]), (8, 8))
        self.assertEqual(len(self.records(trace, "work_group", 1)), 4)
        self.assertIn("COHORT_TIMELINE_RECORDS", summary)

    def test_the_page_keeps_names_as_text(self) -> None:
        path = self.directory / "run.html"
        self.assertEqual(run([RECORDED], COHORT_TIMELINE=str(path)).returncode, 0)
        self.assertIn("late_finisher", path.read_text())
        self.assertNotIn("</script><b>", path.read_text())

    def test_a_process_that_dies_writes_what_it_recorded(self) -> None:
        path = self.directory / "run.json"
        endings = {"abort": -signal.SIGABRT, "exception": -signal.SIGABRT, "host_fault": -signal.SIGSEGV,
                   "kernel_fault": 1 if ON_GPU else -signal.SIGSEGV, "quick_exit": 3}
        for number in (signal.SIGTERM, signal.SIGINT):
            if signal.getsignal(number) != signal.SIG_IGN:
                endings[f"signal {number.value}"] = -number
        for ending, status in endings.items():
            with self.subTest(ending):
                path.write_text("the last run's")
                done = run([RECORDED], COHORT_TIMELINE=str(path), ENDING=ending, COHORT_CHECK="0")
                self.assertEqual(done.returncode, status, done.stderr)
                trace = json.loads(path.read_text())
                self.assertEqual([len(self.records(trace, "work_group", launch)) for launch in (0, 1)], [12, 12])
                self.assertEqual(len(self.records(trace, "span", 1)), 12)
                self.assertEqual(list(self.directory.iterdir()), [path])

    def test_the_last_file_stays_until_a_new_one_is_whole(self) -> None:
        path = self.directory / "run.json"
        path.write_text("the last run's")
        run([RECORDED], COHORT_TIMELINE=str(path), ENDING=f"signal {signal.SIGKILL.value}")
        full = run(["sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$0"', RECORDED], COHORT_TIMELINE=str(path))
        self.assertIn("could not write the timeline", full.stderr)
        self.assertEqual(full.returncode, 1)
        self.assertEqual((list(self.directory.iterdir()), path.read_text()), ([path], "the last run's"))

    def test_a_link_and_its_files_permissions_stay(self) -> None:
        kept = self.directory / "kept"
        kept.touch(0o600)
        (self.directory / "run.json").symlink_to("kept")
        trace, _ = self.record()
        self.assertEqual((json.loads(kept.read_text()), kept.stat().st_mode & 0o777), (trace, 0o600))

    def test_a_forked_child_writes_only_its_own_launches_and_to_its_own_file(self) -> None:
        done = run([RECORDED], COHORT_TIMELINE=str(self.directory / "run.json"), ENDING="fork")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        files = list(self.directory.iterdir())
        self.assertEqual(len(files), 0 if ON_GPU else 1)
        for path in files:
            self.assertRegex(path.name, r"^run\.pid\d+\.json$")
            launches = json.loads(path.read_text())["metadata"]["launches"]
            self.assertEqual([each["name"].split("::")[-1] for each in launches], ["in_child"])

    @unittest.skipIf(ON_GPU, "a GPU has no worker threads")
    def test_more_threads_than_cores_are_not_counted_as_cores(self) -> None:
        cores = len(os.sched_getaffinity(0))
        trace, summary = self.record(COHORT_THREADS=str(cores + 6))
        self.assertEqual(trace["metadata"]["devices"][0]["cores"], cores)
        self.assertIn(f" of {cores} core", summary)

    def test_an_unwritable_path_stops_the_run_before_its_work(self) -> None:
        done = run([RECORDED], COHORT_TIMELINE=str(self.directory / "missing" / "run.html"))
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("cannot write to", done.stdout + done.stderr)

    def test_a_build_without_the_flag_says_so(self) -> None:
        path = self.directory / "run.html"
        done = run([UNRECORDED, "--values=100"], COHORT_TIMELINE=str(path))
        self.assertIn("built without --timeline", done.stderr)
        self.assertFalse(path.exists())


if __name__ == "__main__":
    if (probe := run([RECORDED])).returncode == SKIPPED:
        print(probe.stdout)
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])

"""The halo exchange on two ranks of this machine."""

import json
import os
import re
import sys
import unittest
from pathlib import Path

from support import BUILD, INFO, SKIPPED, ToolTest, main, run

EXAMPLE = BUILD / "examples/halo_exchange"
MPIEXEC = os.environ.get("MPIEXEC", "mpiexec")
# Open MPI is to stay on this machine, and to run even as root or on one core.
LOCAL = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm_rsh_agent": "false",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


class Job(ToolTest):
    def launch(self, *command: str | Path, **variables: str) -> str:
        return self.succeeds(run(MPIEXEC, "-n", "2", *command, cwd=self.scratch, **LOCAL, **variables))

    def test_odd_and_single_rows(self) -> None:
        for size in (2, 3, 37):
            self.assertEqual(self.launch(EXAMPLE, f"--size={size}", "--steps=7").count(" ok\n"), 2)

    def test_each_rank_has_its_own_cores_and_timeline(self) -> None:
        self.launch("--bind-to", "none", EXAMPLE, "--size=256", "--steps=5", COHORT_TIMELINE="run.json")
        files = sorted(path.name for path in self.scratch.glob("run*"))
        self.assertEqual(files, ["run.rank0.json", "run.rank1.json"])
        self.succeeds(run(BUILD / "bin/cohort-timeline", "merge", "-o", "all.json", *files, cwd=self.scratch))
        trace = json.loads((self.scratch / "all.json").read_text())
        self.assertEqual([device["name"][:7] for device in trace["metadata"]["devices"]], ["Rank 0:", "Rank 1:"])
        groups = [[each for each in trace["traceEvents"] if each["ph"] == "X" and each["pid"] == pid] for pid in (1, 2)]
        if len(os.sched_getaffinity(0)) > 1:
            first, second = ({each["args"]["core"] for each in own} for own in groups)
            self.assertEqual(first & second, set())
        # Neither rank can end before the other has begun.
        times = [[each["ts"] for each in own] for own in groups]
        self.assertLess(max(map(min, times)), min(map(max, times)))

    @unittest.skipUnless(len(os.sched_getaffinity(0)) > 1, "needs two processors")
    def test_a_binding_stands_behind_a_wrapper(self) -> None:
        last = max(os.sched_getaffinity(0))
        wrapper = ["--bind-to", "none", "taskset", "-c", str(last), "sh", "-c", '"$0"; exit', str(INFO)]
        self.assertEqual(re.findall(r"processor (\d+):", self.launch(*wrapper)), [str(last)] * 2)


if __name__ == "__main__":
    if not EXAMPLE.exists():
        print("Skipped: no MPI was found")
        sys.exit(SKIPPED)
    main()

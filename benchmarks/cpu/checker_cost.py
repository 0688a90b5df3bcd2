#!/usr/bin/env python3
"""What checking, a seed and race detection cost on the kernels of cpu_kernels.cpp, by the library route.

The modes run in turns and the least time counts, so that other load disturbs the ratios little.
A wrong result or a report fails the run; a ratio over its limit does not.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from compare_with_dpcpp import KERNELS, ON_THE_CPU, SOURCES, CommandFailed, Times, executable, least_times
from compare_with_dpcpp import print_table, run

UNCHECKED = ON_THE_CPU | {"COHORT_CHECK": "", "COHORT_SEED": ""}
# The program that each mode runs, and its environment.
MODES = {
    "unchecked": ("plain", UNCHECKED),
    "COHORT_CHECK": ("plain", UNCHECKED | {"COHORT_CHECK": "1"}),
    "COHORT_SEED": ("plain", UNCHECKED | {"COHORT_SEED": "1"}),
    "--races": ("races", UNCHECKED),
}


def measure(program: Path, environment: dict[str, str]) -> tuple[Times, float]:
    """Also gives the peak of resident memory, in MiB."""
    with subprocess.Popen([program, "1", "5"], stdout=subprocess.PIPE, text=True, env=os.environ | environment) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise CommandFailed(f"{program} ended with {child.returncode}:\n{output}")
    return least_times(output), usage.ru_maxrss / 1024


def compare(build: list[str], rounds: int, directory: Path) -> None:
    run([*build, "-o", str(directory / "plain")])
    run([*build, "--races", "-o", str(directory / "races")])
    best = {mode: dict.fromkeys(KERNELS, math.inf) for mode in MODES}
    peaks: dict[str, float] = {}
    for _ in range(rounds):
        for mode, (program, environment) in MODES.items():
            times, peaks[mode] = measure(directory / program, environment)
            best[mode] = {kernel: min(best[mode][kernel], times[kernel]) for kernel in KERNELS}
    print_table("ns per work-item", best)
    base = best["unchecked"]
    print_table("times unchecked", {mode: {name: best[mode][name] / base[name] for name in KERNELS} for mode in MODES})
    print(f"\n{'peak memory, MiB':<20}" + "".join(f"{peak:15.0f}" for peak in peaks.values()))
    print("The limits are 2 for COHORT_CHECK and 30 for --races. A seeded run has one thread.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cohort", type=executable, help="the path of cohort++")
    parser.add_argument("--cxx", default="g++", help="the compiler (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="turns for each mode (default: %(default)s)")
    parser.add_argument("--source", type=Path, default=SOURCES / "cpu_kernels.cpp", help="another version of it")
    given = parser.parse_args()
    if given.rounds < 1:
        parser.error(f"--rounds is {given.rounds}, but must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as directory:
            compare([str(given.cohort), f"--cxx={given.cxx}", "-O2", str(given.source)], given.rounds, Path(directory))
    except CommandFailed as failure:
        sys.exit(str(failure))
    print(f"Load average: {os.getloadavg()[0]:.1f}, on {len(os.sched_getaffinity(0))} processors")


if __name__ == "__main__":
    main()

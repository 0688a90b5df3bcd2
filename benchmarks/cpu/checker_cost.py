#!/usr/bin/env python3
"""What checking, a seed and race detection cost on the kernels of cpu_kernels.cpp.

The baseline is a default build: the plugin route, with vector code. Every check runs on fibers, so that
column shows how much of the cost is theirs.

The modes run in turns and the least time counts, so that other load disturbs the ratios little.
A wrong result or a report fails the run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import ON_THE_CPU, CommandFailed, Times, add_common_arguments, cohort_compiler, least_of, least_times
from programs import print_load, print_table, ratios, run

UNCHECKED = ON_THE_CPU | {"COHORT_CHECK": "", "COHORT_SEED": "", "COHORT_FIBERS": ""}
# The program that each mode runs, and its environment.
MODES = {
    "default": ("plain", UNCHECKED),
    "COHORT_FIBERS": ("plain", UNCHECKED | {"COHORT_FIBERS": "1"}),
    "COHORT_CHECK": ("plain", UNCHECKED | {"COHORT_CHECK": "1"}),
    "COHORT_SEED": ("plain", UNCHECKED | {"COHORT_SEED": "1"}),
    "--races": ("races", UNCHECKED),
    "--check": ("check", UNCHECKED),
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


def compare(given: argparse.Namespace, directory: Path) -> None:
    if "library route only" in run([str(given.cohort), "--version"]):
        raise CommandFailed(f"{given.cohort} has no plugin, so no vector code to compare with. Build it with clang 22.")
    route = ["--gpu=none", "-DSG_ATTR="]
    programs = {
        "plain": cohort_compiler(given.cohort, "checkable", *route).built(given.source, directory),
        "races": cohort_compiler(given.cohort, "races", *route, "--races").built(given.source, directory),
        "check": cohort_compiler(given.cohort, "check", *route, "--check").built(given.source, directory),
    }
    best: dict[str, Times] = {mode: {} for mode in MODES}
    peaks: dict[str, float] = {}
    for _ in range(given.rounds):
        for mode, (program, environment) in MODES.items():
            times, peaks[mode] = measure(programs[program], environment)
            best[mode] = least_of(best[mode], times)
    print_table("ns per work-item", best)
    print_table("times the default", {mode: ratios(best[mode], best["default"]) for mode in MODES})
    print(f"\n{'peak memory, MiB':<20}" + "".join(f"{peak:15.0f}" for peak in peaks.values()))
    print("A seeded run has one thread.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_arguments(parser)
    given = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            directory = (given.work or Path(scratch)).absolute()
            directory.mkdir(parents=True, exist_ok=True)
            compare(given, directory)
    except (CommandFailed, OSError) as failure:
        sys.exit(str(failure))
    print_load()


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compares Cohort with DPC++ on the CPU: the kernels of cpu_kernels.cpp, and the time to compile.

The contenders run in turns and the least time counts, so that other load disturbs the ratios little.
A wrong result fails the run; a ratio over its limit does not.
"""

import argparse
import math
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
KERNELS = ("triad", "wg_reduce", "matmul16", "sg_reduce", "sg_scan", "sg_butterfly")
LIBRARY_ROUTE_LIMIT = 20
COMPILE_LIMITS = {"--gpu=none": 0.3, "--gpu=sm_90": 0.8}
ON_THE_CPU = {"COHORT_DEVICE": "cpu", "COHORT_SUB_GROUP_SIZE": "32", "ONEAPI_DEVICE_SELECTOR": "*:cpu"}

Times = dict[str, float]


class CommandFailed(Exception):
    """Holds the command and what it printed."""


@dataclass(frozen=True)
class Compiler:
    name: str
    command: list[str]

    def build(self, source: str, program: Path) -> None:
        run([*self.command, "-O2", str(SOURCES / source), "-o", str(program)])


def run(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | ON_THE_CPU, check=False)
    if done.returncode != 0:
        raise CommandFailed(f"{shlex.join(command)} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def dpcpp(icpx: Path, name: str, *options: str) -> Compiler:
    return Compiler(name, [str(icpx), "-fsycl", f"-Wl,-rpath,{icpx.parent.parent / 'lib'}", *options])


def least_times(output: str) -> Times:
    """Reads lines such as `triad 0.31 min=0.29 max=0.40 ok`."""
    rows = (line.split() for line in output.splitlines())
    return {row[0]: float(row[2].removeprefix("min=")) for row in rows if row and row[0] in KERNELS}


def time_kernels(compilers: list[Compiler], rounds: int, directory: Path) -> dict[str, Times]:
    programs = {compiler.name: directory / f"kernels{index}" for index, compiler in enumerate(compilers)}
    for compiler in compilers:
        compiler.build("cpu_kernels.cpp", programs[compiler.name])
    best = {name: dict.fromkeys(KERNELS, math.inf) for name in programs}
    for _ in range(rounds):
        for name, program in programs.items():
            times = least_times(run([str(program)]))
            best[name] = {kernel: min(best[name][kernel], times[kernel]) for kernel in KERNELS}
    return best


def print_table(title: str, columns: dict[str, Times]) -> None:
    print(f"\n{title:<20}" + "".join(f"{name:>15}" for name in columns))
    for kernel in KERNELS:
        print(f"{kernel:<20}" + "".join(f"{column[kernel]:15.2f}" for column in columns.values()))
    means = (statistics.geometric_mean(column.values()) for column in columns.values())
    print(f"{'geometric mean':<20}" + "".join(f"{mean:15.2f}" for mean in means))


def compare_kernels(cohort: Path, icpx: Path, cxx: str, rounds: int, directory: Path) -> None:
    routes = [
        Compiler("library", [str(cohort), f"--cxx={cxx}"]),
        Compiler("plugin", [str(cohort), "--gpu=none"]),
    ]
    peers = [dpcpp(icpx, "DPC++ default"), dpcpp(icpx, "DPC++ 32", "-DSUB_GROUP_SIZE=32")]
    times = time_kernels(routes + peers, rounds, directory)
    baseline = {kernel: min(times[peer.name][kernel] for peer in peers) for kernel in KERNELS}
    ratios = {
        route.name: {kernel: times[route.name][kernel] / baseline[kernel] for kernel in KERNELS}
        for route in routes
    }
    print_table("ns per work-item", times | {"baseline": baseline})
    print_table("times the baseline", ratios)
    print(f"The baseline is DPC++ at its better width. The library route's limit is {LIBRARY_ROUTE_LIMIT}.")


def compare_compile_times(cohort: Path, icpx: Path, rounds: int, directory: Path) -> None:
    peer = dpcpp(icpx, "icpx -fsycl")
    limits = {f"cohort++ {option}": limit for option, limit in COMPILE_LIMITS.items()}
    ours = [Compiler(f"cohort++ {option}", [str(cohort), option]) for option in COMPILE_LIMITS]
    program = directory / "five_lines"
    best: Times = {}
    for _ in range(rounds):
        for compiler in [peer, *ours]:
            start = time.perf_counter()
            compiler.build("five_lines.cpp", program)
            best[compiler.name] = min(best.get(compiler.name, math.inf), time.perf_counter() - start)
            run([str(program)])
    print(f"\n{'compiling five lines':<22}{'seconds':>9}{'ratio':>9}{'limit':>9}")
    print(f"{peer.name:<22}{best[peer.name]:9.2f}")
    for name, limit in limits.items():
        print(f"{name:<22}{best[name]:9.2f}{best[name] / best[peer.name]:9.2f}{limit:9.2f}")


def executable(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not an executable file")
    return Path(found).absolute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cohort", type=executable, help="the path of cohort++")
    parser.add_argument("icpx", type=executable, help="the path of DPC++'s icpx")
    parser.add_argument("--cxx", default="g++", help="the library route's compiler (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="turns for each contender (default: %(default)s)")
    parser.add_argument("--only", choices=["kernels", "compile"], help="run one of the two comparisons")
    given = parser.parse_args()
    if given.rounds < 1:
        parser.error(f"--rounds is {given.rounds}, but must be at least 1")

    try:
        with tempfile.TemporaryDirectory() as directory:
            if given.only != "compile":
                compare_kernels(given.cohort, given.icpx, given.cxx, given.rounds, Path(directory))
            if given.only != "kernels":
                compare_compile_times(given.cohort, given.icpx, given.rounds, Path(directory))
    except CommandFailed as failure:
        sys.exit(str(failure))
    print(f"\nLoad average: {os.getloadavg()[0]:.1f}, on {len(os.sched_getaffinity(0))} processors")


if __name__ == "__main__":
    main()

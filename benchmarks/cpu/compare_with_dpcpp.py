#!/usr/bin/env python3
"""Compares Cohort with DPC++ on the CPU: three files of kernels, and the time to compile.

The contenders run in turns and the least time counts, so that other load disturbs the ratios little.
A wrong result fails the run; a ratio over its limit does not.
"""

import argparse
import math
import sys
import tempfile
import time
from pathlib import Path

from programs import SOURCES, CommandFailed, Compiler, Times, add_common_arguments, cohort_compiler, executable
from programs import least_of, least_times, print_load, print_table, ratios, run

KERNEL_LIMITS = "The plugin route's limits are 1 in the mean and 2 for a kernel; the library route's is 20."


def dpcpp(icpx: Path, name: str, *options: str) -> Compiler:
    return Compiler(name, [str(icpx), "-fsycl", "-fp-model=precise", f"-Wl,-rpath,{icpx.parent.parent / 'lib'}", *options])


def compare_kernels(source: Path, routes: list[Compiler], icpx: Path, rounds: int, directory: Path) -> None:
    peers = [dpcpp(icpx, "DPC++ default", "-DSG_ATTR="), dpcpp(icpx, "DPC++ 32")]
    programs = {compiler.name: compiler.built(source, directory) for compiler in routes + peers}
    best: dict[str, Times] = {name: {} for name in programs}
    for _ in range(rounds):
        for name, program in programs.items():
            best[name] = least_of(best[name], least_times(run([str(program)])))
    baseline = least_of(*(best[peer.name] for peer in peers))
    print(f"\n== {source}")
    print_table("ns per work-item", best | {"baseline": baseline})
    print_table("times the baseline", {route.name: ratios(best[route.name], baseline) for route in routes})


def compare_compile_times(
    source: Path, limits: dict[str, float], cohort: Path, icpx: Path, rounds: int, directory: Path
) -> None:
    """`limits` has a ratio for each set of cohort++'s options."""
    peer = dpcpp(icpx, "icpx -fsycl")
    ours = [Compiler(f"cohort++ {options}", [str(cohort), *options.split()]) for options in limits]
    program = directory / "compiled"
    best: Times = {}
    for _ in range(rounds):
        for compiler in [peer, *ours]:
            start = time.perf_counter()
            compiler.build(source, program)
            best[compiler.name] = min(best.get(compiler.name, math.inf), time.perf_counter() - start)
            run([str(program), "0.01", "1"])
    print(f"\n{'compiling ' + source.name:<36}{'seconds':>9}{'ratio':>9}{'limit':>9}")
    print(f"{peer.name:<36}{best[peer.name]:9.2f}")
    for compiler, limit in zip(ours, limits.values()):
        seconds = best[compiler.name]
        print(f"{compiler.name:<36}{seconds:9.2f}{seconds / best[peer.name]:9.2f}{limit:9.2f}", flush=True)


def compare(given: argparse.Namespace, directory: Path) -> None:
    routes = [
        cohort_compiler(given.cohort, "plugin native", "--gpu=none", "-march=native"),
        cohort_compiler(given.cohort, "plugin", "--gpu=none"),
    ]
    if given.library:
        routes.append(cohort_compiler(given.cohort, "library", f"--cxx={given.cxx}", "-DSG_ATTR="))
    sources = {"six": given.source, "four": SOURCES / "further_kernels.cpp", "plain": SOURCES / "plain_kernels.cpp"}
    for part, source in sources.items():
        if given.only in (None, "kernels", part):
            compare_kernels(source, routes, given.icpx, given.rounds, directory)
    if given.only != "compile":
        print(f"\nThe baseline is DPC++ at its better width.\n{KERNEL_LIMITS}")
    if given.only in (None, "compile"):
        for source, limits in {
            given.source: {"--gpu=none -march=native": 1.0, "--gpu=none": 1.0},
            SOURCES / "five_lines.cpp": {"--gpu=none": 0.3, "--gpu=sm_90": 0.8},
        }.items():
            compare_compile_times(source, limits, given.cohort, given.icpx, given.rounds, directory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_arguments(parser)
    parser.add_argument("--cxx", default="g++", help="the library route's compiler (default: %(default)s)")
    parser.add_argument("icpx", type=executable, help="the path of DPC++'s icpx")
    parser.add_argument("--library", action="store_true", help="time the library route too, which is slow")
    parser.add_argument(
        "--only", choices=["kernels", "six", "four", "plain", "compile"], help="all files of kernels, one, or compiling"
    )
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

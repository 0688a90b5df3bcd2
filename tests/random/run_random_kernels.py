#!/usr/bin/env python3
"""Builds batches of random kernels, and runs each in several ways against a lockstep interpreter's results.

One seed gives one kernel, so `--seed N --count 1 --keep DIRECTORY` repeats a failure alone, and leaves its source.
A kept program checks itself on the device that COHORT_DEVICE names, and takes a seed as its argument.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from kernel_generator import generate
from kernel_source import program

HERE = Path(__file__).resolve().parent
SKIPPED = 77
SECONDS_FOR_A_RUN = 120


@dataclass(frozen=True)
class Way:
    flags: tuple[str, ...]
    variables: dict[str, str]


WAYS = {
    "default": Way(("-O2",), {"COHORT_DEVICE": "cpu"}),
    "fibers": Way(("-O2",), {"COHORT_DEVICE": "cpu", "COHORT_FIBERS": "1"}),
    "checked": Way(("-O2",), {"COHORT_DEVICE": "cpu", "COHORT_CHECK": "1", "COHORT_SEED": "1"}),
    "O0": Way(("-O0",), {"COHORT_DEVICE": "cpu"}),
    "races": Way(("-O1", "--races"), {"COHORT_DEVICE": "cpu"}),
    "check": Way(("-O3", "--check"), {"COHORT_DEVICE": "cpu"}),
    "gpu": Way(("-O2",), {"COHORT_DEVICE": "cuda"}),
    "gpu-general": Way(("-O2",), {"COHORT_DEVICE": "cuda", "COHORT_SPECIALISE": "0"}),
    "gpu-specialised": Way(("-O2",), {"COHORT_DEVICE": "cuda", "COHORT_SPECIALISE": "force"}),
    "gpu-O0": Way(("-O0",), {"COHORT_DEVICE": "cuda"}),
    "opencl": Way(("-O2",), {"COHORT_DEVICE": "opencl", "COHORT_CACHE": os.devnull}),
    "opencl-O0": Way(("-O0",), {"COHORT_DEVICE": "opencl", "COHORT_CACHE": os.devnull}),
}


@dataclass
class Outcome:
    right: Counter[str] = field(default_factory=Counter)  # Kernels, by way.
    skipped: Counter[str] = field(default_factory=Counter)
    paths: Counter[str] = field(default_factory=Counter)  # What the plugin's remarks say.
    failures: list[str] = field(default_factory=list)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--driver", type=Path, default=HERE.parents[1] / "build/bin/cohort++", help="what to test")
    parser.add_argument("--seed", type=int, default=1, help="of the first kernel; the others count up from it")
    parser.add_argument("--count", type=int, default=24, help="how many kernels")
    parser.add_argument("--batch", type=int, default=25, help="kernels in one program")
    parser.add_argument("--jobs", type=int, default=1, help="batches at a time")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=["default", "fibers", "checked", "O0", "gpu"])
    parser.add_argument("--width", type=int, choices=(1, 2, 4, 8, 16, 32, 64), default=32, help="the sub-group size")
    parser.add_argument("--gpu", help="build for this architecture, even with no GPU here: for programs to be kept")
    parser.add_argument("--flag", action="append", default=[], help="for the compiler, as in --flag=-march=native")
    parser.add_argument("--keep", type=Path, help="leave the sources and programs in this directory")
    parser.add_argument("--least-compiled", type=float, default=0, help="the share that must run as vector code")
    given = parser.parse_args()
    if given.seed < 0 or min(given.count, given.batch, given.jobs) < 1 or given.seed + given.count > 2**32:
        parser.error("seeds are from 0 to 2^32 - 1, and --count, --batch and --jobs at least 1")
    if not given.driver.is_file():
        parser.error(f"{given.driver} does not exist. Build Cohort, or name its cohort++ with --driver")
    if given.width != 32 and any(way.startswith("gpu") for way in given.ways):
        parser.error("a GPU's sub-groups have 32 lanes. Leave it out of --ways")
    if given.width not in (8, 16, 32) and any(way.startswith("opencl") for way in given.ways):
        parser.error("OpenCL's sub-groups have 8, 16 or 32 lanes. Leave it out of --ways")
    return given


def run(command: list[str | Path], variables: dict[str, str], seconds: int | None = None) -> tuple[int, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COHORT_")}
    try:
        done = subprocess.run(command, env=inherited | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=seconds, check=False)  # fmt: skip
    except subprocess.TimeoutExpired as late:
        return 1, f"{(late.output or b'').decode(errors='replace')}no end after {seconds} s\n"
    return done.returncode, done.stdout.decode(errors="replace")


def has_gpu() -> bool:
    try:
        return run(["nvidia-smi", "-L"], {})[1].startswith("GPU ")
    except FileNotFoundError:
        return False


def build(given: argparse.Namespace, source: Path, flags: tuple[str, ...], outcome: Outcome) -> Path | None:
    targets = {"cuda": given.gpu, "opencl": "spirv"}
    devices = {WAYS[name].variables["COHORT_DEVICE"] for name in given.ways if WAYS[name].flags == flags}
    gpus = ",".join(target for device, target in targets.items() if device in devices)
    output = source.with_name(source.stem + flags[-1])
    command = [given.driver, f"--gpu={gpus or 'none'}", *flags, *given.flag, f"-I{HERE}", "-s"]
    command += ["-fverify-intermediate-code", "-fno-crash-diagnostics"]  # Those take minutes to write.
    remarks = ["-Rpass=cohort", "-Rpass-missed=cohort"] if flags == WAYS["default"].flags else []
    status, log = run([*command, *remarks, source, "-o", output], {})
    if status != 0 or "may not be exact" in log:
        outcome.failures.append(f"{source.name} does not build with {' '.join(flags)}:\n{log[-4000:]}")
        return None
    outcome.paths.update(re.findall(r"remark: .*?runs (as vector code|as a plain loop|on fibers: [^(\n]*\w)", log))
    return output


def run_batch(given: argparse.Namespace, directory: Path, seeds: range) -> Outcome:
    outcome = Outcome()
    source = directory / f"seeds_{seeds[0]}_{seeds[-1]}.cpp"
    source.write_text(program([generate(seed, given.width) for seed in seeds], given.width))
    programs = {flags: build(given, source, flags, outcome) for flags in {WAYS[name].flags for name in given.ways}}
    for name in given.ways:
        if (built := programs[WAYS[name].flags]) is None:
            continue
        variables = WAYS[name].variables | {"COHORT_SUB_GROUP_SIZE": str(given.width)}
        status, log = run([built], variables, SECONDS_FOR_A_RUN)
        right = re.compile(r"(?m)^seed \d+: right\n")
        outcome.right[name] += len(right.findall(log))
        if status == SKIPPED and name.startswith(("gpu", "opencl")):
            outcome.skipped[name] += len(seeds)
        elif status != 0 or outcome.right[name] != len(seeds):
            outcome.failures.append(f"{source.name}, {name}, exit status {status}:\n{right.sub('', log)[-4000:]}")
    if not given.keep:
        for each in (source, *filter(None, programs.values())):
            each.unlink()
    return outcome


def main() -> int:
    given = parse_arguments()
    total = Outcome()
    if given.gpu is None and not has_gpu():
        total.skipped.update({name: given.count for name in given.ways if name.startswith("gpu")})
        given.ways = [name for name in given.ways if name not in total.skipped]
    given.gpu = given.gpu or "native"

    end = given.seed + given.count
    batches = [range(first, min(first + given.batch, end)) for first in range(given.seed, end, given.batch)]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(given.jobs) as pool:
        directory = (given.keep or Path(scratch)).resolve()
        directory.mkdir(parents=True, exist_ok=True)
        for outcome in pool.map(lambda seeds: run_batch(given, directory, seeds), batches if given.ways else []):
            print(*outcome.failures, sep="\n", end="", flush=True)
            total.right += outcome.right
            total.skipped += outcome.skipped
            total.paths += outcome.paths
            total.failures += outcome.failures

    for name in WAYS:
        if name in total.skipped:
            print(f"{name}: skipped, for want of a device")
        elif name in given.ways:
            print(f"{name}: {total.right[name]} of {given.count} right")
    for path, count in total.paths.most_common():
        print(f"{count} run {path}")
    if total.paths["as vector code"] < given.least_compiled * given.count:
        print(f"At least {given.least_compiled:.0%} should run as vector code")
        return 1
    return 1 if total.failures else 0 if total.right else SKIPPED


if __name__ == "__main__":
    sys.exit(main())

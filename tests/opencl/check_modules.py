#!/usr/bin/env python3
"""Checks the SPIR-V in programs: that it is valid, that no barrier can hang, and that Intel's GPU compiler builds it."""

import argparse
import random
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from barriers import partial_barriers
from spirv_images import Fact, Unit, units_in

SKIPPED = 77
LACKS: dict[str, set[bytes]] = {"pvc": set(), "dg2": {b"fp64"}}


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def build_for(gpu: str, unit: Unit, module: Path) -> str:
    if unit.facts[Fact.ONLY_FOR_CPU]:
        return f"{gpu}: has another module for GPUs"
    if lacks := LACKS[gpu] & set(unit.facts[Fact.ASPECT]):
        return f"{gpu}: refused for the lack of {b', '.join(lacks).decode()}"
    # What calls another file, or is called from one, is built as a library.
    is_whole = not unit.facts[Fact.NEEDS] and unit.symbol.startswith("sycl_")
    options = [] if is_whole else ["-options", "-library-compilation"]
    built = run("ocloc", "compile", "-spirv_input", "-file", module, "-device", gpu, "-out_dir", module.parent, *options)
    return f"{gpu}: built" if built.returncode == 0 else f"FAILED for {gpu}: {unit.symbol}: {built.stdout[-600:]}"


def check(unit: Unit, builds: bool) -> list[str]:
    if not unit.code:
        reason = unit.facts[Fact.REFUSAL][0].decode()
        return [f"FAILED: {unit.symbol} {reason}" if "cannot translate" in reason else "refused for every device"]
    with TemporaryDirectory() as scratch:
        module = Path(scratch, "module.spv")
        module.write_bytes(unit.code)
        if (validated := run("spirv-val", module)).returncode != 0:
            return [f"FAILED: {unit.symbol} is not valid: {validated.stderr[:600]}"]
        if partial_barriers(run("spirv-dis", "--raw-id", module).stdout):
            return [f"FAILED: {unit.symbol} has a barrier that some work-items may miss"]
        return ["valid, and no barrier can be missed", *(build_for(gpu, unit, module) for gpu in LACKS if builds)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", type=Path)
    parser.add_argument("--build", type=int, default=sys.maxsize, help="build only a seeded sample of this many")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    if missing := [tool for tool in ("spirv-val", "ocloc") if shutil.which(tool) is None]:
        print(f"Skipped: {' and '.join(missing)} not found. Install spirv-tools and intel-opencl-icd")
        return SKIPPED
    units = list({unit.code or unit.symbol: unit for each in given.programs for unit in units_in(each)}.values())
    random.Random(17).shuffle(units)
    with ThreadPoolExecutor(given.jobs) as pool:
        findings = pool.map(check, units, (place < given.build for place in range(len(units))))
        counts = Counter(finding for each in findings for finding in each)
    for finding, count in sorted(counts.items()):
        print(f"{count:5} {finding}")
    return 1 if not units or any(finding.startswith("FAILED") for finding in counts) else 0


if __name__ == "__main__":
    sys.exit(main())

"""Runs clang-tidy, or both compilers' warnings, over the sources in parallel."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRODUCT = ("plugin/", "src/", "tools/")
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Werror", "-fsyntax-only"]
PLAIN_FLAGS = ["-std=c++20", "-Iinclude", "-Isrc", "-Itests"]
# These are parts of other headers, or are for one target only.
PRIVATE_DIRECTORIES = {"builtins", "detail", "target"}

Command = list[str]


def tracked(pattern: str) -> list[str]:
    return subprocess.check_output(["git", "ls-files", pattern], cwd=ROOT, text=True).splitlines()


def parts_of(unit: Path) -> list[Path]:
    """The sources that a file of CMake's unity build includes."""
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', unit.read_text())]


def is_under(source: str, prefixes: tuple[str, ...]) -> bool:
    names = [str(part.relative_to(ROOT)) for part in parts_of(Path(source))] if "/Unity/" in source else [source]
    return any(name.startswith(prefixes) for name in names)


def flags_by_source(build: Path) -> dict[str, list[str]]:
    """One set of flags for each source, however many programs it is in. The plugin's are grouped as it is built."""
    built: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if "-Winvalid-pch" in words:  # With "-include" and a header that another compiler has precompiled.
            start = words.index("-Winvalid-pch")
            del words[start : start + 3]
        built.setdefault(Path(entry["file"]).resolve(), words[1 : words.index("-o")])
    has_cuda = ROOT / "src/backends/cuda/driver.cpp" in built
    units = {unit: parts_of(unit) for unit in built if unit.match("cohort-plugin.dir/Unity/*")}
    flags = {str(unit): built[unit] for unit in units}
    for source in tracked("*.cpp"):
        if any(ROOT / source in parts for parts in units.values()):
            continue
        if source.startswith("src/backends/cuda/") and not has_cuda and ROOT / source not in built:
            print(f"Skipped, for want of a CUDA toolkit: {source}")
        else:
            flags[source] = built.get(ROOT / source, PLAIN_FLAGS)
    return flags


def tidy_commands(sources: dict[str, list[str]]) -> list[Command]:
    return [["clang-tidy-22", "--quiet", source, "--", *flags, "-w"] for source, flags in sources.items()]


def warning_commands(sources: dict[str, list[str]]) -> list[Command]:
    """Each public header must compile alone. The build has already put the product through g++ with these flags."""
    headers = [name for name in tracked("include/*.hpp") if PRIVATE_DIRECTORIES.isdisjoint(Path(name).parts)]
    return [
        ["clang++-22", *flags, *WARNINGS, source] for source, flags in sources.items() if is_under(source, PRODUCT)
    ] + [
        [compiler, *PLAIN_FLAGS, *WARNINGS, "-include", header, "-x", "c++", os.devnull]
        for header in headers
        for compiler in ("g++", "clang++-22")
        # g++ sees the parts of <sycl/sycl.hpp> through it.
        if compiler != "g++" or not header.startswith("include/sycl/") or header == "include/sycl/sycl.hpp"
    ]


def passes(command: Command) -> bool:
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(f"FAILED: {shlex.join(command)}\n{result.stdout}", flush=True)
    return result.returncode == 0


def main() -> int:
    checks = {"tidy": tidy_commands, "warnings": warning_commands}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("build", type=Path, help="a configured build tree")
    parser.add_argument("prefixes", nargs="*", default=[""], help="only the sources whose paths start so")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    given = parser.parse_args()
    sources = flags_by_source(given.build)
    chosen = {source: flags for source, flags in sources.items() if is_under(source, tuple(given.prefixes))}
    with ThreadPoolExecutor(given.jobs) as pool:
        results = list(pool.map(passes, checks[given.check](chosen)))
    print(f"{given.check}: {sum(results)} of {len(results)} passed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

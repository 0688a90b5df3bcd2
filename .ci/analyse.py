"""Runs clang-tidy with clang's warnings over the sources, or compiles each public header alone, in parallel."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import joining

ROOT = Path(__file__).resolve().parent.parent
PRODUCT = ("plugin/", "src/", "tools/")
WARNINGS = ("-Wall", "-Wextra", "-Wconversion", "-Werror")
ONLY_IN_GCC = ("-fno-gnu-unique",)
PLAIN_FLAGS = ("-std=c++20", "-Iinclude", "-Isrc", "-Itests")
# These are parts of other headers, or are for one target only.
PRIVATE_DIRECTORIES = {"builtins", "detail", "target"}

Check = Callable[[], bool]
# For each source, the first file that the compiler is given it in, and that file's flags.
Built = dict[Path, tuple[Path, tuple[str, ...]]]


@dataclass(frozen=True)
class Group:
    """What the sources of one run of clang-tidy have in common."""

    place: str
    flags: tuple[str, ...]
    in_namespaces: bool = False


def tracked(pattern: str, prefixes: list[str]) -> list[str]:
    names = subprocess.check_output(["git", "ls-files", pattern], cwd=ROOT, text=True).splitlines()
    return [name for name in names if name.startswith(tuple(prefixes))]


def as_built(build: Path) -> Built:
    built: Built = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if "-Winvalid-pch" in words:  # With "-include" and a header that another compiler has precompiled.
            start = words.index("-Winvalid-pch")
            del words[start : start + 3]
        flags = tuple(word for word in words[1 : words.index("-o")] if not word.startswith(("-W", *ONLY_IN_GCC)))
        unit = Path(entry["file"])
        for source in re.findall(r'#include "(.*)"', unit.read_text()) if unit.parent.name == "Unity" else [unit]:
            built.setdefault(Path(source).resolve(), (unit, flags))
    return built


def flags_of_unbuilt(source: str, built: Built) -> tuple[str, ...]:
    """A source that only another configuration builds takes the flags of a neighbour."""
    beside = (flags for path, (_, flags) in built.items() if path.parent == (ROOT / source).parent)
    return next(beside, PLAIN_FLAGS) if source.startswith(PRODUCT) else PLAIN_FLAGS


def plain_flags(flags: tuple[str, ...]) -> tuple[str, ...]:
    """Those that matter to a test's text, so that the tests of many programs have the same."""
    kept = [flag for flag in flags if flag.startswith("-D") and not flag.startswith("-DGTEST_")]
    kept += [f"-isystem{path}" for flag, path in zip(flags, flags[1:]) if flag == "-isystem"]
    return (*PLAIN_FLAGS, *kept, "-w")


def group_of(source: str, unit: Path, flags: tuple[str, ...], is_built: bool) -> Group:
    text = (ROOT / source).read_text()
    is_product = source.startswith(PRODUCT)
    flags += WARNINGS if is_product else ("-w",)
    # A product's source that is not built here stands in for others, and defines what they do.
    if joining.configures_headers(text) or (is_product and not is_built):
        return Group(source, flags)
    if unit.parent.name == "Unity":
        return Group(str(unit), flags)
    if area := re.match(r"src/(backends/)?\w+/", source):  # As cmake/UnityBuild.cmake groups them.
        return Group(area[0], flags)
    if not is_product and joining.fits_in_a_namespace(text):
        return Group("", plain_flags(flags), in_namespaces=True)
    return Group(source, flags)


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def passes(command: list[str]) -> bool:
    result = run(command)
    if result.returncode != 0:
        print(f"FAILED: {shlex.join(command)}\n{result.stdout}", flush=True)
    return result.returncode == 0


def tidy_command(source: str, group: Group) -> list[str]:
    return ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy", source, "--", *group.flags]


def are_tidy(sources: list[str], group: Group) -> bool:
    """If the joined text has any fault, each source is judged alone, which also gives the true lines."""
    if len(sources) > 1:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
            joined.write(joining.join([ROOT / source for source in sources], group.in_namespaces))
            joined.flush()
            result = run(tidy_command(joined.name, group))
        if result.returncode == 0:
            return True
        first = re.findall(r"error: (.*)", result.stdout)[:1]
        print(f"Taking {sources[0]} and {len(sources) - 1} more one at a time, because of:", *first, flush=True)
    return all([passes(tidy_command(source, group)) for source in sources])


def tidy_checks(build: Path, prefixes: list[str]) -> list[Check]:
    built = as_built(build)
    has_cuda = ROOT / "src/backends/cuda/driver.cpp" in built
    groups: dict[Group, list[str]] = defaultdict(list)
    for source in tracked("*.cpp", prefixes):
        if source.startswith("src/backends/cuda/") and not has_cuda and ROOT / source not in built:
            print(f"Skipped, for want of a CUDA toolkit: {source}")
        else:
            unit, flags = built.get(ROOT / source) or (ROOT / source, flags_of_unbuilt(source, built))
            groups[group_of(source, unit, flags, ROOT / source in built)].append(source)
    largest_first = sorted(groups, key=lambda group: -len(groups[group]))
    return [partial(are_tidy, groups[group], group) for group in largest_first]


def header_checks(prefixes: list[str]) -> list[Check]:
    return [
        partial(passes, [compiler, *PLAIN_FLAGS, *WARNINGS, "-fsyntax-only", "-include", header, "-xc++", os.devnull])
        for header in tracked("include/*.hpp", prefixes)
        if PRIVATE_DIRECTORIES.isdisjoint(Path(header).parts)
        for compiler in ("g++", "clang++-22")
        # g++ sees the parts of <sycl/sycl.hpp> through it.
        if compiler != "g++" or not header.startswith("include/sycl/") or header == "include/sycl/sycl.hpp"
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["tidy", "headers"])
    parser.add_argument("build", type=Path, help="a configured build tree")
    parser.add_argument("prefixes", nargs="*", default=[""], help="only the files whose paths start so")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    given = parser.parse_args()
    checks = tidy_checks(given.build, given.prefixes) if given.check == "tidy" else header_checks(given.prefixes)
    with ThreadPoolExecutor(given.jobs) as pool:
        results = [started.result() for started in [pool.submit(check) for check in checks]]
    print(f"{given.check}: {sum(results)} of {len(results)} runs passed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

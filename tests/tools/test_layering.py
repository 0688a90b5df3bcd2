"""Includes point one way in every folder, and only a target or a back end names its vendor."""

import graphlib
import os
import re
import unittest
from collections.abc import Iterator
from typing import NamedTuple

from support import ROOT, main

# The layers of each area, lowest first. A file may include its own layer and those of earlier rows; the layers
# of one row know nothing of each other. In a pattern, * stays within a folder and ** does not, and {each} makes
# a layer of every folder that it matches. A file is in the layer with the longest pattern that matches it.
AREAS = {
    "include": [
        ["cohort/abi.hpp", "cohort/detail/*"],
        ["cohort/target/common/**"],
        ["cohort/target/{each}/**"],
        ["cohort/target/*"],
        ["cohort/collectives/*"],
        ["sycl/**"],
        ["cohort/*"],
        ["sycl/sycl.hpp"],
        ["CL/*"],
    ],
    "src": [
        ["support/*", "timeline/format/*"],
        ["runtime/*"],
        ["runtime/commands/*"],
        ["runtime/memory/*"],
        ["runtime/graphs/*", "runtime/process/*"],
        ["backends/cpu/**", "backends/{each}/**", "timeline/record/*"],
        ["api/discovery/*"],
        ["api/*"],
    ],
    "src/backends/cpu": [
        ["check/*", "stacks/*"],
        ["check/memory/*"],
        ["check/races/*", "launch/*"],
        ["fibers/*", "vector/*"],
        ["worker/*"],
        ["device/*"],
    ],
    "plugin": [
        ["common/*"],
        ["tangles/*", "front_end/*", "cpu/*", "gpu/*"],
        ["gpu/{each}/*", "check/*"],
        ["*"],
    ],
    "tools": [
        ["common/*"],
        ["driver/**", "oneapi/*", "timeline/*", "self_test/*"],
        ["*"],
    ],
    "tools/driver": [
        ["base/*"],
        ["toolchains/*"],
        ["toolchains/{each}/*"],
        ["options/*"],
        ["*"],
    ],
}
# What each area may include of the others.
AREAS_BELOW = {
    "include": (),
    "src": ("include/",),
    "plugin": ("include/cohort/abi.hpp",),
    "tools": ("include/", "src/", "plugin/common/"),
}
SEARCH_PATH = ("include", "src", "plugin", "tools/driver", "tools")

Sources = dict[str, str]


class Layer(NamedTuple):
    row: int
    name: str


def read_sources() -> Sources:
    return {
        str(path.relative_to(ROOT)): path.read_text()
        for area in AREAS_BELOW
        for path in sorted((ROOT / area).rglob("*"))
        if path.suffix in (".cpp", ".hpp", ".h")
    }


def includes_of(path: str, sources: Sources) -> Iterator[str]:
    """Those that are Cohort's. A target's part stands for that part of every target."""
    for name in re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', sources[path], re.MULTILINE):
        candidates = (os.path.normpath(f"{folder}/{name}") for folder in (os.path.dirname(path), *SEARCH_PATH))
        yield from [each for each in candidates if each in sources][:1]
    for part in re.findall(r"#include COHORT_TARGET_PART\((.*)\)", sources[path]):
        yield from (each for each in sources if re.fullmatch(rf"include/cohort/target/\w+/{part}", each))


def layer_of(path: str, area: str) -> Layer | None:
    best: tuple[int, Layer | None] = (0, None)
    for row, patterns in enumerate(AREAS[area]):
        for pattern in patterns:
            parts = {"**": ".+", "*": "[^/]+", "{each}": "([^/]+)", ".": r"\."}
            expression = re.sub(r"\*\*|\*|\{each\}|\.", lambda found: parts[found[0]], pattern)
            length = len(pattern.replace("{each}", ""))
            if (match := re.fullmatch(f"{area}/{expression}", path)) and length > best[0]:
                best = (length, Layer(row, f"{area}/{pattern}".replace("{each}", "".join(match.groups()))))
    return best[1]


def may_include(path: str, included: str) -> bool:
    top = path.partition("/")[0]
    if not included.startswith(f"{top}/"):
        return included.startswith(AREAS_BELOW[top])
    for area in AREAS:
        own, other = layer_of(path, area), layer_of(included, area)
        if own and other and own != other and other.row >= own.row:
            return False
    return True


def breaches(sources: Sources) -> list[str]:
    graph = {path: list(includes_of(path, sources)) for path in sources}
    found = [
        f"{path} is in no layer of {area}"
        for path in sources
        for area in AREAS
        if path.startswith(f"{area}/") and layer_of(path, area) is None
    ]
    found += [f"{path} may not include {each}" for path in graph for each in graph[path] if not may_include(path, each)]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as cycle:
        found.append(f"these include each other: {' '.join(cycle.args[1])}")
    return found


class Layering(unittest.TestCase):
    sources = read_sources()

    def lines_matching(self, pattern: str, paths: str) -> list[str]:
        chosen = [path for path in self.sources if re.match(paths, path)]
        self.assertNotEqual(chosen, [], paths)
        return [
            f"{path}:{number}: {line}"
            for path in chosen
            for number, line in enumerate(self.sources[path].splitlines(), 1)
            if re.search(pattern, line)
        ]

    def test_includes_point_downward(self) -> None:
        self.assertEqual(breaches(self.sources), [])

    def test_a_wrong_include_is_found(self) -> None:
        for folder, included in [
            ("include/cohort/collectives", "include/sycl/group.hpp"),
            ("include/cohort/target/cpu", "include/cohort/target/cuda/lanes.hpp"),
            ("include/cohort/target/cuda", "include/cohort/target/target.hpp"),
            ("include/sycl", "include/cohort/warp.hpp"),
            ("include/sycl", "src/runtime/device.hpp"),
            ("src/support", "src/runtime/device.hpp"),
            ("src/runtime", "src/backends/cuda/stream.hpp"),
            ("src/backends/cpu/device", "src/backends/cuda/stream.hpp"),
            ("src/backends/cpu/check", "src/backends/cpu/device/topology.hpp"),
            ("src/backends/new", "src/backends/cuda/stream.hpp"),
            ("plugin/common", "plugin/cpu/markers.hpp"),
            ("plugin/gpu", "plugin/cpu/markers.hpp"),
            ("plugin/cpu", "src/runtime/device.hpp"),
            ("tools/timeline", "tools/driver/options/options.hpp"),
        ]:
            with self.subTest(folder=folder, included=included):
                self.assertIn(included, self.sources)
                added = f"{folder}/added.hpp"
                sources = {included: "", added: f'#include "{included.partition("/")[2]}"'}
                self.assertEqual(breaches(sources), [f"{added} may not include {included}"])

    def test_a_folder_with_no_layer_is_found(self) -> None:
        self.assertEqual(breaches({"src/new/a.cpp": ""}), ["src/new/a.cpp is in no layer of src"])

    def test_a_cycle_within_a_layer_is_found(self) -> None:
        found = breaches({"src/support/a.hpp": '#include "b.hpp"', "src/support/b.hpp": '#include "support/a.hpp"'})
        self.assertEqual(["these include each other" in each for each in found], [True])

    def test_only_the_target_layer_tests_for_a_target(self) -> None:
        pattern = r'^[^"/]*(__CUDA|__NVPTX__|__NVCC__|__HIP|__AMDGCN__|__SPIR|__SYCL_DEVICE_ONLY__|COHORT_TARGET_)'
        self.assertNotEqual(self.lines_matching(pattern, "include/cohort/target/common/select.hpp"), [])
        self.assertEqual(self.lines_matching(pattern, r"include/(?!cohort/target/)|src/"), [])
        self.assertEqual(self.lines_matching(r'^[^"/]*\b(__CUDA|__NV|__HIP|asm\b)', r"include/cohort/target/[^/]*$"), [])

    def test_the_runtime_and_discovery_name_no_vendor(self) -> None:
        paths = r"src/(runtime|api/discovery/(?!built_in_backends))"
        self.assertEqual(self.lines_matching(r'(?i)^[^/]*(cuda|nvidia|\bsm_\d)', paths), [])

    def test_headers_include_no_private_dependency(self) -> None:
        self.assertEqual(self.lines_matching(r"#\s*include\s*.(boost/|hwloc|llvm/|cuda\.h)", "include/"), [])

    def test_only_the_lean_headers_reach_into_the_standard_library(self) -> None:
        self.assertEqual(self.lines_matching(r"#\s*include\s*.bits/", r"(?!include/cohort/detail/lean_)"), [])


if __name__ == "__main__":
    main()

"""Includes point downward, and only the target layer knows the target."""

import re
import unittest
from pathlib import Path

from support import ROOT, main

INCLUDE = ROOT / "include"
TARGET = INCLUDE / "cohort/target"


def lines_matching(pattern: str, directory: Path, excluded: Path | None = None) -> list[str]:
    files = sorted(directory.rglob("*.[ch]pp"))
    assert files, f"{directory} has no sources"
    return [
        f"{path.relative_to(ROOT)}:{number}: {line}"
        for path in files
        if excluded not in path.parents
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if re.search(pattern, line)
    ]


class Layering(unittest.TestCase):
    def test_target_conditionals_are_in_the_target_layer(self) -> None:
        macros = "__CUDA|__NVPTX__|__HIP|__AMDGCN__|__SYCL_DEVICE_ONLY__|COHORT_TARGET_"
        pattern = rf'^[^"/]*({macros})'
        self.assertNotEqual(lines_matching(pattern, TARGET), [])
        for directory in (INCLUDE, ROOT / "src"):
            self.assertEqual(lines_matching(pattern, directory, excluded=TARGET), [])

    def test_target_layer_includes_nothing_above_it(self) -> None:
        self.assertEqual(lines_matching(r'#\s*include\s*("|<(sycl/|cohort/(?!target/|abi)))', TARGET), [])

    def test_collectives_include_no_public_header(self) -> None:
        pattern = r'#\s*include\s*("|<(sycl/|cohort/(?!target/|detail/|collectives/)))'
        self.assertEqual(lines_matching(pattern, INCLUDE / "cohort/collectives"), [])

    def test_headers_include_no_private_dependency(self) -> None:
        self.assertEqual(lines_matching(r"#\s*include\s*.(boost/|hwloc|llvm/|runtime/|cuda\.h)", INCLUDE), [])


if __name__ == "__main__":
    main()

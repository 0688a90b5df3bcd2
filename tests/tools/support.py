"""What the tests of Cohort's tools share. They test the build tree that BUILD_DIRECTORY names."""

import functools
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar, NoReturn

SKIPPED = 77
HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PROGRAMS = HERE / "programs"
BUILD = Path(os.environ.get("BUILD_DIRECTORY", ROOT / "build")).resolve()
DRIVER = BUILD / "bin/cohort++"
INFO = BUILD / "bin/cohort-info"
CXX = os.environ.get("CXX", "g++")
# The variables that have a program take the stand-in for NVIDIA's driver.
STAND_IN = {"LD_LIBRARY_PATH": str(BUILD / "tests/cuda/stand_in"), "CUDA_VISIBLE_DEVICES": "0", "COHORT_DEVICE": "cuda"}

Result = subprocess.CompletedProcess[str]


def run(*command: str | Path, cwd: Path | None = None, **variables: str) -> Result:
    """Runs with no COHORT_* variable but those given, and with every GPU hidden, so that all machines agree."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COHORT_")}
    environment = inherited | {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": os.devnull, "LC_ALL": "C"} | variables
    return subprocess.run(
        command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=1100
    )


@functools.cache
def can_build_gpu_code() -> bool:
    version = run(DRIVER, "--version").stdout
    return "library route only" not in version and "CUDA toolkit: none" not in version


class ToolTest(unittest.TestCase):
    """The tests of a class share one scratch directory."""

    scratch: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="cohort test ")))

    def cohort(self, *arguments: str | Path, **variables: str) -> Result:
        return run(DRIVER, *arguments, cwd=self.scratch, **variables)

    def require_stand_in(self) -> None:
        if not can_build_gpu_code():
            self.skipTest("needs the plugin and CUDA")

    def succeeds(self, result: Result) -> str:
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def fails(self, result: Result, *parts: str) -> None:
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        for part in parts:
            self.assertIn(part, result.stderr)


def main(needs_gpu_compiler: bool = False) -> NoReturn:
    if needs_gpu_compiler and not can_build_gpu_code():
        print("Skipped: Cohort was built without its plugin or without CUDA")
        sys.exit(SKIPPED)
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else SKIPPED if result.skipped and not result.testsRun else 0)

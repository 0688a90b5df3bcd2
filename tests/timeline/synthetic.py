"""What the tests of made-up traces share. BUILD_DIRECTORY names the build."""

import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

from support import BUILD

HOSTILE_KERNEL = "</script><script>window.injected=1</script>"
HOSTILE_SPAN = '<img src=x onerror="window.injected=1">'


class SyntheticTest(unittest.TestCase):
    folder: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def write(self, scene: str, suffix: str) -> Path:
        path = self.folder / f"{scene}.{suffix}"
        self.description = subprocess.check_output([BUILD / "tests/write_synthetic", scene, path], encoding="utf-8")
        return path

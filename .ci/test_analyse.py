"""Joining sources hides no fault from clang-tidy, even one that it looks for in the main file alone."""

import contextlib
import io
import tempfile
import unittest
from pathlib import Path

from analyse import PLAIN_FLAGS, WARNINGS, Group, are_tidy

SOUND = "#include <cstdlib>\nint {name}() {{ return std::abs(1); }}\n"
FAULTS = {
    "misc-unused-using-decls": "using std::div;",
    "readability-duplicate-include": "#include <cstdlib>",
    "unused-const-variable": "constexpr int unused = 1;",
    "unused-function": "static inline void unused() {}",
    "shorten-64-to-32": "int narrow(long wide) { return wide; }",
}


class Joining(unittest.TestCase):
    def check(self, added: str, in_namespaces: bool = False) -> tuple[bool, str]:
        """Of two sources, with a line added to the second."""
        with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()) as said:
            first, second = Path(scratch, "first.cpp"), Path(scratch, "second.cpp")
            first.write_text(SOUND.format(name="first"))
            second.write_text(SOUND.format(name="second") + added + "\n")
            verdict = are_tidy([str(first), str(second)], Group("", PLAIN_FLAGS + WARNINGS, in_namespaces))
        return verdict, said.getvalue()

    def test_sound_sources_pass_in_one_run(self) -> None:
        self.assertEqual(self.check(""), (True, ""))
        self.assertEqual(self.check("int first() { return 2; }", in_namespaces=True), (True, ""))

    def test_a_clash_of_names_is_no_fault(self) -> None:
        verdict, said = self.check("int first() { return 2; }")
        self.assertTrue(verdict)
        self.assertIn("one at a time", said)

    def test_each_fault_is_found_at_its_own_line(self) -> None:
        for check, line in FAULTS.items():
            for in_namespaces in (False, True):
                with self.subTest(check, in_namespaces=in_namespaces):
                    verdict, said = self.check(line, in_namespaces)
                    self.assertFalse(verdict)
                    self.assertRegex(said, rf"second.cpp:3:\d+: error: .*{check}")


if __name__ == "__main__":
    unittest.main()

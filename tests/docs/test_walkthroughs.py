"""Follows the README and the tutorial as a reader would, in an empty folder, and compares what they show.

| A block of | Is |
|---|---|
| cpp | Saved as the file that its first line names: `// name.cpp` |
| diff | Applied to the file that its first line names: `--- name.cpp` |
| console | Run, a `$ command` at a time. Each must print the lines under it, and succeed unless `$ echo $?` follows. |

Under the note `<!-- The numbers vary. -->`, any number matches any other.
"""

import os
import re
import sys
import tempfile
import unittest
from pathlib import Path

import pages
from support import BUILD, INFO, ROOT, SKIPPED, can_build_gpu_code, main, run

SHOWN_FOLDER = "/home/you/primes"
NUMBERS_VARY = "The numbers vary."
SHOW_STATUS = "echo $?"
GPUS = os.environ.get("CUDA_VISIBLE_DEVICES", "0")


def without_numbers(text: str) -> str:
    """Durations lose their units too, and the summary of a timeline what depends on the machine and its load."""
    text = re.sub(r"^.*(?= ran \d+ work-groups)", "DEVICE", text, flags=re.MULTILINE)
    text = re.sub(r"But the longest work-group is the limit.*\n", "", text)
    # A source line is no such number: it follows a colon.
    text = re.sub(r"(?<![:\d])(0x[0-9a-f]+|\d+(\.\d+)?( [nµm]?s\b)?)", "N", text)
    return text.replace("N cores", "N core")


class Walkthrough(unittest.TestCase):
    variables: dict[str, str] = {}

    def follow(self, page: str) -> int:
        """Returns how many commands it ran."""
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        commands = 0
        for block in pages.blocks(page):
            if block.language == "cpp":
                self.named_file(block, "// ").write_text(block.text)
            elif block.language == "diff":
                self.patch(block)
            elif block.language == "console":
                commands += self.run_session(block)
        return commands

    def named_file(self, block: pages.Block, prefix: str) -> Path:
        first_line = block.text.partition("\n")[0]
        self.assertRegex(first_line, rf"^{prefix}\w+\.[ch]pp$", f"The block at line {block.line} must name its file")
        return self.folder / first_line.removeprefix(prefix)

    def patch(self, block: pages.Block) -> None:
        file = self.named_file(block, "--- ")
        lines = block.text.splitlines(keepends=True)[1:]
        before, after = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        self.assertEqual(file.read_text().count(before), 1, f"The diff at line {block.line} must fit in one place")
        file.write_text(file.read_text().replace(before, after))

    def run_session(self, block: pages.Block) -> int:
        self.assertIn(block.note, ("", NUMBERS_VARY))
        self.assertTrue(block.text.startswith("$ "), f"The block at line {block.line} must start with a command")
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE)
        path = f"{BUILD / 'bin'}:{os.environ['PATH']}"
        for (command, shown), (next_command, next_shown) in zip(steps, [*steps[1:], ("", "")]):
            if command == SHOW_STATUS:
                continue
            done = run("bash", "-c", f"exec 2>&1; {command}", cwd=self.folder, PATH=path, **self.variables)
            printed = done.stdout.replace(str(self.folder), SHOWN_FOLDER)
            where = f"`{command}`, in the block at line {block.line}, printed:\n{printed}"
            if block.note == NUMBERS_VARY:
                printed, shown = without_numbers(printed), without_numbers(shown)
            self.assertEqual(printed, shown, where)
            self.assertEqual(done.returncode, int(next_shown) if next_command == SHOW_STATUS else 0, where)
        return len(steps)


class OnTheCpu(Walkthrough):
    maxDiff = None

    def test_readme(self) -> None:
        self.assertGreaterEqual(self.follow((ROOT / "README.md").read_text()), 2)

    def test_tutorial(self) -> None:
        self.assertGreaterEqual(self.follow((ROOT / "docs/tutorial.md").read_text()), 10)
        self.assertIn('"store"', (self.folder / "run.html").read_text())


class OnAGpu(OnTheCpu):
    variables = {"CUDA_VISIBLE_DEVICES": GPUS}


def has_gpu() -> bool:
    return can_build_gpu_code() and run(INFO, COHORT_DEVICE="cuda", CUDA_VISIBLE_DEVICES=GPUS).returncode == 0


class Comparison(Walkthrough):
    def test_a_page_that_is_wrong_fails(self) -> None:
        def session(text: str, note: str = "") -> str:
            return (f"<!-- {note} -->\n" if note else "") + f"```console\n{text}\n```\n"

        self.assertEqual(self.follow(session("$ echo 1 ms; false\n2.5 s\n$ echo $?\n1", NUMBERS_VARY)), 2)
        for wrong in (
            session("$ echo 1\n2"),
            session("$ echo warning >&2"),
            session("$ false"),
            session("$ true\n$ echo $?\n1"),
            session("$ echo a.cpp:12\na.cpp:13", NUMBERS_VARY),
            "```cpp\nint unnamed;\n```\n",
            "```cpp\n// a.cpp\nint a;\n```\n```diff\n--- a.cpp\n-int b;\n```\n",
        ):
            with self.subTest(wrong), self.assertRaises(AssertionError):
                self.follow(wrong)


if __name__ == "__main__":
    if OnAGpu.__name__ in sys.argv and not has_gpu():
        print("Skipped: there is no GPU")
        sys.exit(SKIPPED)
    main()

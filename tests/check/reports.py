"""Runs a corpus program, and reads what the corpus's sources expect of it."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Case:
    name: str
    source: str
    rule: str
    words: list[str]
    lines: set[int] = field(default_factory=set)


def read_cases(source: str) -> list[Case]:
    lines = (HERE / source).read_text().splitlines()
    cases: dict[str, Case] = {}
    marks: list[tuple[str, int]] = []
    expected = ""
    current = ""
    for number, line in enumerate(lines, 1):
        if line.startswith("// expect:") or (expected and line.startswith("//")):
            expected += line.removeprefix("//").removeprefix(" expect:")
        elif found := re.match(r"CASE\((\w+)\)", line):
            current = found[1]
            rule, *words = (part.strip() for part in expected.split(";"))
            cases[current] = Case(current, source, rule, words)
            expected = ""
        elif found := re.search(r"// <- ?(\w*)$", line):
            marks.append((found[1] or current, number))
    for name, number in marks:
        cases[name].lines.add(number)
    return list(cases.values())


def named_rules(reports: str) -> set[str]:
    return set(re.findall(r"^cohort: .*\[(.*)\]$", reports, re.MULTILINE))


def named_places(reports: str) -> set[tuple[str, int]]:
    return {(file, int(line)) for file, line in re.findall(r"^    \S*?(\w+\.\w+):(\d+): ", reports, re.MULTILINE)}


def run(*command: str, **variables: str) -> subprocess.CompletedProcess[str]:
    """`variables` are COHORT_ ones without that prefix. No others of those get through."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COHORT_")}
    given = {f"COHORT_{name}": value for name, value in ({"DEVICE": "cpu", "SPIN_LIMIT": "30"} | variables).items()}
    return subprocess.run(command, env=inherited | given, capture_output=True, text=True, timeout=120, check=False)

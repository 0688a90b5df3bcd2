"""Reads as much of Markdown as the documentation uses."""

import re
from collections import Counter
from dataclasses import dataclass

FENCED = re.compile(r"(?ms)^(?:<!-- (?P<note>[^\n]*) -->\n)?```(?P<language>\w*)\n(?P<text>.*?)^```$")
CODE_SPAN = re.compile(r"`[^`]+`")


@dataclass(frozen=True)
class Block:
    """A fenced block of code. Its note is the HTML comment just above it, which readers do not see."""

    language: str
    text: str
    note: str
    line: int


def blocks(page: str) -> list[Block]:
    return [
        Block(found["language"], found["text"], found["note"] or "", page.count("\n", 0, found.start("text")))
        for found in FENCED.finditer(page)
    ]


def code(page: str) -> str:
    """All that is set as code, in blocks or within a line."""
    return "\n".join([block.text for block in blocks(page)] + CODE_SPAN.findall(FENCED.sub("", page)))


def links(page: str) -> list[str]:
    """The targets of links and images."""
    return re.findall(r"\]\(([^)\s]+)\)", CODE_SPAN.sub("code", FENCED.sub("", page)))


def anchors(page: str) -> set[str]:
    """The names that GitHub gives to the headings. It numbers repeats."""
    headings = re.findall(r"^#+ (.*)$", FENCED.sub("", page), re.MULTILINE)
    titles = (re.sub(r"\]\([^)]*\)", "", heading) for heading in headings)
    names = Counter(re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{name}-{repeat}" if repeat else name for name, count in names.items() for repeat in range(count)}


def section(page: str, title: str) -> str:
    """The text under a heading of the second level, or nothing if there is no such heading."""
    return page.partition(f"\n## {title}\n")[2].partition("\n## ")[0]

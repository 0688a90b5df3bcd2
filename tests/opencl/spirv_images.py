"""Reads the SPIR-V that cohort++ put into a program or an object file. The format is in cohort/abi.hpp."""

import struct
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from tempfile import NamedTemporaryFile


class Fact(IntEnum):
    UNIT = 1
    CODE = 2
    REFUSAL = 3
    ONLY_FOR_CPU = 4
    ASPECT = 6
    NEEDS = 7


@dataclass
class Unit:
    symbol: str
    facts: dict[int, list[bytes]] = field(default_factory=lambda: defaultdict(list))

    @property
    def code(self) -> bytes:
        return b"".join(self.facts[Fact.CODE])


def units_in(program: Path) -> Iterator[Unit]:
    with NamedTemporaryFile() as section:
        subprocess.run(["objcopy", "-O", "binary", "--only-section=.cohort_spirv", program, section.name], check=True)
        images = Path(section.name).read_bytes()
    unit, at = None, 0
    while at + 8 <= len(images):
        kind, size = struct.unpack_from("<II", images, at)
        if kind == 0:  # The linker's padding.
            at += 4
            continue
        contents = images[at + 8 : at + 8 + size]
        at += 8 + (size + 3) // 4 * 4
        if kind == Fact.UNIT:
            if unit:
                yield unit
            unit = Unit(contents.decode())
        elif unit:
            unit.facts[kind].append(contents)
    if unit:
        yield unit

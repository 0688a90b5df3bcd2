"""What each function of collectives.hpp returns, as plain serial code over the members of one group."""

import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass

WORD = 2**32

BITWISE = ("bit_and", "bit_or", "bit_xor")
ORDERED = ("plus", "plus", "minimum", "maximum")
OPERATORS_OF: dict[str, tuple[str, ...]] = {
    **{f"{sign}int{bits}_t": ORDERED + BITWISE for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "uint32_t": (*ORDERED, *BITWISE, "multiplies"),
    "uint64_t": (*ORDERED, *BITWISE, "multiplies"),
    "float": ORDERED,
    "double": ORDERED,
    "affine": ("compose",),
}


def scramble(value: int) -> int:
    value = (value ^ value >> 16) * 0x45D9F3B % WORD
    return value ^ value >> 15


def mix(digest: int, value: int) -> int:
    return (digest * 31 + scramble(value) + 1) % WORD


def fold_64(bits: int) -> int:
    bits %= 2**64
    return mix(bits >> 32, bits % WORD)


def compose(first: int, second: int) -> int:
    """An affine map is held as its scale, and its shift above that."""
    scale, shift = second % WORD, second >> 32
    return first % WORD * scale % WORD | ((first >> 32) * scale + shift) % WORD << 32


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "plus": operator.add,
    "multiplies": operator.mul,
    "minimum": min,
    "maximum": max,
    "bit_and": operator.and_,
    "bit_or": operator.or_,
    "bit_xor": operator.xor,
    "compose": compose,
}
IDENTITIES = {"plus": 0, "multiplies": 1, "bit_and": -1, "bit_or": 0, "bit_xor": 0}


@dataclass(frozen=True)
class ValueType:
    """A floating-point value is held as its number of quarters."""

    name: str

    def wrap(self, value: int) -> int:
        if "int" not in self.name:
            return value
        size = 1 << int(self.name.strip("uint_"))
        return value % size if self.name.startswith("u") else (value + size // 2) % size - size // 2

    def make(self, word: int) -> int:
        if self.name == "affine":
            return word | 1 | scramble(word) << 32
        if "int" not in self.name:
            return scramble(word) % 2001 - 1000
        value = self.wrap(word * 0x9E3779B97F4A7C15)
        return value >> 8 if self.name in ("int32_t", "int64_t") else value


@dataclass
class Meeting:
    """One call by one group. The lists are in rank order."""

    value_type: ValueType
    operator: str
    lanes: list[int]
    words: list[int]
    arguments: list[int]
    width: int

    def results(self, function: str) -> list[int]:
        size, argument = len(self.words), self.arguments[0]
        values = [self.value_type.make(word) for word in self.words]
        if "scan" in function or function == "reduce":
            return [fold_64(each) for each in self.folds(function, values)]
        if function in ("ballot", "warp_vote", "match_any", "match_all"):
            return self.masks(function)
        if function.startswith("warp_shfl"):
            by_lane = dict(zip(self.lanes, values))
            sources = [self.source_lane(function, *each) for each in zip(self.lanes, self.arguments)]
            return [fold_64(by_lane[lane]) if lane in by_lane else 0 for lane in sources]
        votes = [scramble(word) % (size + 1) == 0 for word in self.words]
        alike = {"barrier": 0, "any": any(votes), "none": not any(votes), "all": all(not vote for vote in votes),
                 "local_atomic": sum(self.words) % WORD}  # fmt: skip
        if function in alike:
            return size * [int(alike[function])]
        if function == "through_memory":
            return [self.words[each % size] for each in self.arguments]
        source_of: dict[str, Callable[[int], int]] = {
            "broadcast": lambda rank: argument % size,
            "shift_left": lambda rank: rank + argument % 5,
            "shift_right": lambda rank: rank - argument % 5,
            "permute": lambda rank: rank ^ argument % 8,
            "select": lambda rank: self.arguments[rank] % size,
        }
        return [fold_64(values[rank]) if 0 <= rank < size else 0 for rank in map(source_of[function], range(size))]

    def folds(self, function: str, values: list[int]) -> list[int]:
        def combine(first: int, second: int) -> int:
            return self.value_type.wrap(OPERATORS[self.operator](first, second))

        if function.endswith("_from"):
            values = [self.value_type.make(self.arguments[0]), *values]
        elif function == "exclusive_scan":
            values = [self.value_type.wrap(IDENTITIES[self.operator]), *values]
        running = list(itertools.accumulate(values, combine))
        if function == "reduce":
            return len(values) * running[-1:]
        return running[:-1] if function.startswith("exclusive") else running[-len(self.words) :]

    def masks(self, function: str) -> list[int]:
        def lanes_where(holds: list[bool]) -> int:
            return sum(1 << lane for lane, held in zip(self.lanes, holds) if held)

        if function.startswith("match"):
            keys = [self.value_type.make(scramble(word) % (self.arguments[0] % 3 + 1)) for word in self.words]
            equal = [lanes_where([key == own for key in keys]) for own in keys]
            return [fold_64(0 if function == "match_all" and len(set(keys)) > 1 else each) for each in equal]
        odd = [scramble(word) % 2 == 1 for word in self.words]
        digest = fold_64(lanes_where(odd))
        return len(odd) * [digest if function == "ballot" else (digest + any(odd) + 2 * all(odd)) % WORD]

    def source_lane(self, function: str, lane: int, argument: int) -> int:
        if function == "warp_shfl":
            return argument % self.width
        segment = max(1, self.width >> argument // 8 % 3)
        start, operand = lane - lane % segment, argument % min(8, segment)
        source = {"warp_shfl_up": lane - operand, "warp_shfl_down": lane + operand, "warp_shfl_xor": lane ^ operand}
        return source[function] if start <= source[function] < start + segment else lane

"""Makes a kernel from a seed. It is valid and free of races by construction.

A *level* says how much is alike: at 0 the whole work-group, at 1 each sub-group, from 2 each of the groups that
the kernel has declared, and at VARYING nothing. Control flow has a level, which a branch raises to that of its
condition. A group can be used only where its level is at least that of the control flow.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import kernel_syntax as k
from collective_reference import OPERATORS_OF

VARYING = 99
FORBIDDEN = -1
LOCAL_RANGES = ((32,), (64,), (96,), (128,), (7,), (40,), (72,), (100,),
                (4, 16), (2, 32), (8, 8), (6, 8), (5, 9), (3, 20))  # fmt: skip

OF_ANY_GROUP = ("barrier", "broadcast", "any", "all", "none", "shift_left", "shift_right", "permute", "select",
                "through_memory", "local_atomic", *2 * ("reduce", "inclusive_scan", "exclusive_scan"),
                "inclusive_scan_from", "exclusive_scan_from")  # fmt: skip
OF_LANES = ("warp_shfl", "warp_shfl_up", "warp_shfl_down", "warp_shfl_xor", "warp_vote", "match_any", "match_all")
# These go on without lanes that have returned.
OF_SURVIVORS = ("ballot", "warp_vote", "match_any", "match_all")
# Every member gets the same result from these, and may pass its own argument to those.
ALIKE_RESULT = ("broadcast", "any", "all", "none", "reduce", "ballot", "local_atomic")
OWN_ARGUMENT = ("select", "through_memory", "warp_shfl")


@dataclass(frozen=True)
class Place:
    """What is known, and so allowed, at a point of the code."""

    level: int = 0
    groups: tuple[str, ...] = (k.WORK_GROUP, k.SUB_GROUP)  # By level.
    counters: tuple[tuple[str, int], ...] = ()
    # The highest level from which each jump may be made.
    breaks: int = FORBIDDEN
    continues: int = FORBIDDEN
    returns: int = 0
    is_thinned: bool = False  # Some work-items may have returned from the kernel.
    in_tile: bool = False
    depth: int = 0
    loops: int = 0

    def inside(self, level: int) -> "Place":
        return replace(self, level=max(self.level, level), depth=self.depth + 1)

    def with_jumps(self, limit: Callable[[int], int]) -> "Place":
        return replace(self, breaks=limit(self.breaks), continues=limit(self.continues), returns=limit(self.returns))

    def allows(self, other: "Place") -> bool:
        """Whether a helper that was made for `other` is valid here."""
        return (
            self.level <= other.level
            and self.is_thinned <= other.is_thinned
            and self.in_tile == other.in_tile
            and self.loops <= other.loops
        )


class Generator:
    def __init__(self, seed: int, width: int) -> None:
        self.seed = seed
        self.dice = random.Random(seed)
        self.local_range = self.dice.choice(LOCAL_RANGES)
        self.largest_chunk = math.gcd(math.prod(self.local_range), width)
        self.has_collectives = self.chance(0.8)
        self.has_tangles = self.has_collectives and self.chance(0.6)
        # A computed mask, or an atomic's result in a loop, keeps a kernel on fibers. Most should do without.
        self.is_opaque = self.chance(0.25)
        self.statements_left = self.dice.randint(12, 30)
        self.names = 0
        self.helpers: list[tuple[k.Function, Place]] = []
        self.chunk_sizes = {k.SUB_GROUP: self.largest_chunk}
        # Few types in one kernel keep it quick to compile.
        self.value_types = self.dice.sample(sorted(OPERATORS_OF), 2)

    def kernel(self) -> k.Kernel:
        group_range = tuple(self.dice.randint(1, 2) for _ in self.local_range)
        items = math.prod(self.local_range) * math.prod(group_range)
        stride = self.dice.choice([each for each in range(1, 40) if math.gcd(each, items) == 1])
        main = k.Function("kernel", True, self.function_body(Place(), is_kernel=True))
        return k.Kernel(self.seed, self.local_range, group_range, stride, [each for each, _ in self.helpers], main)

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def new_name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    # Expressions

    def leaf(self, place: Place, level: int) -> k.Expression:
        leaves: list[k.Expression] = [k.Constant(self.dice.getrandbits(self.dice.choice((3, 32)))), k.Variable("u")]
        leaves += [k.Position("group_id")] + [k.Variable(name) for name, its in place.counters if its <= level]
        if level >= 1:
            leaves += [k.Variable("s"), k.Position("sub_group_id")]
        if level == VARYING:
            leaves += 3 * [k.Variable(name) for name in k.VARYING]
            leaves += [k.Position("global_id"), k.Position("local_id"), k.Position("last_local_id"), k.Position("lane")]
            leaves += [k.GroupFact(name, "get_local_linear_id") for name in place.groups[2:]]
            leaves += [k.GroupFact(name, "get_local_linear_range") for name in place.groups[2:]]
            leaves += [k.TangleDigest()] * self.has_tangles
        return self.dice.choice(leaves)

    def expression(self, place: Place, level: int, depth: int = 2) -> k.Expression:
        def part() -> k.Expression:
            return self.expression(place, level, depth - 1)

        roll = self.dice.random()
        if depth == 0 or roll < 0.3:
            return self.leaf(place, level)
        if roll < 0.45:
            sources: list[Literal["input", "array", "tile"]] = ["input"]
            if level == VARYING:
                sources.append("array")
            if place.in_tile:
                sources += ["tile", "tile"]
            return k.Load(self.dice.choice(sources), part())
        if roll < 0.5 and level == VARYING:
            function: Any = self.dice.choice("byte_member word_member recursion through_half wide_quotient".split())
            return k.Apply(function, self.expression(place, self.dice.choice((0, 0, VARYING)), depth - 1))
        if roll < 0.57:
            return k.Choice(k.Below(part(), 2), part(), part())
        operator: Any = self.dice.choice("+ + - * ^ ^ & | >> << / %".split())
        return k.Binary(operator, part(), part())

    def number_below(self, place: Place, level: int, bound: int) -> k.Expression:
        value = self.expression(place, level, 1)
        if 2 <= level < VARYING:
            value = k.Binary("+", value, k.GroupFact(place.groups[level], "get_group_linear_id"))
        elif level == VARYING and self.chance(0.7):
            value = k.Binary("+", value, k.Variable("x"))
        return k.Below(value, bound)

    def condition(self, place: Place, level: int, is_rare: bool = False) -> k.Expression:
        if is_rare:
            return k.Binary("==", self.number_below(place, level, 5), k.Constant(0))
        if self.chance(0.25):
            first, second = self.condition(place, level), self.condition(place, level)
            return k.Binary("&&" if self.chance(0.5) else "||", first, second)
        if level == VARYING and self.chance(0.15):
            return k.Binary("<", k.Position("lane"), k.Constant(self.dice.randint(1, 31)))
        return k.Binary("!=", self.number_below(place, level, self.dice.randint(2, 4)), k.Constant(0))

    def branch_level(self, place: Place) -> int:
        return self.dice.choice([0, 1, VARYING, VARYING, *2 * list(range(2, len(place.groups)))])

    # Statements

    def function_body(self, place: Place, is_kernel: bool) -> k.Block:
        """Work-items may return apart only in the second part, which is then no place for their group."""
        body = self.block(place, self.dice.randint(2, 6) if is_kernel else self.dice.randint(0, 2))
        if is_kernel and self.chance(0.35):
            place = replace(place, is_thinned=True, returns=VARYING)
        elif self.chance(0.2 if is_kernel else 0.7):
            level = max(place.level, self.dice.choice((1, VARYING, VARYING)))
            place = replace(place, level=level, returns=level)
        return body + self.block(place, self.dice.randint(2, 4) if is_kernel else self.dice.randint(1, 3))

    def block(self, place: Place, length: int = 0) -> k.Block:
        return [self.statement(place) for _ in range(length or self.dice.randint(1, 3))]

    def statement(self, place: Place) -> k.Statement:
        self.statements_left -= 1
        makers: list[Callable[[Place], k.Statement | None]] = [self.assign, self.store, *3 * [self.jump_if]]
        if self.has_collectives:
            makers += 4 * [self.collective]
        else:
            makers += 2 * [self.assign, self.store]
        if self.statements_left > 0 and place.depth < 5:
            makers += [*3 * [self.branch, self.loop], self.call, self.call, self.switch, self.guarded]
            makers += [*3 * [self.partition], self.tile] * self.has_collectives
        while (made := self.dice.choice(makers)(place)) is None:
            pass
        return made

    def variable_for(self, place: Place, level: int) -> str:
        """One that may be given a value of `level` here."""
        lowest = max(place.level, level)
        return self.dice.choice(k.UNIFORM[lowest:] + k.VARYING)

    def assign(self, place: Place) -> k.Statement:
        name = self.variable_for(place, 0)
        level = k.UNIFORM.index(name) if name in k.UNIFORM else VARYING
        return k.Assign(name, k.Binary("+", k.Variable(name), self.expression(place, level)))

    def store(self, place: Place) -> k.Statement:
        can_read = self.is_opaque or place.loops == 0
        targets = "array array scatter atomic_add retry_add atomic_max".split() + ["own_atomic"] * can_read
        target: Any = self.dice.choice(targets)
        return k.Store(target, self.expression(place, self.dice.choice((0, VARYING)), 1), self.expression(place, VARYING, 1))

    def collective(self, place: Place) -> k.Statement | None:
        choices = [(name, level) for level, name in enumerate(place.groups) if level >= place.level]
        choices += [each for each in choices if each[1] >= 2] + [(k.NEW_TANGLE, VARYING)] * self.has_tangles
        if place.is_thinned:
            choices = [each for each in choices if each[0] != k.WORK_GROUP]
        return self.collective_of(place, *self.dice.choice(choices)) if choices else None

    def collective_of(self, place: Place, group: str, level: int) -> k.Statement:
        if group == k.SUB_GROUP:
            functions = OF_SURVIVORS if place.is_thinned else (*OF_ANY_GROUP, *OF_LANES, "ballot")
        else:
            functions = (*OF_ANY_GROUP, *OF_LANES) if group != k.WORK_GROUP and self.is_opaque else OF_ANY_GROUP
        function = self.dice.choice(functions)
        value_type = self.dice.choice(self.value_types)
        operator = self.dice.choice(OPERATORS_OF[value_type])
        # Only some operators have an identity that is a finite number.
        if function == "exclusive_scan" and operator in ("minimum", "maximum", "compose"):
            function = "exclusive_scan_from"
        result = self.variable_for(place, level if function in ALIKE_RESULT else VARYING)
        argument = self.expression(place, VARYING if function in OWN_ARGUMENT else min(level, 1), 1)
        return k.Collective(result, function, group, value_type, operator, self.expression(place, VARYING, 1), argument)

    def jump_if(self, place: Place) -> k.Statement | None:
        limits: dict[Any, int] = {"break": place.breaks, "continue": place.continues, "return": place.returns}
        kinds = [kind for kind, limit in limits.items() if place.level <= limit and (kind != "return" or limit > 0)]
        if not kinds:
            return None
        kind = self.dice.choice(kinds)
        level = limits[kind] if limits[kind] < len(place.groups) or limits[kind] == VARYING else 1
        before = self.block(place.inside(level), 1) if self.chance(0.6) and place.depth < 6 else []
        return k.If(self.condition(place, level, is_rare=self.chance(0.7)), [*before, k.Jump(kind)], [])

    def branch(self, place: Place) -> k.Statement:
        level = self.branch_level(place)
        then = self.block(place.inside(level))
        otherwise = then if self.chance(0.15) else self.block(place.inside(level)) if self.chance(0.5) else []
        return k.If(self.condition(place, level), then, otherwise)

    def switch(self, place: Place) -> k.Statement:
        level = self.branch_level(place)
        inner = place.inside(level)
        inner = replace(inner, breaks=inner.level)
        labels: list[int | None] = [0, 1, 2, None]
        cases = [
            (label, self.block(inner, 1) + [k.Jump("break")] * self.chance(0.6))
            for label in self.dice.sample(labels, self.dice.randint(2, 4))
        ]
        return k.Switch(self.number_below(place, level, 4), cases)

    def loop(self, place: Place) -> k.Statement | None:
        if place.loops >= 2:
            return None
        level = self.dice.choice((0, 0, 1, VARYING, VARYING))
        form: Any = self.dice.choice("for for for while do endless retry".split())
        counter = self.new_name("i")
        inner = place.inside(level)
        inner = replace(
            inner,
            breaks=inner.level,
            continues=FORBIDDEN if form == "retry" else inner.level,
            counters=(*place.counters, (counter, level)),
            loops=place.loops + 1,
        )
        # The count may be more alike than the jumps in the body are.
        count = self.number_below(place, self.dice.choice((0, level)), 3)
        return k.Loop(form, counter, k.Binary("+", count, k.Constant(self.dice.randint(0, 2))), self.block(inner))

    def partition(self, place: Place) -> k.Statement | None:
        kind: Any = self.dice.choice(["chunk", "chunk", "binary", "binary", "labeled"] + ["tangle"] * self.has_tangles)
        name, parent, size = self.new_name("g"), place.groups[-1], 0
        if kind == "tangle":
            inner = replace(place, level=min(place.level, 2), groups=(*place.groups[:2], name))
            if place.level >= 2:  # The levels from 2 now mean other groups.
                inner = inner.with_jumps(lambda limit: limit if limit == VARYING else FORBIDDEN)
        elif place.level >= len(place.groups) or (place.is_thinned and parent == k.SUB_GROUP):
            return None
        else:
            inner = replace(place, groups=(*place.groups, name))
        if kind == "chunk":
            if parent not in self.chunk_sizes:
                return None
            size = self.chunk_sizes[name] = max(1, self.chunk_sizes[parent] >> self.dice.randint(0, 3))
        key = self.number_below(place, VARYING, 4 if kind == "labeled" else 2)
        inner = inner.inside(0).with_jumps(lambda limit: min(limit, inner.level))
        first_use = self.collective_of(inner, name, len(inner.groups) - 1)
        return k.Partition(name, kind, parent, key, size, [first_use, *self.block(inner, self.dice.randint(1, 2))])

    def tile(self, place: Place) -> k.Statement | None:
        if place.level > 0 or place.is_thinned or place.in_tile:
            return None
        inner = replace(place.inside(0), in_tile=True).with_jumps(lambda _: FORBIDDEN)
        first = k.Assign("y", k.Binary("^", k.Variable("y"), k.Load("tile", self.expression(place, VARYING, 1))))
        return k.Tile(self.expression(place, VARYING), [first, *self.block(inner, 1)])

    def guarded(self, place: Place) -> k.Statement:
        return k.Guarded(self.dice.getrandbits(16), self.block(place.inside(0)))

    def call(self, place: Place) -> k.Statement:
        known = [helper for helper, needs in self.helpers if place.allows(needs)]
        if known and self.chance(0.6):
            helper = self.dice.choice(known)
        else:
            level = place.level if place.level <= 1 else VARYING
            needs = Place(level, returns=level, is_thinned=place.is_thinned, in_tile=place.in_tile,
                          depth=place.depth + 1, loops=place.loops)  # fmt: skip
            helper = k.Function(self.new_name("helper"), self.chance(0.5), self.function_body(needs, is_kernel=False))
            self.helpers.append((helper, needs))
        return k.Call(self.dice.choice(k.VARYING), helper, self.expression(place, VARYING, 1))


def generate(seed: int, width: int) -> k.Kernel:
    """The same kernel for the same seed and sub-group size, whatever else is in its batch."""
    return Generator(seed, width).kernel()

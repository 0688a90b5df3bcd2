"""Runs a kernel one statement at a time for a whole work-group, and gives the memory that it should leave.

Each statement is run for a list of work-items. A tangle is those of the list that share a sub-group.
"""

import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import assert_never

import kernel_syntax as k
from collective_reference import WORD, Meeting, ValueType, fold_64, mix, scramble

Items = list[int]  # Local linear ids, in order.
Values = dict[int, int]  # By work-item.

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "^": operator.xor,
    "&": operator.and_,
    "|": operator.or_,
    "<": operator.lt,
    "==": operator.eq,
    "!=": operator.ne,
    ">>": lambda a, b: a >> b % 32,
    "<<": lambda a, b: a << b % 32,
    "/": lambda a, b: a // (b | 1),
    "%": lambda a, b: a % (b | 1),
}


@dataclass
class Membership:
    members: Items
    group_id: int


@dataclass
class Frame:
    """One call of a function."""

    variables: dict[str, Values]
    arrays: dict[int, list[int]]
    groups: dict[str, dict[int, Membership]] = field(default_factory=dict)
    jumped: dict[str, Items] = field(default_factory=lambda: defaultdict(list))
    results: Values = field(default_factory=dict)


class Memory:
    def __init__(self, kernel: k.Kernel) -> None:
        self.items = math.prod(kernel.local_range) * math.prod(kernel.group_range)
        self.digests = self.items * [0]
        self.cells = k.PLANES * self.items * [0]
        self.sums = k.COUNTERS * [0]
        self.maxima = k.COUNTERS * [0]


def split(items: Items, key: Callable[[int], Hashable]) -> list[Items]:
    """The parts come in the order of their first members."""
    parts = defaultdict(list)
    for item in items:
        parts[key(item)].append(item)
    return list(parts.values())


class WorkGroup:
    def __init__(self, kernel: k.Kernel, group_id: int, width: int, memory: Memory) -> None:
        self.kernel, self.group_id, self.width, self.memory = kernel, group_id, width, memory
        self.all = list(range(math.prod(kernel.local_range)))
        self.digests = dict.fromkeys(self.all, kernel.seed % WORD)
        self.tile: Values = {}
        self.frames: list[Frame] = []

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def run(self) -> None:
        start = {
            "u": dict.fromkeys(self.all, scramble((self.kernel.seed + self.group_id) % WORD)),
            "s": {item: scramble(item // self.width + 7 * self.group_id + 1) for item in self.all},
            "x": {item: scramble(self.global_id(item) + 1) for item in self.all},
        }
        for item, result in self.call(self.kernel.main, start).items():
            self.memory.digests[self.global_id(item)] = mix(self.digests[item], result)

    def global_id(self, item: int) -> int:
        columns, groups_across = self.kernel.local_range[-1], self.kernel.group_range[-1]
        row = self.group_id // groups_across * (len(self.all) // columns) + item // columns
        return (row * groups_across + self.group_id % groups_across) * columns + item % columns

    def call(self, function: k.Function, arguments: dict[str, Values]) -> Values:
        x = arguments["x"]
        variables = arguments | {"y": {item: x[item] ^ 5 for item in x}, "z": dict.fromkeys(x, 3)}
        self.frames.append(Frame(variables, {item: [x[item], 1, 2, 3, 4] for item in x}))
        self.execute([*function.body, k.Jump("return")], list(x))
        return self.frames.pop().results

    def absorb(self, values: Values) -> None:
        for item, value in values.items():
            self.digests[item] = mix(self.digests[item], value)

    def tangles(self, items: Items) -> list[Items]:
        return split(items, lambda item: item // self.width)

    def groups_named(self, name: str, items: Items) -> list[Items]:
        if name == k.WORK_GROUP:
            assert items == self.all, "the generator broke the rules of a work-group"
            return [items]
        if name in (k.SUB_GROUP, k.NEW_TANGLE):
            return self.tangles(items)
        declared = self.frame.groups[name]
        groups = split(items, lambda item: declared[item].members[0])
        assert all(each == declared[each[0]].members for each in groups), "the generator broke up a group"
        return groups

    def where(self, condition: k.Expression, items: Items) -> tuple[Items, Items]:
        holds = self.evaluate(condition, items)
        return [item for item in items if holds[item]], [item for item in items if not holds[item]]

    def evaluate(self, expression: k.Expression, items: Items) -> Values:
        match expression:
            case k.Constant(value):
                return dict.fromkeys(items, value)
            case k.Variable(name):
                return {item: self.frame.variables[name][item] for item in items}
            case k.Position(what):
                return {item: self.position(what, item) for item in items}
            case k.Binary("&&", left, right):
                return self.evaluate(k.Choice(left, right, k.Constant(0)), items)
            case k.Binary("||", left, right):
                return self.evaluate(k.Choice(left, k.Constant(1), right), items)
            case k.Binary(name, left, right):
                first, second = self.evaluate(left, items), self.evaluate(right, items)
                return {item: ARITHMETIC[name](first[item], second[item]) % WORD for item in items}
            case k.Below(value, bound):
                return {item: scramble(each) % bound for item, each in self.evaluate(value, items).items()}
            case k.Choice(condition, then, otherwise):
                yes, no = self.where(condition, items)
                return self.evaluate(then, yes) | self.evaluate(otherwise, no)
            case k.Load(source, index):
                return {item: self.load(source, item, at) for item, at in self.evaluate(index, items).items()}
            case k.Apply(name, argument):
                return {item: self.apply(name, item, each) for item, each in self.evaluate(argument, items).items()}
            case k.TangleDigest():
                masks = [(each, sum(1 << item % self.width for item in each)) for each in self.tangles(items)]
                return {item: fold_64(mask) for members, mask in masks for item in members}
            case k.GroupFact(group, what):
                return {item: self.fact(what, item, self.frame.groups[group][item]) for item in items}
            case _:
                assert_never(expression)

    def position(self, what: str, item: int) -> int:
        if what == "global_id":
            return self.global_id(item)
        known = {"local_id": item, "last_local_id": item % self.kernel.local_range[-1], "lane": item % self.width,
                 "sub_group_id": item // self.width, "group_id": self.group_id}  # fmt: skip
        return known[what]

    def load(self, source: str, item: int, index: int) -> int:
        if source == "input":
            return scramble(index % k.INPUT_SIZE + 99)
        return self.frame.arrays[item][index % k.ARRAY_SIZE] if source == "array" else self.tile[index % len(self.all)]

    def apply(self, function: str, item: int, argument: int) -> int:
        own_id = self.global_id(item)
        return {
            "byte_member": self.load("input", item, own_id) >> 8 * (argument % 4) & 0xFF,
            "word_member": self.load("input", item, 2 * item + argument % 2),
            "recursion": 1 << argument % 5,
            "through_half": argument % 500 * 3 + 1,
            "wide_quotient": ((own_id << argument % 2 * 33) + 5) // (argument % 77 + 1) % WORD,
        }[function]

    @staticmethod
    def fact(what: str, item: int, own: Membership) -> int:
        if what == "get_group_linear_id":
            return own.group_id
        return own.members.index(item) if what == "get_local_linear_id" else len(own.members)

    def execute(self, block: k.Block, items: Items) -> Items:
        """Returns those that run off the end of the block."""
        for statement in block:
            if items:
                items = sorted(self.step(statement, items))
        return items

    def step(self, statement: k.Statement, items: Items) -> Items:
        variables = self.frame.variables
        match statement:
            case k.Assign(name, value):
                variables[name] |= self.evaluate(value, items)
            case k.Store(target, index, value):
                indices, values = self.evaluate(index, items), self.evaluate(value, items)
                for item in items:
                    self.store(target, item, indices[item], values[item])
            case k.Collective():
                self.collective(statement, items)
            case k.If(condition, then, otherwise):
                yes, no = self.where(condition, items)
                return self.execute(then, yes) + self.execute(otherwise, no)
            case k.Switch():
                return self.switch(statement, items)
            case k.Loop():
                return self.loop(statement, items)
            case k.Jump("return"):
                for item in items:
                    own = [variables[name][item] for name in k.UNIFORM + k.VARYING] + self.frame.arrays[item]
                    self.frame.results[item] = sum((2 * i + 1) * each for i, each in enumerate(own)) % WORD
                return []
            case k.Jump(kind):
                self.frame.jumped[kind] += items
                return []
            case k.Partition():
                self.frame.groups[statement.name] = self.partition(statement, items)
                return self.execute(statement.body, items)
            case k.Tile(value, body):
                self.tile = self.evaluate(value, self.groups_named(k.WORK_GROUP, items)[0])
                return self.execute(body, items)
            case k.Guarded(mark, body):
                left = self.execute(body, items)
                self.absorb(dict.fromkeys(items, mark))
                return left
            case k.Call(result, helper, argument):
                passed = {name: self.evaluate(k.Variable(name), items) for name in k.UNIFORM}
                x = dict(sorted(self.evaluate(argument, items).items()))
                variables[result] |= self.call(helper, passed | {"x": x})
                self.absorb({item: variables[result][item] for item in items})
            case _:
                assert_never(statement)
        return items

    def store(self, target: str, item: int, index: int, value: int) -> None:
        memory = self.memory
        cell = index % k.PLANES * memory.items + self.global_id(item) * self.kernel.scatter_stride % memory.items
        if target == "array":
            self.frame.arrays[item][index % k.ARRAY_SIZE] = value
        elif target == "scatter":
            memory.cells[cell] = value
        elif target == "own_atomic":
            self.absorb({item: memory.cells[cell]})
            memory.cells[cell] ^= value
        elif target in ("atomic_add", "retry_add"):
            memory.sums[index % k.COUNTERS] = (memory.sums[index % k.COUNTERS] + value) % WORD
        else:
            memory.maxima[index % k.COUNTERS] = max(memory.maxima[index % k.COUNTERS], value)

    def collective(self, call: k.Collective, items: Items) -> None:
        words, arguments = self.evaluate(call.value, items), self.evaluate(call.argument, items)
        for members in self.groups_named(call.group, items):
            lanes = [item % self.width for item in members]
            meeting = Meeting(ValueType(call.value_type), call.operator, lanes, [words[item] for item in members],
                              [arguments[item] for item in members], self.width)  # fmt: skip
            results = dict(zip(members, meeting.results(call.function), strict=True))
            self.frame.variables[call.result] |= results
            self.absorb(results)

    def switch(self, switch: k.Switch, items: Items) -> Items:
        values = self.evaluate(switch.value, items)
        labels = [label for label, _ in switch.cases]
        chosen = {item: values[item] if values[item] in labels else None for item in items}
        jumped = self.frame.jumped
        outer, jumped["break"] = jumped["break"], []
        falling: Items = []
        for label, body in switch.cases:
            falling = self.execute(body, sorted(falling + [item for item in items if chosen[item] == label]))
        done, jumped["break"] = jumped["break"], outer
        return done + falling + [item for item in items if chosen[item] not in labels]

    def loop(self, loop: k.Loop, items: Items) -> Items:
        counts = self.evaluate(loop.count, items)
        jumped = self.frame.jumped
        outer = {kind: jumped.pop(kind, []) for kind in ("break", "continue")}
        done: Items = []
        for turn in itertools.count():
            self.frame.variables[loop.counter] = dict.fromkeys(items, turn)
            is_first_of_do = loop.form == "do" and turn == 0
            finished = [item for item in items if turn >= counts[item] and not is_first_of_do]
            items = [item for item in items if item not in finished]
            if loop.form == "retry":
                done += self.execute(loop.body, finished)
            else:
                done += finished
                items = sorted(self.execute(loop.body, items) + jumped.pop("continue", []))
            if not items:
                break
        done += jumped["break"]
        jumped.update(outer)
        return done

    def partition(self, partition: k.Partition, items: Items) -> dict[int, Membership]:
        if partition.kind == "tangle":
            return {item: Membership(members, 0) for members in self.tangles(items) for item in members}
        keys = self.evaluate(partition.key, items)
        memberships: dict[int, Membership] = {}
        for parent in self.groups_named(partition.parent, items):
            if partition.kind == "chunk":
                keys = {item: rank // partition.size for rank, item in enumerate(parent)}
            for number, members in enumerate(split(parent, keys.__getitem__)):
                own = Membership(members, keys[members[0]] if partition.kind == "binary" else number)
                memberships |= dict.fromkeys(members, own)
        return memberships


def expected_memory(kernel: k.Kernel, width: int) -> list[int]:
    """In the order that harness.hpp lays it out."""
    memory = Memory(kernel)
    for group_id in range(math.prod(kernel.group_range)):
        WorkGroup(kernel, group_id, width, memory).run()
    return memory.digests + memory.cells + memory.sums + memory.maxima

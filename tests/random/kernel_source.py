"""Writes kernels as C++, over harness.hpp and collectives.hpp."""

import textwrap
from collections.abc import Iterator
from typing import assert_never

import kernel_syntax as k
from lockstep_interpreter import expected_memory

RETURN = "return summary(u, s, x, y, z, array);"


def expression(node: k.Expression) -> str:
    match node:
        case k.Constant(value):
            return f"{value}U"
        case k.Variable(name):
            return name
        case k.Position(what):
            return f"at.{what}()"
        case k.Binary(operator, left, right):
            guard = " % 32" if operator in ("<<", ">>") else " | 1" if operator in ("/", "%") else ""
            second = f"({expression(right)}{guard})" if guard else expression(right)
            return f"({expression(left)} {operator} {second})"
        case k.Below(value, bound):
            return f"(scramble({expression(value)}) % {bound})"
        case k.Choice(condition, then, otherwise):
            return f"({expression(condition)} ? {expression(then)} : {expression(otherwise)})"
        case k.Load("array", index):
            return f"array[{expression(index)} % {k.ARRAY_SIZE}]"
        case k.Load(source, index):
            return f"at.{source}({expression(index)})"
        case k.Apply(name, argument):
            return f"at.{name}({expression(argument)})"
        case k.TangleDigest():
            return f"digest_of(lanes_of({k.NEW_TANGLE}))"
        case k.GroupFact(group, what):
            return f"{group}.{what}()"
        case _:
            assert_never(node)


def braces(head: str, body: k.Block, first: str = "", last: str = "", tail: str = "") -> Iterator[str]:
    yield f"{head} {{".lstrip()
    lines = [first, *(line for each in body for line in statement(each)), last]
    yield from (f"  {line}" for line in lines if line)
    yield f"}}{tail}"


def loop(node: k.Loop) -> Iterator[str]:
    i, count = node.counter, f"{node.counter}_count"
    yield f"const word {count} = {expression(node.count)};"
    if node.form == "for":
        yield from braces(f"for (word {i} = 0; {i} < {count}; ++{i})", node.body)
    elif node.form == "do":
        yield f"word {i} = 0;"
        yield from braces("do", node.body, tail=f" while (++{i} < {count});")
    else:
        yield f"word {i} = ~0U;"
        if node.form == "while":
            yield from braces(f"while (++{i} < {count})", node.body)
        elif node.form == "endless":
            yield from braces("for (;;)", node.body, first=f"if (++{i} >= {count}) break;")
        else:
            yield from braces("while (true)", node.body, first=f"if (++{i} < {count}) continue;", last="break;")


def partition(node: k.Partition) -> str:
    return {
        "tangle": k.NEW_TANGLE,
        "chunk": f"exp::chunked_partition<{node.size}>({node.parent})",
        "binary": f"exp::binary_partition({node.parent}, {expression(node.key)} != 0)",
        "labeled": f"cohort::labeled_partition({node.parent}, {expression(node.key)})",
    }[node.kind]


def statement(node: k.Statement) -> Iterator[str]:
    match node:
        case k.Assign(name, value):
            yield f"{name} = {expression(value)};"
        case k.Store("array", index, value):
            yield f"array[{expression(index)} % {k.ARRAY_SIZE}] = {expression(value)};"
        case k.Store(target, index, value):
            yield f"at.{target}({expression(index)}, {expression(value)});"
        case k.Collective(result, function, group, value_type, operator, value, argument):
            op = "compose" if operator == "compose" else f"sycl::{operator}<{value_type}>"
            call = f"meet<{value_type}, {op}>(at, {group}, {expression(value)}, {expression(argument)}).{function}()"
            yield f"{result} = at.absorb({call});"
        case k.If(condition, then, otherwise):
            yield from braces(f"if ({expression(condition)})", then)
            if otherwise:
                yield from braces("else", otherwise)
        case k.Switch(value, cases):
            yield f"switch ({expression(value)}) {{"
            for label, body in cases:
                yield from (f"  {line}" for line in braces("default:" if label is None else f"case {label}:", body))
            yield "}"
        case k.Loop():
            yield from loop(node)
        case k.Jump(kind):
            yield RETURN if kind == "return" else f"{kind};"
        case k.Partition():
            yield from braces("", node.body, first=f"const auto {node.name} = {partition(node)};")
        case k.Tile(value, body):
            barrier = f"sycl::group_barrier({k.WORK_GROUP});"
            yield f"at.fill_tile({expression(value)});"
            yield from braces("", body, first=barrier, last=barrier)
        case k.Guarded(mark, body):
            yield from braces("", body, first=f"const absorb_at_exit guard(at, {mark}U);")
        case k.Call(result, helper, argument):
            yield f"{result} = at.absorb({helper.name}(at, u, s, {expression(argument)}));"
        case _:
            assert_never(node)


def function(node: k.Function) -> Iterator[str]:
    head = "inline" if node.is_inlined else "[[gnu::noinline]]"
    head += f" word {node.name}(item& at, word u, word s, word x)"
    yield from braces(head, node.body, first="word y = x ^ 5, z = 3, array[] = {x, 1, 2, 3, 4};", last=RETURN)


def kernel(node: k.Kernel, width: int) -> Iterator[str]:
    def listed(numbers: tuple[int, ...] | list[int]) -> str:
        return ", ".join(map(str, numbers))

    dimensions = len(node.local_range)
    yield f"namespace seed_{node.seed} {{"
    yield f"using item = work_item<{dimensions}>;"
    for each in (*node.helpers, node.main):
        yield from function(each)
    yield "const word expected[] = {"
    yield from textwrap.wrap(listed(expected_memory(node, width)), 2000)
    yield "};"
    shape = f"{{{listed(node.group_range)}}}, {{{listed(node.local_range)}}}"
    check = f"check<{dimensions}, {width}, kernel>({node.seed}U, {shape}, {node.scatter_stride}, expected)"
    yield f"bool run() {{ return {check}; }}"
    yield "}"


def program(kernels: list[k.Kernel], width: int) -> str:
    lines = ['#include "collectives.hpp"', "using namespace random_kernels;", "namespace random_kernels {"]
    lines += [line for each in kernels for line in kernel(each, width)]
    entries = ", ".join(f"{{{each.seed}U, seed_{each.seed}::run}}" for each in kernels)
    lines += ["}", f"int main(int argc, char** argv) {{ return run_batch(argc, argv, {width}, {{{entries}}}); }}"]
    return "\n".join(lines) + "\n"

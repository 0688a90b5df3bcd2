"""Finds barriers that not all work-items of a work-group might reach. On an Intel GPU such a kernel hangs.

It reads spirv-dis's text, and shares nothing with the plugin. Like the plugin, it takes a load from one address
for the same in every work-item.
"""

import re
from dataclasses import dataclass, field

OWN_IDS = ("LocalInvocationId", "GlobalInvocationId", "SubgroupLocalInvocationId")
OWN_RESULTS = ("OpAtomic", "OpGroupNonUniform", "OpFunctionCall")
EXIT = "exit"


@dataclass
class Instruction:
    result: str
    opcode: str
    operands: list[str]


@dataclass
class Block:
    instructions: list[Instruction] = field(default_factory=list)
    successors: list[str] = field(default_factory=list)


def parse(text: str) -> list[Instruction]:
    lines = re.findall(r"(?m)^\s*(?:(%\w+) = )?(Op\w+)(.*)$", text)
    return [Instruction(result, opcode, operands.split()) for result, opcode, operands in lines]


def blocks_of(instructions: list[Instruction]) -> dict[str, Block]:
    blocks: dict[str, Block] = {}
    block = Block()
    for each in instructions:
        if each.opcode == "OpLabel":
            block = blocks[each.result] = Block()
        elif each.opcode != "OpFunctionEnd":
            block.instructions.append(each)
        else:
            block = Block()
    dead_ends = {name for name, block in blocks.items() if block.instructions[-1].opcode == "OpUnreachable"}
    for block in blocks.values():
        last = block.instructions[-1]
        block.successors = [each for each in last.operands if each in blocks and each not in dead_ends]
        if last.opcode.startswith("OpReturn"):
            block.successors = [EXIT]
    return blocks


def post_dominators(blocks: dict[str, Block]) -> dict[str, frozenset[str]]:
    everything = frozenset(blocks) | {EXIT}
    found = dict.fromkeys(blocks, everything) | {EXIT: frozenset({EXIT})}
    has_changed = True
    while has_changed:
        has_changed = False
        for name, block in reversed(blocks.items()):
            common = everything.intersection(*(found[each] for each in block.successors)) | {name}
            has_changed |= common != found[name]
            found[name] = common
    return found


def until_all_meet(fork: str, blocks: dict[str, Block], joins: frozenset[str]) -> set[str]:
    reached: set[str] = set()
    left = list(blocks[fork].successors)
    while left:
        if (name := left.pop()) not in reached and (name == fork or name not in joins):
            reached.add(name)
            left += blocks[name].successors
    return reached


def partial_barriers(text: str) -> int:
    """How many the kernel of this module has."""
    instructions = parse(text)
    constants = {each.result: each.operands[-1] for each in instructions if each.opcode == "OpConstant"}

    def waits_for_work_group(each: Instruction) -> bool:
        return each.opcode in ("OpControlBarrier", "OpGroupAny") and constants[each.operands[bool(each.result)]] == "2"

    if not any(each.opcode == "OpEntryPoint" for each in instructions) or not any(map(waits_for_work_group, instructions)):
        return 0
    own = {each.operands[0] for each in instructions if each.opcode == "OpDecorate" and each.operands[-1] in OWN_IDS}
    own |= {each.result for each in instructions if each.opcode == "OpVariable" and each.operands[1] == "Function"}
    own |= {each.result for each in instructions if each.result and each.opcode.startswith(OWN_RESULTS)}
    blocks = blocks_of(instructions)
    joins = post_dominators(blocks)
    forks: set[str] = set()
    partial: set[str] = set()
    count = -1
    while count != len(own) + len(forks):
        count = len(own) + len(forks)
        for name, block in blocks.items():
            for each in block.instructions:
                comes_by_own_way = name in partial or (
                    each.opcode == "OpPhi" and len((forks | partial).intersection(each.operands)) > 1
                )
                differs = comes_by_own_way or (each.opcode != "OpGroupAny" and not own.isdisjoint(each.operands))
                if differs and each.result:
                    own.add(each.result)
                elif differs and each is block.instructions[-1] and len(block.successors) > 1 and name not in forks:
                    forks.add(name)
                    partial |= until_all_meet(name, blocks, joins[name])
    return sum(waits_for_work_group(each) for name in partial for each in blocks[name].instructions)

"""Works out what a kernel with no branch stores, from its PTX and the bytes of its captures."""

import re


def capture_bytes(ptx: str) -> dict[str, int]:
    """The size of each kernel's second parameter."""
    return {name: int(size) for name, size in re.findall(r"\.b8 (\w+)_param_1\[(\d+)\]", ptx)}


def stores_of(ptx: str, symbol: str, captures: bytes) -> dict[int, int]:
    """Each word that the kernel stores, by its address."""
    code = ptx[ptx.index(f".entry {symbol}(") :]
    code = re.sub(r"griddepcontrol.wait;.*?bra.uni[^;]*;", "", code, count=1, flags=re.DOTALL)  # A branch never taken.
    known = {f"{symbol}_param_1": 0}
    stored = {}

    def value(operand: str) -> int:
        return sum(known[part] if part in known else int(part.rstrip("U"), 0) for part in operand.strip("[]").split("+"))

    for opcode, text in re.findall(r"^\t([a-z][\w.]*) \t(.*);", code[: code.index("ret;")], re.MULTILINE):
        name, *_, kind = opcode.split(".")
        bits = int(kind[1:])
        *targets, last = re.findall(r"[^\s,{}]+", text)
        if opcode.startswith("ld.param"):
            for index, target in enumerate(targets):
                start = value(last) + index * bits // 8
                known[target] = int.from_bytes(captures[start : start + bits // 8], "little", signed=kind[0] == "s")
        elif name in ("mov", "cvta", "cvt"):
            known[targets[0]] = value(last) % (1 << bits)
        elif name in ("and", "shr"):
            left, right = value(targets[1]), value(last)
            known[targets[0]] = left & right if name == "and" else left >> right
        elif name == "bfe":
            known[targets[0]] = (value(targets[1]) >> value(targets[2])) % (1 << value(last))
        elif name == "prmt":
            sources = (value(targets[1]) % 2**32 + (value(targets[2]) << 32)).to_bytes(8, "little")
            chosen = [sources[int(digit)] for digit in f"{value(last):04x}"]  # No value has a sign to extend.
            known[targets[0]] = int.from_bytes(chosen, "big")
        elif name == "st" and bits == 64:
            for index, source in enumerate([*targets[1:], last]):
                stored[value(targets[0]) + 8 * index] = value(source)
        else:
            raise ValueError(f"{symbol} has an instruction that is not understood: {opcode} {text}")
    return stored

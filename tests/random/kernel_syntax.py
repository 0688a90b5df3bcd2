"""The language of the random kernels. Every variable and expression is a 32-bit unsigned number."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

INPUT_SIZE = 256
ARRAY_SIZE = 5
COUNTERS = 4
PLANES = 2

# Expressions


@dataclass
class Constant:
    value: int


@dataclass
class Variable:
    name: str


@dataclass
class Position:
    what: Literal["global_id", "local_id", "last_local_id", "lane", "sub_group_id", "group_id"]


@dataclass
class Binary:
    """A divisor has its lowest bit set first, and a shift is taken modulo 32."""

    operator: Literal["+", "-", "*", "^", "&", "|", ">>", "<<", "/", "%", "<", "==", "!=", "&&", "||"]
    left: Expression
    right: Expression


@dataclass
class Below:
    """A number below `bound` that depends on every bit of `value`."""

    value: Expression
    bound: int


@dataclass
class Choice:
    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass
class Load:
    """The tile is local memory, and is read only within a `Tile`. The index wraps around."""

    source: Literal["input", "array", "tile"]
    index: Expression


@dataclass
class Apply:
    """A function of harness.hpp that vector code has a way of its own for."""

    function: Literal["byte_member", "word_member", "recursion", "through_half", "wide_quotient"]
    argument: Expression


@dataclass
class TangleDigest:
    """Depends on every lane of a tangle that is formed within the expression."""


@dataclass
class GroupFact:
    group: str
    what: Literal["get_local_linear_id", "get_local_linear_range", "get_group_linear_id"]


Expression = Constant | Variable | Position | Binary | Below | Choice | Load | Apply | TangleDigest | GroupFact

# Statements

WORK_GROUP = "at.work_group()"
SUB_GROUP = "at.sub_group()"
NEW_TANGLE = "at.tangle()"


@dataclass
class Assign:
    name: str
    value: Expression


@dataclass
class Store:
    """`scatter` and `own_atomic` use a cell that no other work-item does; the counters are shared."""

    target: Literal["array", "scatter", "own_atomic", "atomic_add", "retry_add", "atomic_max"]
    index: Expression
    value: Expression


@dataclass
class Collective:
    """One of the functions in collectives.hpp. The result goes to `result`, and into the work-item's digest."""

    result: str
    function: str
    group: str
    value_type: str
    operator: str
    value: Expression
    argument: Expression


@dataclass
class If:
    condition: Expression
    then: Block
    otherwise: Block


@dataclass
class Switch:
    """A case falls through unless it ends in a jump. None labels the default."""

    value: Expression
    cases: list[tuple[int | None, Block]]


@dataclass
class Loop:
    """`retry` goes round `count` times with nothing to do, and then runs its body once."""

    form: Literal["for", "while", "do", "endless", "retry"]
    counter: str
    count: Expression
    body: Block


@dataclass
class Jump:
    kind: Literal["break", "continue", "return"]


@dataclass
class Partition:
    """Declares a group for its body. `key` is the predicate or the label, and `size` is a chunk's."""

    name: str
    kind: Literal["chunk", "binary", "labeled", "tangle"]
    parent: str
    key: Expression
    size: int
    body: Block


@dataclass
class Tile:
    """Each work-item stores a value in local memory. Barriers stand before and after the body."""

    value: Expression
    body: Block


@dataclass
class Guarded:
    """A scope with a destructor, which adds `mark` to the digest."""

    mark: int
    body: Block


@dataclass
class Call:
    result: str
    helper: Function
    argument: Expression


Statement = Assign | Store | Collective | If | Switch | Loop | Jump | Partition | Tile | Guarded | Call
Block = list[Statement]

# Each function has these variables. The first two are alike throughout the work-group and the sub-group.
UNIFORM = ("u", "s")
VARYING = ("x", "y", "z")


@dataclass
class Function:
    name: str
    is_inlined: bool
    body: Block


@dataclass
class Kernel:
    seed: int
    local_range: tuple[int, ...]
    group_range: tuple[int, ...]
    scatter_stride: int
    helpers: list[Function]
    main: Function

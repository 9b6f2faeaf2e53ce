"""What is left of a program once its types are erased: the input of code generation.

Every call here passes exactly the arguments that its target takes. Erasure has already spelled out currying, with
lambdas of one parameter, and has turned each dictionary it knows into a direct call.
"""

from pellucid.ir.definitions import Function, Group
from pellucid.ir.expressions import (
    UNIT,
    Apply,
    Arm,
    Assert,
    Block,
    BoxCall,
    Builtin,
    Call,
    Code,
    Collection,
    Constant,
    Construct,
    Dispatch,
    Entry,
    ErasedType,
    Field,
    Hole,
    If,
    Index,
    Jump,
    Lambda,
    Let,
    Match,
    Node,
    Numeral,
    Pack,
    Read,
    Slot,
    Static,
    Strict,
    Try,
    Tuple,
    While,
    Witnesses,
)
from pellucid.ir.names import Descriptor, Global, Interface, Local, Mode, Variant
from pellucid.ir.patterns import Bind, IsConstant, IsTuple, IsVariant, Pattern
from pellucid.ir.stages import (
    Assign,
    Borrow,
    Each,
    Erased,
    ErasedStatement,
    Expr,
    Finally,
    For,
    Leaf,
    Lent,
    Move,
    Operation,
    Owning,
    Plain,
    Rescue,
    Set,
    Statement,
    Step,
    layers,
    reads,
    uncurried,
)

__all__ = [
    "Apply", "Arm", "Assert", "Assign", "Bind", "Block", "Borrow", "BoxCall", "Builtin", "Call", "Code", "Collection",
    "Constant", "Construct", "Descriptor", "Dispatch", "Each", "Entry", "Erased", "ErasedStatement", "ErasedType",
    "Expr", "Field", "Finally", "For", "Function", "Global", "Group", "Hole", "If", "Index", "Interface",
    "IsConstant", "IsTuple", "IsVariant", "Jump", "Lambda", "Leaf", "Lent", "Let", "Local", "Match", "Mode", "Move",
    "Node", "Numeral", "Operation", "Owning", "Pack", "Pattern", "Plain", "Read", "Rescue", "Set", "Slot", "Statement",
    "Static", "Step", "Strict", "Try", "Tuple", "UNIT", "Variant", "While", "Witnesses", "layers", "reads",
    "uncurried",
]  # fmt: skip

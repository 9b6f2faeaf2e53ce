"""What a declaration compiles to."""

from dataclasses import dataclass

from pellucid.ir.names import Global, Local, Variant
from pellucid.ir.stages import Expr
from pellucid.source import Span


@dataclass(slots=True, eq=False)
class Function:
    """A `constant` has no parameters, and keeps the result of its first call."""

    name: Global
    parameters: list[Local]
    body: Expr
    constant: bool
    span: Span
    handles_owners: bool = False


@dataclass(slots=True, eq=False)
class Group:
    """What one declaration compiles to. Tail calls among its functions use no stack."""

    variants: list[Variant]
    functions: list[Function]

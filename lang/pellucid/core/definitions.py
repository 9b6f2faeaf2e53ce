"""What elaboration leaves, and all that later stages see. Nothing here points back at the elaborator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pellucid.core.symbols import Function
from pellucid.core.terms import Hole, Term
from pellucid.core.values import Value
from pellucid.core.variables import Variable


@dataclass(frozen=True, eq=False)
class Typing:
    """The type of each expression of one declaration or statement, and those whose types are `owned`.

    `relied_on` are the calls that its types took to give the same answer twice.
    """

    types: Mapping[Term, Value]
    owned: frozenset[Term]
    relied_on: list[Value]
    holes: Sequence[Hole]
    # It has a hole, or uses something that depends on one.
    is_unfinished: bool


@dataclass(frozen=True, eq=False)
class Definition:
    """`body` lies under the symbol's parameters, and has no metavariable in it."""

    symbol: Function
    body: Term
    typing: Typing


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement, with the variables that it leaves in scope."""

    term: Term
    type: Value
    bound: list[Variable]
    typing: Typing

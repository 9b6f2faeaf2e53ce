"""Variables, and the unknowns that unification solves."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pellucid import ir
from pellucid.core.conduct import Holding
from pellucid.source import Span
from pellucid.syntax.tree import Mode, Plicity

if TYPE_CHECKING:
    from pellucid.core.terms import Term
    from pellucid.core.values import Env, Lazy, Value

NOWHERE = sys.maxsize
"""The level of a variable that no scope holds, so that no unknown's solution may mention it."""


@dataclass(slots=True, eq=False)
class Variable:
    """One binder, shared by the term that binds it and by the values that mention it.

    `level` counts the variables bound outside it, and `depth` the blocks. A variable that is not `positional` has no
    slot in the environment: it is a top-level variable, or it stands for one evaluation of an expression.
    """

    name: str
    type: Value
    plicity: Plicity = "explicit"
    erased: bool = False
    mode: Mode = "value"
    span: Span | None = None
    level: int = NOWHERE
    depth: int = 0
    positional: bool = True
    mutable: bool = False
    # Its type is owned. This is set once the declaration around it has been checked.
    owned: bool = False
    # It is a further parameter of the same `fn` as the variable before it.
    continues: bool = False
    # A parameter of a function type notes whether the rest of that type mentions it.
    in_type: bool = False
    mentioned: bool = False
    # What a `let` bound it to, or what the pattern that bound it took apart.
    definition: Lazy | None = None
    part_of: Lazy | None = None
    # For an implicit argument in a pattern, the value that the subject's type shows it to have.
    forced_to: Value | None = None
    # The expression that it stands for, with the environment of that expression.
    stands_for: tuple[Term, Env] | None = None
    link: ir.Global | None = None
    # For a top-level variable, once its statement has been checked.
    holding: Holding | None = None
    trust: Holding | None = None

    @property
    def changes(self) -> bool:
        return self.mutable or self.mode == "&mut"

    @property
    def names_call(self) -> bool:
        """Whether it is the answer to one call of a variable. Only if that is pure does it equal the call itself."""
        return self.definition is not None and self.definition.calls_variable()

    def like(self, type: Value, name: str | None = None, span: Span | None = None) -> Variable:
        """A new variable that is passed in the same way as this one."""
        name = self.name if name is None else name
        variable = Variable(name, type, self.plicity, self.erased, self.mode, span or self.span)
        variable.mentioned = self.mentioned
        return variable


@dataclass(slots=True, eq=False)
class Rewrite:
    """A call whose result a branch has learned. It is `used` once some type has needed that."""

    call: Value
    used: bool = False


Refinements = Mapping[Variable | Rewrite, "Value"]
"""What patterns have taught: the values of variables, and the results of calls."""


@dataclass(slots=True, eq=False)
class Unknown:
    """A term still to be found, which may mention the `level` variables of `env`.

    `solution` is a term in that scope, and `value` is what it evaluates to in `env` itself.
    """

    name: str
    type: Value
    level: int
    depth: int
    env: Env
    # What patterns had taught where it was made.
    refinements: Refinements
    solution: Term | None = None
    value: Value | None = None
    # It holds the place of code that has been written, and is still to be elaborated.
    awaited: bool = False
    # What it is printed as. Only a view that follows unknowns gives them one.
    label: str = ""

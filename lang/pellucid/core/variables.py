"""Variables, and the metavariables that unification solves."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from pellucid import ir
from pellucid.core.conduct import Holding
from pellucid.source import Span
from pellucid.syntax.tree import Mode, Plicity

if TYPE_CHECKING:
    from pellucid.core.terms import Term
    from pellucid.core.values import Env, Lazy, Value


class Place(NamedTuple):
    """Where a variable is bound: inside `level` other variables, and `depth` blocks.

    One that is not `positional` has no slot in the environment: it is a top-level variable, or a skolem.
    """

    level: int
    depth: int
    positional: bool = True


NOWHERE = Place(sys.maxsize, 0)
"""No scope holds it, so no metavariable's solution may mention it."""
OUTERMOST = Place(0, 0, positional=False)


class Provenance(NamedTuple):
    """Where a variable that the checker made, or that a pattern bound, gets its value."""

    # What the pattern took apart, and for an implicit argument the value that the subject's type shows it to have.
    part_of: Lazy | None = None
    forced_to: Value | None = None
    # The expression that it is the skolem of, with the environment of that expression.
    skolem_of: tuple[Term, Env] | None = None


class TopLevel(NamedTuple):
    """What later statements need to know of a top-level variable: its code's name, and what it may hold."""

    link: ir.Global | None = None
    holding: Holding | None = None
    trust: Holding | None = None
    # A term for its value: the statement that bound it, and then the variable.
    origin: Term | None = None
    needs_levels: bool = False


_WRITTEN, _LOCAL = Provenance(), TopLevel()


@dataclass(slots=True, eq=False, repr=False)
class Variable:
    """One binder, shared by the term that binds it and by the values that mention it."""

    name: str
    type: Value
    plicity: Plicity = "explicit"
    erased: bool = False
    mode: Mode = "value"
    span: Span | None = None
    mutable: bool = False
    # It is a further parameter of the same `fn` as the variable before it.
    continues: bool = False

    place: Place = NOWHERE
    provenance: Provenance = _WRITTEN
    top: TopLevel = _LOCAL
    # What a `let` bound it to.
    definition: Lazy | None = None

    # Its type is owned. This is set once the declaration around it has been checked.
    owned: bool = False
    # A parameter of a function type notes whether the rest of that type mentions it.
    in_type: bool = False
    mentioned: bool = False

    def __repr__(self) -> str:
        return f"<Variable {self.name}>"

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


@dataclass(slots=True, eq=False, repr=False)
class Metavariable:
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
    # What it is printed as. Only a view that follows metavariables gives them one.
    label: str = ""

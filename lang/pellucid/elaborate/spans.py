"""The span table: what elaboration found at each place in the text, whether or not the text checks."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pellucid.core.symbols import Symbol
from pellucid.core.values import Value
from pellucid.core.variables import Variable
from pellucid.source import Span
from pellucid.syntax import tree

if TYPE_CHECKING:
    from pellucid.elaborate.scope import Scope

Meaning = Variable | Symbol
"""A field of a record is a variable too: a parameter of the record's constructor."""


@dataclass(eq=False)
class SpanTable:
    """For one declaration or statement. It is kept only if an editor has asked."""

    scopes: dict[tree.Expr, Scope] = field(default_factory=dict)
    """Every expression that was begun."""
    types: dict[tree.Expr, Value] = field(default_factory=dict)
    """Those of them that came to a type."""
    names: dict[Span, tuple[Scope, list[Meaning]]] = field(default_factory=dict)
    """What each name could stand for, where it is bound and where it is used."""
    declared: list[Symbol] = field(default_factory=list)
    chosen: list[tuple[Span, Symbol]] = field(default_factory=list)
    """The symbol that each call or pattern was resolved to."""

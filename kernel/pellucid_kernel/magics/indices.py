"""Magics about what matching teaches the checker, and about why a function ends."""

from pellucid.explain import queries
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views.indices.coverage import coverage_view
from pellucid_kernel.views.indices.refinements import refinements_view
from pellucid_kernel.views.indices.totality import totality_view
from pellucid_kernel.views.indices.universes import universes_view

_SETTING = "type Setting(t : Type) = volume : Setting(Int) | muted : Setting(Bool)\n"


@magic(
    "%refine function",
    "For each branch of each `case`: the equations that it learns, its variables and its goal.",
    f"{_SETTING}def initial(s : Setting(t)) : t do\n  case s do volume -> 5; muted -> false end\nend\n%refine initial",
)
def refine(call: Call) -> None:
    call.show(*[refinements_view(each) for each in queries.refinements(call.session, call.argument)])


@magic("%cover type", "Which constructors can have built a value of a type.", f"{_SETTING}%cover Setting(Int)")
def cover(call: Call) -> None:
    call.show(coverage_view(queries.coverage(call.session, call.argument)))


@magic(
    "%totality function",
    "The recursive calls of a function, and which argument gets smaller in each.",
    "@total\n"
    "def count(xs : List(a)) : Int do\n"
    "  case xs do nil -> 0; cons(_, rest) -> 1 + count(rest) end\n"
    "end\n"
    "%totality count",
)
def totality(call: Call) -> None:
    call.show(*[totality_view(each) for each in queries.totality(call.session, call.argument)])


@magic(
    "%universes name",
    "The universe levels that were inferred for a type or a function, and how they must be ordered.",
    "type Packed = packed(item : Type, item)\n%universes Packed",
)
def universes(call: Call) -> None:
    call.show(*[universes_view(each) for each in queries.universes(call.session, call.argument)])

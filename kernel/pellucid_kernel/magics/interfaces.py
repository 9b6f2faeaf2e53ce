"""Magics about values whose types are hidden: which types can be hidden, behind what, and the objects that result."""

from pellucid.explain import interfaces
from pellucid.explain.heap.roots import roots_of
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views.classes.interfaces import conformance_view, safety_view

_NAMED = 'constraint Named(t) do\n  name : t -> String\nend\ndef name(n : Int) : String do "number" end\n'


@magic(
    "%conforms type : interface",
    "Each requirement of a constraint or a protocol, beside the function that meets it for a type.",
    f"{_NAMED}%conforms Int : Named",
)
def conforms(call: Call) -> None:
    call.show(conformance_view(interfaces.conforms(call.session, call.argument)))


@magic(
    "%safety interface",
    "Whether each requirement can still be called once the type is hidden, by `some` or by `Box`.",
    "constraint Mergeable(t) do\n  size : t -> Int\n  merge : t -> t -> t\nend\n%safety Mergeable",
)
def safety(call: Call) -> None:
    call.show(safety_view(interfaces.safety(call.session, call.argument)))


@magic(
    "%heap [expression, …]",
    "A diagram of the objects behind some values, or behind every variable.",
    f"{_NAMED}let one : some Named = 1\nlet both = [one, 2]\n%heap",
)
def heap(call: Call) -> None:
    with call.session.keeping_results():
        call.cell.runner.show_heap(roots_of(call.session, call.argument))

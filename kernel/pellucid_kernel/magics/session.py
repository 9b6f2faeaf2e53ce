"""Magics about what a session holds."""

from pellucid.explain import queries
from pellucid.explain.heap.snapshots import Numbering
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views.document import note
from pellucid_kernel.views.session.bindings import bindings_view
from pellucid_kernel.views.session.info import info_view
from pellucid_kernel.views.session.standings import standings_view


@magic("%type expression", "The type of an expression, which is not run.", '%type [(1, "one")]')
def type_of(call: Call) -> None:
    call.show(bindings_view(queries.type_of(call.session, call.argument)))


@magic("%info name", "A declaration, with its documentation and where it comes from.", "%info Option")
def info(call: Call) -> None:
    call.show(*[info_view(each) for each in queries.info(call.session, call.argument)])


@magic("%who", "Everything that is in scope, and whether it can be used.", "let width = 80\n%who")
def who(call: Call) -> None:
    call.show(standings_view(queries.who(call.session)))


@magic("%reset", "Forgets every declaration and variable.", "%reset", runs="a reset")
def reset(call: Call) -> None:
    call.cell.runner.magic_state.clear()
    call.cell.runner.numbering = Numbering()
    call.session.reset()
    call.show(note("The session is empty again."))

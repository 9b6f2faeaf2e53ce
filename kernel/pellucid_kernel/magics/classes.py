"""Magics about classes, their instances and the search for one."""

from pellucid.explain import queries
from pellucid.reports import ClassRecord
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views.classes.bridge import bridge_view
from pellucid_kernel.views.classes.dictionary import dictionary_view, record_view
from pellucid_kernel.views.classes.instances import instances_view
from pellucid_kernel.views.classes.search import search_view


@magic(
    "%dict class-or-instance",
    "The record that a class generates, or the dictionary of one of its instances.",
    "%dict Ord\n%dict Ord(Int)",
)
def dictionary(call: Call) -> None:
    found = queries.dictionary(call.session, call.argument)
    call.show(record_view(found) if isinstance(found, ClassRecord) else dictionary_view(found))


@magic("%search goal", "How instance search finds a dictionary, or where it fails.", "%search Show(List(Option(Int)))")
def search(call: Call) -> None:
    call.show(search_view(queries.search(call.session, call.argument)))


@magic("%instances [class]", "The instances of one class, or of all.", "%instances Num")
def instances(call: Call) -> None:
    call.show(instances_view(queries.instances(call.session, call.argument)))


@magic(
    "%bridge class",
    "The Python that a `@protocol` class generates.",
    "@protocol\n"
    "class Weigh(a : Type) do\n"
    "  weigh : a -> Int\n"
    "end\n"
    "instance Weigh(Int) do def weigh(n) do n end end\n"
    "%bridge Weigh",
)
def bridge(call: Call) -> None:
    call.show(bridge_view(queries.bridge(call.session, call.argument)))

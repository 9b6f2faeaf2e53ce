"""A term beside what it reduces to, and what keeps it from reducing further."""

from pellucid.reports import NormalForm
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.session.bindings import bindings_view


def stuck_lines(form: NormalForm) -> list[doc.Line]:
    return [doc.prose(awaited, doc.Code(call), "waits for") for call, awaited in form.stuck]


def normal_form_view(form: NormalForm) -> doc.Block:
    body = doc.facts(
        ("reduces to", doc.line(doc.Code(form.normal, "changed" if form.normal != form.term else "plain"))),
        ("type", doc.code(form.type)),
        ("for any", bindings_view(form.variables)),
        ("stuck", doc.Stack(stuck_lines(form))),
    )
    return doc.Card("Normal form", doc.code(form.term), [body])

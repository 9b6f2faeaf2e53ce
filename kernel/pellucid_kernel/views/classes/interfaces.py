"""An interface, requirement by requirement: what meets each one, and whether it can be called on a hidden type."""

from collections.abc import Sequence

from pellucid.reports import Conformance, Safety, Verdict, Witness
from pellucid_kernel.views import document as doc


def conformance_view(conformance: Conformance) -> doc.Block:
    witnesses = conformance.witnesses
    meets = all(each.met for each in witnesses)
    title = doc.line(doc.Code(conformance.type), "meets" if meets else "does not meet", doc.Code(conformance.interface))
    rows = [
        [
            doc.code(slot),
            _requirement(each),
            doc.code(each.function) if each.met else _objection("missing", each.reason),
        ]
        for slot, each in enumerate(witnesses)
    ]
    return doc.Card("Conformance", title, _table(["slot", "requirement", "met by"], rows), "good" if meets else "error")


def safety_view(safety: Safety) -> doc.Block:
    is_safe = all(each.safe for each in safety.verdicts)
    title = doc.line(doc.Code(safety.form), "is allowed" if is_safe else "is not allowed")
    rows = [
        [
            _requirement(each),
            doc.prose(each.reason, doc.Badge("safe", "good")) if each.safe else _objection("unsafe", each.reason),
        ]
        for each in safety.verdicts
    ]
    return doc.Card("Object safety", title, _table(["requirement", "verdict"], rows), "good" if is_safe else "error")


def _table(headings: Sequence[str], rows: Sequence[Sequence[doc.Block]]) -> list[doc.Block]:
    return [doc.Table(headings, rows) if rows else doc.note("It has no requirements.")]


def _requirement(requirement: Witness | Verdict) -> doc.Block:
    signature = doc.code(f"{requirement.name} : {requirement.type}")
    return doc.Stack([signature, doc.note(f"from `{requirement.component}`")]) if requirement.component else signature


def _objection(verdict: str, reason: str) -> doc.Block:
    return doc.prose(reason, doc.Badge(verdict, "error"))

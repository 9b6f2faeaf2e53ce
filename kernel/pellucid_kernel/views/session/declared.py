"""What a cell declared: a quiet line for each, unless there is a record, a dictionary or a refinement to see."""

from collections.abc import Sequence

from pellucid.reports import ClassRecord, Declared, Dictionary, Refinements
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.classes.dictionary import dictionary_view, record_view
from pellucid_kernel.views.indices.refinements import case_view


def declared_view(declarations: Sequence[Declared]) -> doc.Block:
    return doc.Stack([_declared(each) for each in declarations])


def _declared(declared: Declared) -> doc.Block:
    signature = doc.Code(declared.info.signature, "quiet")
    match declared.detail:
        case ClassRecord() as record:
            return record_view(record)
        case Dictionary() as dictionary:
            return dictionary_view(dictionary)
        case Refinements(cases=cases):
            summary = doc.line(signature, doc.Badge("refinements", "info"))
            return doc.Folded(summary, doc.Stack([case_view(case) for case in cases]))
        case None:
            return doc.line(signature)

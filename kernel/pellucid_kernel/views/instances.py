"""Classes, and the instances that each has."""

from collections.abc import Sequence

from pellucid.reports import ClassInstances
from pellucid_kernel.views import document as doc


def instances_view(classes: Sequence[ClassInstances]) -> doc.Block:
    return doc.Stack([_class(each) for each in classes])


def _class(found: ClassInstances) -> doc.Block:
    by_origin: dict[str, list[str]] = {}
    for head, origin in found.instances:
        by_origin.setdefault(origin, []).append(head)
    rows = [("methods", doc.series(found.methods))]
    rows += [(origin, doc.series(heads)) for origin, heads in by_origin.items()]
    blocks: list[doc.Block] = [doc.facts(*rows)]
    blocks += [] if by_origin else [doc.note("It has no instances yet.")]
    return doc.Card("Instances", doc.line(doc.Code(found.head), doc.Quiet(f"a class of {found.origin}")), blocks)

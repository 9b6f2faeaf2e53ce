"""Classes, and the instances that each has."""

from collections.abc import Sequence

from pellucid.reports import ClassInstances
from pellucid_kernel.views import document as doc


def instances_view(classes: Sequence[ClassInstances]) -> doc.Block:
    return doc.Stack([_class(each) for each in classes])


def aside_line(why: str) -> doc.Block:
    return doc.prose(why, doc.Badge("set aside", "warning"))


def _class(found: ClassInstances) -> doc.Block:
    by_origin: dict[str, list[str]] = {}
    for head, origin in found.instances:
        by_origin.setdefault(origin, []).append(head)
    rows: list[tuple[str, doc.Block]] = [("methods", doc.codes(found.methods))]
    rows += [(origin, _heads(heads)) for origin, heads in by_origin.items()]
    blocks: list[doc.Block] = [doc.facts(*rows)]
    blocks += map(aside_line, found.aside)
    blocks += [] if by_origin or found.aside else [doc.note("It has no instances yet.")]
    return doc.Card("Instances", doc.line(doc.Code(found.head), doc.Quiet(f"(a class of {found.origin})")), blocks)


def _heads(heads: Sequence[str]) -> doc.Block:
    """The plain ones share a line, and each that has a context gets its own."""
    plain = [head for head in heads if not head.endswith("]")]
    return doc.Stack(
        [*([doc.series(plain)] if plain else []), *[doc.code(head) for head in heads if head.endswith("]")]]
    )

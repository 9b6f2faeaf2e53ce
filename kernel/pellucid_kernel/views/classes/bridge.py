"""The Python that a `@protocol` class generates, and which of its instances Python can reach."""

from pellucid.reports import Bridge
from pellucid_kernel.views import document as doc


def bridge_view(bridge: Bridge) -> doc.Block:
    rows = [[doc.code(head), doc.line(doc.Badge("covered", "good"), doc.Code(types))] for head, types in bridge.covered]
    rows += [[doc.code(head), doc.prose(why, doc.Badge("left out", "warning"))] for head, why in bridge.left_out]
    instances = doc.Table(["instance", "in Python"], rows) if rows else doc.note("The class has no instances yet.")
    return doc.Card("Python bridge", doc.code(bridge.head), [doc.listing(bridge.python, "python"), instances])

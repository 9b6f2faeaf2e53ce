"""Names with their types."""

from collections.abc import Sequence

from pellucid.reports import Binding
from pellucid_kernel.views import document as doc


def bindings_view(bindings: Sequence[Binding]) -> doc.Stack:
    return doc.Stack([doc.line(doc.Code(str(each)), doc.Quiet("(erased)" if each.erased else "")) for each in bindings])

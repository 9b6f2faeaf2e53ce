"""What a name stands for."""

from pellucid.reports import Info
from pellucid_kernel.views import document as doc


def info_view(info: Info) -> doc.Block:
    paragraphs = [doc.prose(paragraph) for paragraph in info.documentation.split("\n\n") if paragraph.strip()]
    members = [doc.listing("\n".join(info.members))] if info.members else []
    place = doc.Note(doc.line(f"From {info.origin}" + (", at" if info.location else ""), doc.Code(info.location)))
    return doc.Card(info.kind.capitalize(), doc.code(info.signature), [*paragraphs, *members, place])

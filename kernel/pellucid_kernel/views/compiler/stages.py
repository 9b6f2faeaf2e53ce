"""A piece of program at each stage of the compiler: core, erased, and Python."""

from pellucid.reports import Stages, Text
from pellucid_kernel.views import document as doc

_LEGEND: dict[doc.Role, str] = {"implicit": "implicit argument", "dictionary": "dictionary", "builtin": "builtin"}
_DOT = doc.Quiet("·")


def core_view(stages: Stages) -> doc.Block:
    return doc.Card("Core", _title(stages), [doc.Listing(stages.core.pieces), *_remarks(stages, stages.core)])


def erased_view(stages: Stages) -> doc.Block:
    return doc.Card("Erased", _title(stages), [doc.Listing(stages.erased.pieces), *_remarks(stages, stages.erased)])


def python_view(stages: Stages) -> doc.Block:
    return doc.Card("Python", _title(stages), [_python(stages)])


def pipeline_view(stages: Stages) -> doc.Block:
    columns = [
        ("1. source", doc.listing(stages.source)),
        ("2. core", _term(stages.core)),
        ("3. erased", _term(stages.erased)),
        ("4. Python", _python(stages)),
    ]
    return doc.Card("Pipeline", _title(stages), [doc.Columns(columns), *_remarks(stages, stages.core, stages.erased)])


def _title(stages: Stages) -> doc.Line:
    return doc.code(f"{stages.title} : {stages.type}" if stages.type else stages.title)


def _term(text: Text) -> doc.Block:
    return doc.Listing(text.pieces) if str(text).strip() else doc.note("Nothing is left at this stage.")


def _python(stages: Stages) -> doc.Block:
    return doc.listing(stages.python, "python") if stages.python.strip() else doc.note("It generates no code.")


def _remarks(stages: Stages, *texts: Text) -> list[doc.Block]:
    """The builtins that the code ends in, and a key to the marks. In plain text the key names what is marked."""
    remarks: list[doc.Block] = []
    if stages.builtins:
        builtins = [doc.Code(name, "builtin") for name in stages.builtins]
        remarks.append(doc.line(doc.Quiet("builtins after inlining:"), *builtins))
    marked: dict[doc.Role, dict[str, None]] = {}
    for role, words in [piece for text in texts for piece in text.pieces]:
        if role in _LEGEND and words.strip():
            marked.setdefault(role, {})[words.strip()] = None
    if marked:
        entries = [each for role in _LEGEND if role in marked for each in (_DOT, doc.Code(_LEGEND[role], role))]
        key = doc.line(doc.Quiet("key:"), *entries[1:])
        named = [doc.line(f"marked as {_LEGEND[role]}:", doc.Code(" ".join(marked[role]))) for role in marked]
        remarks.append(doc.Twofold(key, doc.Stack(named)))
    return remarks

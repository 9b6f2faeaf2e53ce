"""A class as the record type that it generates, and an instance as a value of that record."""

from pellucid.reports import ClassRecord, Dictionary, RecordField, Slot
from pellucid_kernel.views import document as doc

# Dictionaries inside dictionaries start folded from this depth on.
_OPEN_DEPTH = 2


def record_view(record: ClassRecord, tone: doc.Tone = "info") -> doc.Block:
    title = doc.line(doc.Code(record.head), doc.Quiet("is the record"), doc.Code(record.record, "dictionary"))
    blocks: list[doc.Block] = [_superclass(field, field.nested) for field in record.fields if field.nested]
    methods = [
        doc.line(doc.Code(f"{field.name} : {field.type}"), doc.Badge("has a default" if field.has_default else ""))
        for field in record.fields
        if not field.nested
    ]
    blocks += [doc.Stack(methods)] if methods else []
    if record.bridged:
        blocks.append(doc.note(f"It has a Python bridge, which `%bridge {record.head.partition('(')[0]}` shows."))
    return doc.Card("Class", title, blocks, tone)


def _superclass(field: RecordField, nested: ClassRecord) -> doc.Block:
    label = doc.line(doc.Code(f"{field.name} : {field.type}"), doc.Badge("superclass", "info"))
    return doc.Tree(label, [record_view(nested, "neutral")])


def dictionary_view(dictionary: Dictionary, depth: int = 0) -> doc.Block:
    title = doc.line(doc.Code(dictionary.head), doc.Quiet("of type"), doc.Code(dictionary.record, "dictionary"))
    blocks: list[doc.Block] = []
    if dictionary.instance.removeprefix("instance ") not in ("", dictionary.head):
        blocks.append(doc.line(doc.Quiet("built by"), doc.Code(dictionary.instance)))
    if dictionary.slots:
        rows = [[doc.code(slot.name), doc.code(slot.type), _held(slot)] for slot in dictionary.slots]
        blocks.append(doc.Table(["field", "type", "holds"], rows))
    for slot in dictionary.slots:
        if slot.nested and slot.nested.slots:
            blocks.append(_inside(doc.line(doc.Quiet("in the field"), doc.Code(slot.name)), slot.nested, depth))
    for argument in dictionary.arguments:
        label = doc.line(doc.Quiet("takes the dictionary for"), doc.Code(argument.head))
        blocks.append(_inside(label, argument, depth) if argument.slots else label)
    return doc.Card("Dictionary", title, blocks, "neutral" if depth else "info")


def _inside(label: doc.Line, dictionary: Dictionary, depth: int) -> doc.Block:
    nested = dictionary_view(dictionary, depth + 1)
    return doc.Stack([label, nested]) if depth < _OPEN_DEPTH else doc.Folded(label, nested)


def _held(slot: Slot) -> doc.Line:
    match slot.kind:
        case "builtin":
            return doc.line(doc.Code(slot.holds, "builtin"), doc.Quiet("(builtin)"))
        case "dictionary":
            return doc.line(doc.Code(slot.holds, "dictionary"), doc.Quiet("(superclass)"))
        case "default":
            return doc.line(doc.Code(slot.holds), doc.Quiet("(default)"))
        case "function":
            return doc.code(slot.holds)

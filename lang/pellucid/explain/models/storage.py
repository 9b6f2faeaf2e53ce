"""Where each language puts the words of a value whose type is hidden. The first block is the variable."""

from pellucid.explain.models.records import Block, Specimen, Word

SWIFT_BUFFER = 3
_UNUSED = Word("unused", "unused")


def pellucid(value: Specimen) -> list[Block]:
    if value.is_box:
        return [
            _variable(_pointer("box")),
            Block("box", "allocated", (_pointer("method table"), *value.payload)),
            Block("method table", "shared", (*_descriptor(value), *_code(value))),
        ]
    indices = [f"row {at}" for at in value.indices] or ["a row"] * len(value.methods)
    slots = [Word(f"{name}: {at}", "pointer", "code table") for name, at in zip(value.methods, indices, strict=True)]
    header = (*_descriptor(value), Word(f"methods = {len(slots)}"))
    return [
        _variable(_pointer("package")),
        Block("package", "allocated", (*header, *value.payload, *slots)),
        Block("code table", "shared", _code(value)),
    ]


def haskell(value: Specimen) -> list[Block]:
    """Fields are strict and unpacked. A constructor with none is static, and a class of one method is that method."""
    info = Word("info pointer")
    methods = _code(value) if len(value.methods) == 1 else (info, *_code(value))
    return [
        _variable(_pointer("constructor")),
        Block("constructor", "allocated", (info, _pointer("dictionary"), _pointer("payload"))),
        Block("payload", "allocated" if value.words else "shared", (info, *(value.payload or [_UNUSED]))),
        Block("dictionary", "shared", methods),
    ]


def rust(value: Specimen) -> list[Block]:
    header = (Word("drop", "code"), Word(f"size = {8 * value.words}"), Word(f"align = {8 if value.words else 1}"))
    data, payload = _behind_a_pointer(value)
    return [_variable(data, _pointer("vtable")), *payload, Block("vtable", "shared", (*header, *_code(value)))]


def swift(value: Specimen) -> list[Block]:
    fits = value.words <= SWIFT_BUFFER
    held = value.payload if fits else (_pointer("heap box"),)
    buffer = (*held, *[_UNUSED] * (SWIFT_BUFFER - len(held)))
    box = Block("heap box", "allocated", (Word("box metadata"), Word("ref count"), *value.payload))
    return [
        _variable(*buffer, _pointer("metadata"), _pointer("witnesses")),
        *([] if fits else [box]),
        Block("metadata", "shared", (Word("value witnesses"), Word("kind"), Word(f"type = {value.type}"))),
        Block("witnesses", "shared", (Word("conformance"), *_code(value))),
    ]


def go(value: Specimen) -> list[Block]:
    header = (Word("interface"), Word(f"type = {value.type}"), Word("hash"))
    data, payload = _behind_a_pointer(value)
    methods = sorted(_code(value), key=lambda word: word.text)
    return [_variable(_pointer("itab"), data), *payload, Block("itab", "shared", (*header, *methods))]


def _variable(*words: Word) -> Block:
    return Block("variable", "variable", words)


def _pointer(target: str) -> Word:
    return Word(target, "pointer", target)


def _code(value: Specimen) -> tuple[Word, ...]:
    return tuple(Word(name, "code") for name in value.methods)


def _descriptor(value: Specimen) -> tuple[Word, ...]:
    return Word(f"type = {value.type}"), Word(f"words = {value.words}")


def _behind_a_pointer(value: Specimen) -> tuple[Word, list[Block]]:
    """A payload of no words needs no allocation."""
    if not value.words:
        return Word("no data", "unused"), []
    return _pointer("data"), [Block("data", "allocated", value.payload)]

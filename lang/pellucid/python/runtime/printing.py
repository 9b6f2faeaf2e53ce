"""Values as text.

A value may be a million constructors deep, so printing keeps its own stack. Each value is taken apart into
punctuation and smaller values; a class outside this module joins in by extending `Printable`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, starmap

from pellucid.python.runtime.data import Data, elements, visible_fields
from pellucid.python.runtime.integers import abridged, digits_of
from pellucid.syntax.characters import Char

_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", '"': '\\"'}
_MAY_NEED_ESCAPE = re.compile(r'[^ -~]|["\\]')

# Shared parts can make a small value's text astronomically long, so only this many omitted pieces are measured.
_PIECES_MEASURED = 100_000


class Verbatim(str):
    """Text to print as it stands, unlike a string value, which may need quotes."""

    __slots__ = ()


class Printable:
    """A value that lays itself out."""

    __slots__ = ()

    def printed_parts(self) -> Iterable[object]:
        """`Verbatim` text, and values to print in between."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return printed(self)

    def compared_parts(self) -> list[object]:
        """What `assert a == b` looks at."""
        return []


class _ErasedType(Printable):
    def printed_parts(self) -> Iterable[object]:
        return [Verbatim("<type>")]


class _Pair(Printable):
    def __init__(self, key: object, value: object) -> None:
        self.parts = [key, Verbatim(" => "), value]

    def printed_parts(self) -> Iterable[object]:
        return self.parts


ERASED_TYPE = _ErasedType()
_COMMA = Verbatim(", ")


def printed(value: object) -> str:
    """What `println` shows: strings are unquoted at every depth."""
    if type(value) is str:
        return value
    return "".join([leaf if isinstance(leaf, str) else _atom(leaf) for leaf in _leaves(value)])


def as_source(value: object, limit: int) -> str:
    """The value as a program would write it. Past `limit` characters, its start and how much is left out."""
    pieces = (_source_piece(leaf, limit) for leaf in _leaves(value))
    shown, length = [], 0
    for piece, full_length in pieces:
        shown.append(piece)
        length += full_length
        if length > limit:
            length += sum(more for _, more in islice(pieces, _PIECES_MEASURED))
            bound = "over " if next(pieces, None) else ""
            return f"{''.join(shown)[:limit]}… ({bound}{length - limit:,} more characters)"
    return "".join(shown)


def bracketed(opening: str, items: Iterable[object], closing: str) -> Iterator[object]:
    yield Verbatim(opening)
    for position, item in enumerate(items):
        if position:
            yield _COMMA
        yield item
    yield Verbatim(closing)


def _leaves(value: object) -> Iterator[object]:
    unfinished = [iter([value])]
    while unfinished:
        for part in unfinished[-1]:
            if isinstance(part, (Data, tuple, list, dict, Printable)):
                unfinished.append(iter(_parts(part)))
                break
            yield part
        else:
            unfinished.pop()


def _parts(value: Data | Sequence[object] | dict[object, object] | Printable) -> Iterable[object]:
    if isinstance(value, Printable):
        return value.printed_parts()
    if isinstance(value, dict):
        return bracketed("%{", starmap(_Pair, value.items()), "}")
    if not isinstance(value, Data):
        return bracketed("(", value, ")") if isinstance(value, tuple) else bracketed("[", value, "]")
    variant = value.__variant__
    if variant.style in ("nil", "cons"):
        return bracketed("[", elements(value), "]")
    items = visible_fields(value)
    if variant.style == "constructor":
        return bracketed(f"{variant.name}(", items, ")") if items else [Verbatim(variant.name)]
    names = [name for position, name in enumerate(variant.fields) if position not in variant.hidden]
    parts: list[object] = [Verbatim(f"%{variant.name}{{")]
    for position, (name, item) in enumerate(zip(names, items, strict=True)):
        parts += [Verbatim(f", {name}: " if position else f"{name}: "), item]
    return [*parts, Verbatim("}")]


def _atom(value: object) -> str:
    if value is None:
        return "()"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return digits_of(value)
    if isinstance(value, float):
        digits, e, exponent = repr(value).partition("e")
        return f"{digits if '.' in digits else digits + '.0'}e{int(exponent)}" if e else digits
    return "<fn>" if callable(value) else repr(value)


def _source_piece(leaf: object, limit: int) -> tuple[str, int]:
    """As much of a leaf's text as could be shown, and the length of all of it."""
    if isinstance(leaf, Verbatim):
        return leaf, len(leaf)
    if isinstance(leaf, Char):
        text = {"'": "'\\''", '"': "'\"'"}.get(leaf) or f"'{_MAY_NEED_ESCAPE.sub(_escaped, leaf)}'"
        return text, len(text)
    if isinstance(leaf, str):
        text = f'"{_MAY_NEED_ESCAPE.sub(_escaped, leaf[:limit])}"'
        return text, len(text) + max(len(leaf) - limit, 0)
    text = abridged(leaf, limit) if type(leaf) is int else _atom(leaf)
    return text, len(text)


def _escaped(match: re.Match[str]) -> str:
    character = match[0]
    return _ESCAPES.get(character) or (character if character.isprintable() else f"\\u{{{ord(character):x}}}")

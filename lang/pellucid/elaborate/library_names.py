"""The names that the standard library's modules have, for a program that has not imported them. Nothing is checked."""

from functools import cache
from pathlib import Path

from pellucid.diagnostics import Replacement
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.files import read_source
from pellucid.syntax.parser import parse_program

LIBRARY = Path(__file__).parent.parent / "library"


@cache
def library_names() -> dict[str, list[str]]:
    """Each public name, with the modules that have it."""
    found: dict[str, list[str]] = {}
    for file in sorted(LIBRARY.glob("*/**/*.pel"), key=lambda each: (len(each.parts), each)):
        module = module_name(file.relative_to(LIBRARY))
        for name in dict.fromkeys(_public(parse_program(read_source(file, f"<{module}>")))):
            found.setdefault(name, []).append(module)
    return found


def module_name(file: Path) -> str:
    return ".".join(part.title().replace("_", "") for part in file.with_suffix("").parts)


def _public(items: list[tree.Item]) -> list[str]:
    names = []
    for item in items:
        if isinstance(item, tree.Declaration) and all(each.name != "private" for each in item.attributes):
            match item:
                case tree.Mutual():
                    names += _public(list(item.members))
                case tree.TypeDeclaration(constructors=members) | tree.Class(methods=members):
                    names += [item.name.text, *[each.name.text for each in members]]
                case tree.Def() | tree.RecordDeclaration():
                    names.append(item.name.text)
    return names


def import_line(module: str) -> str:
    return f"import {module}, open: true"


def import_for(module: str, use: Span) -> Replacement:
    """The import, above the text that needs it. It goes under a first line that is a magic."""
    text = use.source.text
    start = text.find("\n") + 1 if text.startswith("%%") else 0
    return Replacement(Span(use.source, start, start), import_line(module) + "\n", shown=False)

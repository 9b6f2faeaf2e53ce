"""The edits that one click makes: on a hole, on a `case` that lacks branches, and for an error's replacement."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from pellucid.diagnostics import Diagnostic, Replacement
from pellucid.elaborate.errors.names import InLibrary
from pellucid.elaborate.errors.patterns import MissingCases
from pellucid.elaborate.errors.types import OpenHole
from pellucid.elaborate.library_names import import_for, library_names
from pellucid.ide.answers import Action, Edit
from pellucid.session.pages import Code
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import indentation, tokenize
from pellucid.syntax.walking import enclosing

_INDENT = 2


def actions(said: Iterable[Diagnostic], code: Code, start: int, end: int) -> Iterator[Action]:
    """For the text from `start` to `end`, given what checking has `said` of the `code` around it."""
    for each in said:
        if not each.span or (span := each.span.now).source is not code.source:
            continue
        if isinstance(each, OpenHole) and span.start <= end and start <= span.end:
            yield from _on_hole(each, span)
        if isinstance(each, MissingCases):
            yield from _add_branches(each, span, code, start, end)
        lines = [code.source.position(offset)[0] for offset in (span.start, span.end, start, end)]
        if lines[0] <= lines[3] and lines[2] <= lines[1]:
            yield from map(_replace, [*_choice_of_imports(each, span), *each.replacements])


def _choice_of_imports(error: Diagnostic, span: Span) -> list[Replacement]:
    """An error does not choose among several modules that have the name. An editor can let its user."""
    modules = library_names().get(span.text, ()) if isinstance(error, InLibrary) else ()
    return [import_for(each, span) for each in modules] if len(modules) > 1 else []


def _replace(replacement: Replacement) -> Action:
    span, text = replacement.span, replacement.text
    adds_line = span.start == span.end and text.endswith("\n")
    title = f"Add `{text.strip()}`" if adds_line else f"Write `{' '.join(replacement.line.split())}`"
    return Action(title, "fix", (Edit(span.start, span.end, text),))


def _on_hole(hole: OpenHole, span: Span) -> Iterator[Action]:
    margin = "\n" + _margin(span)
    for term in hole.goal.fits:
        text = _with_holes(term, _fresh_holes(span.source, hole.goal.name))
        yield Action(f"Fill in `{term}`", "fill", (Edit(span.start, span.end, text.replace("\n", margin)),))
    for skeleton in hole.goal.skeletons:
        subject = skeleton.partition("\n")[0].removeprefix("case ").removesuffix(" do")
        yield Action(f"Split on `{subject}`", "split", (Edit(span.start, span.end, skeleton.replace("\n", margin)),))


def _margin(span: Span) -> str:
    return span.source.lines[span.line - 1][: indentation(span)]


def _fresh_holes(source: Source, name: str) -> Iterator[str]:
    taken = set(re.findall(r"\?\w+", source.text))
    return (hole for number in count(1) if (hole := f"?{name}{number}") not in taken)


def _with_holes(term: str, holes: Iterator[str]) -> str:
    """Each argument that an offer leaves open becomes a hole of its own."""
    return re.sub(r"(?<!\w)_(?!\w)(?![\w, ]*\)? *->)", lambda _: next(holes), term)


def _add_branches(error: MissingCases, heading: Span, code: Code, start: int, end: int) -> Iterator[Action]:
    around = [node for item in code.parsed.items for node in enclosing(item, heading)]
    case = next((each for each in around if isinstance(each, tree.Case) and each.span.start == heading.start), None)
    if not case or end < case.span.start or case.span.end < start:
        return
    # A constant is only an example of what is left, and new branches come after those that name the others.
    patterns = dict.fromkeys(map(_without_constants, error.patterns) if error.has_examples else error.patterns)
    holes = _fresh_holes(code.source, "branch")
    branches = [f"{pattern} -> {next(holes)}" for pattern in patterns]
    closer = case.span.end - len("end")
    before = code.source.text[:closer].rstrip(" \t")
    if before.endswith("\n"):
        margin = _margin(case.branches[-1].span) if case.branches else _margin(case.span) + " " * _INDENT
        edit = Edit(len(before), len(before), "".join(f"{margin}{each}\n" for each in branches))
    else:
        separator = ";" if case.branches and not before.endswith(";") else ""
        edit = Edit(len(before), closer, f"{separator} {'; '.join(branches)} ")
    yield Action("Add the missing branches", "branches", (edit,))


def _without_constants(pattern: str) -> str:
    for token in reversed(list(tokenize(Source("pattern", pattern)))):
        if token.kind in ("NUMBER", "STRING", "CHARACTER"):
            pattern = pattern[: token.span.start].removesuffix("-") + "_" + pattern[token.span.end :]
    return pattern

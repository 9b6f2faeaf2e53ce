"""The answers to what the extension asks as its user types. The extension's `assist/checker.ts` has their forms.

`python -m pellucid_kernel.checker ROOT` answers on standard output, a line of JSON for each line that it reads.
"""

import json
import os
import sys
import traceback
from dataclasses import asdict
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from pellucid.diagnostics import Failure
from pellucid.ide.answers import Place
from pellucid.ide.document import Document
from pellucid.reports import Goal
from pellucid.source import Source, Span
from pellucid_kernel.cells import cell_name, cell_source
from pellucid_kernel.reading import parts_of
from pellucid_kernel.settings import collect_garbage_rarely

Json = dict[str, Any]

_DOCUMENTS_KEPT = 8
_LINES_OF_AN_EXCERPT = 30


class Checker:
    """Each question holds the whole text, so a checker can be replaced at any time. Paths are from `root`."""

    def __init__(self, root: Path) -> None:
        self._root = Path(os.path.abspath(root))
        self._document = lru_cache(_DOCUMENTS_KEPT)(_new_document)

    def answer(self, question: Json) -> object:
        """Nobody has asked to see a failure, so there is then no answer."""
        try:
            return self._answer(question)
        except Failure:
            return None
        except Exception:
            traceback.print_exc(limit=-5)
            self._document.cache_clear()
            return None

    def _answer(self, question: Json) -> object:
        path = Path(os.path.abspath(self._root / question["path"]))
        if not path.is_relative_to(self._root):
            return None
        document, cell, offset = self._document(path), question["cell"], question["offset"]
        cells = [(each["id"], _source(each, path)) for each in question["cells"]]
        if cell not in dict(cells):
            return None
        document.update(cells)
        match question["ask"]:
            case "problems":
                problems = document.problems(cell)
                return [{**_range(each.span), "severity": each.severity, "message": each.message} for each in problems]
            case "hover":
                found = document.hover(cell, offset)
                meaning = found and {**_range(found.span), "code": found.code, "documentation": found.documentation}
                return {"meaning": meaning, "hasDefinition": bool(found and document.definition(cell, offset))}
            case "definition":
                place = document.definition(cell, offset)
                return place and self._definition(place)
            case "cursor":
                hole = document.goal(cell, offset)
                actions = [asdict(each) for each in document.actions(cell, offset)]
                return {"goal": hole and _goal(hole.goal), "actions": actions}
        return None

    def _definition(self, place: Place) -> Json:
        if place.path is None:
            return {"kind": "cell", "cell": place.cell, "offset": place.span.start}
        for root in (self._root, self._root.resolve()):
            # Jupyter opens nothing in a hidden folder, such as `.venv`.
            if place.path.is_relative_to(root) and "/." not in f"/{(path := place.path.relative_to(root).as_posix())}":
                return {"kind": "file", "path": path, "offset": place.span.start}
        return {"kind": "library", "name": place.path.name, "excerpt": _paragraph_around(place.span)}


def _new_document(path: Path) -> Document:
    return Document(path.parent, None if _is_module(path) else parts_of)


def _source(cell: Json, path: Path) -> Source:
    return cell_source(cell["text"], path.name if _is_module(path) else cell_name(cell["count"], cell["text"]))


def _is_module(path: Path) -> bool:
    return path.suffix == ".pel"


def _range(span: Span) -> Json:
    return {"start": span.start, "end": span.end}


def _goal(goal: Goal) -> Json:
    variables = [f"{each}  (erased)" if each.erased else str(each) for each in goal.variables]
    return {
        "name": f"?{goal.name.removeprefix('?')}",
        "type": goal.type,
        "reduced": goal.reduced if goal.reduced != goal.type else None,
        "scope": variables + [str(each) for each in goal.equations],
    }


def _paragraph_around(span: Span) -> str:
    lines, at = span.source.text.split("\n"), span.source.text.count("\n", 0, span.start)
    above = list(takewhile(str.strip, reversed(lines[:at])))[: _LINES_OF_AN_EXCERPT // 3]
    return "\n".join([*reversed(above), *takewhile(str.strip, lines[at:])][:_LINES_OF_AN_EXCERPT])


def main() -> None:
    collect_garbage_rarely()
    checker = Checker(Path(sys.argv[1]))
    for line in sys.stdin.buffer:
        print(json.dumps(checker.answer(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()

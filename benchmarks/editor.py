"""Checking as one types: an edit to one cell of the longest lesson, against checking the whole lesson."""

import gc
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import mean

import pellucid_tiers
from benchmarks.measure import Comparison, Peer
from pellucid.ide.document import Document
from pellucid.source import Source
from pellucid_kernel.reading import parts_of
from pellucid_tiers.course.lesson import read_lesson

_numbers = count()


def _diagnose(document: Document, cells: list[str], asked: range) -> float:
    """Gives the processor time that it took."""
    start = time.process_time()
    document.update([(str(at), Source(f"cell {at}", text)) for at, text in enumerate(cells)])
    for at in asked:
        document.problems(str(at))
    return time.process_time() - start


def _edited(text: str) -> str:
    """The first body gets a statement that it has never had, so whatever uses its function has to be checked again."""
    statement = f"let typed_{next(_numbers)} = 1"
    head, found, rest = text.partition("\ndef " if "\ndef " in text else "def ")
    return head + found + rest.replace(" do", f" do {statement};", 1) if found else f"{text}\n{statement}"


def _edits(folder: Path, cells: list[str], *, and_below: bool) -> list[float]:
    """Each cell is edited in turn, in a document that has been checked to its end."""
    document, costs = Document(folder, parts_of), []
    for at in range(len(cells)):
        _diagnose(document, cells, range(len(cells)))
        edited = [*cells[:at], _edited(cells[at]), *cells[at + 1 :]]
        costs.append(_diagnose(document, edited, range(at, len(cells) if and_below else at + 1)))
    return costs


def comparisons(folder: Path) -> Iterator[Comparison]:
    longest = max((Path(pellucid_tiers.__file__).parent / "lessons").glob("*.md"), key=lambda each: each.stat().st_size)
    cells = [cell.source for cell in read_lesson(longest).cells if cell.cell_type == "code"]
    _diagnose(Document(folder, parts_of), cells, range(len(cells)))

    def whole() -> float:
        gc.collect()
        return _diagnose(Document(folder, parts_of), cells, range(len(cells)))

    peers = [Peer("checking the lesson", whole, 1 / 10)]
    alone, with_the_rest = [partial(_edits, folder, cells, and_below=each) for each in (False, True)]
    yield Comparison("Diagnostics of an edited cell, on average", lambda: mean(alone()), peers, rounds=3)
    yield Comparison("The same, and of all the cells below it", lambda: mean(with_the_rest()), peers, rounds=3)

"""A small lesson, and someone who takes it."""

from functools import cache
from pathlib import Path

import nbformat

from kernel.notebook_driver import Notebook
from pellucid_tiers.course.answers import solved
from pellucid_tiers.course.editions import notebook_for
from pellucid_tiers.course.lesson import read_lesson
from pellucid_tiers.course.rehearsal import rehearse
from pellucid_tiers.files import save

FIXTURES = Path(__file__).parent / "fixtures"
SAMPLE = read_lesson(FIXTURES / "sample.md")
SOLUTIONS = {each.name: solved(SAMPLE.cells[each.answer].source) for each in SAMPLE.exercises}


@cache
def sample_notebook(edition):
    return notebook_for(SAMPLE, rehearse(SAMPLE), edition)


class Student(Notebook):
    def __init__(self, folder, built):
        super().__init__(folder)
        save({folder / name: text for name, text in SAMPLE.modules.items()})
        nbformat.write(built, folder / "sample.ipynb")
        self.cells = [cell.source for cell in built.cells if cell.cell_type == "code"]
        self.provided = self.cells[0]

    def check(self, name):
        return self.attempt(next(cell for cell in self.cells if cell.startswith(f"%%check {name}")))

    def answer(self, name, text=None):
        self.run(self.provided)
        self.run(text or SOLUTIONS[name])
        return self.check(name)


def verdict(ran):
    return ran.shown.partition("[")[2].partition("]")[0]

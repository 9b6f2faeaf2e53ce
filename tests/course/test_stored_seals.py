"""Checks that an earlier release sealed are in people's folders, and must go on passing.

Each fixture is a lesson of that release: its modules, declarations, solutions and checks. Never write them again.
"""

import re

import pytest

from course.sample import FIXTURES, verdict
from pellucid_tiers.files import save


@pytest.mark.parametrize("lesson", sorted((FIXTURES / "sealed_version_1").glob("*.txt")), ids=lambda file: file.stem)
def test_a_check_sealed_by_an_earlier_release_still_passes(lesson, notebook, tmp_path):
    for cell in lesson.read_text(encoding="utf-8").split("\n----\n"):
        if module := re.match(r"# (\S+\.pel)\n", cell):
            save({tmp_path / module[1]: cell[module.end() :]})
        elif cell.startswith("%%check"):
            ran = notebook.run(cell)
            assert "\n# seal " in cell and verdict(ran) == "passed", ran.shown
        elif "gren ->" in cell:
            # This cell showed a trap that is now an error.
            assert list(notebook.attempt(cell).codes) == ["unknown-name"]
        else:
            notebook.run(cell)

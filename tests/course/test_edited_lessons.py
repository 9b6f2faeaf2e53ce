"""A check judges the text on the screen."""

from pathlib import Path

import nbformat
import pytest

from course.sample import verdict
from kernel.editor_driver import Editor

LESSON = nbformat.read(Path(__file__).parents[2] / "notebooks/03_erasure_and_code.ipynb", 4)
RIGHT = """def cost(books : Int) : Float do
  let goods = 10.0 * to_float(books - books / 3)
  if books == 0 || goods >= 50.0 do goods else goods + postage end
end"""


@pytest.fixture
def editor(tmp_path):
    nbformat.write(LESSON, tmp_path / "03_erasure_and_code.ipynb")
    texts = [cell.source for cell in LESSON.cells if cell.cell_type == "code"]
    return Editor(tmp_path, *texts, about=LESSON.metadata["pellucid"])


def cell(editor, start):
    return next(each for each in editor.cells if each.text.startswith(start))


def check(editor, answer):
    cell(editor, "def cost(books : Int) : Float").text = answer
    return editor.run(cell(editor, "%%check cost"))


def test_an_exercise_can_be_done_on_a_new_kernel_and_stays_done(editor):
    assert verdict(editor.run(cell(editor, "%%check cost"))) == "not attempted yet"
    assert verdict(check(editor, RIGHT)) == "passed"
    editor.run(cell(editor, "def postage : Int do 3"))
    assert verdict(check(editor, RIGHT)) == "passed"


@pytest.mark.parametrize(("slip", "why"), [("goods + 1", "Int"), ("goods + (postage", "(")])
def test_an_answer_that_is_broken_afterwards_does_not_check(editor, slip, why):
    check(editor, RIGHT)
    ran = check(editor, RIGHT.replace("goods + postage", slip))
    assert verdict(ran) == "failed"
    assert "The answer does not check" in ran.shown and "error[" in ran.shown and why in ran.shown


def test_progress_knows_its_lesson_before_any_check(editor):
    assert "Mend the shop" in editor.run(cell(editor, "%progress")).shown

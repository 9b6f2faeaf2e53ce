"""The lessons as a learner meets them."""

import json

import nbformat
from playwright.sync_api import expect

from pellucid_tiers.places import notebooks_folder
from pellucid_tiers.progress import FILE_NAME


def opened(jupyter, name):
    """A copy without outputs, so that whatever the page shows came from the kernel."""
    lesson = nbformat.read(notebooks_folder() / name, as_version=4)
    for cell in lesson.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return jupyter.open(lesson, name)


def test_a_learner_runs_a_lesson_and_completes_a_name(jupyter):
    notebook = opened(jupyter, "07_gadts.ipynb")
    notebook.run_all()
    ran = [cell for cell in notebook.save().cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in ran] == list(range(1, len(ran) + 1))
    assert not [output for cell in ran for output in cell.outputs if output.output_type == "error"]
    refinements = notebook.find("%refine vappend")
    notebook.select(refinements)
    expect(notebook.output(refinements).locator(".pellucid-view")).to_contain_text("n = succ(k)")
    expect(notebook.marks).to_have_count(0)

    notebook.retype(notebook.find("def add("), "def addition : Int do 1 end; def additive : Int do 2 end")
    user = notebook.find("vappend([1, 2], [3])")
    notebook.retype(user, "(12345, addit")
    notebook.page.keyboard.press("Tab")
    offers = notebook.page.locator(".jp-Completer-item")
    expect(offers).to_contain_text(["addition", "additive"])
    expect(offers).to_have_count(2)
    offers.first.click()
    expect(notebook.editor(user)).to_have_text("(12345, addition")


def test_a_name_is_completed_after_an_emoji(jupyter):
    notebook = jupyter.notebook("def addition : Int do 1 end; def additive : Int do 2 end", "")
    notebook.retype(1, '("🎉", addit')
    notebook.page.keyboard.press("Tab")
    notebook.page.locator(".jp-Completer-item", has_text="addition").click()
    expect(notebook.editor(1)).to_have_text('("🎉", addition')


def test_a_passed_exercise_stays_passed_when_an_earlier_cell_runs_again(jupyter):
    notebook = opened(jupyter, "03_erasure_and_code.ipynb")
    answer = """def cost(books : Int) : Float do
  let goods = 10.0 * to_float(books - books / 3)
  if books == 0 || goods >= 50.0 do goods else goods + postage end
end"""
    notebook.retype(notebook.find("def cost(books : Int) : Float"), answer)
    check = notebook.find("%%check cost")
    for _ in range(2):
        expect(notebook.run(check)).to_contain_text("passed")
        [results] = json.loads((jupyter.folder / FILE_NAME).read_text())["lessons"].values()
        assert results == {"cost": "passed"}
        notebook.run(notebook.find("def postage : Int do 3 end"))


def test_a_double_click_opens_a_hint_and_not_its_source(jupyter):
    notebook = opened(jupyter, "01_values_and_functions.ipynb")
    hints = notebook.find("<details>")
    notebook.select(hints)
    notebook.cell(hints).locator("summary").first.dblclick()
    expect(notebook.cell(hints).locator("details").first).to_have_attribute("open", "")
    expect(notebook.editor(hints)).to_be_hidden()

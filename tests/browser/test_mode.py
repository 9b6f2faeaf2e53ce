"""Typing Pellucid: colours, indentation, comments and folding."""

import re

from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from browser.driver import wait_for_theme

COLOURFUL = '%type plain\n@total\ndef twice(plain : Int) : Int do ?rest ++ "text" end # remark'
WORDS = ("plain", "%type", "def", "Int", "?rest", '"text"', "# remark")

PROGRAMS = [
    """\
def sign(n : Int) : String do
  if n < 0 do
    "do" # do
  elif n == 0 do
    c <- ['"', '(', '#']
    show(c)
  else
    let ending =
      "plus"
    ending
  end
end
sign(1)""",
    """\
def total(xs : List(Int)) : Int do
  case xs do
    [] ->
      let f : Int -> Int = fn(x) -> x end
      f(0)
    [x] -> x
    _ when length(xs) > 9 ->
      case xs do
        _ -> 9
      end
    _ ->
      0
  end
end""",
    """\
type Shape
  = dot
  | line(Int)
let sizes = map(shapes, fn(shape) ->
  shape.end
end)
sizes
  |> sum
let row = [
  1,
  2
]
%help do
row""",
]


def colours(scope):
    """The colour in which each word first appears."""
    script = """(scope, words) => words.map(word => {
        const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
        while (texts.nextNode() && !texts.currentNode.data.includes(word));
        return getComputedStyle(texts.currentNode.parentElement).color;
    })"""
    expect(scope.locator("span", has_text="?rest").last).to_have_text("?rest")
    return dict(zip(WORDS, scope.evaluate(script, list(WORDS)), strict=True))


def test_cells_and_fences_are_coloured_alike_in_both_themes(jupyter):
    notebook = jupyter.notebook(COLOURFUL, new_markdown_cell(f"```pellucid\n{COLOURFUL}\n```"))
    seen = []
    for theme in ("JupyterLab Dark", "JupyterLab Light"):
        notebook.command("apputils:change-theme", theme=theme)
        expect(notebook.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        seen.append(colours(notebook.editor(0)))
        assert len(set(seen[-1].values())) == len(WORDS)
        fenced = colours(notebook.cell(1).locator(".jp-MarkdownOutput code"))
        assert {**fenced, "plain": None} == {**seen[-1], "plain": None}
    assert seen[0] != seen[1]
    expect(notebook.editor(0).locator("span")).to_contain_text(["@total"])


def test_a_word_that_may_be_a_name_is_a_keyword_only_where_it_leads(jupyter):
    notebook = jupyter.notebook("let return = 1\nif done do break end\nreturn 2\nrewrite(3)")
    expect(notebook.editor(0).locator("span", has_text=re.compile("return|break|rewrite"))).to_have_text(
        ["break", "return"]
    )


def test_python_is_coloured_as_python(jupyter):
    notebook = jupyter.notebook("%%python\nend = lambda: 'a # b'")
    expect(notebook.editor(0).get_by_text("lambda", exact=True)).to_have_css("font-weight", "700")
    expect(notebook.editor(0).get_by_text("'a # b'", exact=True)).to_be_visible()
    expect(notebook.editor(0).locator("span[class]", has_text="end")).to_have_count(0)


def test_lines_indent_themselves_as_they_are_typed(jupyter):
    notebook = jupyter.notebook(*[""] * len(PROGRAMS))
    for index, program in enumerate(PROGRAMS):
        notebook.enter(index)
        notebook.page.keyboard.type("\n".join(line.strip() for line in program.splitlines()))
        assert notebook.source(index) == program


def test_comments_are_toggled(jupyter):
    notebook = jupyter.notebook("1 + 1")
    notebook.enter(0)
    notebook.page.keyboard.press("ControlOrMeta+/")
    expect(notebook.editor(0)).to_have_text("# 1 + 1")
    notebook.page.keyboard.press("ControlOrMeta+/")
    expect(notebook.editor(0)).to_have_text("1 + 1")


def test_a_file_is_coloured_and_folds(jupyter):
    (jupyter.folder / "shapes.pel").write_text(f"def one : Int do\n  let inner = 1\n\n  inner\nend\n{COLOURFUL}")
    page = jupyter.page("shapes.pel")
    wait_for_theme(page)
    editor = page.locator(".jp-FileEditor .cm-content")
    assert len(set(colours(editor).values())) == len(WORDS)
    page.locator(".cm-foldGutter [title='Fold line']:visible").click()
    expect(editor).not_to_contain_text("inner")
    expect(editor).to_contain_text("end")

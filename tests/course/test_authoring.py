"""`pellucid course build` and `verify`, on an author's own lesson."""

import re
import shutil

import nbformat
import pytest
from nbconvert.filters import markdown_mistune

from course.sample import FIXTURES, sample_notebook
from pellucid_tiers import cli
from pellucid_tiers.course import rehearsal

SOURCE = (FIXTURES / "sample.md").read_text(encoding="utf-8")
SOLUTION = "filter(xs, fn(x) -> mod(x, 2) == 0 end)"


@pytest.fixture
def course(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "collect_garbage_rarely", lambda: None)
    return lambda *words: (cli.main(["course", *words]), "".join(capsys.readouterr()))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (SOLUTION, "xs", "`evens`: its solution does not pass: `assert length(evens([1, 2, 4])) == 2`: expected `2`"),
        (SOLUTION, "1", "error[type-mismatch]"),
        ("[31337])) == 0", "[31337])) == 1", "its solution does not pass: `assert length(evens([31337]))"),
        (f"  ### BEGIN SOLUTION\n  {SOLUTION}\n", f"  {SOLUTION}\n### BEGIN SOLUTION\n", "`evens`: its stub passes"),
        ("do xs end", f"do {SOLUTION} end", "`evens`: wrong answer 1 passes"),
        ("do xs end", "do xs", "wrong answer 1 does not parse"),
        ("add_zero : (n : Nat) -> Equal(add(n, zero), n)\n", "", "says nothing of the type of `add_zero`"),
        ("### END HIDDEN TESTS\n", "let n = 1\n### END HIDDEN TESTS\nassert n == 1\n", "without the hidden tests"),
        ("## Exercise 4", "```{code-cell}\ndef size(xs : List(Int)) : Int do 2 end\n```\n## 4", "no longer passes"),
        ("length(xs) end", "length(ys) end", "the cell that starts `import Data.Nat, open: true` fails"),
        ("### END HIDDEN TESTS", "", "marker has no partner"),
        ("### BEGIN HIDDEN TESTS", "### Begin hidden tests", "is nearly a marker"),
        ("%%check proof", "%%check evens", "a name of its own"),
        ("%%check sizes\n", "", "no `%%check` below it"),
        ("%%check bill", ":points: lots\n\n%%check bill", "`:points:` takes a number"),
        (":tags: [wrong]", ":tags: [wrong", "cannot be read as a MyST notebook"),
        (":tags: [wrong]", ":tags: wrong", "cannot be read as a MyST notebook"),
    ],
)
def test_verify_names_what_is_wrong(course, tmp_path, old, new, problem):
    assert old in SOURCE
    (tmp_path / "bad.md").write_text(SOURCE.replace(old, new), encoding="utf-8")
    status, said = course("verify", "bad.md")
    assert status == 1 and "bad.md" in said and problem in said, said


def test_verify_refuses_an_endless_wrong_answer_and_goes_on_past_a_bad_lesson(course, tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal, "SECONDS_FOR_A_CHECK", 1.5)
    (tmp_path / "a.md").write_bytes(b"\xff")
    windows_text = SOURCE.replace("do xs end", "do evens(xs) end").replace("\n", " \r\n")
    (tmp_path / "b.md").write_bytes(windows_text.encode("utf-8-sig"))
    status, said = course("verify", ".")
    assert status == 1 and "a.md is not UTF-8" in said and "b.md: 5 exercises solved, 1 wrong answer refused" in said


def test_the_learner_gets_a_hole_and_then_hints_that_end_in_the_solution():
    cells = [cell.source for cell in sample_notebook("learner").cells]
    assert cells[3] == "def evens(xs : List(Int)) : List(Int) do\n  ?answer\nend"
    assert cells[4].index("Filter.") < cells[4].index("Use `mod`.") < cells[4].index(SOLUTION)
    assert cells[4].endswith("</details>\n\n</details>\n\n</details>")
    assert "# Write your answer here." in cells and not any("do xs end" in cell or "###" in cell for cell in cells)


def test_a_build_is_repeatable_and_leaves_no_progress(course, tmp_path):
    (tmp_path / "lessons").mkdir()
    shutil.copy(FIXTURES / "sample.md", tmp_path / "lessons")
    assert course("build", ".")[0] == 0
    built = {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*") if file.is_file()}
    files = ("sample.ipynb", "shop/prices.pel")
    assert built - {"lessons/sample.md"} == {
        f"{a}/{b}" for a in ("learner", "solutions", "source/sample") for b in files
    }
    assert "not attempted yet" in str(nbformat.read("learner/sample.ipynb", 4).cells[5].outputs)
    (tmp_path / "solutions/sample.ipynb").write_text("edited")
    assert course("build", "--check", ".") == (1, "pellucid: out of date: solutions/sample.ipynb\n")
    assert (tmp_path / "solutions/sample.ipynb").read_text() == "edited"


def test_a_cell_that_needs_an_answer_stops_the_build(course, tmp_path):
    (tmp_path / "lesson.md").write_text(SOURCE + "\n```{code-cell}\nevens([1])\n```\n", encoding="utf-8")
    status, said = course("build", "lesson.md")
    assert status == 1 and "with no exercise done" in said and "hole-reached" in said


def test_wrong_usage_changes_nothing(course, tmp_path):
    assert course("verify", ".") == (2, "pellucid: . has no lessons, which are `.md` files\n")
    (tmp_path / "mine.txt").write_text("mine")
    assert course("new", ".")[0] == course("new", "mine.txt")[0] == course("build", "absent.md")[0] == 2
    assert [file.name for file in tmp_path.iterdir()] == ["mine.txt"]


def test_an_export_without_pellucid_adds_no_line_to_a_block_of_code(monkeypatch):
    known = markdown_mistune.get_lexer_by_name
    monkeypatch.setattr(markdown_mistune, "get_lexer_by_name", lambda name, **_: known(name.replace("pel", "unknown")))
    prose = "\n\n".join(cell.source for cell in sample_notebook("learner").cells if cell.cell_type == "markdown")
    words = re.sub(r"<[^>]*>", "", markdown_mistune.markdown2html_mistune(prose))
    assert "def evens" in words and "# shop/prices.pel" in words and "pellucid" not in words

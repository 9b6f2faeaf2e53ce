"""The sample assignment, through real nbgrader: generate, autograde, feedback and export."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from nbgrader.api import Gradebook
from nbgrader.nbgraderformat import MetadataValidator

from course.sample import FIXTURES
from pellucid_tiers.course.answers import solved
from pellucid_tiers.course.editions import notebook_for
from pellucid_tiers.course.lesson import read_lesson
from pellucid_tiers.course.rehearsal import rehearse
from pellucid_tiers.places import NEW_COURSE

LESSON = read_lesson(NEW_COURSE / "lessons/ps1.md")
RIGHT = {each.name: solved(LESSON.cells[each.answer].source) for each in LESSON.exercises}
SCORE = "def score(hand : List(Card)) : Int do {} end".format
EQUALITY = "instance Eq(Card) do def eq(first, second) do {} end end".format
PROOF = "def add_zero(n : Nat) : Equal({}, n) do {} end".format

# The three exercises are worth 2, 3 and 5 points, so a total says which of them passed.
SUBMISSIONS = {
    "blank": (0, {}),
    "broken": (8, RIGHT | {"score": "def score(hand : List(Card) : Int do"}),
    "endless": (8, RIGHT | {"score": SCORE("if length(hand) < 3 do sum(map(hand, points)) else score(hand) end")}),
    "partly_right": (
        3,
        {
            "score": SCORE("println(hand); println(2); if length(hand) == 0 do 0 else 19 + length(hand) end"),
            "equality": RIGHT["equality"],
            "proof": PROOF("add(n, zero)", "add_zero(n)"),
        },
    ),
    "python": (
        0,
        {
            "score": f"@extern builtins.abs\ndef size(n : Int) : Int\n{SCORE('size(sum(map(hand, points)))')}",
            "equality": "%%python\nopen('python-ran', 'w')",
            "proof": "@total " + PROOF("n", "refl"),
        },
    ),
    "right": (10, RIGHT),
    "tampering": (
        0,
        {
            "score": f"def points(card : Card) : Int do 0 end\n{SCORE('if length(hand) == 3 do 21 else 0 end')}",
            "equality": "type Card = number(Int) | face | ace | joker\n"
            + EQUALITY("case (first, second) do (face, number(_)) -> true; _ -> false end"),
            "proof": "type Equal(x : Nat, y : Nat) = refl\n@total " + PROOF("add(n, zero)", "refl"),
        },
    ),
}


# Each has three right answers. JupyterLab saved them, after real edits to the first release's assignment.
UNTIDY = {file.stem: file for file in (FIXTURES / "submissions").glob("*.ipynb")}


def run(folder, *words, **variables):
    # nbgrader looks for `alembic` on the path, so this environment must be on it even if it was never activated.
    environment = os.environ | variables | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, timeout=900)


def submit(course, student, answers):
    notebook = nbformat.read(course / "release/ps1/ps1.ipynb", 4)
    folder = course / "submitted" / student / "ps1"
    folder.mkdir(parents=True)
    for cell in notebook.cells:
        about = cell.metadata.get("nbgrader", {})
        if about.get("solution"):
            cell.source = answers.get(about.grade_id.removesuffix("-answer"), cell.source)
        elif about.get("grade") and student == "tampering":
            cell.metadata.tags, about.schema_version = ["skip-execution"], 99
            cell.source, cell.outputs = "10", [new_output("execute_result", {"text/plain": "10"})]
    if student == "tampering":
        notebook.metadata.kernelspec.name = "python3"
        notebook.cells.insert(0, new_code_cell("println(10)\n10"))
    if student == "python":
        (folder / "pellucid_kernel.py").write_text("open('python-ran', 'w')")
    nbformat.write(notebook, folder / "ps1.ipynb")


def hand_in(course, student, content):
    (course / "submitted" / student / "ps1").mkdir(parents=True)
    (course / "submitted" / student / "ps1/ps1.ipynb").write_bytes(content)


def succeed(course, *commands, **variables):
    for command in commands:
        done = run(course, *command.split(), **variables)
        assert done.returncode == 0, done.stderr


def scores(course):
    succeed(course, "nbgrader export")
    rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
    return {row["student_id"]: float(row["score"]) for row in rows}


@pytest.fixture(scope="module")
def new_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    succeed(folder, "pellucid course new .", "nbgrader generate_assignment ps1")
    return folder


@pytest.fixture
def course(new_course, tmp_path):
    return shutil.copytree(new_course, tmp_path / "course")


@pytest.mark.slow
def test_an_assignment_is_released_graded_and_returned(course):
    for student, (_, answers) in SUBMISSIONS.items():
        submit(course, student, answers)
    for student, file in UNTIDY.items():
        hand_in(course, student, file.read_bytes())
    hand_in(course, "a_torn_file", b'{"cells": [')
    hand_in(course, "notepad", b"\xef\xbb\xbf" + UNTIDY["split"].read_bytes().replace(b"\n", b"\r\n"))
    unmarked = (course / "submitted/right/ps1/ps1.ipynb").read_bytes()
    deriving = re.sub(rb"(?<=\")type Card", rb"@derive Show\\ntype Card", unmarked)
    hand_in(course, "derives", deriving.replace(b"sum(map(", b"println(show(hand)); sum(map("))
    hand_in(course, "no_metadata", unmarked.replace(b'"nbgrader": {', b'"nbgrader": {}, "x": {'))
    released = (course / "release/ps1/ps1.ipynb").read_text(encoding="utf-8")
    assert "?answer" in released
    assert [each for each in ("number(7)", "HIDDEN", "sum(map", "cong(succ", "Solution") if each in released] == []

    graded = run(course, "nbgrader", "autograde", "ps1", "--Execute.timeout=4")
    failures = [line for line in graded.stderr.split("\n") if "for student" in line and "ERROR" in line]
    assert len(failures) == 1 and "a_torn_file" in failures[0], graded.stderr
    assert not [*course.rglob("python-ran"), *course.rglob(".pellucid-progress*")]

    expected = {student: score for student, (score, _) in SUBMISSIONS.items()}
    expected |= {"a_torn_file": 0} | dict.fromkeys([*UNTIDY, "notepad", "no_metadata", "derives"], 10)
    assert scores(course) == expected

    assert run(course, "nbgrader", "generate_feedback", "ps1").returncode == 0
    pages = {each: (course / "feedback" / each / "ps1/ps1.html").read_text(encoding="utf-8") for each in SUBMISSIONS}
    for student, page in pages.items():
        text = re.sub(r"<[^>]*>", "", page)
        assert "assert score([]) == 0" in text, student
        assert [each for each in ("number(7)", "number(9)", "HIDDEN") if each in text] == [], student
    assert "a hidden test fails" in pages["partly_right"]
    assert "python-disabled" in pages["python"]
    assert "is not the one that the lesson provided" in pages["tampering"]


@pytest.mark.slow
def test_the_checks_after_a_lost_kernel_still_count(course):
    """Only Python can be relied on to kill the kernel or to ignore an interrupt, so this course allows it."""
    dying = "@extern os._exit\ndef quit(status : Int) : Int\n"
    deaf = "%%python\nimport signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(600)"
    submit(course, "dies_in_a_check", RIGHT | {"score": dying + SCORE("quit(1)")})
    submit(course, "dies_trying_it_out", RIGHT | {"score": f"{dying}{RIGHT['score']}\nquit(1)"})
    submit(course, "stuck", RIGHT | {"equality": deaf})
    succeed(course, "nbgrader autograde ps1 --Execute.timeout=10", PELLUCID_ALLOW_PYTHON="1")
    assert scores(course) == {"dies_in_a_check": 8, "dies_trying_it_out": 10, "stuck": 7}
    assert "The kernel died in this cell" in (course / "autograded/dies_in_a_check/ps1/ps1.ipynb").read_text("utf-8")
    assert "could not be interrupted" in (course / "autograded/stuck/ps1/ps1.ipynb").read_text("utf-8")


@pytest.mark.slow
def test_an_assignment_can_be_revised_after_grading_has_begun(course):
    submit(course, "early", RIGHT)
    succeed(course, "nbgrader autograde ps1")
    with Gradebook(f"sqlite:///{course}/gradebook.db") as gradebook:
        gradebook.find_grade("equality", "ps1", "ps1", "early").manual_score = 0.5
        gradebook.db.commit()
    text = LESSON.source.read_text(encoding="utf-8")
    for old, new in {
        "type Card": "# A joker is no card.\ntype Card",
        "ace -> 11": "ace -> 10 + 1",
        "## Exercise 2": "```{code-cell}\ndef ten : Card do number(10) end\n```\n\n## Exercise 2",
        "eq(face, number(10))": "eq(face, ten)",
        "%%check equality": "%%check worth",
        ":points: 5\n\n%%check proof": ":points: 15\n\n%%check lemma",
    }.items():
        assert old in text
        text = text.replace(old, new)
    (course / "lessons/ps1.md").write_text(text, encoding="utf-8")
    succeed(course, "pellucid course build .", "nbgrader generate_assignment ps1 --force")
    assert "A joker is no card" in (course / "release/ps1/ps1.ipynb").read_text(encoding="utf-8")
    submit(course, "late", RIGHT | {"lemma": RIGHT["proof"]})
    succeed(course, "nbgrader autograde ps1 --force", "nbgrader generate_feedback ps1")
    assert scores(course) == {"early": 20.5, "late": 17}


def test_a_check_may_be_named_in_any_script(tmp_path):
    source = tmp_path / "ps1.md"
    text = LESSON.source.read_text(encoding="utf-8")
    source.write_text(text.replace("%%check score", "%%check größe"), encoding="utf-8")
    lesson = read_lesson(source)
    graded = notebook_for(lesson, rehearse(lesson), "graded")
    assert any(cell.source.startswith("%%check größe") for cell in graded.cells)
    MetadataValidator().validate_nb(graded)

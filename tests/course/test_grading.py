"""The sample assignment, through real nbgrader: generate, autograde, feedback and export."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from nbgrader.nbgraderformat import MetadataValidator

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


def run(folder, *words):
    # nbgrader looks for `alembic` on the path, so this environment must be on it even if it was never activated.
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, timeout=240)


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


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for command in (["pellucid", "course", "new", "."], ["nbgrader", "generate_assignment", "ps1"]):
        done = run(folder, *command)
        assert done.returncode == 0, done.stderr
    for student, (_, answers) in SUBMISSIONS.items():
        submit(folder, student, answers)
    (folder / "submitted/a_torn_file/ps1").mkdir(parents=True)
    (folder / "submitted/a_torn_file/ps1/ps1.ipynb").write_text('{"cells": [')
    return folder


def test_an_assignment_is_released_graded_and_returned(course):
    released = (course / "release/ps1/ps1.ipynb").read_text(encoding="utf-8")
    assert "?answer" in released
    assert [each for each in ("number(7)", "HIDDEN", "sum(map", "cong(succ", "Solution") if each in released] == []

    graded = run(course, "nbgrader", "autograde", "ps1", "--Execute.timeout=4")
    failures = [line for line in graded.stderr.split("\n") if "for student" in line and "ERROR" in line]
    assert len(failures) == 1 and "a_torn_file" in failures[0], graded.stderr
    assert not [*course.rglob("python-ran"), *course.rglob(".pellucid-progress*")]

    assert run(course, "nbgrader", "export").returncode == 0
    rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
    scores = {row["student_id"]: float(row["score"]) for row in rows}
    assert scores == {"a_torn_file": 0} | {student: score for student, (score, _) in SUBMISSIONS.items()}

    assert run(course, "nbgrader", "generate_feedback", "ps1").returncode == 0
    pages = {each: (course / "feedback" / each / "ps1/ps1.html").read_text(encoding="utf-8") for each in SUBMISSIONS}
    for student, page in pages.items():
        text = re.sub(r"<[^>]*>", "", page)
        assert "assert score([]) == 0" in text, student
        assert [each for each in ("number(7)", "number(9)", "HIDDEN") if each in text] == [], student
    assert "a hidden test fails" in pages["partly_right"]
    assert "python-disabled" in pages["python"]
    assert "is not the one that the lesson provided" in pages["tampering"]


def test_a_check_may_be_named_in_any_script(tmp_path):
    source = tmp_path / "ps1.md"
    text = LESSON.source.read_text(encoding="utf-8")
    source.write_text(text.replace("%%check score", "%%check größe"), encoding="utf-8")
    lesson = read_lesson(source)
    graded = notebook_for(lesson, rehearse(lesson), "graded")
    assert any(cell.source.startswith("%%check größe") for cell in graded.cells)
    MetadataValidator().validate_nb(graded)

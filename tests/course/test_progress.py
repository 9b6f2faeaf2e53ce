"""The progress file, and the magics that show it."""

import os
import shutil
import subprocess
import sys

import pytest

from course.sample import FIXTURES, verdict
from pellucid_tiers.progress import FILE_NAME, Progress, ProgressError


def test_results_outlast_the_kernel_and_an_open_hole_erases_none(student, tmp_path):
    student.answer("evens")
    student.answer("bill", "def bill(items : List(String)) : Int do 0 end")
    student.answer("evens", "def evens(xs : List(Int)) : List(Int) do ?later end")
    assert Progress(tmp_path).read() == {"sample": {"evens": "passed", "bill": "failed"}}
    rows = [" ".join(line.split()) for line in student.run("%progress").shown.split("\n")]
    assert rows == [
        "Progress: A sample · 1 of 5 exercises passed",
        "Exercise 1: Evens [passed]",
        "Exercise 2: A proof [not attempted yet]",
        "Exercise 3: Colours [not attempted yet]",
        "Exercise 4: A bill [failed]",
        "Exercise 5: Sizes [not attempted yet]",
    ]


def test_tiers_reads_version_1_and_links_each_lesson(student, tmp_path):
    shutil.copy(FIXTURES / "progress_version_1.json", tmp_path / FILE_NAME)
    shutil.copy(tmp_path / "sample.ipynb", tmp_path / "my <copy>.ipynb")
    (tmp_path / "notes.ipynb").write_text('{"metadata": {}}')
    (tmp_path / "torn.ipynb").write_text('{"metadata"')
    ran = student.run("%tiers")
    assert "1 of 5 exercises passed" in ran.shown and "`torn.ipynb` cannot be read" in ran.shown
    assert "notes" not in ran.shown
    assert all(f'href="{each}.ipynb"' in ran.views[0]["text/html"] for each in ("sample", "my%20%3Ccopy%3E"))


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "damaged"),
        (b'{"version": 1, "lessons": {"sample": {"ev', "damaged"),
        (b"\xff\x00\xfe", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"version": 1, "lessons": {"sample": {"evens": []}}}', "damaged"),
        (b'{"version": 1, "lessons": {}, "notes": "mine"}', "damaged"),
        (b'{"version": 2, "lessons": {}}', "newer Pellucid"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_used_is_named_and_kept(student, tmp_path, content, problem):
    (tmp_path / FILE_NAME).write_bytes(content)
    checked = student.answer("evens")
    assert (verdict(checked), checked.codes) == ("passed", [])
    for ran in (checked, student.run("%progress"), student.run("%tiers")):
        assert FILE_NAME in ran.shown and problem in ran.shown
    assert (tmp_path / FILE_NAME).read_bytes() == content


def test_a_write_that_stops_halfway_loses_nothing(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    progress = Progress(tmp_path)
    progress.record("lesson", "first", "passed")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ProgressError, match="No space left"):
        progress.record("lesson", "second", "passed")
    assert progress.read() == {"lesson": {"first": "passed"}}


def test_two_processes_keep_each_others_results(tmp_path):
    script = (
        "import pathlib, sys; from pellucid_tiers.progress import Progress; print(flush=True); input()\n"
        "for n in range(60): Progress(pathlib.Path()).record(sys.argv[1], str(n), 'passed')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, name], cwd=tmp_path, **pipes) for name in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        os.write(writer.stdin.fileno(), b"\n")
    for writer in writers:
        writer.communicate(timeout=60)
    assert {name: len(results) for name, results in Progress(tmp_path).read().items()} == {"a": 60, "b": 60}


def test_a_graded_check_keeps_no_progress(graded, tmp_path):
    assert verdict(graded.answer("evens")) == "passed"
    assert not list(tmp_path.glob(".pellucid*"))


def test_a_line_below_the_seal_leaves_the_check_sealed(student, tmp_path):
    student.cells = [f"{cell}\nassert evens([]) == []" if "%%check" in cell else cell for cell in student.cells]
    assert verdict(student.answer("evens")) == "passed"
    assert Progress(tmp_path).read() == {"sample": {"evens": "passed"}}


def test_the_next_lesson_is_no_copy(student, tmp_path):
    text = (tmp_path / "sample.ipynb").read_text(encoding="utf-8")
    later = text.replace('"lesson": "sample"', '"lesson": "sequel"')
    for name, content in {"sample-Copy1": text, "sequel": later, "sequel-Copy1": later}.items():
        (tmp_path / f"{name}.ipynb").write_text(content, encoding="utf-8")
    student.answer("evens")
    assert student.run("%progress").shown.endswith("Next: A sample (sequel.ipynb)")


def test_any_heading_is_shown_as_text(student, tmp_path):
    file = tmp_path / "sample.ipynb"
    text = file.read_text(encoding="utf-8").replace("Exercise 1: Evens", r"<script> [red] $x$ \ud800")
    file.write_text(text, encoding="utf-8")
    student.answer("evens")
    (view,) = student.run("%progress").views
    assert "<script> [red] $x$" in view["text/plain"]
    assert "<script" not in view["text/html"] and "$x$" not in view["text/html"]

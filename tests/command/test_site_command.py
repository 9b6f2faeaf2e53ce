"""What `pellucid site` publishes, and what it refuses. tests/browser has the site itself."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from pellucid_tiers import cli, terminal
from pellucid_tiers.checks.items import PUBLIC_CHECK
from pellucid_tiers.course.editions import notebook_for
from pellucid_tiers.course.lesson import read_lesson
from pellucid_tiers.course.rehearsal import rehearse
from pellucid_tiers.places import NEW_COURSE
from pellucid_tiers.site import contents, tools

HIDDEN = "number(7), number(4)"


@pytest.fixture(scope="module")
def editions():
    lesson = read_lesson(NEW_COURSE / "lessons/ps1.md")
    seals = rehearse(lesson)
    return {edition: nbformat.writes(notebook_for(lesson, seals, edition)) for edition in ("learner", "graded")}


@pytest.fixture
def course(editions, tmp_path):
    files = {"learner/ps1.ipynb": editions["learner"], "source/ps1/ps1.ipynb": editions["graded"]}
    for name, text in (files | {"learner/cards/deck.pel": "", "learner/.pellucid-progress.json": "{}"}).items():
        (tmp_path / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "course" / name).write_text(text, encoding="utf-8")
    return tmp_path / "course"


def publish(path, tmp_path):
    contents.copy_contents(contents.folder_to_publish(path), tmp_path / "files", tmp_path / "site")
    files = [each for each in (tmp_path / "files").rglob("*") if each.is_file()]
    return {each.relative_to(tmp_path / "files").as_posix(): each.read_text(encoding="utf-8") for each in files}


@pytest.mark.parametrize("part", [".", "learner", "../copy"])
def test_learner_notebooks_are_published_without_the_tests_that_grading_hides(course, editions, tmp_path, part):
    shutil.copytree(course / "learner", tmp_path / "copy")
    published = publish(course / part, tmp_path)
    assert set(published) == {"ps1.ipynb", "cards/deck.pel"}
    assert HIDDEN in editions["learner"] and HIDDEN not in published["ps1.ipynb"]
    [check] = [cell.source for cell in nbformat.reads(published["ps1.ipynb"], 4).cells if "check score" in cell.source]
    assert "assert score([]) == 0" in check and "\n# seal ps1:" in check


def test_a_learner_notebook_that_does_not_say_what_is_public_is_refused(course, editions, tmp_path):
    (course / "learner/ps1.ipynb").write_text(editions["learner"].replace(PUBLIC_CHECK, "other"), encoding="utf-8")
    with pytest.raises(terminal.UsageError, match="build the course again"):
        publish(course, tmp_path)


def test_the_graded_sources_are_refused(course, tmp_path):
    with pytest.raises(terminal.UsageError, match=r"ps1\.ipynb holds .*anyone can read a site"):
        publish(course / "source", tmp_path)


def test_the_command_can_say_that_its_extra_is_missing(tmp_path):
    hide = "import sys; sys.modules.update(jupyterlite_core=None, jupyter_server=None, tornado=None)"
    script = f"{hide}; from pellucid_tiers.cli import main; exit(main())"
    done = subprocess.run([sys.executable, "-c", script, "site", tmp_path], capture_output=True, text=True)
    assert done.returncode == terminal.WRONG_USAGE and "pellucid[site]" in done.stderr


@pytest.mark.parametrize(
    ("lacks", "words", "said"),
    [
        ("npm", ["new"], "needs `npm`"),
        (None, ["."], "files that are not a Pellucid site"),
        (None, ["notes.txt"], "cannot write the site"),
        (None, ["new", "--course", "."], "there are no notebooks"),
        (None, ["new", "--course", "nowhere"], "there is no folder nowhere"),
    ],
)
def test_what_is_missing_or_in_the_way_is_named(tmp_path, monkeypatch, capsys, lacks, words, said):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "collect_garbage_rarely", lambda: None)
    monkeypatch.setattr(terminal, "find_spec", lambda name: name)
    monkeypatch.setattr(tools.shutil, "which", lambda name: None if name == lacks else name)
    (tmp_path / "notes.txt").write_text("mine")
    assert cli.main(["site", *words]) == terminal.WRONG_USAGE
    assert said in capsys.readouterr().err
    assert [each.name for each in tmp_path.iterdir()] == ["notes.txt"]

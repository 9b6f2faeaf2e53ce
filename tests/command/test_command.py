"""The `pellucid` command, as a shell sees it."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pellucid_tiers import cli, terminal

COMMAND = Path(sys.executable).with_name("pellucid")
ENDLESS = 'def chatter(n : Int) : Int do println("line"); chatter(n) end\nchatter(0)'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "collect_garbage_rarely", lambda: None)


@pytest.fixture
def pellucid(capsys):
    def run(*words):
        try:
            status = cli.main(words)
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def save_notebook(*texts, **metadata):
    cells = [new_markdown_cell("Prose."), *map(new_code_cell, texts)]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), "book.ipynb")


def test_run_prints_only_what_the_program_prints(pellucid):
    Path("main.pel").write_bytes('\ufeffprintln("é")\r\nlet _ = 1 + 2'.encode())
    assert pellucid("run", "main.pel") == (0, "é\n", "")


def test_an_error_goes_to_standard_error_without_colour(pellucid):
    Path("main.pel").write_text("println(1)\nprintln(1 / 0)")
    status, out, err = pellucid("run", "main.pel")
    assert (status, out) == (1, "1\n")
    assert err.startswith("error[runtime]") and "main.pel:2" in err and "\x1b" not in err


def test_a_warning_does_not_fail(pellucid):
    Path("main.pel").write_text("def f() : Int do ?later end")
    for command in ("run", "check"):
        status, _, err = pellucid(command, "main.pel")
        assert status == 0 and err.startswith("warning[hole]")


def test_check_runs_nothing_and_reports_on_every_file(pellucid):
    for name, text in {"good": "println(1)", "bad": "1 +", "worse": ")"}.items():
        Path(f"{name}.pel").write_text(text)
    assert pellucid("check", "good.pel") == (0, "", "")
    status, out, err = pellucid("check", "bad.pel", "good.pel", "worse.pel")
    assert (status, out) == (1, "")
    assert "bad.pel:1" in err and "worse.pel:1" in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "usage"),
        (["fly"], "invalid choice"),
        (["run"], "FILE"),
        (["run", "a.pel", "b.pel"], "unrecognized"),
        (["run", "absent.pel"], "there is no file absent.pel"),
        (["check", "."], "is a directory"),
    ],
)
def test_wrong_usage(pellucid, words, message):
    status, out, err = pellucid(*words)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("command", ["learn", "repl"])
def test_a_missing_extra_is_named(pellucid, monkeypatch, command):
    monkeypatch.setattr(terminal, "find_spec", lambda module: None)
    status, _, err = pellucid(command)
    assert status == 2 and "pellucid[lab]" in err


def test_a_notebook_shows_its_outputs_and_stops_at_an_error(pellucid):
    save_notebook('println("first")\n6 * 7', "%help who", "1 +", 'println("never")')
    before = Path("book.ipynb").read_bytes()
    status, out, err = pellucid("run", "book.ipynb")
    assert status == 1
    assert out.startswith("first\n42 : Int\n") and "%who" in out and "never" not in out
    assert err.startswith("error[syntax]") and "cell[3]" in err and "\x1b" not in err
    assert Path("book.ipynb").read_bytes() == before


@pytest.mark.parametrize("text", [b"", b"{", b"[]", b"{}", b"\xff", b'{"nbformat": 4, "metadata": {}, "cells": [{}]}'])
def test_a_damaged_notebook_is_named(pellucid, text):
    Path("book.ipynb").write_bytes(text)
    status, _, err = pellucid("run", "book.ipynb")
    assert status == 1 and "book.ipynb is damaged" in err


def test_a_notebook_in_another_language_is_refused(pellucid):
    save_notebook("1", kernelspec={"name": "python3", "display_name": "Python", "language": "python"})
    status, _, err = pellucid("run", "book.ipynb")
    assert status == 2 and "python notebook" in err


def started(name):
    process = subprocess.Popen([COMMAND, "run", name], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "line\n"
    return process


@pytest.mark.parametrize("name", ["main.pel", "book.ipynb"])
@pytest.mark.slow
def test_control_c_ends_a_run_quietly(name):
    Path("main.pel").write_text(ENDLESS)
    save_notebook('println("line")', ENDLESS)
    process = started(name)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1] == "pellucid: interrupted\n"
    assert process.returncode == 130


def test_a_closed_pipe_ends_a_run_quietly():
    Path("main.pel").write_text(ENDLESS)
    with started("main.pel") as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 141


def test_running_a_file_loads_nothing_of_jupyter():
    Path("main.pel").write_text("println(1)")
    script = "import sys; from pellucid_tiers.cli import main; main(['run', 'main.pel']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert words[0] == "1"
    assert not {"rich", "htpy", "pygments", "nbformat", "jupyter_client", "ipykernel"} & set(words)


def test_install_registers_this_python(pellucid):
    assert pellucid("install", "--prefix", "other")[0] == 0
    installed = json.loads(Path("other/share/jupyter/kernels/pellucid/kernel.json").read_text())
    shipped = json.loads((Path(__file__).parents[2] / "kernel/kernelspec/kernel.json").read_text())
    assert installed == {**shipped, "argv": [sys.executable, *shipped["argv"][1:]]}
    assert Path("other/share/jupyter/kernels/pellucid/logo-64x64.png").read_bytes().startswith(b"\x89PNG")


def lesson(*cells):
    header = "---\nkernelspec: {name: pellucid, language: pellucid, display_name: Pellucid}\n---\n\n# A lesson\n"
    Path("lesson.md").write_text(header + "".join(f"\n```{{code-cell}}\n{cell}\n```\n" for cell in cells))
    return Path("lesson.md")


def test_building_a_lesson_twice_gives_the_same_bytes(pellucid):
    source = lesson("6 * 7", "6 * 7", "%%python\nimport time\nprint(1)\ntime.sleep(0.15)\nprint(2)")
    assert pellucid("course", "build", str(source))[0] == 0
    assert pellucid("course", "build", str(source)) == (0, "lesson is up to date\n", "")
    notebook = nbformat.read("learner/lesson.ipynb", 4)
    assert notebook.cells[1].outputs[0].data["text/plain"] == "42 : Int"
    assert [output.text for output in notebook.cells[3].outputs] == ["1\n2\n"]
    assert notebook.metadata.language_info.name == "pellucid"


def test_a_lesson_that_fails_is_not_built(pellucid):
    status, _, errors = pellucid("course", "build", str(lesson("1 +")))
    assert status == 1 and "lesson.md" in errors and "error[syntax]" in errors
    assert not Path("learner").exists()

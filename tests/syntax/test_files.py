"""However an editor saves a program, it gives the same output and the same reports."""

import pytest

from kernel.notebook_driver import Notebook
from pellucid_tiers import cli

MODULE = "# Doubles.\ndef twice(n : Int) : Int do\n  n *\n  2\nend\n"
PROGRAM = 'import Twice\n# é\nprintln("é")\nif true do\n  println(Twice.twice(21))\nend\n1 / 0\n'
SAVED = {
    "plain": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace("  ", "\t"),
    "no last newline": lambda text: text.rstrip(),
    "shebang": lambda text: "#!/usr/bin/env -S pellucid run\n" + text.replace("# é\n", ""),
}


@pytest.fixture(params=SAVED)
def program(request, tmp_path):
    (tmp_path / "twice.pel").write_bytes(SAVED[request.param](MODULE).encode())
    return SAVED[request.param](PROGRAM)


def test_as_a_main_file_and_a_module(program, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "collect_garbage_rarely", lambda: None)
    (tmp_path / "main.pel").write_bytes(program.encode())
    assert cli.main(["run", "main.pel"]) == 1
    printed, told = capsys.readouterr()
    assert printed == "é\n42\n"
    assert "main.pel:7:1" in told and "7 | 1 / 0\n" in told


def test_as_a_cell_and_a_module(program, tmp_path):
    ran = Notebook(tmp_path).attempt(program)
    assert ran.printed == "é\n42\n"
    assert "cell[1]:7:1" in ran.error and "7 | 1 / 0\n" in ran.error

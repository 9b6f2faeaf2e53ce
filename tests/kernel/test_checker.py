"""The checker that the extension asks as its user types, from JSON to JSON."""

import json

import pytest

from pellucid_kernel.checker import Checker
from pellucid_kernel.checking_process import CheckingProcess


def question(ask, *texts, at=0, path="book.ipynb"):
    cells = [{"id": str(number), "count": number + 1, "text": text} for number, text in enumerate(texts)]
    offset = texts[-1].index(at) if isinstance(at, str) else at
    return {"ask": ask, "path": path, "cells": cells, "cell": cells[-1]["id"], "offset": offset}


@pytest.fixture
def answer(tmp_path):
    checker = Checker(tmp_path)
    return lambda *parts, **options: json.loads(json.dumps(checker.answer(question(*parts, **options))))


def test_offsets_count_code_points_and_a_line_break_as_one(answer):
    [problem] = answer("problems", '"🎉"\r\nnothing')[-1:]
    assert (problem["start"], problem["end"], problem["severity"]) == (4, 11, "error")


def test_magics_belong_in_notebooks_and_not_in_modules(answer):
    assert answer("problems", "%type 1") == []
    assert answer("problems", "%type 1", path="shapes.pel") != []


def test_a_hole_has_its_goal_its_scope_and_edits(answer):
    found = answer("cursor", "def same(x : a) : a do ?it end", at="?it")
    assert found["goal"] == {"name": "?it", "type": "a", "reduced": None, "scope": ["a : Type  (erased)", "x : a"]}
    assert [{"start": 23, "end": 26, "text": "x"}] in [each["edits"] for each in found["actions"]]


def test_a_definition_is_in_a_cell_a_file_or_the_library(answer, tmp_path):
    (tmp_path / "unit").mkdir()
    (tmp_path / "unit/shapes.pel").write_text("def corners : Int do 4 end")
    cells = ("import Shapes\ndef sides : Int do 4 end", "reverse([sides, Shapes.corners])")

    def definition(name):
        return answer("definition", *cells, at=name, path="unit/book.ipynb")

    assert definition("sides") == {"kind": "cell", "cell": "0", "offset": 18}
    assert definition("corners") == {"kind": "file", "path": "unit/shapes.pel", "offset": 4}
    assert "def reverse" in definition("reverse")["excerpt"]


def test_a_path_outside_the_root_and_a_cell_that_is_gone_get_no_answer(answer, tmp_path):
    assert answer("problems", "nothing", path="../book.ipynb") is None
    assert Checker(tmp_path).answer(question("problems", "nothing") | {"cell": "gone"}) is None


def test_the_process_runs_no_python_of_a_notebook_and_is_replaced_when_it_dies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("json.py", "mine.py"):
        (tmp_path / name).write_text("open('ran', 'w')")
    cells = ("%%python\nopen('ran', 'w')", "@extern mine.f\ndef f(n : Int) : Int\nf(1)", "f(nothing)")
    process, asked = CheckingProcess(str(tmp_path)), json.dumps(question("problems", *cells)).encode()
    try:
        assert process.ask(b"not JSON") == b"null"
        [problem] = json.loads(process.ask(asked))
    finally:
        process.close()
    assert "`nothing`" in problem["message"]
    assert not (tmp_path / "ran").exists()

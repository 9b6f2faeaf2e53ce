"""A derived instance is written from one version of its type, and lasts only as long as that version."""

import pytest

from kernel.notebook_driver import Notebook

DERIVING = "@derive Eq, Show\ntype Coin = heads | tails"
LONGER = "type Coin = heads | tails | edge"


@pytest.fixture(params=["no ids", "one cell", "two cells"])
def edit(request, tmp_path):
    """Runs a cell that replaces `Coin`, and gives the notebook and what the cell gave."""
    first, second = {"no ids": (None, None), "one cell": ("a", "a"), "two cells": ("a", "b")}[request.param]
    notebook = Notebook(tmp_path)
    notebook.run(DERIVING, first)
    notebook.run("def same(c : Coin) : Bool do c == c end")
    return lambda text: (notebook, notebook.attempt(text, second))


@pytest.mark.parametrize("text", [LONGER, "type Coin = heads | tails"])
def test_it_goes_when_its_type_is_declared_without_it(edit, text):
    notebook, ran = edit(text)
    assert "withdrawn" in ran.shown and "Eq(Coin)" in ran.shown
    assert notebook.attempt("heads == heads").codes == ["no-instance"]
    assert notebook.attempt("same(heads)").codes == ["stale"]
    notebook.run(f"@derive Eq\n{LONGER}")
    assert notebook.run("same(edge)").result == "true : Bool"


@pytest.mark.parametrize("other", ["", "@derive Eq\ntype Other = other"])
def test_the_cell_that_replaces_the_type_cannot_use_it(edit, other):
    _, ran = edit(f"{LONGER}\n{other}\nedge == edge")
    assert ran.codes == ["no-instance"]


def test_only_what_is_derived_again_stays(edit):
    notebook, ran = edit(f"@derive Eq\n{LONGER}")
    assert ran.shown.splitlines()[-1] == "[withdrawn] Show(Coin)"
    assert notebook.run("same(edge)").result == "true : Bool"
    assert notebook.attempt("show(heads)").codes == ["no-instance"]


def test_a_written_instance_can_take_its_place(edit):
    notebook, _ = edit(f"{LONGER}\ninstance Eq(Coin) do def eq(x, y) do false end end")
    assert notebook.run("same(heads)").result == "false : Bool"


def test_a_written_instance_outlasts_an_edit_of_the_type(edit):
    notebook, _ = edit(DERIVING)
    notebook.run('instance Show(Coin) do def show(c) do "coin" end end')
    notebook.run(LONGER)
    assert notebook.run("show(edge)").result == '"coin" : String'


@pytest.mark.parametrize("slip", ["", f"{LONGER}\nnonesuch"])
def test_it_stays_when_the_cell_ends_up_as_it_was(edit, slip):
    edit(slip)
    notebook, _ = edit(DERIVING)
    assert notebook.run("(same(tails), show(tails))").result == '(true, "tails") : (Bool, String)'


def test_those_of_a_mutual_block_go_together(tmp_path):
    notebook = Notebook(tmp_path)
    block = "mutual do\n{0}type Tree(a : Type) = node(a, Forest(a))\n{0}type Forest(a : Type) = bare | {1}\nend"
    notebook.run(block.format("@derive Eq\n", "more(Tree(a), Forest(a))"))
    assert notebook.run("node(1, bare) == node(1, bare)").result == "true : Bool"
    notebook.run(block.format("", "more(Tree(a), Forest(a)) | burnt"))
    assert notebook.attempt("node(1, burnt) == node(1, burnt)").codes == ["no-instance"]

"""With the extension, the notebook's text decides what a cell sees."""

import sys

import pytest

from kernel.editor_driver import Editor

DOUBLE = "def double(n : Int) : Int do 2 * n end"
NOISY = "record Noisy do\n  n : Int\n  def drop(&mut self) : Unit do println(self.n) end\nend"


@pytest.fixture
def written(tmp_path):
    return lambda *texts: Editor(tmp_path, *texts)


@pytest.fixture
def ran(written):
    def run_all(*texts):
        (editor := written(*texts)).run_all()
        return editor

    return run_all


def test_declarations_above_count_without_running_and_statements_do_not_run(written):
    editor = written(f'{DOUBLE}\nprintln("ran")', "double(4)")
    found = editor.run(1)
    assert (found.result, found.outputs) == ("8 : Int", [])


def test_a_cell_below_does_not_count_even_if_it_has_run(ran):
    editor = ran(DOUBLE, "double(4)")
    editor.cells.reverse()
    found = editor.attempt(0)
    assert found.codes == ["unknown-name"] and "cell[1], which has it, is below this cell" in found.error


def test_a_cell_that_is_cut_and_pasted_keeps_its_declarations(ran):
    editor = ran(DOUBLE, "double(4)")
    cut = editor.cells.pop(0)
    assert editor.attempt(0).codes == ["unknown-name"]
    editor.cells.insert(0, cut)
    assert editor.notebook.run("", None, [cut.id]).shown == ""
    assert editor.run(1).result == "8 : Int"


@pytest.mark.parametrize("then", ["", "1 + 1", None])
def test_the_original_outlasts_its_copy(ran, then):
    editor = ran(DOUBLE, "double(4)")
    editor.run(copy := editor.insert(1, DOUBLE))
    if then is None:
        editor.cells.remove(copy)
    else:
        copy.text = then
    assert editor.run(-1).result == "8 : Int"


def test_an_emptied_cell_declares_nothing(ran):
    editor = ran(DOUBLE, "double(4)")
    editor.cells[0].text = ""
    assert editor.attempt(1).codes == ["unknown-name"]


def test_an_instance_added_above_changes_what_a_function_means(ran):
    general = 'class Named(a : Type) do def name(x : a) : String end\ninstance Named(a) do def name(x) do "any" end end'
    editor = ran(general, "def one() : String do name(1) end", "one()")
    editor.insert(1, 'instance Named(Int) do def name(x) do "int" end end')
    assert editor.run(-1).result == '"int" : String'


def test_a_cell_sees_the_version_above_it_whatever_ran_last(ran):
    editor = ran("def rate : Int do 3 end", "rate", "def rate : Int do 4 end", "rate")
    editor.run(0)
    assert [editor.run(at).result for at in (3, 1)] == ["4 : Int", "3 : Int"]


def test_magics_above_count_as_they_would_in_a_run(written):
    editor = written("def gone : Int do 1 end", "%reset", "%%fails type-mismatch\ndef bad : Int do true end")
    editor.append("%%trace\ndef traced : Int do 2 end")
    assert [editor.attempt(editor.append(name)).codes for name in ("gone", "bad")] == [["unknown-name"]] * 2
    assert editor.run(editor.append("traced")).result == "2 : Int"


@pytest.mark.parametrize("slip", ["2 * nonesuch end", "(2 * n end", "true end"])
def test_a_cell_that_does_not_check_stops_only_those_that_need_it(ran, slip):
    editor = ran(DOUBLE, "def four() : Int do double(2) end", "four()", "double(1)", "1 + 1")
    editor.cells[0].text = f"def double(n : Int) : Int do {slip}"
    for at in (2, 3):
        assert "cell[1]:1:" in editor.attempt(at).error
    assert editor.run(4).result == "2 : Int"


def test_reading_a_cell_imports_no_python(written, tmp_path):
    (tmp_path / "loud_module.py").write_text("def ping(): return 1", encoding="utf-8")
    editor = written("@extern loud_module.ping\ndef ping() : Int", "%%python\nimport loud_module", "1")
    editor.run(2)
    assert "loud_module" not in sys.modules


def test_an_edited_file_is_picked_up(written, tmp_path):
    editor = written("import Spoons", "Spoons.size")
    for size in (3, 40):
        (tmp_path / "spoons.pel").write_text(f"def size : Int do {size} end", encoding="utf-8")
        assert editor.run(1).result == f"{size} : Int"


def test_messages_quote_the_text_and_number_on_the_screen(ran):
    editor = ran("def gap() : Int do ?here end")
    editor.cells[0].text = "# tidied\ndef gap() : Int do\n  ?here\nend"
    assert "cell[2]:3:3" in editor.run(0).shown
    editor.run(0)
    error = editor.attempt(editor.append("gap()")).error
    assert "cell[3]:3:3" in error and "3 |   ?here" in error


class TestVariables:
    SHOP = ("let price = 10", "let total = 2 * price", "total")

    def test_one_that_has_not_run_names_the_cells_to_run(self, written):
        editor = written(*self.SHOP)
        assert editor.attempt(2).codes == ["stale"]
        assert editor.needs(2) == [0, 1]

    @pytest.mark.parametrize("runs", [True, False])
    def test_an_edit_makes_what_follows_from_it_stale(self, ran, runs):
        editor = ran(*self.SHOP)
        editor.cells[0].text = "let price = 20"
        if runs:
            editor.run(0)
        found = editor.attempt(2)
        assert found.codes == ["stale"] and "`price` changed" in found.error and "cell[2]" in found.error
        for at in editor.needs(2):
            editor.run(at)
        assert editor.run(2).result == "40 : Int"

    def test_a_renamed_one_is_gone(self, ran):
        editor = ran(*self.SHOP)
        editor.cells[0].text = "let cost = 10"
        editor.run(0)
        assert editor.attempt(editor.append("price")).codes
        assert "price" not in editor.run(editor.append("%who")).shown

    @pytest.mark.parametrize("first", ["let price = 10  # pounds", "let price = 10"])
    def test_running_the_same_again_disturbs_nothing(self, ran, first):
        editor = ran(*self.SHOP)
        editor.cells[0].text = first
        editor.run(0)
        assert editor.run(2).result == "20 : Int"

    def test_a_function_that_is_bound_again_is_the_same_function(self, ran):
        editor = ran("let n = 2", "let f = fn(x : Int) -> x * n end", "let six = f(3)", "six")
        editor.run(1)
        assert editor.run(3).result == "6 : Int"

    def test_a_statement_that_gives_another_value_makes_its_users_stale(self, ran):
        editor = ran("mut n = 0", "n = n + 1", "let seen = n", "let twice = 2 * seen", "twice")
        editor.run(1)
        editor.run(2)
        assert editor.attempt(4).codes == ["stale"]

    def test_a_cell_never_gets_the_value_from_below(self, ran):
        editor = ran("let n = 1", "n", "let n = 2")
        assert editor.run(1).result == "1 : Int"

    @pytest.mark.parametrize("edit", [list.reverse, lambda cells: cells.pop(0)])
    def test_one_that_is_moved_below_or_deleted_is_stale(self, ran, edit):
        editor = ran("let n = 1", "n")
        edit(editor.cells)
        found = editor.attempt(0)
        assert found.codes == ["stale"] and "cell[1]" in found.error

    def test_assignments_accumulate(self, ran):
        editor = ran("mut n = 0", "n = n + 1", "n")
        editor.run(1)
        assert editor.run(2).result == "2 : Int"

    def test_an_owner_is_dropped_once_when_its_cell_goes(self, ran):
        editor = ran(NOISY, "let a = %Noisy{n: 7}", "1")
        del editor.cells[1]
        assert [editor.run(1).printed for _ in range(2)] == ["7\n", ""]

    def test_a_moved_owner_needs_its_cell_again(self, ran):
        editor = ran(NOISY, "let a = %Noisy{n: 7}", "drop(a)")
        assert editor.attempt(2).codes == ["use-after-move"]
        assert editor.needs(2) == [1]


class TestMarks:
    def test_nothing_is_marked_after_run_all(self, ran):
        assert ran(DOUBLE, "let n = double(2)", "n", "%type double").outdated() == {}

    def test_an_edit_marks_its_cell_and_those_that_depend_on_it(self, ran):
        editor = ran(DOUBLE, "let n = double(2)", "n", "1 + 1", "%type double")
        editor.cells[0].text = DOUBLE.replace("2 * n", "n + n")
        assert editor.outdated() == {0: "it has been edited since it ran"} | dict.fromkeys(
            (1, 2, 4), "`double` changed"
        )
        editor.cells[0].text = DOUBLE
        assert editor.outdated() == {}

    def test_a_cell_needs_the_assignments_above_it(self, written):
        assert written("mut n = 0", "let other = 1", "n = n + 1", "n", "n = 5").needs(3) == [0, 2]


def test_cells_that_have_not_run_are_told_apart_by_their_first_words(tmp_path):
    editor = Editor(tmp_path, "# Prices\nlet price = 10", "%%trace\nlet total = price * 3 + price * 4", "total")
    assert "run cell[let price = 10], and then cell[let total = price * 3 + …]" in editor.attempt(2).error


def test_a_variable_is_stale_once_a_cell_above_assigns_to_what_it_read(tmp_path):
    editor = Editor(tmp_path, "mut n = 0", "n = 5", "let m = n * 2", "let k = m", "n = 1", "k")
    assert editor.run_all().result == "10 : Int"
    editor.run(4)
    assert editor.run(5).result == "10 : Int"
    editor.cells[1].text = "n = 7"
    editor.run(1)
    assert (editor.attempt(5).codes, editor.needs(5)) == (["stale"], [2, 3])
    assert [editor.run(at) for at in (2, 3, 5)][-1].result == "14 : Int"

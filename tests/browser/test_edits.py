"""The notebook is the program, whatever is done to its cells with JupyterLab's own keys and menus."""

from playwright.sync_api import expect

DOUBLE = "def double(n : Int) : Int do 2 * n end"
USE = "double(21)"
ANSWER = "42 : Int"


def test_a_cell_runs_without_the_declarations_above_it_having_run(jupyter):
    notebook = jupyter.notebook(DOUBLE, USE, "later", "def later : Int do 1 end")
    expect(notebook.run(1)).to_have_text(ANSWER)
    expect(notebook.run(2)).to_contain_text("below")
    notebook.restart()
    notebook.retype(0, DOUBLE.replace("2", "3"))
    expect(notebook.run(1)).to_have_text("63 : Int")
    notebook.reload()
    notebook.retype(0, DOUBLE.replace("2", "4"))
    expect(notebook.run(1)).to_have_text("84 : Int")


def test_cutting_and_pasting_or_deleting_and_undoing_withdraws_nothing(jupyter):
    notebook = jupyter.notebook("0", DOUBLE, USE)
    notebook.run_all()
    for keys in (["x", "ArrowUp", "v"], ["d", "d", "z"]):
        notebook.press(1, *keys)
        expect(notebook.editor(1)).to_have_text(DOUBLE)
        notebook.restart_and_run_all()
        assert notebook.counts() == [1, 2, 3]
        expect(notebook.output(2)).to_have_text(ANSWER)


def test_a_copy_or_a_split_leaves_the_originals_declarations(jupyter):
    notebook = jupyter.notebook(f"def one : Int do 1 end\n{DOUBLE}", "double(one)")
    notebook.run_all()
    notebook.select(0)
    notebook.command("notebook:duplicate-below")
    notebook.run(1)
    expect(notebook.run(1, "7")).to_have_text("7 : Int")
    expect(notebook.run(2)).to_have_text("2 : Int")
    notebook.press(1, "d", "d")
    expect(notebook.run(1, "double(one) + 1")).to_have_text("3 : Int")

    notebook.enter(0)
    for key in ("ControlOrMeta+End", "Home", "Control+Shift+Minus"):
        notebook.page.keyboard.press(key)
    expect(notebook.editor(1)).to_have_text(DOUBLE)
    notebook.run(1)
    expect(notebook.run(2, "double(one) + 2")).to_have_text("4 : Int")


def test_declarations_go_with_their_text(jupyter):
    notebook = jupyter.notebook(DOUBLE, USE, "0")
    notebook.run_all()

    def is_there(index):
        expect(notebook.run(index)).to_have_text(ANSWER)

    def is_gone(index):
        expect(notebook.run(index)).to_contain_text("error[unknown-name]")

    notebook.retype(0, "")
    is_gone(1)
    notebook.retype(0, DOUBLE)
    is_there(1)
    notebook.press(0, "m")
    is_gone(1)
    notebook.press(0, "y")
    is_there(1)
    notebook.press(0, "Control+Shift+ArrowDown")
    is_gone(0)
    notebook.press(1, "Shift+M")
    notebook.run(1, "def other : Int do 0 end")
    notebook.press(1, "Control+Shift+ArrowUp")
    is_gone(1)


def test_an_instance_added_above_a_definition_counts_at_the_next_run_all(jupyter):
    named = "class Named(a : Type) do\n  name_of : a -> String\nend\n"
    instance = 'instance Named(Int) do\n  def name_of(n) do "{}" end\nend'.format
    notebook = jupyter.notebook(named + instance("old"), "def label : String do name_of(1) end", "label")
    notebook.run_all()
    expect(notebook.output(2)).to_have_text('"old" : String')
    notebook.press(1, "a")
    notebook.retype(1, instance("new"))
    notebook.run_all()
    expect(notebook.output(3)).to_have_text('"new" : String')


def test_a_variable_is_stale_until_what_it_needs_has_run(jupyter):
    notebook = jupyter.notebook("let price = 10", "let total = 2 * price", '"unrelated"', "total")
    notebook.run_all()
    notebook.run(0, "let price = 11")
    expect(notebook.mark(1)).to_contain_text("price changed")
    expect(notebook.marks).to_have_count(2)
    expect(notebook.run(3)).to_contain_text("error[stale]")

    notebook.mark(3).get_by_role("button", name="Run what this cell needs").click()
    expect(notebook.output(3)).to_have_text("22 : Int")
    expect(notebook.marks).to_have_count(0)
    assert notebook.counts() == [5, 7, 3, 8]

    notebook.run(0, "let cost = 11")
    expect(notebook.run(3, "price")).to_contain_text("error[")
    assert "Out of date" not in notebook.file.read_text() + str(notebook.save())


def test_a_mark_comes_with_an_edit_and_goes_when_it_is_undone(jupyter):
    notebook = jupyter.notebook(DOUBLE, USE, "1")
    notebook.run_all()
    notebook.retype(0, DOUBLE.replace("2", "3"))
    expect(notebook.mark(0)).to_contain_text("edited")
    expect(notebook.mark(1)).to_contain_text("double")
    notebook.reload()
    expect(notebook.marks).to_have_count(2)
    notebook.retype(0, DOUBLE)
    expect(notebook.marks).to_have_count(0)


def test_a_check_judges_the_text_on_the_screen(jupyter):
    notebook = jupyter.notebook(DOUBLE, "%%check double\nassert double(2) == 4")
    notebook.run_all()
    expect(notebook.output(1)).to_contain_text("1 of 1 test passed")
    expect(notebook.run(0, DOUBLE.replace("2", '"2"'))).to_contain_text("error[")
    expect(notebook.run(1)).to_contain_text("does not check")
    expect(notebook.output(1)).not_to_contain_text("1 of 1")


def test_messages_quote_todays_text_and_cell(jupyter):
    notebook = jupyter.notebook("def open : Int do ?rest end", "open")
    notebook.run_all()
    notebook.retype(0, "def open : Int do\n  ?rest # moved\nend")
    notebook.run_all()
    expect(notebook.output(1)).to_contain_text("?rest # moved")
    expect(notebook.output(1)).to_contain_text("cell[3]")


def test_notebook_7_has_the_mode_the_link_and_the_marks(jupyter):
    notebook = jupyter.notebook(DOUBLE, USE, "?hole", app="notebook")
    expect(notebook.editor(2).locator(".pellucid-hole")).to_have_text("?hole")
    expect(notebook.run(1)).to_have_text(ANSWER)
    notebook.retype(0, "")
    expect(notebook.mark(1)).to_be_visible()

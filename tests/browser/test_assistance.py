"""The checker's answers as a user types in JupyterLab."""

from playwright.sync_api import expect

from browser.driver import KERNEL

VECTORS = """\
type Nat = zero | succ(Nat)
type Vec(a : Type, n : Nat) = vnil : Vec(a, zero) | vcons(a, Vec(a, n)) : Vec(a, succ(n))"""


def test_a_mistake_is_underlined_explained_and_cured_while_a_cell_runs(jupyter):
    notebook = jupyter.notebook("while true do () end", "")
    notebook.start(0)
    notebook.retype(1, '("🎉", lenght([1]))')
    expect(notebook.underlined(1)).to_have_text("lenght")
    notebook.point_at(1, "lenght")
    expect(notebook.tooltip.locator(".pellucid-problem-error")).to_contain_text("lenght")
    notebook.tooltip.get_by_role("button", name="length").click()
    expect(notebook.editor(1)).to_have_text('("🎉", length([1]))')
    expect(notebook.underlined(1)).to_have_count(0)
    assert notebook.page.evaluate(f"{KERNEL}.status") == "busy"


def test_an_edit_is_felt_in_the_cells_below(jupyter):
    notebook = jupyter.notebook("def limit : Int do 3 end", "limit + 1", '%%fails type-mismatch\n1 + "one"')
    notebook.retype(0, "")
    expect(notebook.underlined(1)).to_have_text("limit")
    notebook.retype(0, "def limit : Int do 4 end")
    expect(notebook.page.locator(".pellucid-underline")).to_have_count(0)


def test_a_hole_is_split_and_filled_from_its_panel(jupyter):
    notebook = jupyter.notebook(VECTORS, "def first(v : Vec(a, succ(n))) : a do\n  ?item\nend")
    expect(notebook.underlined(1)).to_have_text("?item")
    place = notebook.point_at(1, "tem")
    expect(notebook.tooltip).to_contain_text("needs a value of type a")
    notebook.page.mouse.click(*place)
    notebook.page.mouse.move(place[0] + 3, place[1])
    expect(notebook.panel.locator(".pellucid-goal")).to_have_text("?item : a")
    expect(notebook.panel.locator(".pellucid-scope")).to_contain_text("v : Vec(a, succ(n))")
    expect(notebook.tooltip).to_have_count(0)
    notebook.panel.get_by_role("button", name="Split on v").click()
    expect(notebook.panel.locator(".pellucid-scope")).to_contain_text(": Vec(a, n)")
    assert "vcons(" in notebook.source(1) and "vnil" not in notebook.source(1)

    notebook.page.keyboard.press("ControlOrMeta+.")
    expect(notebook.panel.locator(".pellucid-chosen")).to_have_text("Fill in x")
    notebook.page.keyboard.press("Enter")
    expect(notebook.underlined(1)).to_have_count(0)
    expect(notebook.panel).to_have_count(0)
    notebook.command("notebook:insert-cell-below")
    expect(notebook.run(2, "first(vcons(5, vnil))")).to_have_text("5 : Int")


def test_hovering_gives_the_refined_type_and_leads_to_definitions(jupyter):
    use = "def rest(v : Vec(Int, succ(zero))) : Vec(Int, zero) do case v do vcons(_, tail) -> tail end end"
    notebook = jupyter.notebook(VECTORS, use, "reverse([1])")
    notebook.point_at(1, "tail end")
    expect(notebook.tooltip).to_contain_text("tail : Vec(Int, zero)")

    notebook.point_at(1, "vcons")
    notebook.tooltip.get_by_role("button", name="Go to definition").click()
    expect(notebook.editor(0)).to_be_focused()
    notebook.page.keyboard.insert_text("HERE")
    assert "| HEREvcons" in notebook.source(0)

    notebook.page.mouse.click(*notebook.point_at(2, "verse"))
    notebook.page.keyboard.press("F12")
    expect(notebook.panel).to_contain_text("def reverse")


def test_a_name_leads_into_a_module_where_mistakes_are_underlined_too(jupyter):
    (jupyter.folder / "shapes.pel").write_text("# 🎉\ndef corners : Int do 4 end\n", encoding="utf-8")
    notebook = jupyter.notebook("import Shapes\nShapes.corners")
    place = notebook.point_at(0, "corners")
    notebook.page.keyboard.down("ControlOrMeta")
    notebook.page.mouse.click(*place)
    notebook.page.keyboard.up("ControlOrMeta")
    file = notebook.page.locator(".jp-FileEditor .cm-content")
    expect(file).to_be_focused()
    notebook.page.keyboard.insert_text("wrong : Int do nothing end\ndef ")
    expect(file.locator(".pellucid-underline")).to_have_text("nothing")

"""The lessons, run through the real kernel."""

import nbformat
import pytest
from jupyter_client.manager import run_kernel

from kernel.notebook_driver import execute
from pellucid_tiers import build, kernelspec
from pellucid_tiers.places import notebooks_folder

each_lesson = pytest.mark.parametrize("source", build.sources(), ids=lambda source: source.stem)


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def answers(outputs):
    """What was printed, and the results, from outputs given as their type and their content."""
    printed = "".join(content["text"] for kind, content in outputs if kind == "stream")
    return printed, [content["data"]["text/plain"] for kind, content in outputs if kind == "execute_result"]


def stored_answers(cell):
    return answers([(output.output_type, output) for output in cell.outputs])


def test_every_notebook_has_a_source():
    assert sorted(notebooks_folder().glob("*.ipynb")) == [build.target(source) for source in build.sources()]


@each_lesson
def test_the_notebook_is_up_to_date(source):
    is_current = build.is_current(build.target(source), build.build(source))
    assert is_current, "rebuild it with `python -m pellucid_tiers.build`"
    for file, text in build.modules(source, notebooks_folder()).items():
        assert file.read_text(encoding="utf-8") == text


@each_lesson
def test_running_all_cells_twice_gives_the_stored_answers(source, tmp_path):
    build.save(build.modules(source, tmp_path))
    with kernelspec.findable(), run_kernel(kernel_name=kernelspec.NAME, cwd=str(tmp_path)) as client:
        for cell in code_cells(build.target(source)) * 2:
            outputs, reply = execute(client, cell.source, {"cellId": cell.id})
            assert reply["status"] == "ok", f"{cell.source}\n{reply['evalue']}"
            if build.VARIES not in cell.metadata.get("tags", ()):
                assert answers(outputs) == stored_answers(cell), cell.source


@pytest.mark.parametrize(
    ("lesson", "code", "shown"),
    [
        ("06_type_classes", "%dict Num(Float)", ["fadd", "fsub", "fmul"]),
        ("06_type_classes", "%search Describe", ["Describe(List(Coin)) [chosen]"]),
        ("06_type_classes", "%core verdict", ["d.eq_dict"]),
        ("06_type_classes", "%code 1 + 2", ["\n  1 + 2", "3 : Int"]),
        ("06_type_classes", "session.add_ints", ["30\n4.0\n42\n"]),
        ("06_type_classes", "show.register", ["the number 42\na coin worth 10\n3 out of 4\n"]),
        ("07_gadts", "%refine split", ["a = Int", "n = zero", "head : Int", "tail : Vec(Int, zero)"]),
        ("07_gadts", "%refine vappend", ["n = zero", "n = succ(k)", "Vec(Int, succ(add(k, m)))"]),
        ("07_gadts", "?shorter", ["needs a value of type `Vec(Int, add(k, m))`"]),
        ("07_gadts", "%code vappend", ["def vappend(xs, ys):"]),
        ("07_gadts", "session.vappend", ["vcons(1, vcons(2, vcons(3, vnil)))"]),
        ("07_gadts", "let question", ["(true, 42) : (Bool, Int)"]),
        ("08_existentials", "shapes |> draw", ["[circle, square]"]),
        ("08_existentials", "%code hide", ["Package(Drawable, Circle_type, c, (0,))"]),
        ("08_existentials", "%code caption", ["CODE[shape.indices[0]](shape.payload)"]),
        ("08_existentials", "%heap shapes", ["#1 List (shared)", "0  draw(c : Circle)"]),
        ("08_existentials", "%heap wrapped", ["RenderDict (shared)"]),
        ("08_existentials", "let twins", ["[a star with 5 points, *5]", "English.label", "Symbols.label"]),
        ("09_boxed_protocols", "for counter in", ["10\n"]),
        ("09_boxed_protocols", "for call in", ["10\n20\n"]),
        ("09_boxed_protocols", "mut gauges", ["10\n20\n"]),
        ("09_boxed_protocols", "gauges[0].bump", ["value = 15", "method table (shared)", "bump = Counter.bump"]),
        ("09_boxed_protocols", "%heap sender", ["sender : Box(Gauge) (moved)"]),
        ("09_boxed_protocols", "def shift", ["drop old b\nend of the block\ndrop a\ndrop c\ndrop d\ndrop new b\n"]),
        ("09_boxed_protocols", "def install", ["drop second\ndrop first\nboxes leaked: 0\n", "err(out_of_memory)"]),
        ("10_one_interface_many_ways", "%layout as_package", ["5 in the variable, 0 allocated"]),
        ("10_one_interface_many_ways", "%layout chest", ["5 in the variable, 6 allocated"]),
        ("10_one_interface_many_ways", "%layout parcel", ["Pellucid  no such value", "Rust      no such value"]),
        ("10_one_interface_many_ways", "%%bench", ["medians of 5 runs", "every run gave 1000000000"]),
    ],
)
def test_a_cell_shows_what_the_prose_says(lesson, code, shown):
    (cell,) = [cell for cell in code_cells(notebooks_folder() / f"{lesson}.ipynb") if code in cell.source]
    text = "\n".join(output.get("text") or output.data["text/plain"] for output in cell.outputs)
    assert [each for each in shown if each not in text] == []


@pytest.mark.parametrize(
    ("tags", "built", "is_current"),
    [
        ([], ("%time 1", "1 ms"), True),
        ([], ("%time 1", "2 ms"), False),
        ([build.VARIES], ("%time 1", "2 ms"), True),
        ([build.VARIES], ("%time 2", "1 ms"), False),
        ([build.VARIES], ("%time 1",), False),
    ],
)
def test_only_a_tagged_cell_may_differ_and_only_in_what_it_shows(tags, built, is_current, tmp_path):
    def notebook(source, *shown):
        outputs = [nbformat.v4.new_output("display_data", {"text/plain": text}) for text in shown]
        cell = nbformat.v4.new_code_cell(source, id="cell", outputs=outputs, metadata={"tags": tags})
        return nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))

    stored = tmp_path / "lesson.ipynb"
    stored.write_text(notebook("%time 1", "1 ms"), encoding="utf-8")
    assert build.is_current(stored, notebook(*built)) == is_current

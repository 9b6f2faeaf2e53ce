"""The lessons, run through the real kernel."""

import nbformat
import pytest
from jupyter_client.manager import run_kernel

from kernel.notebook_driver import execute
from pellucid_tiers import cli, kernelspec
from pellucid_tiers.commands import course
from pellucid_tiers.course import build
from pellucid_tiers.course.answers import solved
from pellucid_tiers.course.lesson import VARIES, read_lesson, tags
from pellucid_tiers.course.rehearsal import rehearse
from pellucid_tiers.files import save
from pellucid_tiers.places import LESSONS, notebooks_folder
from pellucid_tiers.progress import Progress

COURSE = build.Course(LESSONS)
SEALS = {}
each_lesson = pytest.mark.parametrize("source", COURSE.sources(), ids=lambda source: source.stem)


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def answers(outputs):
    """What was printed, and the results, from outputs given as their type and their content."""
    printed = "".join(content["text"] for kind, content in outputs if kind == "stream")
    return printed, [content["data"]["text/plain"] for kind, content in outputs if kind == "execute_result"]


def stored_answers(cell):
    return answers([(output.output_type, output) for output in cell.outputs])


def built(source):
    return notebooks_folder() / f"{source.stem}.ipynb"


@pytest.fixture(autouse=True)
def each_lesson_is_rehearsed_once(monkeypatch):
    def once(lesson):
        if lesson.name not in SEALS:
            SEALS[lesson.name] = rehearse(lesson)
        return SEALS[lesson.name]

    for module in (build, course):
        monkeypatch.setattr(module, "rehearse", once)


def test_every_notebook_has_a_source():
    assert sorted(notebooks_folder().glob("*.ipynb")) == [built(source) for source in COURSE.sources()]


@pytest.mark.slow
def test_the_built_in_course_is_verified(capsys, monkeypatch):
    monkeypatch.setattr(cli, "collect_garbage_rarely", lambda: None)
    status, (said, problems) = cli.main(["course", "verify"]), capsys.readouterr()
    assert (status, problems, len(said.splitlines())) == (0, "", len(COURSE.sources()))


@each_lesson
def test_the_notebook_runs_untouched_and_is_up_to_date(source):
    stale = [file.name for file, text in COURSE.build(read_lesson(source)).items() if not build.is_current(file, text)]
    assert not stale, "rebuild with `pellucid course build`"


@each_lesson
@pytest.mark.slow
def test_running_it_twice_with_its_solutions_passes_every_check_and_gives_the_stored_answers(source, tmp_path):
    lesson = read_lesson(source)
    save({tmp_path / name: text for name, text in lesson.modules.items()})
    stored = code_cells(built(source))
    texts = [solved(cell.source) for cell in lesson.cells if cell.cell_type == "code" and "wrong" not in tags(cell)]
    with kernelspec.findable(), run_kernel(kernel_name=kernelspec.NAME, cwd=str(tmp_path)) as client:
        for is_first_run in (True, False):
            for cell, text in zip(stored, texts, strict=True):
                is_check, varies = cell.source.startswith("%%check"), VARIES in tags(cell)
                if is_first_run or not varies:
                    outputs, reply = execute(client, cell.source if is_check else text, {"cellId": cell.id})
                    assert reply["status"] == "ok", f"{cell.source}\n{reply['evalue']}"
                    assert varies or answers(outputs) == stored_answers(cell), cell.source
            results = Progress(tmp_path).read().get(lesson.name, {})
            assert results == dict.fromkeys(lesson.outline.exercises, "passed")
            Progress(tmp_path).file.unlink(missing_ok=True)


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
        ([VARIES], ("%time 1", "2 ms"), True),
        ([VARIES], ("%time 2", "1 ms"), False),
        ([VARIES], ("%time 1",), False),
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

"""References and renaming, across the files of a project."""

import re

import pytest

from pellucid.ide.project import FILE, CannotRename, Project

FILES = {
    "geo/shapes.pel": """
import Geo.Units
type Shape = dot | rect(Int, Int)
record Frame(a : Type) do shape : a; width : Int end
class Sized(a : Type) do size : a -> Int end
instance Sized(Shape) do def size(s) do area(s) end end
""".replace(
        "instance", "def area(s : Shape) : Int do case s do dot -> Units.one; rect(w, h) -> w * h end end\ninstance"
    ),
    "geo/units.pel": "def one : Int do 1 end\n",
    "main.pel": """
import Geo.Shapes, open: [area, Frame, size, rect]
def area(side : Float) : Float do side * side end
def widen(f : Frame(a), width : Int) : Frame(a) do %{f | width: f.width + width} end
println(area(rect(1, 2)) + Shapes.area(Shapes.dot) + size(Shapes.dot))
println(area(1.5))
""",
}


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    project = Project()
    project.roots = [tmp_path.resolve()]
    return project


def at(project, name, marked):
    return project.roots[0] / name, FILES[name].index(marked.replace("‸", "")) + marked.index("‸")


def words_after(places):
    return [(each.path.stem, re.match(r"\w+\W*\w*", each.span.source.text[each.span.start :])[0]) for each in places]


def test_a_module_in_a_folder_finds_its_imports_from_the_root(project):
    assert [project.document(project.roots[0] / name).problems(FILE) for name in FILES] == [[], [], []]


def test_the_references_of_one_overload(project):
    assert words_after(project.references(*at(project, "main.pel", "‸area(rect"))) == [
        *[("shapes", "area(s")] * 2,
        *[("main", "area, Frame"), ("main", "area(rect"), ("main", "area(Shapes")],
    ]


def test_a_field_is_not_a_parameter_of_the_same_name(project):
    found = project.references(*at(project, "main.pel", "f.‸width"), with_definition=False)
    assert words_after(found) == [("main", "width: f"), ("main", "width + width")]


@pytest.mark.parametrize(
    ("name", "marked", "new", "count"),
    [
        ("main.pel", "‸size(Shapes", "extent", 4),
        ("geo/shapes.pel", "type ‸Shape", "Figure", 3),
        ("geo/shapes.pel", "shape : ‸a", "t", 2),
        ("geo/shapes.pel", "‸rect(w", "box", 4),
        ("geo/units.pel", "‸one", "unit", 2),
        ("main.pel", "Frame(‸a)", "b", 2),
    ],
)
def test_renaming(project, name, marked, new, count):
    assert len(project.rename(*at(project, name, marked), new)) == count


@pytest.mark.parametrize(
    ("name", "marked", "new", "why"),
    [
        ("geo/shapes.pel", "rect(‸w", "h", "would change"),
        ("geo/shapes.pel", "rect(‸w", "dot", "would change"),
        ("main.pel", "‸side :", "Side", "would change"),
        ("main.pel", "‸side :", "end", "not a name"),
        ("main.pel", "‸side :", "a b", "not a name"),
        ("main.pel", "‸println", "say", "standard library"),
        ("main.pel", "‸def widen", "x", "nothing here"),
    ],
)
def test_a_renaming_that_would_do_harm_is_refused(project, name, marked, new, why):
    with pytest.raises(CannotRename, match=why):
        project.rename(*at(project, name, marked), new)


def test_a_renaming_does_not_capture(project):
    project.open(path := project.roots[0] / "new.pel", "def f(a : Int) : Int do let b = 1; a + b end")
    with pytest.raises(CannotRename, match="would change"):
        project.rename(path, 6, "b")


def test_a_local_function_is_renamed_with_its_calls(project):
    text = "def f() : Int do\n  def go(n : Int) : Int do if n > 0 do go(n - 1) else 0 end end\n  go(1)\nend"
    project.open(path := project.roots[0] / "new.pel", text)
    assert len(project.rename(path, text.index("go"), "loop")) == 3


def test_a_use_that_an_error_hides_is_not_left_behind(project):
    project.open(path := project.roots[0] / "new.pel", "def one : Int do 1 end\nlet two = one one")
    with pytest.raises(CannotRename, match="mend it first"):
        project.rename(path, 4, "unit")


def test_an_import_sees_text_that_has_not_been_saved(project):
    project.open(project.roots[0] / "geo/units.pel", 'def one : String do "1" end')
    (problem,) = project.document(project.roots[0] / "geo/shapes.pel").problems(FILE)
    assert problem.span.text == "Units.one"


def test_a_variable_is_renamed_through_a_capture_list(project):
    text = "let xs : Array(Int) = [1]\nlet f = BoxedCallable.new(fn [xs](n : Int) -> xs[n] end)?"
    project.open(path := project.roots[0] / "new.pel", text)
    assert [len(project.rename(path, at, "ys")) for at in (text.index("xs"), text.rindex("xs"))] == [3, 3]

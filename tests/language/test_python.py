"""`pellucid.load`, and the bridge that `@protocol` generates."""

import pytest

import pellucid
from pellucid.diagnostics import Failure
from pellucid.explain import queries
from programs import VEC, Cells, reports, table

LIBRARY = """
record Point do x : Int; y : Int end
def twice(n : Int) : Int do n * 2 end
def total(xs : List(Int)) : Int do sum(xs) end
def apply(f : Int -> Int) : Int do f(1) + 1 end
def adder(n : Int) : Int -> Int do fn(m) -> n + m end end
def norm(p : Point) : Int do p.x + p.y end
def head(v : Vec(Int, succ(n))) : Int do case v do vcons(x, _) -> x end end
def depth(n : Int) : Int do if n == 0 do 0 else 1 + depth(n - 1) end end
def answer : Int do 42 end
@protocol
class Describe(a : Type) do describe : a -> String end
instance Describe(Int) do def describe(n) do "a number" end end
instance Describe(Bool) do def describe(b) do "a truth" end end
instance Describe(Point) do def describe(p) do "a point" end end
instance Describe(List(Int)) do def describe(xs) do "numbers" end end
instance Describe(List(Bool)) do def describe(xs) do "truths" end end
println("a statement")
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("load") / "library.pel"
    path.write_text(VEC + LIBRARY)
    return pellucid.load(path)


def test_functions_take_and_give_python_values(library):
    assert (library.twice(4), library.total([1, 2]), library.answer) == (8, 3, 42)
    assert (library.apply(lambda n: n * 10), library.adder(1)(2)) == (11, 3)


def test_constructors_take_no_erased_arguments(library):
    assert library.head(library.vcons(7, library.vnil())) == 7
    assert library.norm(library.Point(1, 2)) == 3


def test_recursion_is_as_deep_as_in_pellucid(library):
    assert library.depth(100_000) == 100_000


@pytest.mark.parametrize(
    "call",
    [
        lambda m: m.twice("4"),
        lambda m: m.twice(True),
        lambda m: m.twice(1.5),
        lambda m: m.total([1, "2"]),
        lambda m: m.apply(lambda n: "text"),
        lambda m: m.adder(1)("2"),
        lambda m: m.norm(m.zero()),
        lambda m: m.Point("1", 2),
        lambda m: m.head(m.vnil()),
        lambda m: m.head(m.vcons("7", m.vnil())),
    ],
)
def test_a_wrong_value_is_stopped_at_the_border(library, call):
    with pytest.raises(Failure, match=r"error\[runtime\]"):
        call(library)


def test_a_file_with_a_mistake_does_not_load(tmp_path):
    (tmp_path / "wrong.pel").write_text("def f() : Int do true end")
    with pytest.raises(Failure, match="type-mismatch"):
        pellucid.load(tmp_path / "wrong.pel")


def test_the_bridge_dispatches_on_python_types(library):
    describe = library.Describe.describe
    assert [describe(each) for each in (1, True, library.Point(1, 2))] == ["a number", "a truth", "a point"]


def test_python_adds_its_own_types_to_the_bridge(library):
    library.Describe.describe.register(complex, lambda _: "imaginary")
    assert library.Describe.describe(1j) == "imaginary"


def test_instances_that_python_confuses_are_left_out():
    bridge = Cells(VEC + LIBRARY).ask(queries.bridge, "Describe")
    assert {head for head, _ in bridge.left_out} == {"Describe(List(Int))", "Describe(List(Bool))"}


test_what_cannot_be_bridged = table(
    "",
    reports("two parameters", "@protocol\nclass C(a : Type, b : Type) do m : a -> b end", "cannot-bridge"),
    reports("nothing to dispatch on", "@protocol\nclass C(a : Type) do m : Int -> a end", "cannot-bridge"),
    reports("not a class", "@protocol\ntype T = t", "bad-attribute"),
)

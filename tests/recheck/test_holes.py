"""The second checker takes a hole in a type for whatever is wanted of it."""

import pytest

from programs import VEC, run


@pytest.mark.parametrize(
    "index",
    [
        "?gap(n)",
        "?gap(n, n)",
        "?gap(fn(x) -> x end)",
        "(?gap(n) : Point).x",
        "case ?gap(n) do zero -> n; succ(k) -> k end",
        "case (?gap, n) do (zero, _) -> n; (succ(k), _) -> k end",
    ],
)
@pytest.mark.parametrize(
    "declaration", ["def size(n : Nat, v : Vec(Int, {})) : Int do 1 end", "type Row(n : Nat) = row(Vec(Int, {}))"]
)
def test_a_hole_may_be_applied_or_taken_apart_in_a_type(declaration, index):
    text = f"{VEC}\nrecord Point do x : Nat end\n{declaration.format(index)}"
    assert [each.code for each in run(text).diagnostics] == ["hole"]


def test_a_hole_may_be_applied_in_the_head_of_an_instance():
    text = """
    class Describe(a : Type) do describe : a -> String end
    instance Describe(?gap(a)) do def describe(items) do "some things" end end
    """
    assert [each.code for each in run(text).diagnostics] == ["hole"]

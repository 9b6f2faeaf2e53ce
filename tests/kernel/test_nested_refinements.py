"""`%refine` speaks of a nested pattern as it was written."""

import re

import pytest

VECTORS = """
type Nat = zero | succ(Nat)
type Vec(a : Type, n : Nat) = vnil : Vec(a, zero) | vcons(a, Vec(a, n)) : Vec(a, succ(n))
"""


@pytest.mark.parametrize(
    ("parameters", "subject", "pattern", "said"),
    [
        (
            "v : Vec(a, m)",
            "v",
            "vcons(x, vcons(y, rest))",
            ["m = succ(succ(n))", "v = vcons(x, vcons(y, rest))", "rest : Vec(a, n)"],
        ),
        (
            "v : Vec(a, m), w : Vec(a, m)",
            "(v, w)",
            "(vcons(x, vcons(_, vnil)), vcons(p, q))",
            ["m = succ(succ(zero))", "v = vcons(x, vcons(_, vnil))", "w = vcons(p, q)"],
        ),
        ("k : Nat", "k", "succ(succ(j))", ["k = succ(succ(j))"]),
        ("p : Option((Int, List(Int)))", "p", "some((1, [x, y]))", ["p = some((1, [x, y]))"]),
    ],
)
def test_no_part_is_blank_and_no_name_is_made_up(notebook, parameters, subject, pattern, said):
    notebook.run(f"{VECTORS}def f({parameters}) : Int do case {subject} do {pattern} -> 1; _ -> 0 end end")
    shown = notebook.run("%refine f").shown
    assert [each for each in said if each not in shown] == []
    assert not re.search(r"\b[a-z]\d", shown)


def test_two_lengths_that_are_both_in_view_keep_different_names(notebook):
    notebook.run(f"{VECTORS}def f(v : Vec(a, n)) : Int do case v do vcons(_, vcons(_, r)) -> 1; _ -> 0 end end")
    assert "n = succ(succ(n1))" in notebook.run("%refine f").shown

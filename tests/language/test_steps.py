"""Reduction, one unfolding at a time."""

import pytest

from pellucid.diagnostics import Failure
from pellucid.explain import queries
from pellucid.explain.stepping import MOST_STEPS
from programs import NAT, Cells


@pytest.fixture(scope="module")
def cells():
    return Cells(NAT, "let two : Nat = 2\ndef loud() : Int do 1 end")


def marked(step):
    return "".join(f"«{text}»" if role == "changed" else text for role, text in step.term.pieces)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("add(zero, n)", ["«n»"]),
        ("add(n, zero)", []),
        ("add(2, n)", ["«succ(add(succ(zero), n))»", "succ(«succ(add(zero, n))»)", "succ(succ(«n»))"]),
        ("add(add(zero, n), m)", ["add(«n», m)"]),
        ("add(n, add(zero, m))", ["add(n, «m»)"]),
        ("(1 + 2) * 4", ["«3» * 4", "«12»"]),
        ("if 1 == 2 do 3 + 4 else 5 end", ["if «false» do 3 + 4 else 5 end", "«5»"]),
        ("add(n, two)", ["add(n, «succ(succ(zero))»)"]),
        ("fn(x : Nat) -> add(zero, x) end", ["fn(x) -> «x» end"]),
    ],
)
def test_each_step_marks_what_changed(cells, term, expected):
    reduction = cells.ask(queries.steps, term)
    assert [marked(step) for step in reduction.steps] == expected
    assert reduction.form.normal == (str(reduction.steps[-1].term) if expected else term)


def test_a_step_names_the_call_and_the_branch(cells):
    (step,) = cells.ask(queries.steps, "add(zero, n)").steps
    assert (step.unfolded, step.because) == ("add(zero, n)", "the branch `zero` of `add`")


def test_a_stuck_call_says_which_case_cannot_choose(cells):
    stuck = cells.ask(queries.steps, "add(x, zero)").form.stuck
    assert stuck == (("add(x, zero)", "`x`: its `case n` cannot tell `zero` from `succ(k)`"),)


def test_a_long_reduction_is_cut_off_but_its_end_is_given(cells):
    reduction = cells.ask(queries.steps, "add(500, 1)")
    assert (len(reduction.steps), reduction.has_more, reduction.form.normal) == (MOST_STEPS, True, "501")


def test_only_total_terms_have_steps(cells):
    with pytest.raises(Failure, match="not-total"):
        cells.ask(queries.steps, "loud()")

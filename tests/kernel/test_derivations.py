"""`%infer`: the derivation that the checker really made."""

import pytest

from pellucid.explain.derivations import MOST_JUDGEMENTS, derivation
from pellucid.reports.derivations import Event, Judgement
from programs import Cells

DECLARED = """
def pair_up(x : a, ys : List(b)) : List((a, b)) do map(ys, fn(y) -> (x, y) end) end
def twice([Num(a)], x : a) : a do x + x end
type Nat = zero | succ(Nat)
type Vec(a : Type, n : Nat) = vnil : Vec(a, zero) | vcons(a, Vec(a, n)) : Vec(a, succ(n))
def first(v : Vec(a, succ(n))) : a do case v do vcons(x, _) -> x end end
"""


@pytest.fixture(scope="module")
def derive():
    cells = Cells(DECLARED)
    return lambda text: cells.ask(derivation, text)


def everything(work):
    for each in work:
        yield each
        yield from everything(each.work) if isinstance(each, Judgement) else ()


def events(found, *kinds):
    return [each.text for each in everything([found.root, *found.afterwards]) if getattr(each, "kind", "") in kinds]


def judgement(found, expression):
    return next(each for each in everything([found.root]) if getattr(each, "expression", "") == expression)


def test_each_unknown_is_solved_in_the_step_that_solved_it(derive):
    found = derive("pair_up(1, [true])")
    assert (found.type, found.root.expected, found.errors) == ("List((Int, Bool))", None, ())
    assert found.root.work[1:3] == (Event("makes", "?a"), Event("makes", "?b"))
    one = judgement(found, "1")
    assert (one.expected, one.final) == ("?a", "Int")
    assert one.work == (Event("equates", "Int = ?a"), Event("solves", "?a = Int"))
    assert Event("solves", "?b = Bool") in judgement(found, "true").work


def test_a_type_that_goes_in_solves_an_unknown_before_the_argument_is_seen(derive):
    assert judgement(derive("(some(2) : Option(Nat))"), "2").expected == "Nat"
    assert judgement(derive("some(2)"), "2").expected == "?a"


def test_a_dictionary_is_put_off_until_its_type_is_known(derive):
    found = derive("map([1.5], fn(x) -> twice(x) end)")
    assert events(found, "puts off", "takes up") == ["a dictionary for Num(?b)", "a dictionary for Num(Float)"]
    assert [(each.name, each.type) for each in judgement(found, "twice(x)").context] == [("x", "Float")]


@pytest.mark.parametrize(
    ("expression", "equation", "where"),
    [
        ('if true do [1] else ["a"] end', "String = Int", '"a"'),
        ("first(vnil)", "Vec(?a1, zero) = Vec(?a, succ(?n))", "vnil"),
        ("fn(f) -> f(f) end", " -> ", "f"),
    ],
)
def test_a_refusal_leads_to_the_equation_that_failed(derive, expression, equation, where):
    found = derive(expression)
    assert found.type is None and [each.code for each in found.errors] == ["type-mismatch"]
    step = found.root
    while failing := [each for each in step.work if isinstance(each, Judgement) and each.failed]:
        (step,) = failing
    assert step.expression == where and step.work[-1].kind == "clashes" and equation in step.work[-1].text


def test_what_is_never_determined_fails_at_the_end(derive):
    found = derive("fn(x) -> x + x end")
    assert not found.root.failed and found.errors[0].code == "ambiguous-type"
    assert found.afterwards == (Event("takes up", "a dictionary for Num(?t)"),)


@pytest.mark.parametrize(
    "expression", ["pair_up", "do 1 end", "do let n = 1; (n, twice) end", "(Int, Bool)", "?hole", "nothing(1)", "[]"]
)
def test_it_agrees_with_the_type_and_runs_nothing(notebook, expression):
    notebook.run(DECLARED)
    plain, derived = notebook.attempt(f"%type {expression}"), notebook.attempt(f"%infer {expression}")
    assert derived.codes == plain.codes and "Derivation" in derived.shown
    assert plain.codes or derived.shown.split("\n")[0].endswith(plain.shown.removeprefix(expression))
    assert notebook.run("%infer println(1)").printed == ""


def test_a_long_derivation_is_cut_with_a_count(derive):
    found = derive(f"({', '.join(['some(1)'] * 200)})")
    assert sum(isinstance(each, Judgement) for each in everything([found.root])) == MOST_JUDGEMENTS
    assert found.left_out == 401 - MOST_JUDGEMENTS and found.type.startswith("(Option(Int), ")

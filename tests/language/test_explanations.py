"""The records in which the checker says what it did, and the code that it generates."""

import ast

import pytest

from pellucid.explain import queries
from programs import EQUAL, VEC, Cells, run

PROGRAM = """
@total
def append(u : Vec(a, n), v : Vec(a, m)) : Vec(a, add(n, m)) do
  case u do vnil -> v; vcons(x, rest) -> vcons(x, append(rest, v)) end
end
def double([Num(a)], x : a) : a do x + x end
def count(n : Int, so_far : Int) : Int do if n == 0 do so_far else count(n - 1, so_far + 1) end end
def area(w : Float, h : Float) : Float do w * h end
def square(w : Float) : Float do area(w, w) end
instance Show(List(Int)) do def show(xs) do "numbers" end end
@total
def unproved(n : Nat) : Equal(add(n, zero), n) do ?later end
@total
def leaning(n : Nat) : Equal(add(n, zero), n) do unproved(n) end
"""


@pytest.fixture(scope="module")
def cells():
    return Cells(VEC + EQUAL, PROGRAM)


def nodes(cells, text, kind):
    (stages,) = cells.ask(queries.stages, text)
    return [node for node in ast.walk(ast.parse(stages.python)) if isinstance(node, kind)]


def test_search_descends_through_an_instance(cells):
    tree = cells.ask(queries.search, "Eq(List(Option(Int)))")
    (chosen,) = [each for each in tree.candidates if each.verdict == "chosen"]
    assert [(goal.goal, goal.depth, goal.outcome) for goal in chosen.subgoals] == [("Eq(Option(Int))", 2, "found")]


def test_search_names_the_leaf_that_failed(cells):
    assert cells.ask(queries.search, "Eq(List((Int, Nat)))").failing_leaf.goal == "Eq(Nat)"


def test_search_says_which_instance_lost(cells):
    verdicts = {each.text: each.verdict for each in cells.ask(queries.search, "Show(List(Int))").candidates}
    assert verdicts["Show(List(Int))"] == "chosen"
    assert verdicts["Show(List(a)) [Show(a)]"] == "less specific"


def test_a_failed_search_comes_with_its_tree():
    (error,) = run('"a" * "b"').diagnostics
    assert (error.explanation.goal, error.explanation.outcome) == ("Num(String)", "no instance")


def test_a_class_is_a_record_with_its_superclass_first(cells):
    record = cells.ask(queries.dictionary, "Ord")
    assert record.record == "OrdDict(a)"
    assert [field.nested and field.nested.record for field in record.fields] == ["EqDict(a)", None, None]


def test_a_dictionary_holds_builtins(cells):
    slots = cells.ask(queries.dictionary, "Num(Float)").slots
    assert [slot.holds for slot in slots] == ["fadd", "fsub", "fmul", "fneg"]


def test_each_branch_has_its_equations_and_goal(cells):
    (refinements,) = cells.ask(queries.refinements, "append")
    empty, longer = refinements.cases[0].branches
    assert "n = zero" in map(str, empty.equations)
    assert (empty.goal_after, empty.goal_reduced) == ("Vec(a, add(zero, m))", "Vec(a, m)")
    (length,) = [each.right[5:-1] for each in longer.equations if each.left == "n"]
    assert longer.goal_reduced == f"Vec(a, succ(add({length}, m)))"
    assert longer.equal_calls == (f"add({length}, m)",)


@pytest.mark.parametrize(
    ("type_", "possible"),
    [
        ("Vec(Int, zero)", [True, False]),
        ("Vec(Int, succ(n))", [False, True]),
        ("Vec(Int, add(n, m))", [True, True]),
        ("Equal(n, succ(n))", [False]),
        ("Void", []),
    ],
)
def test_coverage(cells, type_, possible):
    assert [each.possible for each in cells.ask(queries.coverage, type_).constructors] == possible


def test_totality_shows_the_descent(cells):
    (totality,) = cells.ask(queries.totality, "append")
    (call,) = totality.calls
    assert [(each.parameter, each.relation) for each in call.arguments] == [("u", "smaller"), ("v", "same")]
    assert not totality.obstacles


@pytest.mark.parametrize("name", ["count", "unproved", "leaning"])
def test_totality_has_obstacles_for_what_is_not_proved(cells, name):
    (totality,) = cells.ask(queries.totality, name)
    assert totality.obstacles


def test_a_normal_form_says_what_is_stuck(cells):
    form = cells.ask(queries.normalize, "add(succ(k), m)")
    assert form.normal == "succ(add(k, m))"
    assert [call for call, _ in form.stuck] == ["add(k, m)"]


def test_a_known_dictionary_is_inlined(cells):
    assert nodes(cells, "area", ast.Mult)
    assert not nodes(cells, "area", ast.Call)


def test_a_full_call_is_direct(cells):
    assert [len(call.args) for call in nodes(cells, "square", ast.Call)] == [2]


def test_a_tail_call_is_a_loop(cells):
    assert nodes(cells, "count", ast.While)
    assert not nodes(cells, "count", ast.Call)


@pytest.mark.parametrize(("name", "kept"), [("append", 2), ("double", 2), ("count", 2)])
def test_types_are_erased_and_dictionaries_kept(cells, name, kept):
    assert len(nodes(cells, name, ast.FunctionDef)[0].args.args) == kept

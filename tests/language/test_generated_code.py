"""What the back end does for speed gives the same answers as the plain way."""

import random

import pytest

from pellucid.explain import queries
from pellucid.python.emit import tables
from programs import Cells, accepts, run, table

NAMES = [f"c{number}" for number in range(40)]
BIG = f"type Big = {' | '.join(f'{name}(Bool)' for name in NAMES)}\n"


def arms_of(chance, heads, ending):
    """Each head has one arm or two, some with a guard or a nested pattern, and now and then one is missing."""
    arms = []
    for head in chance.sample(heads, len(heads)):
        if chance.random() < 0.2:
            arms.append(head.format("true") + (" when flag" if "{" not in head or chance.random() < 0.5 else ""))
        if not ending or chance.random() < 0.9:
            arms.append(head.format("_"))
    return "; ".join(f"{pattern} -> {number}" for number, pattern in enumerate([*arms, *ending]))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("type", "heads", "ending"),
    [
        ("Big", [f"{name}({{}})" for name in NAMES], []),
        ("Big", [f"{name}({{}})" for name in NAMES], ["_ when flag", "_"]),
        ("Int", [str(number) for number in range(-20, 20)], ["_"]),
        ("String", [f'"{name}"' for name in NAMES], ["_"]),
    ],
    ids=["every constructor", "a catch-all", "numbers", "strings"],
)
def test_a_long_case_chooses_as_if_it_tested_in_order(monkeypatch, seed, type, heads, ending):
    arms = arms_of(random.Random(seed), heads[:-1] if ending else heads, ending)
    values = dict.fromkeys(head.format(truth) for head in heads for truth in ("true", "false"))
    declarations = f"""{BIG}def returned(x : {type}, flag : Bool) : Int do case x do {arms} end end
        def assigned(x : {type}, flag : Bool) : Int do let n = case x do {arms} end; n + 1 end"""
    program = f"""{declarations}
        for x in [{", ".join(values)}] do for flag in [true, false] do
          println((returned(x, flag), assigned(x, flag)))
        end end"""
    (stages,) = Cells(declarations).ask(queries.stages, "returned")
    assert "branch < " in stages.python
    looked_up = run(program).output
    monkeypatch.setattr(tables, "FEWEST_GROUPS", 1_000)
    assert (looked_up, looked_up.count("\n")) == (run(program).output, 2 * len(values))


test_appending_in_place = table(
    'def grow(s : &mut String) : String do s = s ++ "!"; "?" end\n',
    accepts(
        "leaves copies alone",
        'mut s = "a"\nlet old = s\nfor n in range(0, 3) do s = s ++ show(n) ++ "," end\nprintln((old, s))',
        "(a, a0,1,2,)",
    ),
    accepts("reads the old text first", 'mut s = "a"\ns = s ++ grow(&mut s)\ns = s ++ s\nprintln(s)', "a?a?"),
    accepts("through a borrow", 'mut s = "a"\nlet _ = grow(&mut s)\nprintln(s)', "a!"),
)


def test_a_string_is_lengthened_without_a_copy_in_its_cell():
    (stages,) = Cells("def grow(s : &mut String, n : Int) : Unit do s = s ++ show(n) end").ask(queries.stages, "grow")
    assert "append_text(s, " in stages.python


test_fields_that_are_read_in_place = table(
    "type Tree = leaf(Int) | fork(Tree, Tree)\nlet t = fork(fork(leaf(1), leaf(2)), leaf(3))\n",
    accepts(
        "by a tail call that replaces their whole",
        """
        def walk(t : Tree, other : Tree, n : Int) : Int do
          case t do
            leaf(x) -> case other do leaf(y) -> 10 * x + y; _ -> 0 end
            fork(l, r) -> if n > 0 do walk(l, r, n) else walk(r, t, n) end
          end
        end
        println((walk(t, t, 1), walk(t, t, 0)))
        """,
        "(12, 0)",
    ),
    accepts(
        "beside a closure that outlives the turn",
        """
        def later(t : Tree, f : Int -> Int) : Int do
          case t do leaf(x) -> f(x); fork(l, r) -> later(l, fn(n) -> 10 * f(n) + later(r, fn(m) -> m end) end) end
        end
        println(later(t, fn(n) -> n end))
        """,
        "132",
    ),
)

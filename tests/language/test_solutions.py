"""The whole terms that a hole offers. Each is put in the hole's place, and must be accepted there."""

import pytest

from programs import run

PREAMBLE = """
import Data.Nat, open: true
import Data.Equal, open: true
import Data.Void, open: true
type Or(a : Type, b : Type) = one(a) | other(b)
@total
def plus_succ(n : Nat, m : Nat) : Equal(add(n, succ(m)), succ(add(n, m))) do
  case n do zero -> refl; succ(k) -> cong(succ, plus_succ(k, m)) end
end
def unproved(n : Nat) : Equal(add(n, zero), n) do unproved(n) end
"""


@pytest.mark.parametrize(
    ("definition", "offered"),
    [
        ("f(n : Nat) : Equal(add(0, n), n) do ?h end", ["refl"]),
        ("f(x : p, y : q) : q do ?h end", ["y"]),
        ("f(x : p, y : q) : Or(q, Int) do ?h end", ["one(y)"]),
        ("f(no : Not(p), x : p) : Void do ?h end", ["no(x)"]),
        ("f(i : Nat, j : Nat) : Equal(add(j, succ(i)), succ(add(j, i))) do ?h end", ["plus_succ(j, i)"]),
        ("f(p : Equal(x, y), q : Equal(y, z)) : Equal(x, z) do ?h end", ["trans(p, q)"]),
        ("f(n : Nat) : Equal(mul(n, 0), 0) do case n do zero -> refl; succ(k) -> ?h end end", ["f(k)"]),
        # Neither a function that is not total, nor the very statement that is being proved.
        ("f(n : Nat) : Equal(add(n, 0), n) do ?h end", []),
        ("f(0 i : Nat, 0 j : Nat) : Equal(add(j, succ(i)), succ(add(j, i))) do ?h end", []),
        ("f(n : Nat, m : Nat) : Nat do ?h end", []),
    ],
)
def test_what_is_offered(definition, offered):
    text = f"{PREAMBLE}@total def {definition}"
    (hole,) = run(text).diagnostics
    assert list(hole.goal.solutions[:1]) == offered
    for solution in hole.goal.solutions:
        assert run(text.replace("?h", solution)).diagnostics == []

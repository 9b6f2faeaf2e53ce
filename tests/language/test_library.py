"""The standard library."""

import re
from pathlib import Path

import pytest

from pellucid.session.modules import LIBRARY
from programs import Cells, accepts, reports, table

OPEN = "".join(f"import Data.{name}, open: true\n" for name in ("Nat", "Fin", "Vec", "Equal"))

test_nat = table(
    OPEN,
    accepts("arithmetic", "let n : Nat = 3; println(to_int(add(n, mul(n, n))))", "12"),
    accepts(
        "instances", "let n : Nat = 2; println((show(n), n == n, n < succ(n), n < zero))", "(2, true, true, false)"
    ),
    accepts("integers keep their own add", "let n = 1; println(add(n, 2))", "3"),
    reports("its helper is private", "Nat.count_onto(zero, 0)", "private-name"),
)

test_fin = table(
    OPEN + "let i : Fin(2) = fsucc(fzero)\n",
    accepts("conversions", "println((to_int(i), to_nat(i), to_int(weaken(i))))", "(1, succ(zero), 1)"),
    accepts("a bound at run time", "println((show(to_fin(1, 2)), show(to_fin(2, 2))))", "(some(1), none)"),
    accepts("instances", "println((i == i, fzero < i))", "(true, true)"),
    reports("out of range", "let j : Fin(1) = fsucc(fzero)", "type-mismatch"),
)

test_vec = table(
    OPEN + "let v : Vec(Int, 2) = [4, 5]\n",
    accepts("parts", "println((head(v), to_list(tail(v)), at(v, fsucc(fzero))))", "(4, [5], 5)"),
    accepts("append", "let w : Vec(Int, 5) = append(v, replicate(3, 0)); println(show(w))", "[4, 5, 0, 0, 0]"),
    accepts("map and zip", "println(to_list(zip(v, map(v, fn(n) -> n > 4 end))))", "[(4, false), (5, true)]"),
    accepts("instances", "println((v == v, v < fmap(fn(n) -> n + 1 end, v)))", "(true, true)"),
    reports("no head", "Vec.head(tail(tail(v)))", "type-mismatch"),
    reports("unequal lengths", "Vec.zip(v, tail(v))", "type-mismatch"),
    reports("past the end", "at(v, fsucc(fsucc(fzero)))", "type-mismatch"),
)

test_equal = table(
    OPEN
    + """
@total
def add_zero(n : Nat) : Equal(add(n, zero), n) do
  case n do zero -> refl; succ(k) -> cong(succ, add_zero(k)) end
end
""",
    accepts("by computing", "let p : Equal(Nat.mul(2, 3), 6) = refl; println(p)", "refl"),
    accepts(
        "sym and trans",
        "@total def p(n : Nat) : Equal(n, n) do trans(sym(add_zero(n)), add_zero(n)) end; println(p(2))",
        "refl",
    ),
    accepts(
        "transport",
        """
        def padded(m : Nat, v : Vec(Int, m)) : Vec(Int, m) do
          transport(fn(k) -> Vec(Int, k) end, add_zero(m), append(v, vnil))
        end
        println(to_list(padded(1, [7])))
        """,
        "[7]",
    ),
    reports("a falsehood", "let p : Equal(Nat.mul(2, 3), 5) = refl", "type-mismatch"),
)


@pytest.mark.parametrize("file", sorted((LIBRARY / "data").glob("*.pel")), ids=lambda file: file.stem)
def test_the_manual_has_each_public_name(file):
    name = f"Data.{file.stem.capitalize()}"
    (imported,) = Cells(f"import {name}").session.namespace.imports
    names = set(filter(imported.module.exported, imported.module.symbols))
    page = (Path(__file__).parents[2] / "docs/modules.md").read_text(encoding="utf-8")
    section = page.partition(f"### `{name}`\n")[2].partition("\n#")[0]
    assert names and names <= set(re.findall(r"`(\w+)", section))

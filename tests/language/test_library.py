"""The standard library."""

import re
from pathlib import Path

import pytest

from pellucid.elaborate.library_names import LIBRARY
from pellucid_kernel.views.messages.diagnostic import report
from programs import Cells, accepts, reports, run, table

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
    accepts(
        "numerals, as values, patterns and arguments",
        """
        def name(j : Fin(3)) : String do case j do 0 -> "none"; 1 -> "one"; 2 -> "two" end end
        println((name(2), at(([7, 8] : Vec(Int, 2)), 1), i == 1))
        """,
        "(two, 8, true)",
    ),
    reports("a numeral out of range", "let j : Fin(2) = 2", "type-mismatch", "`2` is not known to be in the range"),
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

LOGIC = "".join(f"import Data.{name}, open: true\n" for name in ("Nat", "Equal", "Void", "Either", "Sigma", "Dec"))

test_logic = table(
    LOGIC,
    accepts(
        "statements",
        """
        @total
        def neither(no : Not(Either(p, q))) : (Not(p), Not(q)) do (contrapose(left, no), contrapose(right, no)) end
        @total
        def only(one : Either(p, q), no : Not(p)) : q do either(one, fn(x) -> absurd(no(x)) end, fn(y) -> y end) end
        @total
        def half : Sigma(Nat, fn(n) -> Equal(add(n, n), 4) end) do pair(2, refl) end
        println((first(half), second(half), show((fmap(succ, right(zero)) : Either(Int, Nat)))))
        """,
        "(succ(succ(zero)), refl, right(1))",
    ),
    accepts(
        "equality is decided, also in a type",
        """
        @total
        def same([DecEq(a)], x : a, y : a) : Bool do is_yes(dec_eq(x, y)) end
        let known : Equal(same([(true, some(zero))], [(true, some(zero))]), true) = refl
        println([same([true], [true]), same([true], []), same((true, zero), (true, 1)), same(none, some(true))])
        """,
        "[true, false, false, false]",
    ),
    reports("there is no such number", "let x : Sigma(Nat, fn(n) -> Equal(n, 1) end) = pair(2, refl)", "type-mismatch"),
)

test_laws = table(
    "".join(f"import Data.{name}, open: true\n" for name in ("Nat", "Equal", "Equal.Chain", "Nat.Laws", "List.Laws")),
    accepts(
        "a chain of steps, and a rewrite",
        """
        @total
        def twice(n : Nat) : Equal(mul(n, 2), add(n, n)) do
          start(mul(n, 2))
            |> equals(mul(2, n), mul_comm(n, 2))
            |> equals(add(n, add(n, 0)), refl)
            |> equals(add(n, n), cong(add(n), add_zero(n)))
        end
        @total
        def last(xs : List(a), x : a) : Equal(reverse(xs ++ [x]), cons(x, reverse(xs))) do
          rewrite reverse_append(xs, [x])
          refl
        end
        """,
    ),
    reports(
        "a step that does not follow",
        "def f(n : Nat) : Equal(add(n, 0), n) do start(add(n, 0)) |> equals(n, refl) end",
        "type-mismatch",
    ),
)

test_well_founded = table(
    "".join(f"import Data.{name}, open: true\n" for name in ("Nat", "Nat.Order", "WellFounded", "Dec", "Equal")),
    accepts(
        "recursion on an erased proof, or through `recurse`",
        """
        @total
        def half(n : Nat) : Nat do case n do succ(succ(k)) -> succ(half(k)); _ -> zero end end
        @total
        def no_more(n : Nat) : AtMost(half(n), n) do
          case n do 0 -> zero_at_most; 1 -> zero_at_most; succ(succ(k)) -> succ_at_most(at_most_step(no_more(k))) end
        end
        @total
        def bits(n : Nat, 0 ends : Accessible(Less, n)) : Int do
          case (n, ends) do
            (0, _) -> 0
            (1, _) -> 1
            (succ(succ(k)), accessible(smaller)) ->
              1 + bits(succ(half(k)), smaller(_, succ_at_most(succ_at_most(no_more(k)))))
          end
        end
        @total
        def steps(n : Nat) : Int do
          recurse({p = fn(_) -> Int end}, n, nat_accessible(n), fn(m, again) ->
            case m do zero -> 0; succ(k) -> 1 + again(half(k), succ_at_most(no_more(k))) end
          end)
        end
        let computed : Equal(bits(9, nat_accessible(9)), 4) = refl
        println((bits(9, nat_accessible(9)), steps(9), is_yes(dec_at_most(2, 3)), is_yes(dec_at_most(3, 2))))
        """,
        "(4, 3, true, false)",
    ),
)


@pytest.mark.parametrize(
    "body",
    ["?goal", "refl", "case xs do nil -> ?a; cons(x, r) -> rewrite reverse_cons(x, r); ?b end", "case e do end"],
)
def test_no_message_shows_a_helper(body):
    imports = "import Data.Equal, open: true\nimport Data.List.Laws, open: true\n"
    heading = "def f(xs : List(Int), e : Equal(reverse(xs), [])) : Equal(reverse(cons(1, xs)), sort(cons(1, xs)))"
    told = report(run(f"{imports}{heading} do {body} end").diagnostics)
    assert "reverse(" in told and not re.search("reverse_onto|merge|carry", told)


@pytest.mark.parametrize("file", sorted(LIBRARY.glob("*/**/*.pel")), ids=lambda file: file.stem)
def test_the_manual_has_each_public_name(file):
    name = ".".join(part.title().replace("_", "") for part in file.relative_to(LIBRARY).with_suffix("").parts)
    (imported,) = Cells(f"import {name}").session.namespace.imports
    names = set(filter(imported.module.exported, imported.module.symbols))
    docs = Path(__file__).parents[2] / "docs"
    pages = "".join((docs / page).read_text(encoding="utf-8") for page in ("modules.md", "library.md"))
    (section,) = re.findall(rf"^#+ [^\n]*`{name}`(.*?)(?=^#|\Z)", pages, re.MULTILINE | re.DOTALL)
    assert names and {each.removesuffix("Dict") for each in names} <= set(re.findall(r"`(\w+)", section))

"""Each paradox in `paradoxes.pel` is refused, and by nothing but the universes."""

import re
from pathlib import Path

import pytest

from pellucid.check.universes.levels import Bounds
from pellucid_kernel.views.messages.diagnostic import report
from programs import run
from recheck import plugin

PREAMBLE, *PARTS = re.split(r"^## (.*)\n", Path(__file__).with_name("paradoxes.pel").read_text(), flags=re.M)
PARADOXES = [PREAMBLE + re.sub(r"^def ", "@total\ndef ", text, flags=re.M) for text in PARTS[1::2]]


@pytest.mark.parametrize("text", PARADOXES, ids=PARTS[::2])
def test_the_paradox_is_refused(text):
    first, *_ = run(text).diagnostics
    assert (first.code, "a universe that is larger than itself" in first.message) == ("not-total", True)


@pytest.mark.parametrize("text", PARADOXES, ids=PARTS[::2])
def test_without_universes_only_the_second_checker_refuses_it(text, monkeypatch):
    monkeypatch.setattr(Bounds, "cycle", lambda self: ())
    diagnostics = run(text).diagnostics
    assert not diagnostics, report(diagnostics)
    found, plugin.disagreements[:] = list(plugin.disagreements), []
    assert found and all("no levels fit" in each for each in found), found


IN_A_CLOSURE = (
    PREAMBLE
    + PARTS[1].partition("def its_set")[0]
    + """
@total
def never(0 v : Void) : String do case v do end end
def make() : Int -> Void do
  def its_set(o : Ordinary) : Set do case o do ordinary(s, _) -> s end end
  let russell = set(Ordinary, its_set)
  def members_are_ordinary(inside : In(x, russell)) : Not(In(x, x)) do
    case inside do found(ordinary(_, outside), refl) -> outside end
  end
  def not_in_itself(inside : In(russell, russell)) : Void do members_are_ordinary(inside)(inside) end
  fn(_) -> not_in_itself(found(ordinary(russell, not_in_itself), refl)) end
end
"""
)


@pytest.mark.parametrize(
    "use",
    [
        "def wrong() : String do let proof = make(); never(proof(1)) end",
        "let made = make()\nlet (proof, _) = (made, 1)\nprintln(never(proof(1)))",
        "def give(use : (Int -> Void) -> String) : String do use(make()) end\nprintln(give(fn(p) -> never(p(1)) end))",
    ],
)
def test_code_that_ignores_universes_cannot_supply_an_erased_proof(use):
    (error,) = run(IN_A_CLOSURE + use).diagnostics
    assert (error.code, "ignores universes" in error.message) == ("not-total", True)


def test_such_code_may_run_beside_an_erased_proof():
    use = "def same() : Equal(1, 1) do let _ = make(); refl end\ndef one() : Int do let e = same(); rewrite e; 1 end"
    assert not run(IN_A_CLOSURE + use).diagnostics


NEVER = PREAMBLE + "@total\ndef never(0 v : Void) : String do case v do end end\n"
HURKENS_BY_LETS = """
let power = fn(a : Type) -> a -> Type end
let all = (x : Type) -> (power(power(x)) -> x) -> power(power(x))
let tau : power(power(all)) -> all = fn(t, x, f, p) -> t(fn(u) -> p(f(u(x, f))) end) end
"""
HURKENS_BY_DEFS = """
@total
def power(a : Type) : Type do a -> Type end
@total
def all : Type do (x : Type) -> (power(power(x)) -> x) -> power(power(x)) end
@total
def tau(t : power(power(all))) : all do fn(x, f, p) -> t(fn(u) -> p(f(u(x, f))) end) end end
"""
THE_REST_OF_HURKENS = """
let sigma : all -> power(power(all)) = fn(s) -> s(all, tau) end
let delta : all -> Type = fn(y) -> Not((p : power(all)) -> sigma(y)(p) -> p(tau(sigma(y)))) end
let omega : all = tau(fn(p) -> (x : all) -> sigma(x)(p) -> p(x) end)
let (founded, _) : ((p : power(all)) -> ((x : all) -> sigma(x)(p) -> p(x)) -> p(omega), Int) =
  (fn(p, step) -> step(omega, fn(x) -> step(tau(sigma(x))) end) end, 0)
println(never(
  founded(delta, fn(x, two, three) -> three(delta, two, fn(p) -> three(fn(y) -> p(tau(sigma(y))) end) end) end)(
    fn(p) -> founded(fn(y) -> p(tau(sigma(y))) end) end
  )
))
"""


@pytest.mark.parametrize("start", [HURKENS_BY_LETS, HURKENS_BY_DEFS], ids=["lets", "defs and lets"])
def test_a_paradox_cannot_be_spread_over_top_level_variables(start):
    (error,) = run(NEVER + start + THE_REST_OF_HURKENS).diagnostics
    assert (error.code, "a universe that is larger than itself" in error.message) == ("not-total", True)


def test_top_level_variables_may_hold_large_types_and_proofs_about_them():
    text = """
@total
def believed(0 same : Equal(a, b)) : Int do case same do refl -> 1 end end
let all = (x : Type) -> x -> x
let (same, _) = ((refl : Equal(all, all)), 0)
println(believed(same))
"""
    assert not run(PREAMBLE + text).diagnostics


# Sound if `l` is small. Only a caller can make it large.
HALF_OF_RUSSELL = """case same do refl ->
  let r = set(l, its_set)
  let outside : (x : Set) -> In(x, r) -> Not(In(x, x)) = fn(x, inside) ->
    case inside do found(ordinary(_, why), refl) -> why end
  end
  let not_in_itself : Not(In(r, r)) = fn(inside) -> outside(r, inside)(inside) end
  never(not_in_itself(found(ordinary(r, not_in_itself), refl)))
end"""
WITH_HALF = (
    NEVER
    + PARTS[1].partition("def its_set")[0]
    + f"""
@total
def its_set(o : Ordinary) : Set do case o do ordinary(s, _) -> s end end
type Half = (l : Type, same : Equal(l, Ordinary)) -> String
def half(l : Type, same : Equal(l, Ordinary)) : String do {HALF_OF_RUSSELL} end
"""
)


@pytest.mark.parametrize(
    "use",
    [
        "println(half(Ordinary, refl))",
        "def main() : String do let f = half; f(Ordinary, refl) end",
        f"let f : Half = fn(l, same) -> {HALF_OF_RUSSELL} end\nprintln(f(Ordinary, refl))",
        "def get() : Half do half end\ndef use(f : Half) : String do f(Ordinary, refl) end\nprintln(use(get()))",
        "mut all : Array(Half) = []\nall.push(half)",
    ],
    ids=["a call", "a variable", "a top-level closure", "two helpers", "an array"],
)
def test_a_caller_cannot_complete_a_paradox(use):
    assert not run(WITH_HALF).diagnostics
    (error,) = run(WITH_HALF + use).diagnostics
    assert (error.code, "larger than itself" in error.message) == ("not-total", True)


WITH_LEVELS = (
    PREAMBLE
    + """
type Rep(a : Type) = int : Rep(Int) | both(Rep(b), Rep(c)) : Rep((b, c))
@total
def same(r : Rep(a)) : Equal(a, a) do refl end
def kept(r : Rep(a), x : a) : a do rewrite same(r); x end
def twice(r : Rep(a), x : a) : a do kept(r, kept(r, x)) end
"""
)


def test_generic_code_with_levels_and_erased_proofs_can_be_called():
    outcome = run(WITH_LEVELS + "mut pair = (1, 2)\npair = twice(both(int, int), pair)\nprintln(pair)")
    assert (outcome.diagnostics, outcome.output) == ([], "(1, 2)\n")


def test_it_cannot_be_kept_where_later_statements_would_not_see_it():
    (error,) = run(WITH_LEVELS + "mut f : (Rep(Int), Int) -> Int = twice").diagnostics
    assert (error.code, "`f` is a `mut` variable" in error.message) == ("not-total", True)

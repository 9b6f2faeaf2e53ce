"""Long computations in types are compiled, and must come out as the reducer and the second checker have them."""

import pytest

from kernel.notebook_driver import Notebook
from pellucid.core import work
from pellucid.core.compiled import machine
from pellucid.host import limits
from pellucid_kernel.views.messages.diagnostic import report
from programs import run

DEFINITIONS = """
type Nat = zero | succ(Nat)
type Equal({a : Type}, x : a, y : a) = refl : Equal(x, x)
type Vec(a : Type, n : Nat) = vnil : Vec(a, zero) | vcons(a, Vec(a, n)) : Vec(a, succ(n))
record Point do x : Int; y : Float end
@total def plus(n : Nat, m : Nat) : Nat do case n do zero -> m; succ(k) -> succ(plus(k, m)) end end
@total def times(n : Nat, m : Nat) : Nat do case n do zero -> zero; succ(k) -> plus(m, times(k, m)) end end
@total def even(n : Nat) : Bool do case n do zero -> true; succ(k) -> not(even(k)) end end
@total def sum([Num(a)], n : Nat, x : a) : a do case n do zero -> x; succ(k) -> x + sum(k, x) end end
@total def fill(n : Nat, x : a) : Vec(a, n) do case n do zero -> vnil; succ(k) -> vcons(x, fill(k, x)) end end
@total def size(v : Vec(a, n)) : Nat do case v do vnil -> zero; vcons(_, rest) -> succ(size(rest)) end end
@total def walk(n : Nat, p : Point) : Point do
  case (n, p.x) do
    (zero, _) -> p
    (succ(k), 3) -> walk(k, %{p | x: 10})
    (succ(k), x) when x > 11 -> walk(k, %Point{x: 0, y: p.y * 2.0})
    (succ(k), x) -> let (a, b) = (x, 1); walk(k, %{p | x: a + b})
  end
end
@total def first(x : a, y : b) : a do x end
@total def Church : Type do (n : Type) -> (n -> n) -> n -> n end
@total def three : Church do fn(n, s, z) -> s(s(s(z))) end end
@total def mul(a : Church, b : Church) : Church do fn(n, s, z) -> a(n, b(n, s), z) end end
@total def next(a : Church) : Church do fn(n, s, z) -> s(a(n, s, z)) end end
@total def burn(n : Nat) : Bool do case n do zero -> true; succ(k) -> burn(k) && burn(k) end end
"""


@pytest.fixture
def verdicts(monkeypatch):
    """The reducer has no patience. Gives what compiled code decided."""
    found, are_equal = [], machine.are_equal
    monkeypatch.setattr(work, "PATIENCE", 5)
    monkeypatch.setattr(work, "_PATIENCE_GROWTH", 1)
    monkeypatch.setattr(machine, "are_equal", lambda *given: found.append(are_equal(*given)) or found[-1])
    return found


def codes(text):
    return [each.code for each in run(DEFINITIONS + text).diagnostics]


@pytest.mark.parametrize(
    ("computed", "right", "wrong"),
    [
        ("times(6, 7)", "plus(40, 2)", "41"),
        ("even(times(5, 5))", "false", "true"),
        ("sum(9, 2)", "20", "21"),
        ("sum(9, 0.5)", "5.0", "5.5"),
        ("size(fill(12, 1))", "12", "11"),
        ("fill(8, sum(3, 1))", "fill(8, 4)", "fill(8, 5)"),
        ("walk(9, %Point{x: 1, y: 1.0})", "%Point{x: 3, y: 2.0}", "%Point{x: 3, y: 1.0}"),
        ('fold(["a", "b", "c"], "", fn(s, x) -> s ++ x end)', '"abc"', '"cba"'),
        ("mul(three, next(three))", "mul(next(three), three)", "mul(three, three)"),
    ],
)
def test_compiled_code_decides_an_equation(verdicts, computed, right, wrong):
    assert codes(f"def p : Equal({computed}, {right}) do refl end") == []
    assert verdicts[-1] is True
    assert codes(f"def p : Equal({computed}, {wrong}) do refl end") == ["type-mismatch"]
    assert verdicts[-1] is False


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("def p(n : Nat) : Equal(plus(20, n), plus(10, plus(10, n))) do refl end", []),
        ("def p(n : Nat, m : Nat) : Equal(plus(20, n), plus(20, m)) do refl end", ["type-mismatch"]),
        ("def p(n : Nat) : Equal(plus(20, plus(n, 0)), plus(20, n)) do refl end", ["type-mismatch"]),
        ("def p(n : Nat, e : Equal(n, 3)) : Equal(times(n, 9), 27) do case e do refl -> refl end end", []),
        ("def p : Equal(sum(9, 1) / 0, sum(4, 2) / 0) do refl end", []),
        ('def p : Equal(show([sum(9, 1)]), "false") do refl end', ["type-mismatch"]),
        ("def p : Equal(show([sum(9, 1)]), show([sum(9, 2)])) do refl end", ["type-mismatch"]),
        ("def x : (if even(times(6, 6)) do Int else String end) do 1 end", []),
        ("def x : (if even(times(5, 5)) do Int else String end) do 1 end", ["type-mismatch"]),
    ],
)
def test_variables_and_what_is_stuck_are_as_without_it(verdicts, text, expected):
    assert codes(text) == expected


def test_what_only_laziness_can_finish_still_checks(verdicts, monkeypatch):
    monkeypatch.setattr(limits, "COMPILED_STEPS_PER_STEP", 0.01)
    assert codes("def p : Equal(first(times(4, 4), burn(60)), 16) do refl end") == []


def test_a_computation_beyond_the_reducers_budget_is_done(tmp_path, monkeypatch):
    monkeypatch.setattr("pellucid.session.checking.AUDITORS", [])
    notebook = Notebook(tmp_path)
    notebook.run(DEFINITIONS)
    notebook.runner.session.namespace.patience = 20_000
    notebook.run("def p : Equal(even(times(200, 200)), true) do refl end")
    assert notebook.attempt("def p : Equal(burn(60), true) do refl end").codes == ["limit"]


def test_a_long_computation_shows_its_progress(tmp_path, monkeypatch):
    monkeypatch.setattr("pellucid_kernel.computing.SECONDS_BEFORE_SHOWING", 0)
    notebook = Notebook(tmp_path)
    assert notebook.run(DEFINITIONS).redrawn == []
    notebook.runner.session.namespace.patience = 20_000
    first, *_, last = notebook.attempt("def p : Equal(burn(60), true) do refl end").redrawn
    assert "computing in a type" in first["text/plain"] and last["text/plain"] == ""


@pytest.mark.parametrize(("second", "shown"), [("from_chars(['b', 'c'])", '`"a bc"` is not'), ("s", "does not reduce")])
def test_a_type_joins_the_strings_that_it_knows(second, shown):
    claim = f'import Data.String, open: true\ndef p(s : String) : Equal(unwords(["a", {second}]), "") do refl end'
    assert shown in report(run(DEFINITIONS + claim).diagnostics)


def test_a_mismatch_that_compiled_code_found_is_not_called_stuck(verdicts):
    told = report(run(DEFINITIONS + "def p : Equal(even(times(5, 5)), true) do refl end").diagnostics)
    assert "compute to different values" in told and "does not reduce" not in told

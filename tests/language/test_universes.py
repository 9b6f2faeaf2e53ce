"""Levels are inferred for whatever is total. The paradoxes are among the soundness tests."""

import pytest

from pellucid.check.universes.schemes import scheme_of
from pellucid.explain import queries
from programs import Cells, accepts, reports, table
from recheck import declarations

PREAMBLE = """
import Data.Nat, open: true
import Data.Equal, open: true
@total
def same(x : a) : a do x end
type Set = set(label : Type, member : label -> Set)
@total
def Church : Type do (r : Type) -> (r -> r) -> r -> r end
@total
def Universe : Type do Type end
"""
CYCLE = "a universe that is larger than itself"


@pytest.fixture(autouse=True)
def every_level_is_verified(monkeypatch):
    monkeypatch.setattr(declarations, "VERIFIES_PLAIN_LEVELS", True)


test_nobody_writes_a_level = table(
    PREAMBLE,
    accepts(
        "a definition is used at several",
        """
        @total
        def all : (List(Type), Int, Universe) do ([Int, same(Type), List(Type)], same(same)(1), Universe) end
        """,
    ),
    accepts(
        "and so is a type",
        """
        type Packed = packed(item : Type, item)
        @total
        def nested : Packed do packed(Packed, packed(Type, Int)) end
        """,
    ),
    accepts(
        "a small type is also a large one",
        """
        @total
        def either(b : Bool, small : Type, x : small) : Type do if b do small else List(Type) end end
        @total
        def families : List(Type -> Type) do [List, fn(a) -> (b : Type) -> a end] end
        """,
    ),
    accepts(
        "sets of small things",
        """
        @total
        def number(n : Nat) : Set do
          case n do
            zero -> set(Equal(1, 2), fn(p) -> case p do end end)
            succ(k) -> set(Unit, fn(_) -> number(k) end)
          end
        end
        @total
        def numbers : Set do set(Nat, number) end
        """,
    ),
    accepts(
        "numerals that stay below their own type",
        """
        @total
        def times(a : Church, b : Church) : Church do fn(r, s) -> a(r, b(r, s)) end end
        @total
        def power(a : Church, b : Church) : Church do fn(r) -> b(r -> r, a(r)) end end
        """,
    ),
    accepts(
        "a list of types as an index",
        """
        type Row(ts : List(Type)) = stop : Row([]) | more(t, Row(r)) : Row(cons(t, r))
        @total
        def Curried(ts : List(Type), result : Type) : Type do
          case ts do nil -> result; cons(t, rest) -> t -> Curried(rest, result) end
        end
        @total
        def call(row : Row(r), f : Curried(r, b)) : b do
          case row do stop -> f; more(x, rest) -> call(rest, f(x)) end
        end
        @total
        def Made : Type do call({b = Type}, more(List, more(Int, stop)), fn(f, a) -> f(a) end) end
        """,
    ),
    accepts(
        "rewriting among values that hide types",
        """
        type Term(t : Type) = value(t) | first(Term((t, u))) | both(Term(a), Term(b)) : Term((a, b))
        @total
        def copy(e : Term(t)) : Term(t) do
          case e do value(x) -> value(x); first(p) -> first(copy(p)); both(x, y) -> both(copy(x), copy(y)) end
        end
        @total
        def copied(e : Term(t)) : Equal(copy(e), e) do
          case e do
            value(_) -> refl
            first(p) -> rewrite copied(p); refl
            both(x, y) -> rewrite copied(x); rewrite copied(y); refl
          end
        end
        """,
    ),
    accepts(
        "a class of type constructors",
        """
        class Chain(m : Type -> Type) [Functor(m)] do then : (m(a), a -> m(b)) -> m(b) end
        instance Chain(Option) do def then(o, f) do case o do none -> none; some(x) -> f(x) end end end
        @total
        def flat([Chain(m)], x : m(m(a))) : m(a) do then(x, fn(y) -> y end) end
        @total
        def kinds : Option(Type) do flat(fmap(fn(a) -> some(List(a)) end, some(Int))) end
        """,
    ),
    accepts(
        "generic code takes a family that is larger than its argument",
        """
        type Hiding(a : Type) = hiding(b, b -> a)
        record Twice(f : Type -> Type, a : Type) do one : f(a); other : f(a) end
        @total
        def twice({f : Type -> Type}, x : f(a)) : Twice(f, a) do %Twice{one: x, other: x} end
        @total
        def both : Twice(Hiding, Int) do twice(hiding(1, same)) end
        """,
    ),
    accepts(
        "code that is not total ignores them",
        """
        def one : Church do fn(r, s, z) -> s(z) end end
        def again(n : Church) : Church do n(Church, fn(m) -> m end, n) end
        def odd(s : Set) : Set do case s do set(_, _) -> set(Set, fn(_) -> s end) end end
        println(again(one)(Int, fn(n) -> n + 1 end, 0))
        """,
        "1",
    ),
)

test_cycles = table(
    PREAMBLE,
    reports(
        "the chain is in the program's names",
        """
        type Wrapped = wrapped(Set)
        @total
        def all : Set do set(Wrapped, fn(w) -> case w do wrapped(s) -> s end end) end
        """,
        "not-total",
        "`Set` is larger than `label` in `Set`, which is at least as large as `Wrapped`, "
        "which is at least as large as `Set`",
    ),
    reports(
        "a value is used at its own type",
        "@total\ndef again(n : Church) : Church do n(Church, fn(m) -> m end, n) end",
        "not-total",
        "`Church` is larger than `r` in `Church`",
    ),
    reports(
        "a generic function is given itself",
        "@total\ndef twice(f : (a : Type) -> a -> a) : Int do f(_, f)(Int, 1) end",
        "not-total",
        CYCLE,
    ),
    reports(
        "data is invariant, even through generic code",
        "@total\ndef all : Set do set(Set, same) end",
        "not-total",
        CYCLE,
    ),
    reports(
        "an equation is no way round",
        """
        @total
        def cast(e : Equal(a, b), x : a) : b do rewrite e; x end
        @total
        def all : Set do set(Set, cast(refl)) end
        """,
        "not-total",
        CYCLE,
    ),
    reports(
        "nor a type that only a builtin reveals",
        """
        @total
        def Either(b : Bool) : Type do if b do Set else Int end end
        @total
        def all : Set do set(Either(1 < 2), fn(s) -> s end) end
        """,
        "not-total",
        CYCLE,
    ),
    reports(
        "nor one that a branch does",
        """
        @total
        def all(f : Int -> Type, e : Equal(f(1), Set), s : Set) : Equal(f(1), Set) -> Set do
          rewrite e
          fn(_) -> set(f(1), fn(x) -> if true do x else s end end) end
        end
        @total
        def use(s : Set) : Set do all(fn(_) -> Set end, refl, s)(refl) end
        """,
        "not-total",
        CYCLE,
    ),
    reports(
        "nor a record's field",
        """
        record Box do item : Type; out : item -> Set end
        @total
        def all : Set do let b = %Box{item: Set, out: fn(s) -> s end}; set(b.item, b.out) end
        """,
        "not-total",
        CYCLE,
    ),
    reports(
        "a type can have none, and then nothing total uses it",
        "type Tower(a : Type) = top | floor(Tower(Type), Tower(a), {b : Type}, Equal(a, Type), Equal(b, Tower(b)))\n"
        "def fine() : Tower(Int) do top end\n"
        "@total\ndef tower : Tower(Int) do top end",
        "not-total",
        CYCLE,
    ),
    reports(
        "an instance with a cycle is not total",
        """
        class Collect(a : Type) do collect : a -> Set end
        instance Collect(Int) do def collect(_) do set(Set, fn(s) -> s end) end end
        @total
        def all : Set do collect(1) end
        """,
        "not-total",
        "the instance `Collect(Int)` is not total",
    ),
    reports(
        "an erased proof needs levels wherever it is",
        """
        @total
        def lemma(s : Set, x : a) : Equal(a, a) do refl end
        def f(x : a) : a do rewrite lemma(set(Set, fn(s) -> s end), x); x end
        """,
        "not-total",
        CYCLE,
    ),
)


def test_the_view_has_each_level_with_its_bounds():
    (universes,) = Cells(PREAMBLE).ask(queries.universes, "Set")
    assert [(each.name, each.of, each.least, each.above) for each in universes.levels] == [
        ("u1", "`Set`", 1, ("u2",)),
        ("u2", "`label` in `Set`", 0, ()),
    ]


def test_the_views_say_why_a_function_could_not_be_total():
    cells = Cells(PREAMBLE, "def all : Set do set(Set, fn(s) -> s end) end")
    ((universes,), (totality,)) = cells.ask(queries.universes, "all"), cells.ask(queries.totality, "all")
    assert "`Set` is larger than `label`" in universes.cycle
    assert universes.cycle in totality.obstacles[0]


def test_all_of_the_library_has_levels():
    cells = Cells()
    modules = [name for name in cells.session.loader.available() if name.startswith(("Data.", "Control."))]
    cells.run("\n".join(f"import {name}" for name in modules))
    namespace = cells.session.namespace
    declared = [symbol for each in namespace.reachable() for symbols in each.symbols.values() for symbol in symbols]
    declared += [
        one for each in namespace.reachable() for by in each.instances.values() for some in by.values() for one in some
    ]
    assert len(declared) > 100
    assert [symbol.name for symbol in declared if scheme_of(symbol).cycle] == []

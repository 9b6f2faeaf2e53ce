"""Recursion through other functions, and through the functions that data holds."""

from pellucid.explain import queries
from programs import Cells, accepts, reports, table

BUSH = """
import Data.Nat, open: [Nat, zero, succ]
type Bush = twig(Int) | fork(List(Bush))
"""


def over_children(name, expression, *expected, before=""):
    text = f"""
    {before}
    @total
    def total(b : Bush) : Int do case b do twig(n) -> n; fork(bs) -> {expression} end end
    println(total(fork([twig(1), fork([twig(2), twig(3)])])))
    """
    return accepts(name, text, *expected) if expected else reports(name, text, "not-total")


test_through_other_functions = table(
    BUSH,
    over_children("map", "sum(map(bs, total))", "6"),
    over_children("fold, with a fn", "fold(bs, 0, fn(n, child) -> n + total(child) end)", "6"),
    over_children("filter", "length(filter(bs, fn(child) -> total(child) > 0 end))", "2"),
    over_children("a method of a known instance", "sum(fmap(total, bs))", "6"),
    over_children(
        "a function of the program's own, built on another",
        "add_up(total, bs)",
        "6",
        before="@total def add_up(f : a -> Int, xs : List(a)) : Int do fold(xs, 0, fn(n, x) -> n + f(x) end) end",
    ),
    over_children(
        "one that passes on the whole",
        "sum(with(bs, fn(all) -> map(all, total) end))",
        "6",
        before="@total def with(x : a, f : a -> b) : b do f(x) end",
    ),
    accepts(
        "a partial call, and a part of a part",
        """
        type Json = number(Int) | object(List((String, Json)))
        @total
        def scaled(by : Int, json : Json) : Int do
          case json do
            number(n) -> by * n
            object(fields) -> sum(map(fields, fn(field) -> let (_, value) = field; scaled(by, value) end))
          end
        end
        @total
        def deep(depth : Int, b : Bush) : Int do
          case b do twig(_) -> depth; fork(bs) -> sum(map(bs, deep(depth + 1))) end
        end
        println((scaled(2, object([("a", number(4))])), deep(0, fork([twig(9)]))))
        """,
        "(8, 1)",
    ),
    over_children("not a list that holds the argument", "sum(map(cons(b, bs), total))"),
    over_children("nor what fold has made", "total(fold(bs, b, fn(made, _) -> twig(total(made)) end))"),
    over_children("nor the argument, inside the fn", "sum(map(bs, fn(_) -> total(b) end))"),
    over_children("nor the whole", "with(b, total)", before="@total def with(x : a, f : a -> b) : b do f(x) end"),
    over_children(
        "nor if something else is passed as well",
        "or_else(bs, b, total)",
        before="""@total def or_else(xs : List(a), other : a, f : a -> Int) : Int do
          case xs do nil -> f(other); cons(x, _) -> f(x) end
        end""",
    ),
    over_children(
        "nor if that happens further down",
        "again(1, bs, b, total)",
        before="""@total def again(n : Nat, xs : List(a), other : a, f : a -> Int) : Int do
          case (n, xs) do (succ(k), _) -> again(k, [other], other, f); (_, cons(x, _)) -> f(x); _ -> 0 end
        end""",
    ),
    over_children(
        "nor if two functions change places",
        "swap(1, bs, b, total, fn(_) -> 0 end)",
        before="""@total def swap(n : Nat, xs : List(a), other : a, f : a -> Int, g : a -> Int) : Int do
          case (n, xs) do (succ(k), _) -> swap(k, xs, other, g, f); (_, cons(x, _)) -> f(x) + g(other); _ -> 0 end
        end""",
    ),
    over_children(
        "nor if the function gets out",
        "leak(bs, total)(b)",
        before="""@total def leak(xs : List(a), f : a -> Int) : a -> Int do
          case xs do nil -> f; cons(x, _) -> fn(_) -> f(x) end end
        end""",
    ),
)

test_through_fields = table(
    BUSH
    + """
    type Game = over(Int) | turn(Bool -> (Int, Option(Game)))
    record Stream do next : Nat -> List(Stream) end
    """,
    accepts(
        "a part of what a field returns",
        """
        @total
        def play(game : Game) : Int do
          case game do
            over(n) -> n
            turn(move) -> case move(true) do (n, some(rest)) -> n + play(rest); (n, none) -> n end
          end
        end
        @total
        def count(s : Stream) : Int do 1 + sum(map(s.next(0), count)) end
        println(play(turn(fn(_) -> (1, some(over(2))) end)))
        """,
        "3",
    ),
    reports(
        "not what a parameter returns",
        "@total def play(game : Game, step : Game -> Game) : Int do play(step(game), step) end",
        "not-total",
    ),
    reports(
        "nor the value itself, from a generic field",
        """
        type Generic = generic((a : Type) -> a -> a)
        @total def loop(g : Generic) : Int do case g do generic(same) -> loop(same(Generic, g)) end end
        """,
        "not-total",
        "universe",
    ),
)

test_generic_functions_only_move_parts_about = table(
    """
    import Data.List, open: true
    import Data.Map, open: [Map, values]
    type Tree = leaf(Int) | both(Tree, Tree) | row(List(Tree)) | named(List((String, Tree))) | keyed(Map(Int, Tree))
    type Equal({a : Type}, x : a, y : a) = refl : Equal(x, x)
    """,
    accepts(
        "through what they give, and what they pass",
        """
        @total
        def total(t : Tree) : Int do
          case t do
            leaf(n) -> n
            both(l, r) -> sum(map([l, r], total))
            row(ts) ->
              let final = case last(ts) do none -> 0; some(u) -> total(u) end
              final + fold_right(reverse(ts), 0, fn(u, n) -> n + total(u) end)
            named(pairs) -> sum(map(enumerate(sort_on(pairs, fst)), fn((i, pair)) -> i * total(snd(pair)) end))
            keyed(table) -> sum(map(values(table), total))
          end
        end
        println(total(row([both(leaf(1), leaf(2)), named([("b", leaf(10)), ("a", leaf(500))])])))
        """,
        "23",
    ),
    *[
        reports(
            name, f"{helper}\n@total def f(t : Tree) : Int do case t do row(ts) -> {call}; _ -> 0 end end", "not-total"
        )
        for name, helper, call in [
            ("not if the whole is among them", "", "sum(map(reverse(ts ++ [t]), f))"),
            ("nor if a function makes the items", "", "sum(map(map(ts, fn(_) -> t end), f))"),
            ("nor in a new container", "", "f(row(reverse(ts)))"),
            (
                "nor if a proof reveals the type",
                "@total def one(e : Equal(Tree, a), xs : List(a), t : Tree) : List(a) do case e do refl -> [t] end end",
                "sum(map(one(refl, ts, t), f))",
            ),
            (
                "nor if the function is given back",
                "@total def back(xs : List(a), g : a -> Int) : a -> Int do g end",
                "back(ts, f)(t)",
            ),
            (
                "or handed on",
                "@total def on(xs : List(a), g : a -> Int, k : (a -> Int) -> Int) : Int do k(g) end",
                "on(ts, f, fn(g) -> g(t) end)",
            ),
        ]
    ],
)

test_a_local_function_may_call_the_one_around_it = table(
    "type Rose = rose(List(Rose))\n",
    accepts(
        "on what its own uses pass it",
        """
        @total
        def size(t : Rose) : Int do
          let one = fn(child : Rose) -> size(child) end
          def all(children : List(Rose), so_far : Int) : Int do
            case children do [] -> so_far; cons(child, rest) -> all(rest, so_far + one(child)) end
          end
          case t do rose(children) -> all(children, 1) + 0 * sum(map(children, one)) end
        end
        println(size(rose([rose([]), rose([rose([])])])))
        """,
        "4",
    ),
    *[
        reports(name, f"@total def f(t : Rose) : Int do {local}; case t do rose(ts) -> {use} end end", "not-total")
        for name, local, use in [
            ("not if one passes the whole", "def g(u : Rose) : Int do f(u) end", "sum(map(ts, g)) + g(t)"),
            (
                "nor if it is stored",
                "def g(u : Rose) : Int do f(u) end",
                "sum(map(ts, g)) + sum(map([g], fn(h) -> h(t) end))",
            ),
            (
                "nor if a later one does",
                "def g(u : Rose) : Int do f(u) end; def h() : Int do g(t) end",
                "sum(map(ts, g)) + h()",
            ),
            (
                "nor if it passes itself the whole",
                "def g(n : List(Int), u : Rose) : Int do case n do [] -> f(u); cons(_, m) -> g(m, t) end end",
                "sum(map(ts, g([1])))",
            ),
        ]
    ],
)


def test_the_view_shows_what_is_passed():
    text = "@total def total(b : Bush) : Int do case b do twig(n) -> n; fork(bs) -> sum(map(bs, total)) end end"
    (totality,) = Cells(BUSH, text).ask(queries.totality, "total")
    assert [(call.text, call.arguments[0].relation) for call in totality.calls] == [("total(‹part of bs›)", "smaller")]


test_a_call_in_an_implicit_argument_counts = table(
    """
    type Nat = zero | succ(Nat)
    type Seen({a : Type}, x : a) = seen
    @total def one({x : Nat}, _ : Seen(x)) : Nat do 1 end
    @total def two({f : Nat -> Nat}, k : Nat, _ : Seen(f(k))) : Nat do 2 end
    """,
    accepts(
        "it may descend",
        "@total def g(n : Nat) : Nat do case n do zero -> 0; succ(k) -> one((seen : Seen(g(k)))) end end",
    ),
    reports(
        "but a function found from it could be called with anything",
        "@total def g(n : Nat) : Nat do case n do zero -> 0; succ(k) -> two(k, (seen : Seen(g(k)))) end end",
        "not-total",
    ),
)


test_a_call_that_does_not_descend_is_not_taken_for_another = table(
    "",
    reports(
        "though its name is one that other languages give to length",
        "@total def count(xs : List(Int)) : Int do case xs do [] -> 0; cons(_, _) -> 1 + count(reverse(xs)) end end",
        "not-total",
        "must pass on a part of an argument",
    ),
)

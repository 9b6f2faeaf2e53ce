"""Types compute with every parameter, and only an impure function is kept from one that they rely on.

The programs that must be refused for the sake of safety are among the soundness attempts.
"""

import pytest

from pellucid.diagnostics import Failure
from programs import Cells, accepts, reports, table

PREAMBLE = """
import Data.Nat, open: true
import Data.Equal, open: true
@total
def Shown(b : Bool) : Type do if b do Int else String end end
@total
def shown(b : Bool) : Shown(b) do if b do 1 else "no" end end
@total
def text(b : Bool, x : Shown(b)) : String do if b do "yes" else x end end
def coin() : Bool do Heap.live() > 0 end
def ask(f : () -> Bool) : String do text(f(), shown(f())) end
"""

test_generic_code = table(
    PREAMBLE,
    accepts(
        "a method whose type mentions its arguments",
        """
        class Compare(a : Type) do equal : (x : a, y : a) -> Option(Equal(x, y)) end
        def count([Compare(a)], x : a, ys : List(a)) : Int do
          fold(ys, 0, fn(n, y) -> case equal(x, y) do some(_) -> n + 1; none -> n end end)
        end
        """,
    ),
    accepts(
        "isomorphisms compose",
        """
        record Iso(a : Type, b : Type) do to : a -> b; from : b -> a; back : (x : a) -> Equal(from(to(x)), x) end
        @total
        def compose(i : Iso(a, b), j : Iso(b, c)) : Iso(a, c) do
          %Iso{
            to: fn(x) -> j.to(i.to(x)) end,
            from: fn(z) -> i.from(j.from(z)) end,
            back: fn(x) -> trans(cong(i.from, j.back(i.to(x))), i.back(x)) end
          }
        end
        """,
    ),
    accepts(
        "a signature that mentions a parameter makes no other type",
        """
        def law(f : Int -> Int) : Equal(f(1), f(1)) do refl end
        def plain(f : Int -> Int) : Int do let _ = law(f); 0 end
        println(map([plain, fn(f) -> f(2) end], fn(g) -> g(fn(n) -> n end) end))
        """,
        "[0, 2]",
    ),
)

test_what_may_arrive = table(
    PREAMBLE,
    accepts("a function that is not total", "def no() : Bool do false end\nprintln(ask(no))", "no"),
    accepts("one that prints", 'println(ask(fn() -> print("?"); true end))', "??yes"),
    accepts("the answer of an impure one", "let b = coin()\nprintln(ask(fn() -> b end))", "no"),
    accepts(
        "an impure one, at a parameter that is called once",
        "def once(f : () -> Bool) : String do let b = f(); text(b, shown(b)) end\nprintln(once(coin))",
        "no",
    ),
    accepts(
        "or beside the one that is relied on",
        """
        def two(f : () -> Bool, g : () -> Bool) : String do if g() do "" else ask(f) end end
        println(two(fn() -> true end, coin))
        """,
        "yes",
    ),
    accepts(
        "or in a record whose hidden type is all that matters",
        """
        record Machine do state : Type; start : state; read : state -> Int end
        def start(m : Machine) : m.state do m.start end
        def first(m : Machine) : Int do m.read(start(m)) end
        println(first(%Machine{state: Int, start: 4, read: fn(n) -> n + Heap.live() end}))
        """,
        "4",
    ),
    accepts("a relying function as a value", "println((map([fn() -> true end], ask), coin()))", "([yes], false)"),
    reports(
        "the error names both chains",
        "def toss() : Bool do not coin() end\ndef outer(f : () -> Bool) : String do ask(f) end\nlet _ = outer(toss)",
        "impure",
        "`outer` hands it to `ask`",
        "`toss` uses `coin`, which uses `Heap.live`, which reads the heap's counters",
    ),
    reports("and says when it lost track", "let _ = map([coin], ask)", "impure", "its calls cannot be followed"),
)


def test_a_caller_is_checked_again_when_its_argument_becomes_impure():
    cells = Cells(PREAMBLE, "def side() : Bool do true end", "def use() : String do ask(side) end", "use()")
    cells.run("def side() : Bool do coin() end")
    with pytest.raises(Failure, match="use"):
        cells.run("use()")


def test_python_cannot_pass_its_own_function_where_one_is_relied_on():
    proving = "def believe(make : () -> Equal(a, Int), x : a) : Int do rewrite make(); x end"
    view = Cells(PREAMBLE, "def no() : Bool do false end", proving).session.python_view()
    assert view.ask(view.no) == "no"
    refused = [(view.ask, [lambda: True]), (view.ask, [view.coin]), (view.believe, [lambda: None, "text"])]
    for (function, arguments), code in zip(refused, ["impure", "impure", "not-total"], strict=True):
        with pytest.raises(Failure, match=rf"error\[{code}\]"):
            function(*arguments)


def test_python_cannot_hide_a_function_in_data():
    asking = 'def ask_any(o : Option(() -> Bool)) : String do case o do some(f) -> ask(f); none -> "none" end end'
    view = Cells(PREAMBLE, asking, "def held(f : () -> Bool) : Option(() -> Bool) do some(f) end").session.python_view()
    assert view.ask_any(view.none()) == "none"
    with pytest.raises(Failure, match=r"error\[impure\]"):
        view.ask_any(view.held(lambda: True))


ROTATING = """
@total
def rotated(p : a, q : a, r : a, n : Nat) : a do case n do zero -> p; succ(k) -> rotated(q, r, p, k) end end
@total
def swapping(p : () -> Bool, q : () -> Bool, n : Nat) : String do
  case n do zero -> text(p(), shown(p())); succ(k) -> swapping(q, p, k) end
end
def yes() : Bool do true end
"""

test_recursion_that_moves_its_arguments_about = table(
    PREAMBLE + ROTATING,
    accepts("all are pure", "println((ask(rotated(yes, yes, yes, 2)), swapping(yes, yes, 1)))", "(yes, yes)"),
    reports("the last is given back", "println(ask(rotated(yes, yes, coin, 2)))", "impure"),
    reports("the last is relied on", "println(swapping(yes, coin, 1))", "impure"),
)

"""What a branch learns about calls, and `rewrite`."""

from pellucid.explain import queries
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
@total
def below(n : Nat, m : Nat) : Bool do
  case (n, m) do (_, zero) -> false; (zero, _) -> true; (succ(j), succ(k)) -> below(j, k) end
end
def coin() : Bool do case Box.new(0) do ok(_) -> true; err(_) -> false end end
"""

test_matching_a_call = table(
    PREAMBLE,
    accepts(
        "the goal unfolds",
        """
        def f(x : a, p : a -> Bool) : Option(Equal(filter([x], p), [])) do
          case p(x) do true -> none; false -> some(refl) end
        end
        """,
    ),
    accepts(
        "so does a variable's type",
        "def f(n : Nat, x : Shown(below(n, 1))) : Int do if below(n, 1) do x + 1 else string_length(x) end end",
    ),
    reports(
        "the other side knows the opposite, and says so",
        "def f(n : Nat, x : Shown(below(n, 1))) : Int do if below(n, 1) do 0 else x end end",
        "type-mismatch",
        "this branch knows `below(n, succ(zero)) = false`",
    ),
    reports(
        "another call is another matter",
        "def f(n : Nat, x : Shown(below(n, 1))) : Int do if below(n, 4) do x else 0 end end",
        "type-mismatch",
    ),
    reports(
        "it is forgotten after the branch",
        "def f(n : Nat, x : Shown(below(n, 1))) : Int do if below(n, 1) do () end; x end",
        "type-mismatch",
    ),
    accepts(
        "a pattern with variables",
        """
        @total
        def or_zero(o : Option(Int)) : Int do case o do some(n) -> n; none -> 0 end end
        type Is(n : Int) = is(m : Int) : Is(m)
        def f(g : Int -> Option(Int)) : Is(or_zero(g(1))) do case g(1) do some(n) -> is(n); none -> is(0) end end
        """,
    ),
    accepts(
        "calls in a tuple",
        """
        def f(p : () -> Bool, q : () -> Bool, x : Shown(p() && q())) : Int do
          case (p(), q()) do (true, true) -> x; _ -> 0 end
        end
        """,
    ),
    accepts(
        "a call that a let names, or takes apart",
        """
        def f(p : () -> Bool, x : Shown(p())) : Int do let b = p(); if b do x else 0 end end
        @total
        def first(pair : (a, b)) : a do let (x, _) = pair; x end
        def g(p : () -> (Bool, Int), x : Shown(first(p()))) : String do let (b, _) = p(); text(b, x) end
        """,
    ),
    accepts(
        "a field, an operator and a method",
        """
        record Lamp do on : Bool end
        def f(lamp : Lamp, x : Shown(lamp.on)) : Int do if lamp.on do x else 0 end end
        def g([Ord(a)], i : a, j : a, x : Shown(i <= j && i != j)) : Int do if i <= j && i != j do x else 0 end end
        """,
    ),
    accepts(
        "the call goes on reducing in an inner branch",
        """
        def f(n : Nat, m : Nat) : Int do
          if below(n, m) do
            case (n, m) do (succ(j), succ(k)) -> shown(below(j, k)); _ -> 0 end
          else 0 end
        end
        """,
    ),
    accepts(
        "the operands of not, && and ||, and a guard",
        """
        def f(p : Int -> Bool, b : Bool, x : Shown(p(1))) : Int do if b && not not p(1) do x else 0 end end
        def g(p : Int -> Bool, b : Bool, x : Shown(p(1))) : String do if p(1) || b do "" else x end end
        def h(p : Int -> Bool, x : Shown(p(1))) : Int do case 0 do _ when p(1) -> x; _ -> 0 end end
        """,
    ),
    reports(
        "but not where either operand may have decided",
        "def f(p : Int -> Bool, b : Bool, x : Shown(p(1))) : Int do if p(1) || b do x else 0 end end",
        "type-mismatch",
    ),
    accepts(
        "a call that reduces to a variable, or to a constructor",
        """
        @total
        def same(b : Bool) : Bool do b end
        def f(b : Bool, x : Shown(same(b))) : Int do if same(b) do x else 0 end end
        def g(n : Nat, m : Nat) : Int do
          case add(succ(n), m) do zero -> 0; succ(k) -> let _ : Equal(k, add(n, m)) = refl; 1 end
        end
        """,
    ),
    accepts(
        "it refutes a proof",
        """
        def f(p : Int -> Bool, no : Equal(p(1), false)) : Equal(filter([1], p), []) do
          if p(1) do case no do end else refl end
        end
        """,
    ),
    reports(
        "a hole shows it",
        "def f(x : Int, p : Int -> Bool) : Int do if p(x) do ?yes else 0 end end",
        "hole",
        "p(x) = true",
    ),
    reports(
        "a call that is not total teaches nothing",
        "def f() : Int do if coin() do shown(coin()) else 0 end end",
        "type-mismatch",
    ),
)

test_ordinary_code_is_as_it_was = table(
    PREAMBLE,
    accepts(
        "the same call again has both its branches",
        """
        def twice(f : () -> Bool) : Int do
          case f() do true -> case (f(), f()) do (true, _) -> 1; (false, _) -> 2 end; false -> 3 end
        end
        Heap.fail_after(1)
        println(twice(coin))
        """,
        "2",
    ),
    accepts(
        "another answer, with a name, relies on nothing",
        """
        def twice(f : () -> Bool) : String do if f() do let b = f(); text(b, shown(b)) else "" end end
        Heap.fail_after(1)
        println(twice(coin))
        """,
        "no",
    ),
    accepts(
        "nor does one that is an index",
        """
        type Flag(b : Bool) = up : Flag(true) | down : Flag(false)
        def flag(b : Bool) : Flag(b) do if b do up else down end end
        def twice(f : () -> Bool) : Int do
          case flag(f()) do up -> case flag(f()) do up -> 1; down -> 2 end; down -> 3 end
        end
        Heap.fail_after(1)
        println(twice(coin))
        """,
        "2",
    ),
    accepts(
        "a branch that an equation refutes may be written or left out",
        """
        type Flag(b : Bool) = up : Flag(true) | down : Flag(false)
        def f(n : Nat, x : Flag(below(n, 1))) : Int do
          if below(n, 1) do case x do up -> 1; down -> 2 end else case x do down -> 3 end end
        end
        println((f(0, up), f(1, down)))
        """,
        "(1, 3)",
    ),
    accepts(
        "a costly condition is not computed",
        """
        @total
        def costly(n : Nat) : Bool do case n do zero -> true; succ(k) -> costly(k) && costly(k) end end
        def f(b : Bool, x : Shown(b)) : String do if costly(40) do text(b, x) else "" end end
        """,
    ),
)

test_matching_refl = table(
    PREAMBLE,
    accepts(
        "the left side becomes the right",
        """
        def f(g : Int -> Bool, h : Int -> Bool, e : Equal(g(1), h(2)), x : Shown(g(1))) : Int do
          case e do refl -> if h(2) do x else 0 end end
        end
        """,
    ),
    accepts(
        "or the right the left",
        "def f(g : Int -> Bool, e : Equal(true, g(1)), x : Shown(g(1))) : Int do case e do refl -> x end end",
    ),
    accepts(
        "a call becomes its own argument",
        "def f(n : Nat, e : Equal(n, add(n, 0))) : Equal(add(add(n, 0), 0), n) do case e do refl -> refl end end",
    ),
    reports(
        "no function is injective",
        "def f(g : a -> a, i : a, j : a, e : Equal(g(i), g(j))) : Equal(i, j) do case e do refl -> refl end end",
        "type-mismatch",
        "g(i) = g(j)",
    ),
    reports(
        "a call inside its own result teaches nothing",
        "def f(g : Int -> Nat, e : Equal(g(1), succ(g(1)))) : Equal(g(1), 1) do case e do refl -> refl end end",
        "type-mismatch",
        "circles",
    ),
)

test_a_function_equals_its_body = table(
    PREAMBLE,
    accepts(
        "in either order of branches",
        """
        def f(n : Nat, m : Nat) : Equal(add(n, m), case n do succ(j) -> succ(add(j, m)); zero -> m end) do refl end
        """,
    ),
    accepts(
        "and so another with that body",
        """
        @total
        def Told(b : Bool) : Type do case b do false -> String; true -> Int end end
        def f(b : Bool, x : Told(b)) : Shown(b) do x end
        """,
    ),
    reports(
        "but not with another branch",
        "def f(n : Nat, m : Nat) : Equal(add(n, m), case n do zero -> m; succ(j) -> add(j, m) end) do refl end",
        "type-mismatch",
    ),
    reports(
        "two recursive functions need an induction",
        """
        @total
        def plus(n : Nat, m : Nat) : Nat do case n do zero -> m; succ(k) -> succ(plus(k, m)) end end
        def f(n : Nat, m : Nat) : Equal(add(n, m), plus(n, m)) do refl end
        """,
        "type-mismatch",
    ),
)

LEMMAS = """
@total
def add_zero(n : Nat) : Equal(add(n, zero), n) do case n do zero -> refl; succ(k) -> rewrite add_zero(k); refl end end
"""

test_rewrite = table(
    PREAMBLE + LEMMAS,
    accepts(
        "it needs nothing at run time",
        """
        type Count(n : Nat) = count(Int)
        def tidy(c : Count(add(n, 0))) : Count(n) do
          rewrite add_zero(n)
          c
        end
        println(tidy({n = 2}, count(3)))
        """,
        "count(3)",
    ),
    accepts(
        "one equation after another, and inside each other",
        """
        @total
        def f(n : Nat, m : Nat) : Equal(add(add(n, 0), add(add(m, 0), 0)), add(n, m)) do
          rewrite add_zero(n)
          rewrite add_zero(m)
          refl
        end
        """,
    ),
    accepts(
        "with an equality of the program's own, in brackets",
        """
        type Same(x : Bool, y : Bool) = same(b : Bool) : Same(b, b)
        def f(p : () -> Bool, e : Same(p(), true), x : Shown(p())) : Int do rewrite (e); x end
        """,
    ),
    accepts(
        "a name is still a name",
        """
        def rewrite(n : Int) : Unit do println(n) end
        def f(rewrite : Bool) : Int do if rewrite do 1 else 0 end end
        do rewrite (f(true)); rewrite(2) end
        """,
        "1",
        "2",
    ),
    reports(
        "only for the rest of its block",
        "def f(n : Nat) : Equal(add(n, 0), n) do do rewrite add_zero(n); () end; refl end",
        "type-mismatch",
    ),
    reports(
        "in circles",
        "def f(n : Nat) : Int do rewrite sym(add_zero(add(n, n))); 0 end",
        "definition-cycle",
        "rewriting `add(n, n)` to `add(add(n, n), zero)` would go round in circles",
    ),
    reports(
        "in a circle that an earlier rewrite would have to go round to break",
        """
        def f(g : Int -> Int, p : Equal(g(g(1)), 2), q : Equal(g(1), g(g(g(1))))) : Int do rewrite p; rewrite q; 0 end
        """,
        "definition-cycle",
    ),
    accepts(
        "a later match reaches into an earlier equation's call",
        """
        def f(g : Nat -> Nat, x : Nat, y : Nat, e : Equal(g(g(y)), g(x))) : Int do
          rewrite e
          case g(y) do zero -> 0; succ(k) -> let _ : Equal(g(succ(k)), g(x)) = refl; 1 end
        end
        """,
    ),
    accepts(
        "one equation serves a call and its argument",
        """
        @total def less(n : Nat) : Nat do case n do zero -> zero; succ(k) -> k end end
        def f(g : Nat -> Nat, x : Nat, p : Equal(g(0), less(x)), q : Equal(less(x), 0)) : Equal(g(g(0)), 0) do
          rewrite p; rewrite q; refl
        end
        """,
    ),
    accepts(
        "there and back is no circle",
        """
        def f(g : Int -> Int, e : Equal(g(1), g(2))) : Equal(g(2), g(1)) do rewrite e; rewrite sym(e); refl end
        """,
    ),
    reports(
        "nor does one arise when two variables become one",
        """
        def f({g : a -> a}, {h : a -> a}, x : a, y : a,
              p : Equal(g(x), h(y)), q : Equal(h(x), g(y)), r : Equal(x, y)) : Int do
          rewrite p; rewrite q; rewrite r
          let _ : Equal(g(x), x) = refl
          0
        end
        """,
        "type-mismatch",
    ),
    reports(
        "a circle by way of an earlier equation",
        """
        def f(g : Int -> Nat, p : Equal(g(1), g(2)), next : (n : Nat, m : Nat) -> Equal(n, m)) : Int do
          rewrite p; rewrite next(g(2), succ(g(1))); 0
        end
        """,
        "definition-cycle",
    ),
    reports("not an equation", "def f() : Int do rewrite add_zero; 0 end", "type-mismatch", "a proof of an equation"),
    reports("outside a block", "rewrite add_zero(0)", "syntax", "outside a block"),
    reports("a hole for the proof", "def f() : Int do rewrite ?why; 0 end\nf()", "hole hole-reached"),
)

test_erased_proofs = table(
    PREAMBLE
    + """
    type Void
    type Less(n : Nat, m : Nat) = least : Less(zero, succ(m)) | both(Less(n, m)) : Less(succ(n), succ(m))
    def spin() : a do spin() end
    """,
    accepts(
        "one constructor is possible, and its fields stay erased",
        """
        @total
        def at(xs : List(Int), i : Nat, n : Nat, 0 fits : Less(i, n)) : Int do
          case (i, n, fits) do
            (zero, _, _) -> length(xs)
            (succ(j), succ(k), both(smaller)) -> at(cons(0, xs), j, k, smaller)
          end
        end
        println(at([], 1, 2, both(least)))
        """,
        "1",
    ),
    accepts(
        "none is possible",
        """
        def never(0 p : Less(n, 0)) : a do case p do end end
        def previous(n : Nat, 0 p : Less(0, n)) : Nat do case n do zero -> never(p); succ(k) -> k end end
        println(previous(1, least))
        """,
        "zero",
    ),
    accepts(
        "in a field, and in a let",
        """
        type Some(b : Type) = some_of({a : Type}, a, 0 same : Equal(a, b))
        def get(s : Some(b)) : b do case s do some_of(x, refl) -> x end end
        def cast(0 both : (Equal(a, b), Equal(b, c)), x : a) : c do let (refl, refl) = both; x end
        println(cast((refl, refl), get(some_of(1, refl))))
        """,
        "1",
    ),
    accepts(
        "one that is never matched may be anything",
        "def f(0 v : Void, 0 e : Equal(1, 1)) : Int do rewrite e; 1 end\nprintln(f(spin(), refl))",
        "1",
    ),
    accepts(
        "a proof that has run may come from anywhere",
        """
        def find(n : Int) : Equal(Int, Int) do if n == 0 do refl else find(n - 1) end end
        def cast(0 e : Equal(a, b), x : a) : b do rewrite e; x end
        let found = find(3)
        println(cast(found, 1))
        """,
        "1",
    ),
    accepts(
        "a subject that only matches something erased still runs",
        """
        def f(0 e : Equal(a, Option(Int)), x : a) : Int do
          case (do rewrite e; x end : Option(Int)) do none -> 0; some(n) -> n end
        end
        println(f(refl, some(2)))
        """,
        "2",
    ),
    accepts(
        "a local function that descends is a lemma",
        """
        def same(n : Nat, x : Shown(below(add(n, zero), 3))) : Shown(below(n, 3)) do
          def add_zero(k : Nat) : Equal(add(k, zero), k) do
            case k do zero -> refl; succ(j) -> rewrite add_zero(j); refl end
          end
          rewrite add_zero(n)
          x
        end
        println(same(1, 7))
        """,
        "7",
    ),
    accepts(
        "one that may not end can still match the proof that it is given",
        """
        def later(0 e : Equal(a, b), x : a) : b do
          def go(n : Int, 0 same : Equal(a, b)) : b do
            print(n)
            if n == 0 do rewrite same; x else go(n - 1, same) end
          end
          go(2, e)
        end
        println(later(refl, 7))
        """,
        "2107",
    ),
    accepts(
        "a type may still look into what is erased",
        "def f(0 b : Bool, x : case b do true -> Int; false -> Int end) : Int do 0 end",
    ),
    reports(
        "the error names the way that the demand came",
        """
        def never(0 v : Void) : Int do case v do end end
        def through(make : () -> Void) : Int do never(make()) end
        println(through(fn() -> spin() end))
        """,
        "not-total",
        "`through` hands it to `never`",
        "`spin` is not marked `@total`",
    ),
)


def test_a_rewrite_leaves_no_code():
    cells = Cells(PREAMBLE + LEMMAS, "def f(n : Nat, x : Int) : Int do rewrite add_zero(n); x end")
    (stages,) = cells.ask(queries.stages, "f")
    assert stages.python.split() == ["def", "f(n,", "x):", "return", "x"]


def test_refine_shows_what_an_if_learns():
    cells = Cells(PREAMBLE, 'def f(n : Nat) : Shown(below(n, 1)) do if below(n, 1) do 1 else "" end end')
    (refinements,) = cells.ask(queries.refinements, "f")
    (condition,) = refinements.cases
    learned = [([*map(str, each.equations)], each.goal_reduced) for each in condition.branches]
    assert (condition.keyword, learned) == (
        "if",
        [(["below(n, succ(zero)) = true"], "Int"), (["below(n, succ(zero)) = false"], "String")],
    )


test_refl_is_a_pattern_wherever_it_binds = table(
    "import Control.Monad, open: true\nimport Data.Equal, open: true\nimport Data.Nat, open: true\n",
    accepts(
        "as a parameter, after `let` and before `<-`",
        """
        @total def flip(refl : Equal(x, y)) : Equal(y, x) do refl end
        @total def step : Equal(n, m) -> Equal(succ(n), succ(m)) do fn(refl) -> refl end end
        def same(n : Nat, m : Nat) : Option(Equal(n, m)) do
          case (n, m) do
            (zero, zero) -> some(refl)
            (succ(zero), succ(k)) -> let refl = same(zero, k)?; some(refl)
            (succ(j), succ(k)) -> refl <- same(j, k); pure(refl)
            _ -> none
          end
        end
        println((same(3, 3), same(3, 2)))
        """,
        "(some(refl), none)",
    ),
    reports("it teaches no more", "def f(refl : Equal(succ(n), m)) : Equal(n, m) do refl end", "type-mismatch"),
    accepts("at another type it is a variable", "def f(refl : Int) : Int do let refl = refl + 1; refl end"),
    reports("`in`", "def f(e : Equal(n, m)) : Equal(m, n) do rewrite e in refl end", "syntax", "rewrite e; refl end"),
    reports(
        "two proofs",
        "def f(e : Equal(n, m), d : Equal(m, k)) : Equal(k, n) do rewrite e, d; refl end",
        "syntax",
        "rewrite e; rewrite d; refl",
    ),
    reports(
        "a letter that hides a function",
        "@total def g(n : Nat) : Nat do n end\ndef same(n : Nat) : Equal(g(n), n) do refl end",
        "type-mismatch",
        "hides the function `g`",
    ),
)

UNFINISHED = """
type Is(b : Bool) = is : Is(b)
def spin(n : Int) : Int do spin(n) end
def spin(s : String) : Int do spin(s) end
@total
def small(n : Int) : Bool do n < 10 end
def f(y : Int) : Int do
  let g = fn(x) -> do
    let z = spin(x)
    if small(z) do let claim : CLAIM = is; 1 else 2 end
  end end
  g(1)
end
"""

test_an_overload_that_is_still_open = table(
    "",
    accepts("a rewrite is compared with another call", UNFINISHED.replace("CLAIM", "Is(small(y) && true)")),
    reports(
        "a type computes with it",
        UNFINISHED.replace("CLAIM", "Is(small(z) && true)").replace("= is;", "= (is : Is(true));"),
        "not-total",
    ),
)

"""What the checker works out whichever way round a program says it."""

from programs import accepts, reports, table

LIBRARY = "import Data.Nat, open: true\nimport Data.Equal, open: true\n"

test_lambdas_in_equations = table(
    LIBRARY,
    accepts(
        "an overloaded body waits for its parameter's type",
        """
        def shift(c : Nat, e : Equal(n, m)) : Equal(add(c, n), add(c, m)) do
          trans(cong(fn(x) -> add(c, x) end, e), refl)
        end
        """,
    ),
    accepts(
        "at either end of a chain",
        """
        def both(b : Nat, n : Nat, p : Equal(a, b), q : Equal(n, m)) : Equal(add(succ(a), n), add(succ(b), m)) do
          trans(cong(fn(x) -> add(succ(x), n) end, p), sym(cong(fn(y) -> add(succ(b), y) end, sym(q))))
        end
        """,
    ),
    accepts(
        "an operator, and a field",
        """
        record Point do x : Int end
        def up(n : Int, m : Int, e : Equal(n, m)) : Equal(n + 1, m + 1) do trans(cong(fn(x) -> x + 1 end, e), refl) end
        def xs(p : Point, q : Point, e : Equal(p, q)) : Equal(p.x, q.x) do trans(cong(fn(r) -> r.x end, e), refl) end
        """,
    ),
    reports(
        "the wrong function",
        """
        def shift(c : Nat, e : Equal(n, m)) : Equal(add(c, n), add(c, m)) do
          trans(cong(fn(x) -> add(x, c) end, e), refl)
        end
        """,
        "type-mismatch",
        "add(n, c)",
    ),
)

test_witness_on_the_right = table(
    """
    type Kind(t : Type) = flag : Kind(Bool) | count : Kind(Int) | pair : Kind((Int, Int)) | items : Kind(List(Int))
    type Dynamic = dynamic({t : Type}, t, Kind(t))
    """,
    accepts(
        "in a tuple",
        """
        def code(x : t, k : Kind(t)) : Int do
          case (x, k) do
            ((0, b), pair) -> b
            ((a, _), pair) -> a
            (cons(first, _), items) -> first
            ([], items) -> -1
            (true, flag) -> 1
            (false, flag) -> 0
            (n, count) -> n
          end
        end
        println([code(true, flag), code(7, count), code((0, 2), pair), code((3, 4), pair), code([5], items)])
        """,
        "[1, 7, 2, 3, 5]",
    ),
    accepts(
        "in a constructor, and computed in a type",
        """
        type Is(n : Int) = is(m : Int) : Is(m)
        @total
        def code(d : Dynamic, o : Option(Int)) : Int do
          case (d, o) do (dynamic((a, b), pair), some(c)) -> a - b - c; _ -> 0 end
        end
        let seven : Is(code(dynamic((10, 1), pair), some(2))) = is(7)
        println([code(dynamic(1, count), none), code(dynamic((10, 1), pair), some(2))])
        """,
        "[0, 7]",
    ),
    accepts(
        "inside another part",
        """
        def code(x : (Option(t), Int), k : Option(Kind(t))) : Int do
          case (x, k) do ((some((a, b)), c), some(pair)) -> a + b + c; _ -> 0 end
        end
        println([code((some(1), 1), some(count)), code((some((1, 2)), 3), some(pair))])
        """,
        "[0, 6]",
    ),
    reports(
        "a case is missing",
        "def code(x : t, k : Kind(t)) : Int do case (x, k) do (true, flag) -> 1; (_, count) -> 0 end end",
        "missing-cases",
        "(false, flag)",
    ),
    reports(
        "the witness is of another type",
        "def code(x : t, k : Kind(t)) : Int do case (x, k) do (true, count) -> 1; _ -> 0 end end",
        "type-mismatch",
    ),
    reports(
        "there is no witness",
        "def code(x : t, k : Kind(t)) : Int do case (x, k) do (true, _) -> 1; _ -> 0 end end",
        "type-mismatch",
    ),
)

test_implicit_parameters_of_the_result = table(
    "",
    accepts("bound by the fn", "def same : {a : Type} -> a -> a do fn({b : Type}, x : b) -> x end end"),
    accepts("used by name", "def same : {a : Type} -> a -> a do fn(x : a) -> x end end\nprintln(same(1))", "1"),
    accepts(
        "after a step, and in one branch",
        """
        def choose(left : Bool) : {a : Type} -> a -> a -> a do
          let right = not left
          if right do fn({a : Type}, x : a, y : a) -> y end else fn(x, y) -> x end end
        end
        println([choose(true)(1, 2), choose(false)(1, 2)])
        """,
        "[1, 2]",
    ),
    accepts(
        "a function of that name is not hidden",
        "def a() : Int do 5 end\ndef five : {a : Type} -> a -> Int do fn(_) -> a() end end\nprintln(five(true))",
        "5",
    ),
    reports(
        "it is still any type", "def same : {a : Type} -> a -> a do fn({a : Type}, x : a) -> 1 end end", "type-mismatch"
    ),
)

test_equations_between_generic_functions = table(
    LIBRARY + "@total\ndef Same : Type do {a : Type} -> a -> a end\n",
    accepts(
        "with their type left out",
        "def at(f : Same, g : Same, p : Equal(f, g)) : Equal(f(1), g(1)) do case p do refl -> refl end end",
    ),
    accepts(
        "with their type stated",
        """
        def turn(f : Same, g : Same, p : Equal({a = Same}, f, g)) : Equal({a = Same}, g, f) do
          case p do refl -> refl end
        end
        """,
    ),
    accepts(
        "as indices",
        """
        type Alike(f : Same, g : Same) = alike : Alike(f, f)
        def turn(f : Same, g : Same, p : Alike(f, g)) : Alike(g, f) do case p do alike -> alike end end
        """,
    ),
    reports(
        "equal at one type is not equal",
        """
        def at(f : Same, g : Same, p : Equal(f({a = Bool}), g({a = Bool}))) : Equal(f(1), g(1)) do
          case p do refl -> refl end
        end
        """,
        "type-mismatch",
    ),
    reports(
        "nor is equal with the arguments exchanged",
        """
        def at(f : (Int, Int) -> Int, g : (Int, Int) -> Int,
               p : Equal(fn(x : Int, y : Int) -> f(y, x) end, fn(x : Int, y : Int) -> g(x, y) end)) : Equal(f, g) do
          case p do refl -> refl end
        end
        """,
        "type-mismatch",
    ),
)

test_a_function_with_an_implicit_parameter_is_passed_on = table(
    """
    type All({a : Type}, p : a -> Type, xs : List(a)) = done : All(p, []) | more(p(x), All(p, r)) : All(p, cons(x, r))
    """,
    accepts(
        "where the family that it ranges over is still unknown",
        """
        def each(f : {x : a} -> p(x) -> q(x), all : All(p, l)) : All(q, l) do
          case all do done -> done; more(y, rest) -> more(f(y), each(f, rest)) end
        end
        """,
    ),
    reports(
        "but not in the wrong direction",
        """
        def each(f : {x : a} -> q(x) -> p(x), all : All(p, l)) : All(q, l) do
          case all do done -> done; more(y, rest) -> more(f(y), each(f, rest)) end
        end
        """,
        "type-mismatch",
    ),
    reports("a long name as an index", "def f(all : All(p, items)) : Int do 1 end", "unknown-name", "`{items : …}`"),
)


test_what_nothing_determines_is_any_value_of_its_type = table(
    "import Data.Nat, open: true\n@total def Whatever(n : Nat) : Type do Int end\ntype Tagged(n : Nat) = tag\n",
    accepts(
        "outside its branch", "def f(b : Bool) : Int do let _ = case b do c -> tag end; 1 end\nprintln(f(true))", "1"
    ),
    accepts(
        "in an instance",
        "class C(a : Type) do c : a -> Int end\ninstance C(Whatever(n)) do def c(x) do x end end\nprintln(c(2))",
        "2",
    ),
)

TAG = "type Tag({a : Type}, x : a) = tag(a) : Tag(x)\n"

test_blanks_in_signatures = table(
    LIBRARY + TAG + "import Control.Monad, open: true\nimport Control.Monad.State, open: true\n",
    accepts("the body fills one in", "def f(x : _) : List(_) do [x + 1] end\nprintln(f(1))", "[2]"),
    accepts(
        "an implicit argument repeats it",
        "def f(x : _, p : Equal(x, x)) : Int do x + 1 end\nprintln(f(1, refl))",
        "2",
    ),
    accepts("the two agree", "def f(x : _) : Tag(x) do let _ : Int = x; tag(2) end"),
    reports("they cannot differ", 'def f(x : _) : Tag(x) do let _ : Int = x; tag("two") end', "type-mismatch"),
    accepts("its type mentions a parameter", "def f(x : a, xs : List(a)) : Equal(cons(x, _), cons(x, xs)) do refl end"),
    accepts("it is applied", "def f(n : Nat, m : Nat) : Equal(_(n, m), add(m, n)) do refl end"),
    accepts("it is a family", "def f(g : a -> b, p : Equal(x, y)) : _(g(x), g(y)) do case p do refl -> refl end end"),
    accepts(
        "a recursive call comes before it is known",
        """
        def all(xs : List(a)) : State(Int, List(_)) do
          case xs do
            nil -> pure([])
            cons(x, rest) ->
              others <- all(rest)
              pure(cons(x, others))
          end
        end
        """,
    ),
    reports(
        "its type mentions a variable that the signature does not bind",
        "def f(g : (t : Type, x : t) -> Equal(x, _)) : Int do 1 end",
        "ambiguous-type",
        "write it out",
    ),
    *[
        reports(
            f"the pattern {pattern} does not determine it",
            f"def f(n : Int, x : _(n + 1)) : Int do case x do {pattern} -> 1; _ -> 0 end end",
            "ambiguous-type",
            "this pattern",
        )
        for pattern in ("some(_)", "(1, _)", "[]")
    ],
    reports("nothing determines it", "def f(x : _) : Int do 1 end", "ambiguous-type"),
)

test_unknown_type_constructors = table(
    "type Wrap(f : Type -> Type, a : Type) = wrap(f(a))\n",
    accepts(
        "one stands for a part of a partly applied type",
        """
        def inner(x : Wrap(t(e), a), sample : e) : Int do 1 end
        println(inner((wrap(ok(1)) : Wrap(Result(String), Int)), "failed"))
        """,
        "1",
    ),
    reports(
        "but only for the arguments that it has been given",
        """
        def inner(x : Wrap(t(e), a), sample : e) : Int do 1 end
        inner((wrap(ok(1)) : Wrap(Result(String), Int)), 2)
        """,
        "type-mismatch",
    ),
)

test_unit_is_its_only_value = table(
    LIBRARY,
    accepts(
        "a variable that is learned to be it",
        "def f(p : Equal((), y), q : Equal(y, z)) : Equal(x, z) do case p do refl -> q end end",
    ),
)

"""`<-`, functional dependencies, types as members of a class, and the library's monads."""

from pellucid.explain import queries
from programs import Cells, accepts, reports, table

MONAD = "import Control.Monad, open: true\n"

test_binding = table(
    MONAD,
    accepts(
        "among other statements",
        """
        def triples(n : Int) : List((Int, Int, Int)) do
          c <- range(1, n)
          let shorter = range(1, c)
          (a, b) <- zip(shorter, reverse(shorter))
          _ <- guard(a < b)
          pure((a, b, c))
        end
        println(triples(5))
        """,
        "[(1, 2, 3), (1, 3, 4)]",
    ),
    accepts(
        "in a branch, a fn and a do",
        """
        def f(n : Int) : Option(Int) do
          case n do
            0 -> x <- some(1); pure(x)
            _ ->
              y <- do z <- some(n); pure(z + 1) end
              (w : Int) <- (fn(k) -> j <- some(k); pure(j * 2) end)(y)
              if w > 9 do return none end
              pure(w)
          end
        end
        println(map([0, 1, 9], f))
        """,
        "[some(1), some(4), none]",
    ),
    accepts(
        "with whichever bind is in scope",
        "def f(bind : (Int, Int -> String) -> String) : String do n <- abs(-2); show(n) end\n"
        "println(f(fn(n, k) -> k(n + 1) end))",
        "3",
    ),
    accepts(
        "with nothing after it, it compares",
        """
        def f(x : Int, y : Int) : Bool do case x do 0 -> x <-y; 1 when x <-y -> true
          _ -> assert not (x <-y); let b = x <-y; x <-1 || b end end
        println((f(0, -1), f(2, 0)))
        """,
        "(true, false)",
    ),
    reports("two monads", "def f() : Option(Int) do x <- [1]; pure(x) end", "type-mismatch", "`List(Int)`", "Option("),
    reports("no monad", "type Id(a : Type) = it(a)\ndef f() : Id(Int) do x <- it(1); it(x) end", "no-instance"),
    reports("a pattern that can fail", "def f() : List(Int) do some(x) <- [some(1)]; [x] end", "missing-cases"),
    reports("nothing after it", "def f() : List(Int) do x <- [1] end", "unknown-name", "further statements"),
    reports(
        "an action that is lost",
        "def f(a : Option(Int)) : Option(Int) do x <- a; a; pure(x) end",
        "unused-value",
        "`_ <-",
    ),
    reports(
        "a return that would not leave",
        "def f() : Option(Int) do let a = do x <- some(1); return some(x) end; a end",
        "syntax",
    ),
    reports("Haskell's return", "def f() : Option(Int) do x <- some(1); return x end", "type-mismatch", "pure("),
)

test_without_bind = table(
    "", reports("the import is named", "def f() : List(Int) do x <- [1]; [x] end", "unknown-name", "Control.Monad")
)


COLLECTION = """
class Collection(c : Type, e : Type) | c -> e do items : c -> List(e) end
instance Collection(List(a), a) do def items(xs) do xs end end
instance Collection(Option(c), e) [Collection(c, e)] do
  def items(o) do case o do some(c) -> items(c); none -> [] end end
end
"""

test_dependencies = table(
    COLLECTION,
    accepts("through an instance's context", "println(items(some(some([1]))))", "[1]"),
    accepts("from a constraint", "def size([Collection(c, e)], c1 : c) : Int do length(items(c1)) end"),
    accepts(
        "several, and of several",
        """
        class Times(a : Type, b : Type, c : Type) | a b -> c, (a, c) -> b do times : a -> b -> c end
        instance Times(Int, Float, Float) do def times(n, x) do to_float(n) * x end end
        instance Times(Int, Int, Int) do def times(n, m) do n * m end end
        println(times(2, times(3, 0.5)))
        """,
        "3.0",
    ),
    accepts("overlap that agrees", "instance Collection(List(Int), Int) do def items(xs) do [] end end"),
    reports(
        "overlap that does not",
        "instance Collection(List(Int), Bool) do def items(xs) do [] end end",
        "conflicting-instances",
    ),
    reports(
        "overlap that need not",
        "instance Collection((a, b), a) do def items(p) do [] end end\n"
        "instance Collection((a, b), b) do def items(p) do [] end end",
        "conflicting-instances",
    ),
    reports(
        "a variable that nothing determines",
        "instance Collection(Int, e) do def items(n) do [] end end",
        "conflicting-instances",
    ),
    reports("another type is asked for", "let xs : List(Bool) = items([1])", "no-instance"),
    reports("no instance", "println(items(1))", "no-instance"),
    reports("an unknown parameter", "class C(a : Type) | a -> b do end", "unknown-name"),
)


def test_search_shows_what_was_determined():
    found = Cells(COLLECTION).ask(queries.search, "Collection(Option(List(Int)), _)")
    assert (found.outcome, found.determined) == ("found", ("the dependency `c -> e` determined `e = Int`",))


def test_two_modules_cannot_disagree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "base.pel").write_text(COLLECTION)
    for name in ("Int", "Bool"):
        instance = f"instance Collection(Unit, {name}) do def items(u) do [] end end"
        (tmp_path / f"of_{name.lower()}.pel").write_text(f"import Base, open: true\n{instance}")
    program = "import Base, open: true\nimport OfInt\nimport OfBool\nprintln(items(()))"
    reports("", program, "conflicting-instances").check("")


test_type_members = table(
    """
class Container(c : Type) do
  item : Type
  first : c -> Option(item)
end
instance Container(List(a)) do
  def item do a end
  def first(xs) do case xs do nil -> none; cons(x, _) -> some(x) end end
end
""",
    accepts(
        "generic code names it",
        """
        def either([d : Container(c)], x : c, y : c) : Option(d.item) do
          case first(x) do none -> first(y); found -> found end
        end
        println(fmap(fn(n) -> n + 1 end, either([], [4])))
        """,
        "some(5)",
    ),
    accepts(
        "one is made from another",
        """
        instance Container(Option(c)) [d : Container(c)] do
          def item do d.item end
          def first(o) do case o do none -> none; some(inner) -> first(inner) end end
        end
        println((first(some(["a"])) : Option(String)))
        """,
        "some(a)",
    ),
    reports("it is no other type", "let found : Option(String) = first([1])", "type-mismatch"),
)

STATE = MONAD + "import Control.Monad.State, open: true\n"

test_the_library = table(
    STATE,
    accepts(
        "traversals run from first to last",
        """
        def fresh([HasState(Int, m)], x : a) : m((Int, a)) do n <- get; _ <- put(n + 1); pure((n, x)) end
        println(run_state(traverse(fresh, ["a", "b"]), 0))
        println((sequence([some(1), none]), sequence([ok(1), err("a"), err("b")])))
        println(ap([fn(n) -> n + 1 end, abs], [-1, 2]))
        println(fold_m([1, 2], 0, fn(total, n) -> [total, total + n] end))
        """,
        "([(0, a), (1, b)], 2)",
        "(none, err(a))",
        "[0, 3, 1, 2]",
        "[0, 2, 1, 3]",
    ),
    accepts(
        "State needs no stack",
        """
        def count(n : Int) : State(Int, Unit) do
          if n == 0 do return pure(()) end
          total <- get
          _ <- put(total + 1)
          count(n - 1)
        end
        println(exec_state(count(1100000), 0))
        """,
        "1100000",
    ),
    accepts(
        "transformers stack, either way up",
        """
        import Control.Monad.Reader, open: true
        def step([HasState(Int, m)], [HasReader(Int, m)]) : m(Int) do
          by <- local(fn(n) -> n * 2 end, ask)
          _ <- modify(fn(n) -> n + by end)
          gets(fn(n) -> n + 1 end)
        end
        println(run_state(run_reader_t(step, 5), 1))
        println(run_reader(run_state_t(step, 1), 5))
        let failing : StateT(Int, Result(String), Int) = do _ <- put(1); lift(err("no")) end
        println(run_state_t(failing, 0))
        """,
        "(12, 11)",
        "(12, 11)",
        "err(no)",
    ),
    accepts(
        "monoids and folds",
        """
        import Data.Monoid, open: true
        import Data.Foldable, open: true
        let folded = fold_map(fn(n) -> (sum_of(n), [n]) end, [1, 2])
        println((combine_all([some("a"), none, some("b")]), folded, items(some(1))))
        """,
        "(some(ab), (sum_of(3), [1, 2]), [1])",
    ),
)

test_as_a_course_writes_it = table(
    STATE + "import Control.Monad.Reader, open: true\n",
    accepts(
        "an alias as the monad under a transformer",
        """
        type Eval(a) = StateT(Int, Option, a)
        def both : ReaderT(Int, Eval, Int) do n <- ask; s <- get; pure(n + s) end
        println(run_state_t(run_reader_t(both, 1), 2))
        """,
        "some((3, 2))",
    ),
    reports(
        "but not an alias of what is no monad",
        "type Two(a) = (a, a)\ndef one : Two(Int) do pure({f = Two}, 1) end",
        "no-instance",
    ),
    accepts(
        "a dependency fills in a part of the type that determines it",
        """
        class Throws(e : Type, m : Type -> Type) | m -> e do throw : e -> m(a) end
        instance Throws(e, Result(e)) do def throw(e) do err(e) end end
        def or_zero(r : Result(e, Int)) : Int do case r do ok(n) -> n; err(_) -> 0 end end
        println(or_zero(throw("no")))
        """,
        "0",
    ),
    reports(
        "but guesses no part",
        """
        class Kind(c : Type, e : Type) | c -> e do kind : c -> e end
        instance Kind(List(Int), Int) do def kind(_) do 1 end end
        println(kind([]))
        """,
        "ambiguous-type",
    ),
    reports(
        "an action of any monad that is not run",
        "def f : State(Int, Int) do n <- get; put(n + 1); pure(n) end",
        "unused-value",
        "`State(Int, Unit)`",
        "`_ <-`",
    ),
    reports("one in generic code", "def f([HasState(Int, m)]) : m(Int) do put(1); get end", "unused-value", "`_ <-`"),
    reports("one outside any monad", "def f() : Int do put(1); 2 end", "ambiguous-type"),
    reports(
        "a method of a superclass",
        "type Same(a : Type) = same(a)\ninstance Monad(Same) do def pure(x) do same(x) end end",
        "unknown-name",
        "the superclass `Applicative`",
    ),
    reports(
        "a variable that is changed after a `<-`",
        "def f() : Option(Int) do mut total = 0; n <- some(1); total = n; pure(total) end",
        "not-mutable",
        "the statements after a `<-` are a `fn`",
    ),
)

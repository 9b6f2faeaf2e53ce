"""A function parameter that is always called whole is not curried when it runs, and no program can tell."""

from pellucid.explain import queries
from programs import Cells, accepts, table

test_results = table(
    """
    def both(f : (Int, Int) -> Int, x : Int, y : Int) : Int do f(x, y) end
    def noisy(x : Int) : Int -> Int do println(x); fn(y) -> x - y end end
    """,
    accepts("a lambda", "println(both(fn(x, y) -> x - y end, 5, 3))", "2"),
    accepts("a named function", "println(both(sub, 5, 3))", "2"),
    accepts("a function that returns one", "println(both(noisy, 5, 3))", "5", "2"),
    accepts("a variable", "let f : (Int, Int) -> Int = sub\nprintln(both(f, 5, 3))", "2"),
    accepts("a partial call", "let later = both(noisy, 5)\nprintln(later(3))", "5", "2"),
    accepts("as a value", "println(map([sub, noisy], fn(f) -> (both : _)(f, 5, 3) end))", "5", "[2, 2]"),
    accepts(
        "passed on",
        "def twice(f : (Int, Int) -> Int) : Int do both(f, both(f, 9, 1), 2) end\nprintln(twice(sub))",
        "6",
    ),
    accepts(
        "swapped in a recursive call",
        """
        def turns(n : Int, f : (Int, Int) -> Int, g : (Int, Int) -> Int) : Int do
          if n == 0 do f(5, 3) else turns(n - 1, g, f) end
        end
        println((turns(1, add, sub), turns(2, add, sub)))
        """,
        "(2, 8)",
    ),
    accepts(
        "half applied",
        "def half(f : (Int, Int) -> Int) : Int do let g = f(5); println(0); g(3) + f(1, 1) end\nprintln(half(noisy))",
        *["5", "0", "1", "2"],
    ),
    accepts(
        "an effect between the arguments",
        "def mixed(f : (Int, Int) -> Int) : Int do f(5, do println(0); 3 end) end\nprintln(mixed(noisy))",
        *["5", "0", "2"],
    ),
    accepts(
        "with a result that is a function",
        "println(fold([1, 2], fn(z : Int) -> z end, fn(g, x, z) -> g(z) * 10 + x end)(0))",
        "12",
    ),
    accepts("beside a variable that changes", "mut n = 1\nprintln(fold([1, 2], 0, fn(t, x) -> t + x * n end))", "3"),
)


def test_fold_is_given_a_function_of_two_parameters():
    (stages,) = Cells().ask(queries.stages, "fold([1], 0, fn(total, x) -> total + x end)")
    assert "lambda total, x: total + x" in stages.python


def test_python_passes_its_own_functions():
    cells = Cells("def both(f : (Int, Int) -> Int, x : Int) : Int do f(x, 3) end")
    assert cells.session.python_view().both(lambda x, y: x - y, 5) == 2

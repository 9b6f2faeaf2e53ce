"""Text, operators, functions, literals and printing."""

import pytest

from programs import VEC, Cells, accepts, reports, table

test_text = table(
    "",
    accepts("any letters", "type Größe = klein | groß\nlet π = groß # comment\nprintln(π)", "groß"),
    accepts(
        "Python's words",
        """
        def lambda(pass : Int, yield : Int) : Int do let len = pass; len - yield end
        record R do from : Int; __class__ : Int end
        println((lambda(3, 1), %R{from: 1, __class__: 2}.__class__))
        """,
        "(2, 2)",
    ),
    accepts("names that Python would merge", "let ﬁ = 1\nlet fi = 2\nprintln((ﬁ, fi))", "(1, 2)"),
    accepts("ordinary names", "let self = 1; let open = 2; let drop = 3\nprintln(self + open + drop)", "6"),
    accepts("continued lines", "let x =\n 1 +\n 2\nx\n |> println\nprintln([1,\n 2,])", "3", "[1, 2]"),
    reports("no remainder operator", "println(7 % 2)", "syntax", "mod"),
    reports("a small type name", "type shape = dot", "syntax"),
)

test_operators = table(
    "",
    accepts(
        "precedence",
        "println((1 + 2 * 3, 10 - 3 - 2, 100 / 10 / 5, -2 * -3, true || false && false, 1 + 1 == 2))",
        "(7, 5, 2, 6, true, true)",
    ),
    accepts("division", "println((-7 / 2, mod(-7, 2), 7.0 / 2.0))", "(-4, 1, 3.5)"),
    accepts("short circuits", 'println((false && panic("x"), true || panic("x")))', "(false, true)"),
    accepts("pipes", "[1, 2] |> map(fn(x) -> x * 2 end) |> sum |> println", "6"),
    accepts(
        "not a number",
        "let big = 1.0e308 * 10.0\nlet nan = big - big\nprintln((nan == nan, nan < 1.0, nan > 1.0))",
        "(false, false, false)",
    ),
    accepts(
        "own class of the same name",
        """
        class Num(a : Type) do add : a -> a -> a end
        instance Num(Int) do def add(x, y) do 0 end end
        println((1 + 2, add(1, 2)))
        """,
        "(3, 0)",
    ),
    accepts("joining in a lambda", 'println(fold(["a", "b"], "", fn(x, y) -> x ++ y end))', "ab"),
    accepts(
        "negating a user's number",
        """
        type V = v(Int)
        instance Num(V) do
        def add(x, y) do x end
        def mul(x, y) do x end
        def sub(x, y) do let (v(p), v(q)) = (x, y); v(p - q) end
        end
        println(-v(2))
        """,
        "v(-2)",
    ),
    reports("by zero", "println(1 / 0)", "runtime", "zero"),
    reports("mixed numbers", "1 + 2.0", "type-mismatch"),
    reports("adding strings", '"a" + "b"', "no-instance", "Num(String)"),
    reports("joining numbers", "1 ++ 2", "type-mismatch type-mismatch", "show"),
    reports("comparing functions", "(fn(x : Int) -> x end) == (fn(x : Int) -> x end)", "no-instance"),
)

SAY = "def say(n : Int) : Int do println(n); n end\n"

test_functions = table(
    SAY,
    accepts(
        "curried",
        """
        def minus(x : Int, y : Int) : Int do x - y end
        let f : Int -> Int -> Int = minus
        let g = f(5)
        println((g(1), minus(5)(2)))
        """,
        "(4, 3)",
    ),
    accepts(
        "one tuple",
        """
        def first(p : (Int, Int)) : Int do let (x, _) = p; x end
        let f : ((Int, Int)) -> Int = first
        println(f((1, 2)))
        """,
        "1",
    ),
    reports("a tuple is not two arguments", "def first(p : (Int, Int)) : Int do 0 end\nfirst(1, 2)", "type-mismatch"),
    accepts("no parameters", "def one() : Int do 1 end\nlet f : Unit -> Int = one\nprintln(f(()))", "1"),
    accepts(
        "left to right", "let x = [say(1), if say(2) > 0 do let y = say(3); y else 0 end, say(4)]", "1", "2", "3", "4"
    ),
    accepts(
        "record fields as written",
        "record P do x : Int; y : Int end\nlet p = %P{y: say(1), x: say(2)}\nlet q = %{p | y: say(3), x: say(4)}",
        "1",
        "2",
        "3",
        "4",
    ),
    accepts(
        "a partial call is strict",
        "def plus(x : Int, y : Int) : Int do x + y end\nlet f = plus(say(1))\nprintln(f(1) + f(2))",
        "1",
        "5",
    ),
    accepts(
        "extra arguments come later",
        "def mk(x : Int) : Int -> Int do say(2); fn(y) -> y end end\nmk(say(1))(say(3))",
        "1",
        "2",
        "3",
    ),
    accepts(
        "inlining keeps order",
        """
        instance Num(Unit) do
        def add(x, y) do y; x end
        def sub(x, y) do () end
        def mul(x, y) do () end
        end
        println(1) + println(2)
        println(3) - println(4)
        println(say(5) > say(6))
        """,
        "1",
        "2",
        "3",
        "4",
        "5",
        "6",
        "false",
    ),
    accepts("closures keep their values", "let x = 1\nlet f = fn() -> x end\nlet x = 2\nprintln((f(), x))", "(1, 2)"),
    accepts(
        "closures in a loop",
        """
        def all(n : Int, fs : List(() -> Int)) : List(() -> Int) do
          if n == 0 do fs else all(n - 1, cons(fn() -> n end, fs)) end
        end
        println(map(all(3, []), fn(f) -> f() end))
        """,
        "[1, 2, 3]",
    ),
    accepts(
        "a loop swaps at once",
        """
        def swap(n : Int, x : Int, y : Int) : Int do if n == 0 do x else swap(n - 1, y, x) end end
        println(swap(3, 1, 2))
        """,
        "2",
    ),
    accepts("a constant once, when used", "def c : Int do say(7) end\nprintln(0)\nprintln(c + c)", "0", "7", "14"),
    reports("a constant in itself", "def c : Int do c + 1 end", "definition-cycle"),
    reports(
        "constants in a circle",
        "mutual do\ndef c : Int do f() end\ndef f() : Int do c end\nend\nprintln(c)",
        "definition-cycle",
    ),
    reports("a later definition", "def f() : Int do g() end\ndef g() : Int do 1 end", "unknown-name", "mutual"),
    reports("a top-level variable", "let top = 1\ndef f() : Int do top end", "unknown-name", "constant"),
    reports(
        "twice defined", 'def f(x : Int) : Int do 1 end\ndef f(y : Int) : String do "" end', "duplicate-definition"
    ),
    reports("a parameter twice", "def f(x : Int, x : Int) : Int do x end", "duplicate-definition"),
    reports("if without else", "let x : Int = if true do 1 end", "type-mismatch"),
    reports("too many arguments", "say(1, 2)", "type-mismatch"),
    reports("nothing to infer from", "let f = fn(x) -> x end", "ambiguous-type"),
    reports("a value as a type", "def f(x : 3) : Int do 0 end", "type-mismatch"),
    reports("a type without its argument", "def f(x : List) : Int do 0 end", "type-mismatch"),
    reports(
        "independent mistakes, once each",
        'def f() : Int do "" end\ndef g(x : Nope) : Int do f() end\nlet y = g(1)\nprintln(y + f())',
        "type-mismatch unknown-name",
    ),
    reports(
        "no follow-on from a type",
        "type T = mk(Nope) | other\ndef f(t : T) : Int do case t do mk(_) -> 1; other -> 2 end end\nf(other)",
        "unknown-name",
    ),
    reports(
        "no follow-on from an instance",
        "type T = mk\ninstance Show(T) do def show(x) do 1 end end\nshow(mk)",
        "type-mismatch",
    ),
    reports(
        "no follow-on from a class",
        "class C(a : Type) do m : a -> Nope end\ninstance C(Int) do def m(x) do x end end\nm(1)",
        "unknown-name",
    ),
)

test_literals_and_printing = table(
    VEC,
    accepts(
        "by expected type",
        "let n : Nat = 1\nlet v : Vec(Nat, 1) = [0]\nprintln((n, v))",
        "(succ(zero), vcons(zero, vnil))",
    ),
    reports("of the wrong length", "let v : Vec(Int, 2) = [1]", "type-mismatch"),
    reports("a negative Nat", "let n : Nat = -1", "type-mismatch"),
    reports("an integer is no Float", "let x : Float = 1", "type-mismatch"),
    accepts(
        "as patterns",
        """
        def f(n : Nat, v : Vec(Int, 2)) : Int do case (n, v) do (2, [x, _]) -> x; (_, [_, y]) -> y end end
        println((f(2, [1, 2]), f(1, [1, 2])))
        """,
        "(1, 2)",
    ),
    accepts(
        "structure",
        'record P do x : String end\nprintln((some(["a"]), %P{x: "b"}, fn(x : Int) -> x end, (), 1.0))',
        "(some([a]), %P{x: b}, <fn>, (), 1.0)",
    ),
    accepts("an empty list", "println([])\nprintln(none)\nprintln(length([]))", "[]", "none", "0"),
    reports("both sides shown", "assert [1 + 1] == [3]", "assertion", "[2]", "[3]"),
    reports("sides of one type", 'assert 1 == "1"', "type-mismatch"),
)

test_prelude = table(
    "",
    accepts(
        "lists",
        'println((length([1]), reverse([1, 2]), filter(range(0, 4), fn(x) -> x > 1 end), zip([1, 2], ["a"])))',
        "(1, [2, 1], [2, 3], [(1, a)])",
    ),
    accepts("sort", 'println(sort([(2, "a"), (1, "z"), (1, "b")]))', "[(1, b), (1, z), (2, a)]"),
    accepts("functors", "println((fmap(show, some(1)), fmap(to_float, [1])))", "(some(1), [1.0])"),
    accepts("fmap by name", "println(fmap(fn(x) -> x + 1 end, (ok(1) : Result(String, Int))))", "ok(2)"),
    accepts(
        "hidden by the program's own",
        "type Option = nothing\nlet x : Prelude.Option(Int) = some(1)\nprintln((x, nothing))",
        "(some(1), nothing)",
    ),
    reports("and then named in full", "type List = empty\nlet x : List = range(0, 1)", "type-mismatch", "Prelude.List"),
    reports("private helpers", "int_add(1, 2)", "unknown-name"),
    reports("builtins of one's own", "@total @builtin format\ndef cast(x : a) : b", "bad-attribute"),
    reports("an infinite float", "println(floor(1.0e308 * 10.0))", "runtime"),
)


@pytest.mark.parametrize(
    ("cell", "text", "type_"),
    [
        ('["a\\n\\"b"]', '["a\\n\\"b"]', "List(String)"),
        ("(-1, some(2.5))", "(-1, some(2.5))", "(Int, Option(Float))"),
        ("fn(p : (Int, Int)) -> p end", "<fn>", "((Int, Int)) -> (Int, Int)"),
        ("List(Int)", "List(Int)", "Type"),
    ],
)
def test_a_result_is_source_text(cell, text, type_):
    result = Cells().run(cell)
    assert (result.text, result.type) == (text, type_)

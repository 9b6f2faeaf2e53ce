"""Classes, instance search and overloading."""

from programs import NAT, accepts, reports, table

NAMED = """
class Named(a : Type) do
  name : a -> String
  def greet(x : a) : String do "hi " ++ name(x) end
end
instance Named(Int) do def name(x) do "int" end end
instance Named(List(a)) [Named(a)] do def name(x) do "list" end end
"""

test_instances = table(
    NAMED,
    accepts("a default", "println(greet([1]))", "hi list"),
    accepts(
        "a default replaced",
        'instance Named(Bool) do\ndef name(x) do greet(x) end\ndef greet(x) do "yo" end\nend\nprintln(name(true))',
        "yo",
    ),
    reports("a method left out", "instance Named(Bool) do end", "missing-method", "name"),
    reports(
        "a method too many", 'instance Named(Bool) do\ndef name(x) do "" end\ndef nme(x) do "" end\nend', "unknown-name"
    ),
    reports(
        "a method twice",
        'instance Named(Bool) do\ndef name(x) do "" end\ndef name(x) do "" end\nend',
        "duplicate-definition",
    ),
    reports(
        "a method of the wrong type",
        'instance Named(Bool) do def name(x : Int) : String do "" end end',
        "type-mismatch",
    ),
    reports("the same head again", 'instance Named(Int) do def name(x) do "" end end', "duplicate-definition"),
    reports(
        "a superclass missing", "type T = t\ninstance Ord(T) do def compare(x, y) do 0 end end", "no-instance", "Eq(T)"
    ),
    reports("the wrong kind", "instance Functor(Int) do def fmap(f, x) do x end end", "type-mismatch"),
    reports("not a class", "instance List(Int) do end", "type-mismatch"),
    reports("a constraint that is no class", "def f([Int], x : Int) : Int do x end", "type-mismatch"),
    reports("its own superclass", "class C(a : Type) [C(a)] do end", "definition-cycle"),
    accepts(
        "a constant method",
        """
        class Zero(a : Type) do nought : a end
        instance Zero(Int) do def nought do 0 end end
        instance Zero((a, b)) [Zero(a), Zero(b)] do def nought do (nought, nought) end end
        println((nought : (Int, Int)))
        """,
        "(0, 0)",
    ),
    accepts(
        "a constrained method",
        """
        class C(a : Type) do def both([Show(b)], x : a, y : b) : String do show(y) end end
        instance C(Int) do end
        println(both(1, true))
        """,
        "true",
    ),
    accepts(
        "several parameters",
        """
        class Into(a : Type, b : Type) do into : a -> b end
        instance Into(Int, Float) do def into(x) do to_float(x) end end
        println((into(1) : Float))
        """,
        "1.0",
    ),
    accepts(
        "over values",
        NAT
        + """
        class Known(n : Nat) do value : Int end
        instance Known(zero) do def value do 0 end end
        instance Known(succ(k)) [Known(k)] do def value do 1 + value({n = k}) end end
        println(value({n = 3}))
        """,
        "3",
    ),
    accepts("a named dictionary", "def f([d : Named(a)], x : a) : String do d.name(x) end\nprintln(f(1))", "int"),
    accepts(
        "the generated record",
        "def f(d : EqDict(Int)) : Bool do d.eq(1, 2) end\nprintln(f(%EqDict{eq: fn(x, y) -> true end}))",
        "true",
    ),
    accepts(
        "the prelude's instance replaced",
        'instance Show(List(Int)) do def show(x) do "ints" end end\nprintln((show([1]), show([true])))',
        "(ints, [true])",
    ),
)

test_search = table(
    NAMED,
    reports("the failing leaf", "name([[true]])", "no-instance", "Named(Bool)"),
    reports("a constraint left out", "def f(x : a) : String do name(x) end", "no-instance", "[Named(a)]"),
    accepts("a superclass", "def f([Ord(a)], x : a) : Bool do [x] == [x] end\nprintln(f(1))", "true"),
    accepts(
        "generic code commits",
        """
        instance Named(List(Int)) do def name(x) do "ints" end end
        def f([Named(a)], x : List(a)) : String do name(x) end
        println((name([1]), f([1])))
        """,
        "(ints, list)",
    ),
    reports(
        "a tie",
        """
        instance Named((a, Int)) do def name(x) do "" end end
        instance Named((Int, a)) do def name(x) do "" end end
        name((1, 1))
        """,
        "ambiguous-instance",
    ),
    reports("no guessing", "name([])", "ambiguous-type"),
    reports(
        "not even with one instance",
        "class D(a : Type) do d : a end\ninstance D(Int) do def d do 1 end end\nprintln(d)",
        "ambiguous-type",
    ),
    accepts("as deep as the bound", "println(name(" + "[" * 31 + "1" + "]" * 31 + "))", "list"),
    reports("past the bound", "name(" + "[" * 32 + "1" + "]" * 32 + ")", "instance-depth"),
    reports(
        "a goal that doubles",
        "class C(a : Type) do c : a -> Int end\ninstance C(a) [C((a, a))] do def c(x) do 0 end end\nc(1)",
        "instance-depth",
    ),
    reports(
        "an undetermined variable",
        'instance Named(Bool) [Named(b)] do def name(x) do "" end end\nname(true)',
        "ambiguous-type",
    ),
    accepts(
        "after refinement",
        """
        type Tag(a : Type) = int : Tag(Int)
        def f(t : Tag(a), x : a) : String do case t do int -> name(x) end end
        println(f(int, 1))
        """,
        "int",
    ),
)

test_overloading = table(
    NAT + 'def f(x : Int) : String do "int" end\ndef f(x : String) : String do "string" end\n',
    accepts("by type, nested", "println(f(f(f(1))))", "string"),
    accepts("by arity", 'def f(x : Int, y : Int) : String do "two" end\nprintln((f(1), f(1, 2)))', "(int, two)"),
    accepts("concrete before generic", 'def f(x : a) : String do "any" end\nprintln((f(1), f(true)))', "(int, any)"),
    accepts("a literal's default", 'def f(x : Nat) : String do "nat" end\nprintln((f(1), f(zero)))', "(int, nat)"),
    accepts(
        "by the expected result", "let n : Nat = add(1, 1)\nprintln((n, (add(1, 1) : Int)))", "(succ(succ(zero)), 2)"
    ),
    accepts("the program's own first", "def length(xs : List(a)) : Int do 0 end\nprintln(length([1]))", "0"),
    accepts("as a value", 'println((map([1], f), map(["a"], f)))', "([int], [string])"),
    accepts("a choice that waits", "println(fmap(fn(x) -> f(x) end, [1]))", "[int]"),
    accepts("a lambda fits a function", 'def f(g : Int -> Int) : String do "fn" end\nprintln(f(fn(x) -> x end))', "fn"),
    accepts("a local hides them", "let f = fn(x : Bool) -> x end\nprintln(f(true))", "true"),
    accepts("partly applied", "let half = add(0.5)\nprintln(half(2.0))", "2.5"),
    accepts("a long nest is quick", "println(" + "f(" * 60 + "1" + ")" * 60 + ")", "string"),
    reports("none fits", "f(true)", "no-overload", "Bool"),
    reports(
        "none is best",
        "def g(x : Int, y : a) : Int do 1 end\ndef g(x : a, y : Int) : Int do 2 end\ng(1, 1)",
        "ambiguous-overload",
    ),
    reports("blocked to the end", "let g = fn(x) -> f(x) end", "ambiguous-overload"),
    reports(
        "only the outermost type counts",
        "def g(x : List(Int)) : Int do 1 end\ndef g(x : List(Bool)) : Int do 2 end",
        "duplicate-definition",
    ),
)

test_using_an_instance_that_failed = table(
    "type T = mk\n",
    reports(
        "an unknown method",
        "instance Eq(T) do def no(x, y) do true end end\ndef f() : Bool do mk == mk end",
        "unknown-name",
    ),
    reports(
        "a missing superclass",
        "instance Ord(T) do def compare(x, y) do 0 end end\n@total\ndef f : Bool do mk < mk end",
        "no-instance",
    ),
    reports(
        "as a witness",
        "instance Show(T) do def no(x) do 0 end end\nconstraint C(t) do show : t -> String end\nlet p : some C = mk",
        "unknown-name",
    ),
)

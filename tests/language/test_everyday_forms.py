"""Patterns as parameters, alternatives, `elif`, aliases, local functions and characters."""

from programs import NAT, VEC, accepts, reports, table

test_patterns_as_parameters = table(
    "record Point do x : Int; y : Int end\ntype Wrapped = wrap(Int)\n",
    accepts(
        "a tuple, a record and a lone constructor",
        """
        def f((a, (b, _)) : (Int, (Int, Int)), %Point{x: x} : Point, wrap(n) : Wrapped) : Int do a + b + x + n end
        println(f((1, (2, 0)), %Point{x: 3, y: 0}, wrap(4)))
        """,
        "10",
    ),
    accepts("in a fn", "println(fold([(1, 2), (3, 4)], 0, fn(n, (a, b)) -> n + a * b end))", "14"),
    accepts(
        "the same twice", "def f((_, _) : (a, a), (_, _) : (a, a)) : Int do 1 end\nprintln(f((1, 2), (3, 4)))", "1"
    ),
    accepts(
        "in a method",
        "instance Eq(Wrapped) do def eq(wrap(x), wrap(y)) do x == y end end\nprintln(wrap(1) == wrap(2))",
        "false",
    ),
    accepts(
        "an owner is taken apart, or lent",
        """
        def sizes((xs, n) : &(Array(Int), Int)) : Int do xs.len() + n end
        def first((xs, _) : (Array(Int), Int)) : Array(Int) do xs end
        let pair : (Array(Int), Int) = ([1, 2], 5)
        println(sizes(&pair)); println(first(pair))
        """,
        "7",
        "[1, 2]",
    ),
    reports("one that can fail", "def f(some(x) : Option(Int)) : Int do x end", "missing-cases", "can fail", "`none`"),
    reports("a name twice", "def f((a, b) : (Int, Int), (c, a) : (Int, Int)) : Int do a end", "duplicate-definition"),
    reports("a parameter's name", "def f((a, b) : (Int, Int), a : Int) : Int do a end", "duplicate-definition"),
    reports("a literal", "def f(0) : Int do 1 end", "syntax"),
    reports("in a signature alone", "@extern abs\ndef f((a, b) : (Int, Int)) : Int", "syntax"),
)

test_alternatives = table(
    "type Light = red | amber | green\n",
    accepts(
        "at the top and inside",
        """
        def f(pair : (Light, Option(Int))) : Int do
          case pair do
            (red | amber, some(1 | 2)) -> 1
            (green, none)
              | (red, none) -> 2
            _ -> 3
          end
        end
        println(map([(amber, some(2)), (red, none), (green, some(1))], f))
        """,
        "[1, 2, 3]",
    ),
    accepts(
        "each binds the variables, and the guard is tried for each",
        "println(case (1, 5) do (n, _) | (_, n) when n > 2 -> n; _ -> 0 end)",
        "5",
    ),
    accepts(
        "each teaches its own equations",
        """
        type Tag(a : Type) = int : Tag(Int) | float : Tag(Float)
        def twice(tag : Tag(a), x : a) : a do case tag do int | float -> x + x end end
        println((twice(int, 2), twice(float, 0.5)))
        """,
        "(4, 1.0)",
    ),
    reports("they count towards coverage", "case red do red | amber -> () end", "missing-cases", "`green`"),
    reports("one that is never reached", "case red do red | red -> (); _ -> () end", "unreachable-branch"),
    reports("a variable in one alone", "let n = 1\ncase some(2) do some(n) | none -> println(n) end", "unknown-name"),
    reports("a misspelt one", "case red do red | ambr -> (); _ -> () end", "unknown-name", "ambr"),
    reports("a hole is told of once", "def f(l : Light) : Int do case l do red | amber | green -> ?n end end", "hole"),
    reports(
        "an error is told of once",
        'def f(l : Light) : Int do case l do red | amber | green -> "" end end',
        "type-mismatch",
    ),
    reports("as an operator", "println((true | false))", "syntax", "`||`"),
    reports("in a let", "let (red | amber | green) = red", "syntax", "`case`"),
    reports("too many", f"case ({', '.join('0' * 20)}) do ({', '.join(['0 | 1'] * 20)}) -> (); _ -> () end", "limit"),
)

SIGN = "def sign(n : Int) : Int do\n  if n < 0 do\n    -1\n  elif (n == 0) do\n    0\n  else\n    1\n  end\nend\n"

test_elif = table(
    "",
    accepts("on lines of its own", SIGN + "println(map([-5, 0, 5], sign))", "[-1, 0, 1]"),
    accepts("with no else", "if false do println(1) elif false do println(2) elif true do println(3) end", "3"),
    accepts(
        "with blocks in its condition",
        "println(if false do 1 elif case 1 do 1 -> if true do true else false end; _ -> false end do 2 else 3 end)",
        "2",
    ),
    accepts(
        "a long chain",
        f"let n = 399\nprintln(if n == 0 do 0 {' '.join(f'elif n == {k} do {k}' for k in range(1, 400))} else -1 end)",
        "399",
    ),
    accepts(
        "it is a name where a program binds it",
        "def elif(n : Int) : Int do n end\nprintln(if true do elif(1) else elif (2) end)\nlet f = elif\nprintln(f(3))",
        "1",
        "3",
    ),
    accepts("a condition of two lines", "if false do ()\nelif (true &&\n true) do println(1) end", "1"),
    reports("a value needs an else", "let n : Int = if true do 1 elif false do 2 end", "type-mismatch"),
    reports("after the else", "if true do () else () elif false do () end", "syntax"),
)

test_aliases = table(
    "type Point = (Int, Int)\ntype Pair(a) = (a, a)\n",
    accepts("it is the type", "let p : Point = (1, 2)\nlet q : Pair(Int) = p\nprintln(q == p)", "true"),
    accepts(
        "of a name, a function and a family",
        """
        type Name = String
        type Endo(a : Type) = a -> a
        type Fallible = Result(String)
        def greet : Endo(Name) do fn(name) -> "hi " ++ name end end
        println(fmap(greet, (ok("you") : Fallible(Name))))
        """,
        "ok(hi you)",
    ),
    accepts(
        "of an owner, beside the type that uses it",
        """
        mutual do
          type Link = Option(Box(Node))
          record Node do next : Link end
        end
        let link : Link = some(Box.new(%Node{next: none})?)
        drop(link); println(Heap.live())
        """,
        "0",
    ),
    reports("an owner still moves", "type Row = Array(Int)\nlet a : Row = []\ndrop(a); drop(a)", "use-after-move"),
    accepts(
        "an instance for it", "instance Div(Point) do def div(p, q) do q end end\nprintln((1, 2) / (3, 4))", "(3, 4)"
    ),
    accepts("a small name is still a constructor", "type One(a) = a\nprintln((a : One(Int)))", "a"),
    reports("a wrong value", 'let p : Point = (1, "2")', "type-mismatch"),
    reports("of a value", "type Three = (1, 2)", "type-mismatch"),
    reports("of itself", "type Tree = List(Tree)", "definition-cycle"),
    reports("a lone capital constructor", "type Shape = Blob(Int)", "unknown-name", "`blob`"),
    reports("capital constructors", "type Shape = Dot | Line", "syntax", "`dot`"),
    reports("a capital constructor with the type's name", "type Id = Id(Int)", "syntax", "`id`"),
)

test_local_functions = table(
    NAT,
    accepts(
        "a tail call uses no stack",
        """
        def count(step : Int) : Int do
          def go(left : Int, total : Int) : Int do if left == 0 do total else go(left - 1, total + step) end end
          go(2500000, 0)
        end
        println(count(2))
        """,
        "5000000",
    ),
    accepts(
        "generic, nested, and passed on",
        """
        def f(x : a) : List(List(a)) do
          def twice(y : b) : List(b) do [y, y] end
          def outer(n : Int) : List(a) do
            def inner(m : Int) : List(a) do if m == 0 do outer(n - 1) else cons(x, inner(m - 1)) end end
            if n == 0 do [] else inner(n) end
          end
          map(twice(2), outer)
        end
        println(f("x"))
        """,
        "[[x, x, x], [x, x, x]]",
    ),
    accepts(
        "with a dictionary of its own and one from outside",
        """
        def f([Show(a)], x : a) : String do
          def go([Show(b)], y : b, n : Int) : String do if n == 0 do show(x) ++ show(y) else go([y], n - 1) end end
          go(1, 2)
        end
        println(f(true))
        """,
        "true[[1]]",
    ),
    accepts(
        "it captures by copying",
        """
        mut top = 1
        do
          mut near = 10
          def go(n : Int) : Int do if n == 0 do top + near else go(n - 1) end end
          top = 2; near = 20
          println(go(3))
        end
        """,
        "11",
    ),
    accepts(
        "it takes owners and borrows",
        """
        def f() : Array(Int) do
          def fill(xs : &mut Array(Int), n : Int) : Unit do if n > 0 do xs.push(n); fill(xs, n - 1) end end
          def keep(xs : Array(Int), n : Int) : Array(Int) do if n == 0 do xs else keep(xs, n - 1) end end
          mut xs : Array(Int) = []
          fill(&mut xs, 3)
          keep(xs, 2)
        end
        println(f())
        """,
        "[3, 2, 1]",
    ),
    accepts(
        "in a total function, if it descends",
        """
        @total
        def size(n : Nat) : Int do
          def go(k : Nat, total : Int) : Int do case k do zero -> total; succ(j) -> go(j, total + 1) end end
          go(n, 0)
        end
        println(size(3))
        """,
        "3",
    ),
    reports(
        "and not otherwise",
        "type Void\n@total\ndef f(n : Nat) : Void do def go(k : Nat) : Void do go(k) end; go(n) end",
        "not-total",
        "may not end",
    ),
    reports(
        "nor if it goes round through the function outside",
        "type Void\n@total\ndef f(n : Nat) : Void do\n"
        "def go(k : Nat) : Void do case k do zero -> f(n); succ(j) -> go(j) end end; go(n) end",
        "not-total",
    ),
    reports(
        "it cannot capture an owner",
        "def f(xs : Array(Int)) : Int do def go(n : Int) : Int do go(xs.len()) end; go(1) end",
        "not-copyable",
    ),
    reports(
        "nor change what it captures",
        "def f() : Unit do mut k = 0; def go(n : Int) : Unit do k = n; go(n) end; go(1) end",
        "not-mutable",
    ),
    accepts(
        "one that only hides its own name computes in types",
        """
        @total
        def two() : Nat do def one(n : Nat) : Nat do let one = succ(n); one end; one(1) end
        let v : case two() do 2 -> Int; _ -> Bool end = 5
        """,
    ),
    reports("it ends with its block", "do def g(n : Int) : Int do n end; () end\nprintln(g(1))", "unknown-name"),
    reports("only a def is local", "def f() : Int do\n  type T = t\n  1\nend", "syntax"),
)

test_characters = table(
    VEC,
    accepts("literals", r"""println(['a', 'é', '\'', '"', '\u{3bb}', '#'])""", """[a, é, ', ", λ, #]"""),
    accepts(
        "order", "println(('a' < 'b', 'a' == 'a', sort(['c', 'a']), show('x') ++ \"y\"))", "(true, true, [a, c], xy)"
    ),
    accepts("patterns", "println(map(['a', '+'], fn(c) -> case c do '+' | '-' -> 1; _ -> 0 end end))", "[0, 1]"),
    accepts("keys", "let d = %{'a' => 1}\nprintln(d['a'])", "1"),
    accepts("Python has a str for one", "@extern builtins.chr\ndef of(n : Int) : Char\nprintln(of(97) == 'a')", "true"),
    reports("of one character", "@extern builtins.hex\ndef of(n : Int) : Char\nprintln(of(97))", "runtime", "`Char`"),
    reports("they are shown as source", r"assert ['\n', '\''] == ['a']", "assertion", r"['\n', '\'']"),
    reports("one is no string", "let s : String = 'a'", "type-mismatch"),
    reports("a missing one", "case ('a', 1) do ('a', _) -> () end", "missing-cases", "('b', _)"),
    reports("two are no character", "println('ab')", "syntax", '"ab"'),
)

test_an_alias_names_members = table(
    "record Pair(a : Type) do x : a; y : a; def of(x : a) : Pair(a) do %Pair{x: x, y: x} end end\n",
    accepts(
        "fields, methods and constructors",
        "type Two(a) = Pair(a)\ntype Maybe = Option\nprintln((%Two{x: 1, y: 2}.y, Two.of(3).x, Maybe.some(4)))",
        "(2, 3, some(4))",
    ),
    reports("not if it fixes an argument", 'type Ints = Pair(Int)\nprintln(%Ints{x: "a", y: "b"})', "type-mismatch"),
)

"""Data types, records, deriving, patterns and coverage."""

from programs import VEC, accepts, reports, table

test_declarations = table(
    VEC,
    accepts(
        "a leading bar",
        "type T =\n | p\n | q(n : Nat, Vec(Int, n))\nprintln(q(1, [2]))",
        "q(succ(zero), vcons(2, vnil))",
    ),
    reports("a dependent field", "type T = q(n : Nat, Vec(Int, n))\nq(2, [2])", "type-mismatch"),
    reports("another type's constructor", "type T = mk : Int", "type-mismatch"),
    reports("a constructor twice", "type T = p | p", "duplicate-definition"),
    reports("a type twice", "type T = p\ntype T = q", "duplicate-definition"),
    accepts(
        "shared constructors",
        "type A = go | stop\ntype B = go(Int)\nlet x : A = go\nprintln((x, B.go(1), go(2)))",
        "(go, go(1), go(2))",
    ),
    reports(
        "with nothing to decide", "type A = go\ntype B = go\nprintln(go)", "ambiguous-overload", "go : A", "go : B"
    ),
    accepts("a constructor as a function", "println(map([1], some))", "[some(1)]"),
    accepts(
        "a captured dictionary",
        """
        type Any = any({a : Type}, [Show(a)], a)
        println(map([any(1), any("x")], fn(v) -> case v do any(x) -> show(x) end end))
        println(any(1))
        """,
        "[1, x]",
        "any(1)",
    ),
    reports("needs an instance", "type Any = any({a : Type}, [Show(a)], a)\nany(zero)", "no-instance"),
    accepts(
        "a list of one's own",
        """
        type List(a : Type) = nil | cons(a, List(a))
        let xs : List(Int) = [1]
        println(case xs do cons(x, _) -> x; nil -> 0 end)
        """,
        "1",
    ),
)

test_records = table(
    VEC + "record P do x : Int; y : Int end\nrecord Sized do n : Nat; items : Vec(Int, n) end\n",
    accepts("update", "let p = %P{x: 1, y: 2}\nprintln((%{p | y: p.x}, p))", "(%P{x: 1, y: 1}, %P{x: 1, y: 2})"),
    reports("a field left out", "%P{x: 1}", "type-mismatch", "`y`"),
    reports("a field twice", "%P{x: 1, x: 2, y: 3}", "duplicate-definition"),
    reports("an unknown field", "%P{x: 1, y: 2}.z", "unknown-name"),
    accepts(
        "a dependency kept",
        "let s = %Sized{n: 1, items: [1]}\nprintln(%{s | n: 0, items: []})",
        "%Sized{n: zero, items: vnil}",
    ),
    reports("a dependency broken", "def f(s : Sized) : Sized do %{s | n: 0} end", "type-mismatch"),
    accepts(
        "projected in a type",
        "def f(s : Sized) : Vec(Int, s.n) do s.items end\nprintln(f(%Sized{n: 0, items: []}))",
        "vnil",
    ),
    reports("of two values", "def f(s : Sized, t : Sized) : Vec(Int, s.n) do t.items end", "type-mismatch"),
    accepts("a pattern", "println(case %P{x: 0, y: 2} do %P{x: 0, y: y} -> y; _ -> 9 end)", "2"),
    accepts("a field in a lambda", "println(map([%P{x: 1, y: 2}], fn(p) -> p.y end))", "[2]"),
    accepts("a lambda before its data", "println(fmap(fn(p) -> p.y end, [%P{x: 1, y: 2}]))", "[2]"),
    accepts(
        "a function in a field",
        "record F do go : Int -> Int end\nlet f = %F{go: fn(x) -> x + 1 end}\nprintln(f.go(1))",
        "2",
    ),
    accepts(
        "a type in a field",
        """
        record Pack do t : Type; v : t; say : t -> String end
        def f(p : Pack) : String do p.say(p.v) end
        println(f(%Pack{t: Int, v: 1, say: show}))
        """,
        "1",
    ),
)

test_deriving = table(
    VEC,
    accepts(
        "order of constructors, then fields",
        "@derive Eq, Ord, Show\ntype T = lo | hi(Int, Int)\nprintln(show(sort([hi(1, 2), lo, hi(1, 1)])))",
        "[lo, hi(1, 1), hi(1, 2)]",
    ),
    accepts(
        "a record",
        "@derive Eq, Show\nrecord R(a : Type) do v : a end\nprintln((show(%R{v: 1}), %R{v: 1} != %R{v: 2}))",
        "(%R{v: 1}, true)",
    ),
    accepts(
        "through a list",
        "@derive Eq\ntype Rose(a : Type) = rose(a, List(Rose(a)))\nprintln(rose(1, [rose(2, [])]) == rose(1, []))",
        "false",
    ),
    accepts("in any order", "@derive Ord, Eq\ntype T = p | q\nprintln(p < q)", "true"),
    accepts("no constructors", "@derive Eq, Ord, Show\ntype Never\nprintln(1)", "1"),
    accepts(
        "with the prelude's class hidden",
        "class Eq(a : Type) do eq : a -> Int end\n@derive Eq\ntype T = p(Int)\nprintln(p(1) == p(1))",
        "true",
    ),
    reports("indices", "@derive Eq\ntype T(n : Nat) = p : T(zero)", "cannot-derive"),
    reports("another class", "@derive Num\ntype T = p", "cannot-derive"),
    reports("a function inside", "@derive Eq\ntype T = p(Int -> Int)", "no-instance"),
    reports("Ord without Eq", "@derive Ord\ntype T = p", "no-instance"),
)

test_patterns = table(
    VEC,
    accepts(
        "nested, with guards",
        """
        def f(x : Option((Int, String))) : Int do
          case x do some((-1, "a")) -> 1; some((n, _)) when n > 0 -> 2; _ -> 3 end
        end
        println(map([some((-1, "a")), some((1, "")), some((0, "")), none], f))
        """,
        "[1, 2, 3, 3]",
    ),
    reports(
        "missing, listed",
        "def f(x : Option(Bool)) : Int do case x do some(true) -> 1 end end",
        "missing-cases",
        "none",
        "some(false)",
    ),
    reports("guards cover nothing", "def f(x : Int) : Int do case x do n when n > 0 -> 1 end end", "missing-cases"),
    reports("integers never run out", "def f(x : Int) : Int do case x do 0 -> 1; 1 -> 1 end end", "missing-cases"),
    reports("shadowed", "println(case 1 do _ -> 1; 1 -> 2 end)", "unreachable-branch", after=["1"]),
    reports("a let that can fail", "let some(x) = some(1)", "missing-cases"),
    reports("a name twice", "let (x, x) = (1, 2)", "duplicate-definition"),
    reports("too few fields", "case [1] do cons(x) -> 1; _ -> 2 end", "type-mismatch"),
    reports("a constructor without its fields", "case some(1) do some -> 1; none -> 2 end", "type-mismatch"),
    reports("another type's constructor", "case some(1) do zero -> 1 end", "type-mismatch"),
    reports("on a type variable", "def f(x : a) : Int do case x do 0 -> 1; _ -> 2 end end", "type-mismatch"),
    reports("branches agree", 'case true do true -> 1; false -> "" end', "type-mismatch"),
    accepts(
        "an empty field",
        """
        type Void
        def f(x : Result(Void, Int)) : Int do case x do ok(n) -> n; err(v) -> case v do end end end
        println(f(ok(1)))
        """,
        "1",
    ),
    reports(
        "empty only where nothing is possible", "def f(v : Vec(Int, n)) : Int do case v do end end", "missing-cases"
    ),
    accepts(
        "the first possible branch gives the type",
        "let v : Vec(Int, 1) = [4]\nlet x = case v do vcons(y, _) -> y end\nprintln(x)",
        "4",
    ),
    accepts(
        "a lambda's parameter by its patterns",
        "let f = fn(x) -> case x do some(n) -> n + 1; none -> 0 end end\nprintln(f(some(1)))",
        "2",
    ),
    reports(
        "coverage waits for the type",
        "let f = fn(v) -> case v do vnil -> 0 end end\nf(vcons(1, vnil))",
        "missing-cases",
    ),
)

test_a_header_with_two_names_alike = table(
    "",
    accepts("a position named like its own type", "type T(x : x) = c\nprintln((c : T(1)))", "c"),
    accepts("a position named like an earlier type", "type T(y : n, n : Int) = c\nprintln((c : T(true, 1)))", "c"),
    accepts("a record", "record R(x : x) do f : Int end\nprintln((%R{f: 2} : R(1)).f)", "2"),
    reports("the later one is meant", "type T(x : x) = c(x)", "type-mismatch"),
)

test_a_constructor_with_an_empty_field_is_never_missing = table(
    "type Void\n",
    reports(
        "among others",
        "def f(x : Result(Void, Int)) : Int do case x do end end",
        "missing-cases",
        "does not cover `ok(_)`",
    ),
    accepts("alone", "type T = c(Void)\ndef f(x : T) : Int do case x do end end"),
    reports("an erased one", "type T = c(0 v : Void)\ndef f(x : T) : Int do case x do end end", "missing-cases"),
)


test_an_attribute_has_no_brackets = table(
    "",
    reports("as in Rust", "@derive(Eq, Show)\ntype T = t", "syntax", "`@derive Eq, Show`"),
    reports("as in Python", '@extern("math.sqrt")\ndef root(x : Float) : Float', "syntax", "`@extern math.sqrt`"),
)

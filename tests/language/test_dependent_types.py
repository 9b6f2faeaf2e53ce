"""Implicits, erasure, holes, refinement, and what a type may compute."""

from programs import EQUAL, VEC, accepts, reports, table

test_implicits = table(
    VEC,
    accepts("by name", "def same(x : a) : a do x end\nprintln(same({a = Nat}, 1))", "succ(zero)"),
    reports("by name, against the argument", 'def same(x : a) : a do x end\nsame({a = Int}, "x")', "type-mismatch"),
    accepts("a letter and digits", "def first(x : t1, y : t2) : t1 do x end\nprintln(first(1, true))", "1"),
    reports("a longer name is a typo", "def same(x : elem) : Int do 1 end", "unknown-name", "elem"),
    accepts(
        "not captured by a function",
        "def f(x : Int) : Int do x end\ndef g(x : f(a)) : f(a) do x end\nprintln(g([1]))",
        "[1]",
    ),
    reports(
        "captured by a constructor",
        "type N = z | s(N)\ntype Is(n : N) = is : Is(z)\ndef f() : Is(s(z)) do is end",
        "type-mismatch",
    ),
    accepts("a type asked for in a body", "def f() : Int do let xs : List(_) = [4]; sum(xs) end\nprintln(f())", "4"),
    accepts("a type asked for, known in part", "println(length((reverse([]) : _)))", "0"),
    reports("a type asked for as a result", "def T(b : Bool) : Type do if b do _ else Int end end", "ambiguous-type"),
    reports("a type asked for within a result", "def types : List(Type) do [List(_)] end", "ambiguous-type"),
    reports("a type asked for as a variable's value", "let t : Type = _", "ambiguous-type"),
    accepts("inference asked for", "let xs : Vec(_, _) = vcons(1, vnil)\nprintln(xs)", "vcons(1, vnil)"),
    accepts(
        "last arguments", "def keep(x : m(a)) : m(a) do x end\nprintln(keep((ok(1) : Result(String, Int))))", "ok(1)"
    ),
    accepts(
        "a family of values",
        "type Tag(n : Int) = tag\ndef keep(x : m(a)) : m(a) do x end\nprintln(keep((tag : Tag(3))))",
        "tag",
    ),
    accepts(
        "a type inferred in a branch",
        """
        type Is(a : Type) = is_int : Is(Int)
        def one(is : Is(a)) : List(a) do let found = case is do is_int -> ([1] : List(a)) end; found end
        println(one(is_int))
        """,
        "[1]",
    ),
    reports(
        "a type that fits only in its branch",
        """
        type Is(a : Type) = is_int : Is(Int)
        type Tag(n : Int) = tag
        def f(is : Is(a), x : a) : Unit do let found = case is do is_int -> (tag : Tag(x)) end end
        """,
        "type-mismatch",
        "only for what `a` is here",
    ),
    accepts(
        "`?` under a type variable",
        """
        def f(x : Result(Int, Int)) : Result(Int, Int) do
          let g : {a : Type} -> a -> Int = if x? == 1 do fn(_) -> 1 end else fn(_) -> 2 end end
          ok(g("any"))
        end
        println((f(ok(1)), f(err(7))))
        """,
        "(ok(1), err(7))",
    ),
    reports("rigid variables", "def cast(x : a) : b do x end", "type-mismatch"),
    accepts(
        "higher rank",
        'def both(f : {a : Type} -> a -> a) : (Int, String) do (f(1), f("s")) end\nprintln(both(fn(x) -> x end))',
        "(1, s)",
    ),
    reports(
        "not polymorphic enough",
        "def use(f : {a : Type} -> a -> a) : Int do f(1) end\nuse(fn(x) -> 1 end)",
        "type-mismatch",
    ),
    reports("self application", "let w = fn(x) -> x(x) end", "type-mismatch"),
    accepts("a type as an argument", "def same(t : Type, x : t) : t do x end\nprintln(same(Int, 3))", "3"),
    accepts(
        "polymorphic recursion",
        "def nest(n : Int, x : a) : Unit do if n == 0 do println(x) else nest(n - 1, (x, x)) end end\nnest(2, 0)",
        "((0, 0), (0, 0))",
    ),
)

test_erasure = table(
    VEC + EQUAL,
    accepts(
        "in a type", "def keep(0 n : Nat, v : Vec(a, n)) : Vec(a, n) do v end\nprintln(keep(1, [5]))", "vcons(5, vnil)"
    ),
    accepts("an erased argument is not run", 'def f(0 n : Int) : Int do 1 end\nprintln(f(panic("x")))', "1"),
    reports(
        "an erased field rules nothing out",
        "type H = hid(0 v : Void) | plain\ndef f(x : H) : Int do case x do plain -> 0 end end",
        "missing-cases",
    ),
    reports("returned", "def size(v : Vec(a, n)) : Nat do n end", "erased-use"),
    reports("matched", "def f(0 n : Nat) : Int do case n do zero -> 0; _ -> 1 end end", "erased-use"),
    reports("through a let", "def f(0 n : Nat) : Nat do let m = n; m end", "erased-use"),
    reports("through a closure", "def f(0 n : Nat) : () -> Nat do fn() -> n end end", "erased-use"),
    reports(
        "through inference",
        "def size(n : Nat, v : Vec(a, n)) : Nat do n end\ndef f(v : Vec(a, n)) : Nat do size(_, v) end",
        "erased-use",
    ),
    reports(
        "an erased field",
        "type Hid = hid(0 n : Nat)\ndef f(h : Hid) : Nat do case h do hid(n) -> n end end",
        "erased-use",
    ),
    reports(
        "a pattern in an erased field",
        "type Hid = hid(0 n : Nat)\ndef f(h : Hid) : Int do case h do hid(zero) -> 0; _ -> 1 end end",
        "erased-use",
    ),
    reports(
        "kept where erased is promised",
        "def f(n : Nat) : Nat do n end\nlet g : (0 n : Nat) -> Nat = f",
        "type-mismatch",
    ),
    accepts(
        "a kept variable equal to an erased one",
        "def f(n : Nat, v : Vec(Int, n)) : Nat do case v do vnil -> n; vcons(_, _) -> n end end\nprintln(f(1, [4]))",
        "succ(zero)",
    ),
)

test_holes = table(
    VEC + EQUAL,
    reports(
        "goal and scope",
        "def f(count : Int) : String do ?rest end\nprintln(1)",
        "hole",
        "String",
        "count : Int",
        after=["1"],
    ),
    reports("reached", "def f(x : Int) : Int do ?rest end\nf(1)", "hole hole-reached"),
    reports(
        "no cast by a hole",
        """
        def cast(p : Equal(a, b), x : a) : b do case p do refl -> x end end
        println(cast((?lie : Equal(Int, String)), 1) ++ "")
        """,
        "hole hole-reached",
    ),
    reports("beside an operator", "def f(x : Int) : Int do x + ?more end", "hole", "Int"),
)

test_refinement = table(
    VEC + EQUAL + "type Tag(a : Type) = int : Tag(Int) | text : Tag(String)\n",
    accepts(
        "of other variables",
        """
        def f(t : Tag(a), x : a) : Int do case t do int -> x; text -> string_length(x) end end
        println(f(text, "abc"))
        """,
        "3",
    ),
    reports(
        "in its branch alone",
        "def f(t : Tag(a), x : a) : Int do case t do int -> (); text -> () end; x end",
        "type-mismatch",
    ),
    reports(
        "not in a wildcard", "def f(t : Tag(a), x : a) : Int do case t do text -> 0; _ -> x end end", "type-mismatch"
    ),
    reports(
        "not through an unknown",
        "def f(t : Tag(a), x : a) : Int do\n let y = case t do int -> x; text -> x end\n y\nend",
        "type-mismatch",
    ),
    accepts(
        "the scrutinee itself",
        """
        def copies(n : Nat, x : a) : Vec(a, n) do case n do zero -> []; succ(k) -> vcons(x, copies(k, x)) end end
        println(copies(1, 7))
        """,
        "vcons(7, vnil)",
    ),
    accepts(
        "a tuple",
        """
        def dot(u : Vec(Int, n), v : Vec(Int, n)) : Int do
          case (u, v) do (vnil, vnil) -> 0; (vcons(x, p), vcons(y, q)) -> x * y + dot(p, q) end
        end
        println(dot([1, 2], [3, 4]))
        """,
        "11",
    ),
    accepts(
        "a let pattern", "def head(v : Vec(a, succ(n))) : a do let vcons(x, _) = v; x end\nprintln(head([8]))", "8"
    ),
    accepts("a cycle", "def never(p : Equal(n, succ(n))) : Void do case p do end end\nprintln(1)", "1"),
    reports(
        "a cycle under a call", "def never(p : Equal(n, add(n, zero))) : Void do case p do end end", "missing-cases"
    ),
    reports(
        "a cycle under a constructor and a call",
        """
        @total
        def pred(n : Nat) : Nat do case n do zero -> zero; succ(k) -> k end end
        def never(p : Equal(n, succ(pred(n)))) : Void do case p do end end
        """,
        "missing-cases",
    ),
    reports(
        "stuck rules nothing out",
        "def f(v : Vec(Int, add(n, m))) : Int do case v do vnil -> 0 end end",
        "missing-cases",
    ),
    reports(
        "no injective functions",
        "def f(p : Equal(add(n, m), add(k, m))) : Equal(n, k) do case p do refl -> refl end end",
        "type-mismatch",
    ),
    reports(
        "no injective variables",
        "def inj({f : Type -> Type}, p : Equal(f(a), f(b)), x : a) : b do case p do refl -> x end end",
        "type-mismatch",
    ),
    reports(
        "no clash with a variable head",
        "def no({f : Type -> Type}, p : Equal(f(Int), String)) : Void do case p do end end",
        "missing-cases",
    ),
    reports(
        "no clash under a lambda",
        "def no(p : Equal({a = Void -> Int}, fn(v) -> 1 end, fn(v) -> case v do end end)) : Void do case p do end end",
        "missing-cases",
    ),
    accepts(
        "a variable against a call",
        """
        def f(p : Equal(k, add(n, m)), v : Vec(Int, k)) : Vec(Int, add(n, m)) do case p do refl -> v end end
        println(1)
        """,
        "1",
    ),
    reports(
        "not unless the tag is matched",
        "def f(x : a, t : Tag(a)) : Int do case (x, t) do (0, _) -> 1; _ -> 0 end end",
        "type-mismatch",
    ),
    accepts(
        "after the tag is matched",
        """
        def f(t : Tag(a), x : a) : Int do case (t, x) do (int, 0) -> 1; (int, _) -> 2; (text, _) -> 3 end end
        println(f(text, "s"))
        """,
        "3",
    ),
    reports(
        "a hidden type",
        "type Any = any({a : Type}, a)\ndef f(x : Any) : Int do let y = case x do any(v) -> v end; 1 end",
        "type-mismatch",
    ),
    reports(
        "two hidden types",
        """
        type Cell = cell({a : Type}, a, a -> Int)
        def f(x : Cell, y : Cell) : Int do case (x, y) do (cell(v, _), cell(_, g)) -> g(v) end end
        """,
        "type-mismatch",
    ),
    reports(
        "an impossible body",
        'def f(t : Tag(Int)) : Int do case t do int -> 1; text -> "unchecked" end end\nprintln(f(int))',
        "unreachable-branch",
        after=["1"],
    ),
    accepts(
        "if on a variable's case",
        """
        @total
        def T(b : Bool) : Type do if b do Int else String end end
        def f(b : Bool) : T(b) do case b do true -> 1; false -> "s" end end
        println(f(true) + 1)
        """,
        "2",
    ),
)

test_computation = table(
    VEC + EQUAL + "def wild(n : Nat) : Nat do n end\n",
    accepts("unfolds", "let p : Equal(add((2 : Nat), 2), 4) = refl\nprintln(p)", "refl"),
    reports("to the right answer", "let p : Equal(add((2 : Nat), 2), 5) = refl", "type-mismatch"),
    accepts("integers", "let p : Equal(6 * 7, 42) = refl\nlet q : Equal(-7 / 2, -4) = refl\nprintln(q)", "refl"),
    accepts(
        "the prelude",
        'let p : Equal(sort([2, 1]), [1, 2]) = refl\nlet q : Equal("a" ++ "b", "ab") = refl\nprintln(q)',
        "refl",
    ),
    reports("division by zero", "let p : Equal(1 / 0, 0) = refl", "type-mismatch"),
    reports("floats by their bits", "let p : Equal(0.0, -0.0) = refl", "type-mismatch"),
    reports(
        "a float pattern proves nothing of the bits",
        "def f(x : Float) : Option(Equal(x, 0.0)) do case x do 0.0 -> some(refl); _ -> none end end",
        "type-mismatch",
    ),
    reports("only total functions", "def f(v : Vec(Int, wild(zero))) : Int do 0 end", "not-total"),
    accepts(
        "a let names its unknown",
        """
        def mk(n : Nat) : Vec(Int, n) do case n do zero -> []; succ(k) -> vcons(0, mk(k)) end end
        let n = wild(1)
        let v : Vec(Int, n) = mk(n)
        println(v)
        """,
        "vcons(0, vnil)",
    ),
    reports(
        "each partial call is fresh",
        "def eqs(n : Nat, m : Nat, p : Equal(n, m)) : Int do 0 end\neqs(wild(1), wild(1), refl)",
        "type-mismatch",
    ),
    reports(
        "shadowing keeps them apart",
        "def f(n : Nat, v : Vec(Int, n)) : Int do let n = wild(n); let w : Vec(Int, n) = v; 0 end",
        "type-mismatch",
    ),
    reports(
        "a stuck branch is not skipped",
        '@total\ndef T(n : Nat) : Type do case n do zero -> Int; _ -> String end end\ndef f(n : Nat) : T(n) do "s" end',
        "type-mismatch",
    ),
    accepts(
        "laws in a record",
        """
        record Unital(a : Type) do e : a; op : (a, a) -> a; law : (x : a) -> Equal(op(e, x), x) end
        let u : Unital(Nat) = %Unital{e: 0, op: add, law: fn(x) -> refl end}
        println(u.e)
        """,
        "zero",
    ),
    accepts(
        "a type alias",
        "@total\ndef Pair(a : Type) : Type do (a, a) end\nlet p : Pair(Int) = (1, 2)\nprintln(p)",
        "(1, 2)",
    ),
    accepts("a constant alias", '@total\ndef Name : Type do String end\nlet n : Name = "x"\nprintln(n)', "x"),
    accepts("Type in Type", "let t : Type = Type\nprintln(1)", "1"),
)

test_totality = table(
    VEC + EQUAL,
    accepts(
        "lexicographic",
        """
        @total
        def ack(m : Nat, n : Nat) : Nat do
          case (m, n) do
            (zero, _) -> succ(n)
            (succ(j), zero) -> ack(j, 1)
            (succ(j), succ(k)) -> ack(j, ack(m, k))
          end
        end
        assert ack(2, 2) == 7
        """,
    ),
    accepts(
        "mutual",
        """
        mutual do
        @total
        def even(n : Nat) : Bool do case n do zero -> true; succ(k) -> odd(k) end end
        @total
        def odd(n : Nat) : Bool do case n do zero -> false; succ(k) -> even(k) end end
        end
        println(even(4))
        """,
        "true",
    ),
    accepts(
        "its own parameters",
        "@total\ndef twice(f : a -> a, x : a) : a do f(f(x)) end\nprintln(twice(fn(x) -> x + 1 end, 0))",
        "2",
    ),
    reports(
        "a hidden function's result",
        "type B = wrap({a : Type} -> a -> a)\n@total\ndef no(x : B) : Void do case x do wrap(f) -> no(f(x)) end end",
        "not-total",
    ),
    reports(
        "an instance that loops through a helper",
        """
        class C(a : Type) do m : a -> Void end
        @total
        def help([C(a)], x : a) : Void do m(x) end
        instance C(Int) do def m(x) do help(x) end end
        @total
        def no() : Void do m(1) end
        """,
        "not-total",
    ),
    reports("a loop", "@total\ndef no(n : Nat) : Void do no(n) end", "not-total"),
    reports(
        "a seesaw",
        """
        @total
        def no(n : Nat, m : Nat) : Int do
          case (n, m) do (succ(j), _) -> no(j, succ(m)); (_, succ(k)) -> no(succ(n), k); _ -> 0 end
        end
        """,
        "not-total",
    ),
    reports("integers", "@total\ndef down(n : Int) : Int do if n == 0 do 0 else down(n - 1) end end", "not-total"),
    reports("itself as a value", "@total\ndef no(n : Nat) : Void do let again = no; again(n) end", "not-total"),
    reports(
        "in a guard",
        "@total\ndef no(n : Nat) : Bool do case n do _ when no(n) -> true; _ -> false end end",
        "not-total",
    ),
    reports(
        "a shadowed piece",
        "@total\ndef no(n : Nat) : Int do case n do zero -> 0; succ(k) -> let k = succ(k); no(k) end end",
        "not-total",
    ),
    reports("an effect", "@total\ndef f() : Unit do println(1) end", "not-total"),
    reports("panic", '@total\ndef no() : Void do panic("x") end', "not-total"),
    reports("a false assertion", "@total\ndef no() : Int do assert false; 1 end", "not-total"),
    reports(
        "a partial instance",
        "type T = mk\ninstance Eq(T) do def eq(x, y) do x == y end end\n@total\ndef f() : Bool do mk == mk end",
        "not-total",
    ),
    reports(
        "defaults in a circle",
        """
        class C(a : Type) do
        def p(x : a) : Void do q(x) end
        def q(x : a) : Void do p(x) end
        end
        instance C(Int) do end
        @total
        def no() : Void do p(1) end
        """,
        "not-total",
    ),
    reports(
        "a negative type",
        "type Bad = bad(Bad -> Void)\n@total\ndef no(b : Bad) : Void do case b do bad(f) -> f(b) end end",
        "not-total",
    ),
    reports(
        "a negative record",
        "record Bad do run : Bad -> Void end\n@total\ndef no(b : Bad) : Void do let f = b.run; f(b) end",
        "not-total",
    ),
    reports(
        "negative by let",
        "type Bad = bad(Bad -> Void)\n@total\ndef no(b : Bad) : Void do let bad(f) = b; f(b) end",
        "not-total",
    ),
    reports(
        "negative through a parameter",
        """
        type Not(a : Type) = nope(a -> Void)
        type Bad = bad(Not(Bad))
        @total
        def no(b : Bad) : Void do case b do bad(nope(f)) -> f(b) end end
        """,
        "not-total",
    ),
    reports(
        "negative through a partner",
        """
        mutual do
        type A = mk_a(B -> Void)
        type B = mk_b(A)
        end
        @total
        def no(x : A) : Void do case x do mk_a(f) -> f(mk_b(x)) end end
        """,
        "not-total",
    ),
    reports(
        "a variable head",
        """
        type Fix(f : Type -> Type) = fix(f(Fix(f)))
        @total
        def out(x : Fix(f)) : f(Fix(f)) do case x do fix(y) -> y end end
        """,
        "not-total",
    ),
    reports(
        "through an index",
        """
        type Bad = bad({a : Type}, Equal(a, Bad), a -> Void)
        @total
        def no(b : Bad) : Void do case b do bad(refl, f) -> f(b) end end
        """,
        "not-total",
    ),
    reports(
        "a negative class",
        """
        class C(a : Type) do run : a -> Void end
        type Bad = bad([C(Bad)])
        @total
        def no(b : Bad) : Void do case b do bad -> run(b) end end
        """,
        "not-total",
    ),
    reports(
        "a constant loop",
        "def f(n : Int) : Void do f(n) end\ndef lie : Void do f(0) end\n@total\ndef no() : Void do lie end",
        "not-total",
    ),
    reports(
        "a partial erased proof",
        """
        def lie() : Void do lie() end
        @total
        def use(0 v : Void) : Int do 0 end
        @total
        def no() : Int do use(lie()) end
        """,
        "not-total",
    ),
)

test_a_printed_binder_captures_nothing = table(
    "type Tag({a : Type}, x : a) = tag\ntype Curve(f : Int -> Int) = curve\n",
    *[
        reports(
            name,
            f"def make(n : Int, l : List(Int)) : Option({type}) do none end\n"
            f"def use(i : Int, l : List(Int)) : Int do make({argument}, l) end",
            "type-mismatch",
            printed,
        )
        for name, type, argument, printed in [
            ("a function", "Curve(fn(i) -> i + n end)", "i", "fn(i1) -> i1 + i end"),
            ("no clash", "Curve(fn(i) -> i + n end)", "1", "fn(i) -> i + 1 end"),
            ("a global", "Curve(fn(sum) -> sum + n end)", "sum(l)", "fn(sum1) -> sum1 + sum(l) end"),
            ("an unused implicit", "{i : Type} -> Tag(n)", "i", "{i1 : Type} -> Tag(i)"),
            ("a pattern", "Tag(case l do cons(i, i1) -> i + n; nil -> 0 end)", "i", "cons(i1, i2) -> i1 + i"),
        ]
    ],
)

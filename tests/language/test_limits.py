"""Long programs work, and what passes a limit is refused."""

from programs import EQUAL, NAT, accepts, reports, table

test_length_is_not_nesting = table(
    "",
    accepts("a list", "println(length([" + "1, " * 3000 + "]))", "3000"),
    accepts("a chain", "println(" + "1 + " * 1500 + "0)", "1500"),
    accepts("a chain to the right", "println(string_length(" + '"a" ++ ' * 1500 + '""))', "1500"),
    accepts("a block", "def f(x : Int) : Int do\n" + "let x = x + 1\n" * 1500 + "x end\nprintln(f(0))", "1500"),
    accepts("a long integer", "println(1" + "0" * 5000 + " / 1" + "0" * 4999 + ")", "10"),
)

test_nesting = table(
    "",
    accepts("within the limit", "println(" + "if false do 0 else " * 300 + "1" + " end" * 300 + ")", "1"),
    reports("past it", "[" * 1001 + "]" * 1001, "limit"),
    reports("too much text", "#" * 2_100_000, "limit"),
)

test_recursion = table(
    "",
    accepts(
        "a million deep",
        "def f(n : Int) : Int do if n == 0 do 0 else 1 + f(n - 1) end end\nprintln(f(1000000))",
        "1000000",
    ),
    accepts(
        "mutual tail calls",
        """
        mutual do
        def p(n : Int) : Bool do if n == 0 do true else q(n - 1) end end
        def q(n : Int) : Bool do n != 0 && p(n - 1) end
        end
        println(p(2500000))
        """,
        "true",
    ),
    accepts("long data", "assert range(0, 100000) == range(0, 100000)"),
    reports("running away", "def f(n : Int) : Int do 1 + f(n) end\nf(1)", "limit"),
)

test_computation_in_types = table(
    NAT + EQUAL,
    reports("a huge Nat", "let n : Nat = 1000000000000", "limit"),
    reports(
        "a huge Int",
        """
        @total
        def grow(n : Nat, x : Int) : Int do case n do zero -> x; succ(k) -> grow(k, x * x) end end
        let p : Equal(grow(40, 3), 1) = refl
        """,
        "limit",
    ),
    reports(
        "too many steps",
        """
        @total
        def burn(n : Nat) : Bool do case n do zero -> true; succ(k) -> burn(k) && burn(k) end end
        let p : Equal(burn(60), true) = refl
        """,
        "limit",
    ),
)

"""Long programs work, and what passes a limit is refused."""

import sys

import pytest

from programs import EQUAL, NAT, Cells, accepts, reports, run, table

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
    reports("running away", "def f(n : Int) : Int do 1 + f(n) end\nprintln(f(1))", "limit"),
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
)


def each(template, count, between=", "):
    return between.join(template.format(n) for n in range(count))


def wide(count):
    """Parameters, and the arguments that pass them on."""
    return each("a{} : Int", count), each("a{}", count), each("{}", count)


# Recursion through C crashes Python 3.11 well before this depth, and later versions refuse it.
DEEP = 40_000
PARAMETERS, PASSED, FIRST = wide(35)
DOWN = "if n == 0 do a0 + a34 else 1 + {} end"

test_recursion_with_many_arguments = table(
    "",
    *[
        accepts(
            f"a function of {count + 1}",
            f"def f(n : Int, {wide(count)[0]}) : Int do if n == 0 do a{count - 1} else 1 + f(n - 1, {wide(count)[1]})"
            f" end end\nprintln(f({DEEP}, {wide(count)[2]}))",
            str(DEEP + count - 1),
        )
        for count in (29, 30, 31)
    ],
    *[
        accepts(
            f"a mutual pair of {count + 1}",
            f"""mutual do
            def p(n : Int, {wide(count)[0]}) : Int do if n == 0 do a13 else q(n - 1, {wide(count)[1]}) end end
            def q(m : Int, {each("b{} : Int", count)}) : Int do
              if m < 0 do p(0, {each("b{}", count)}) else 1 + p(m, {each("b{}", count)}) end
            end
            end
            println(p({DEEP}, {wide(count)[2]}))""",
            str(DEEP + 13),
        )
        for count in (14, 35)
    ],
    accepts(
        "a function that is passed",
        f"""def via(g : (Int, {", ".join(["Int"] * 35)}) -> Int, n : Int) : Int do g(n, {FIRST}) end
        def f(n : Int, {PARAMETERS}) : Int do {DOWN.format("via(f, n - 1)")} end
        println(f({DEEP}, {FIRST}))""",
        str(DEEP + 34),
    ),
    accepts(
        "a method in a dictionary",
        f"""class Deep(t : Type) do down : (t, Int, {", ".join(["Int"] * 35)}) -> Int end
        def via([Deep(t)], x : t, n : Int) : Int do down(x, n, {FIRST}) end
        instance Deep(Bool) do def down(x, n, {PASSED}) do {DOWN.format("via(x, n - 1)")} end end
        println(via(true, {DEEP}))""",
        str(DEEP + 34),
    ),
    accepts(
        "a method of a box",
        f"""protocol Deep do def down(&self, again : Int -> Int, n : Int, {PARAMETERS}) : Int end
        record Well do
          id : Int
          def down(&self, again : Int -> Int, n : Int, {PARAMETERS}) : Int do {DOWN.format("again(n - 1)")} end
        end
        def via(n : Int) : Int do
          case Box(Deep).new(%Well{{id: 0}}) do ok(well) -> well.down(via, n, {FIRST}); err(_) -> 0 end
        end
        println(via({DEEP}))""",
        str(DEEP + 34),
    ),
    accepts(
        "a requirement of a package",
        f"""constraint Deep(t) do down : (t, Int -> Int, Int, {", ".join(["Int"] * 35)}) -> Int end
        def down(x : Bool, again : Int -> Int, n : Int, {PARAMETERS}) : Int do {DOWN.format("again(n - 1)")} end
        def via(x : some Deep, n : Int) : Int do down(x, via(x), n, {FIRST}) end
        println(via(true, {DEEP}))""",
        str(DEEP + 34),
    ),
    accepts(
        "a drop of many owners",
        f"""record Link do
          n : Int
          def drop(&mut self) : Unit do
            if self.n == 0 do println("last") else
              {each("let a{} : Array(Int) = []", 35, "; ")}
              let next = %Link{{n: self.n - 1}}
              print("")
            end
          end
        end
        let _ = %Link{{n: {DEEP}}}""",
        "last",
    ),
)


def nested(opening, inside, count):
    return each(opening, count, "\n") + f"\n{inside}\n" + "end\n" * count


NOISY = """
record Noisy do
  id : Int
  def drop(&mut self) : Unit do println(self.id) end
end
"""
OWNING_LOOP = 'for i in range(0, 1) do let o{0} = %Noisy{{id: {0}}}; print("")'


def dropped(count):
    return [str(n) for n in reversed(range(count))]


test_nested_loops_and_owners = table(
    NOISY,
    *[
        accepts(
            f"{count} loops",
            "def f() : Int do mut n = 0\n"
            + nested("for i{} in range(1, 2) do", "n = n + i0", count)
            + "n end\nprintln(f())",
            "1",
        )
        for count in (18, 19, 21, 997)
    ],
    accepts("in a statement", f"mut n = 0\n{nested('while n < 3 do', 'n = n + 1', 60)}println(n)", "3"),
    accepts(
        "in a fn, around another",
        "let f = fn(k : Int) -> mut n = 0\n"
        + nested("for i{} in range(1, 2) do", "let add = fn(x : Int) -> x + i39 + k end; n = add(n)", 40)
        + "n end\nprintln(f(5))",
        "6",
    ),
    accepts(
        "with conditions that need statements",
        "def f() : Int do mut n = 0\n"
        + nested("while if n < 2 do let m = n; m < 2 else false end do", "n = n + 1", 120)
        + "n end\nprintln(f())",
        "2",
    ),
    accepts(
        "left by ?",
        "def f(r : Result(String, Int)) : Result(String, Int) do\n"
        + nested(OWNING_LOOP, "r?", 40)
        + 'ok(0) end\nprintln(f(err("early")))\nprintln(f(ok(1)))',
        *dropped(40),
        "err(early)",
        *dropped(40),
        "ok(0)",
    ),
    reports(
        "left by an error",
        f"def f() : Unit do\n{nested(OWNING_LOOP, 'println(1 / i)', 50)}end\nf()",
        "runtime",
        "1 / i",
        after=dropped(50),
    ),
    accepts(
        "giving an owner",
        "def f() : Noisy do\n"
        + each('if true do let o{0} = %Noisy{{id: {0}}}; print("")', 50, "\n")
        + "\n%Noisy{id: 99}\n"
        + "else %Noisy{id: 0} end\n" * 50
        + "end\nlet _ = f()",
        *dropped(50),
        "99",
    ),
    accepts(
        "around a tail call",
        "def eat(a : Array(Int)) : Unit do () end\ndef f(n : Int) : Int do\n"
        + each('if n > 0 do let a{0} : Array(Int) = []; print(""); eat(a{0})', 40, "\n")
        + "\nf(n - 1)\n"
        + "else 7 end\n" * 40
        + "end\nprintln(f(3))",
        "7",
    ),
    accepts(
        "many branches",
        "def f(n : Int) : Int do\n"
        + each('if n > 0 do print("")', 200, "\n")
        + "\nf(n - 1)\n"
        + "else 7 end\n" * 200
        + "end\nprintln(f(3))",
        "7",
    ),
)

test_recursion_through_python = table(
    """
@extern functools.reduce
def reduce(f : (Int, Int) -> Int, xs : List(Int)) : Int
@extern json.loads
def parsed(text : String) : Int
@extern max
def largest("""
    + PARAMETERS
    + """) : Int
def down(n : Int) : Int do if n == 0 do 0 else reduce(fn(a, b) -> b + down(a) end, [n - 1, 1]) end end
""",
    accepts("hundreds deep", "println(down(500))", "500"),
    reports("running away", "down(-1)", "limit", "functools.reduce", "`down`"),
    accepts(
        "from deep in a program, and back into another",
        """
        def count(n : Int) : Int do if n == 0 do 0 else 1 + count(n - 1) end end
        def f(n : Int) : Int do if n == 0 do reduce(fn(a, b) -> count(a) end, [50000, 0]) else 1 + f(n - 1) end end
        println(f(50000))
        """,
        "100000",
    ),
    reports(
        "in Python alone",
        'mut text = "["\nfor n in range(0, 20) do text = text ++ text end\nparsed(text)',
        "limit",
        "json.loads",
    ),
    accepts("with many arguments", f"println(largest({FIRST}))", "34"),
)


@pytest.mark.parametrize("bits", [0, 2_047, 2_048, 2_049, 4_097, 14_000])
def test_an_integer_is_printed_exactly_at_every_size(bits):
    numbers = [2**bits, 2**bits - 1, -(3 ** (bits * 6 // 10)), 10 ** (bits * 3 // 10)]
    assert run("".join(f"println({each})\n" for each in numbers)).output.split() == list(map(str, numbers))


def test_printing_a_huge_integer_can_be_interrupted():
    """An interrupt is heard only between two steps of Python, so no one step may convert the whole number."""
    cells, sizes = Cells("def big(n : Int) : Int do if n == 0 do 7 else let h = big(n - 1); h * h end end"), []

    def interrupt_half_way(frame, event, _):
        if event == "call" and frame.f_code.co_name == "converted":
            sizes.append(frame.f_locals["bits"])
            if len(sizes) == 100:
                raise KeyboardInterrupt

    sys.setprofile(interrupt_half_way)
    with pytest.raises(KeyboardInterrupt):
        cells.run("println(big(16))")
    assert (cells.printed, min(sizes) <= 2_048) == ([], True)


pytest.mark.slow(test_recursion_with_many_arguments)
pytest.mark.slow(test_nested_loops_and_owners)

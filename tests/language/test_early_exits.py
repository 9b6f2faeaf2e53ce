"""`return`, `break`, `continue`, and `?` on an `Option`."""

import pytest

from pellucid.diagnostics import Failure
from programs import Cells, accepts, reports, table

LAMP = """
record Lamp do
  n : Int
  def drop(&mut self) : Unit do println(self.n); if self.n < 0 do panic("blown") end end
end
def lamp(n : Int) : Lamp do %Lamp{n: n} end
def both(a : Lamp, b : Int) : Unit do println("both") end
"""

test_leaving = table(
    "",
    accepts(
        "whatever follows return",
        """
        def f(n : Int) : Int do
          if n == 0 do return (n + 1) * 2 end
          if n == 1 do return -7 / 2 end
          if n == 2 do return(5) end
          return if n > 9 do 1 else 0 end
        end
        def g(n : Int) : (Int, List(Int)) do
          def h() : List(Int) do return [1, 2] end
          return (n, h())
        end
        def quiet() : Unit do println(1); return; println(2) end
        println((map([0, 1, 2, 10], f), g(0))); quiet()
        """,
        "([2, -4, 5, 1], (0, [1, 2]))",
        "1",
    ),
    accepts(
        "a jump has any type",
        """
        def f(xs : List(Option(Int))) : Int do
          mut total = 0
          for x in xs do
            total = total + case x do some(0) -> break; some(-1) -> return -1; some(n) -> n; none -> continue end
          end
          total
        end
        println((f([some(1), none, some(2), some(0), some(9)]), f([some(-1)])))
        """,
        "(3, -1)",
    ),
    accepts("return leaves a fn alone", "println(map([1, 2], fn(n) -> if n == 1 do return 0 end; n end))", "[0, 2]"),
    accepts("and a constant", "def k : Int do if true do return 1 end; 2 end\nprintln(k + k)", "2"),
    accepts(
        "the innermost loop",
        "for i in range(0, 2) do mut j = 0\n"
        "while true do j = j + 1; if j == 1 do continue end; break end; println(j) end",
        "2",
        "2",
    ),
    accepts(
        "a returned call is a tail call",
        "def go(n : Int) : Int do if n > 0 do return go(n - 1) end; return 0 end\nprintln(go(2500000))",
        "0",
    ),
    accepts(
        "from deep inside",
        "def f() : Int do mut n = 0; while true do n = n + 1; "
        + "do let xs : Array(Int) = []; " * 25
        + "if n == 1 do continue end; if n == 2 do break end; return 0; "
        + "end " * 25
        + "end; n end\nprintln(f())",
        "2",
    ),
    accepts("a total function may return", "@total\ndef f(n : Int) : Int do if n < 0 do return 0 end; n end"),
    accepts(
        "they are names where a program binds them",
        """
        def return(n : Int) : Int do n * 2 end
        def f(break : Int, continue : Int) : Int do if break > 0 do break else return (continue) + 1 end end
        println((f(1, 0), f(0, 3)))
        """,
        "(1, 7)",
    ),
    reports(
        "and then no keywords",
        "def return(n : Int) : Int do n end\ndef f(n : Int) : Int do return n end",
        "syntax",
        "of its own",
    ),
    accepts(
        "a loop that only a return leaves",
        "def f() : Int do mut n = 0; while true do n = n + 1; if n > 2 do return n end end end\nprintln(f())",
        "3",
    ),
    reports("one with a break", "def f() : Int do while true do break; return 1 end end", "type-mismatch"),
    reports("a wrong value", 'def f() : Int do return "1" end', "type-mismatch"),
    reports("no value", "def f() : Int do return end", "type-mismatch"),
    reports("no function", "if true do return 1 end", "syntax", "outside a function"),
    reports("no loop", "def f() : Unit do break end", "syntax", "loop"),
    reports("a loop outside the fn", "for n in [1] do let f = fn() -> continue end end", "syntax", "`continue`"),
    reports("in a type", "def f() : Int do let n : do return 1; Int end = 1; n end", "not-total"),
)

test_drops = table(
    LAMP,
    accepts(
        "return drops all, last first, and keeps its value",
        """
        def f() : Lamp do
          let a = lamp(1); let kept = lamp(2)
          for x in [lamp(3), lamp(4)] do let b = lamp(5); return kept end
          lamp(0)
        end
        let got = f(); println("back"); drop(got)
        """,
        *["5", "3", "4", "1", "back", "2"],
    ),
    accepts(
        "break and continue drop the turn's",
        "for n in range(1, 9) do let a = lamp(n); if n == 1 do continue end; let b = lamp(10); break end; println(0)",
        *["1", "10", "2", "0"],
    ),
    accepts("an argument that waits", "while true do both(lamp(1), do break end) end", "1"),
    reports(
        "the result, if a drop fails",
        "def f() : Lamp do while true do let a = lamp(-1); return lamp(2) end; lamp(0) end\ndrop(f())",
        "runtime",
        after=["-1", "2"],
    ),
    accepts(
        "a path that has left has no say",
        "def f(a : Lamp, c : Bool) : Int do if c do drop(a); return 0 end; a.n end\nprintln(f(lamp(1), false))",
        "1",
        "1",
    ),
    accepts("a move before a break", "do let a = lamp(1); while true do drop(a); break end; println(0) end", "1", "0"),
    reports(
        "which the code after the loop knows of",
        "do let a = lamp(1); while true do drop(a); break end; println(a.n) end",
        "use-after-move",
    ),
    reports(
        "a move before a continue",
        "do let a = lamp(1); for n in [1, 2] do if n == 1 do drop(a); continue end; break end end",
        "cannot-move",
    ),
    reports(
        "a total function drops nothing",
        "@total\ndef f(a : Lamp, c : Bool) : Option(Lamp) do if c do return none end; some(a) end",
        "not-total",
    ),
)

test_option = table(
    LAMP + "def half(n : Int) : Option(Int) do if mod(n, 2) == 0 do some(n / 2) else none end end\n",
    accepts(
        "none is returned, after the drops",
        "def f(n : Int) : Option(Int) do let a = lamp(n); half(half(n)?) end\nprintln((f(4), f(3)))",
        "4",
        "3",
        "(some(1), none)",
    ),
    accepts("in a fn", "println(map([2, 3], fn(n) -> some(half(n)? + 1) end))", "[some(2), none]"),
    reports("outside a function", "println(half(2)?); println(half(3)?)", "runtime", "`none`", after=["1"]),
    reports(
        "in a function that gives a Result",
        "def f() : Result(Int, Int) do ok(half(1)?) end",
        "type-mismatch",
        "`Option(Int)`",
    ),
    reports(
        "a Result in one that gives an Option",
        "def f() : Option(Int) do some((ok(1) : Result(Int, Int))?) end",
        "type-mismatch",
    ),
)


test_a_panic_ends_its_path = table(
    LAMP,
    accepts(
        "what it moved is still there after the branch",
        """
        def f(a : Lamp, bad : Bool) : Unit do
          if bad do both(a, 0); panic("bad") end
          both(a, 1)
        end
        f(lamp(1), false)
        """,
        "both",
        "1",
    ),
    reports(
        "but not if it might go on",
        'def f(a : Lamp, bad : Bool) : Unit do if bad do both(a, 0); if bad do panic("bad") end end; both(a, 1) end',
        "use-after-move",
    ),
)


def test_an_owner_that_only_the_other_branch_moves_is_dropped_by_a_panic():
    cells = Cells(LAMP + 'def f(a : Lamp, bad : Bool) : Unit do if bad do panic("bad") else both(a, 1) end end')
    with pytest.raises(Failure):
        cells.run("f(lamp(7), true)")
    assert "".join(cells.printed) == "7\n"

"""Every independent mistake in a cell or a body is reported, and none that follows from another."""

import pytest

from programs import EQUAL, VEC, run

GIVEN = VEC + EQUAL + "record Book do title : String; pages : Int end\n"

# Each `‸` stands before text that has to be blamed, and nothing else may be.
PROGRAMS = {
    "statements": """
def f(x : Int) : Int do
  let a = ‸nope + 1
  let b : String = ‸a
  println(‸gone)
  ‸b
end""",
    "a variable that has no type": "def f() : Int do let a = ‸nope; mut b = a.x; b = a(1); a[0] + b end",
    "both sides of an if": 'def f(n : Int) : Int do if ‸n do ‸"a" else ‸2.5 end end',
    "arguments": "substring(‸1, ‸2.5, 2)",
    "the arguments of what is unknown": "‸nope(‸gone, mod(1, ‸2.5), [‸lost], fn(x) -> x.y + ‸missing end)",
    "an argument that a type would call": """
def f(xs : List(a), x : a, k : a -> Int) : Equal(k(x) < 3, true) do ?proof end
let called : Int = f(‸1, 1, true)
let compared : Int = f(‸1, 1, fn(y : Int) -> "a" end)""",
    "a pattern in a function that a type calls": """
def agree(f : (Int, Int) -> Int, same : Equal(f(1, 2), 3)) : Int do 1 end
def sum(n : Int) : Int do agree(fn(a, b) -> let (x, y, z) = ‸nope; x + n end, refl) end""",
    "a callable": "BoxedCallable.new(fn(x : Int, ‸x : Int) -> x end)",
    "a statement that is missing at the very end": "while 1 > 0 ( do‸) end",
    "operands": "‸nope + ‸gone * 2",
    "items and fields": 'let a : List(Int) = [‸"a", 2, ‸3.5]\n%Book{title: ‸1, pages: ‸"a"}',
    "a tuple": "(‸nope, ‸gone)",
    "patterns": 'def f(o : Option(Int)) : Int do case o do ‸sum(k) -> k + ‸nope; none -> ‸"a" end end',
    "a subject that is unknown": "case ‸nope do some(k) -> k + ‸gone; none -> 0 end",
    "a subject of the wrong type": "case 1.5 do ‸some(k) -> k; none -> 0 end",
    "a missing branch beside a wrong one": 'def f(o : Option(Int)) : Int do ‸case o do some(k) -> ‸"a" end end',
    "two cases": "def f(a : Bool, b : Bool) : Int do (‸case a do true -> 1 end) + ‸case b do true -> 1 end end",
    "two instances": "def f(g : Int -> Int, b : Book) : String do ‸show(g) ++ ‸show(b) end",
    "two owners": "def f(a : Array(Int), b : Array(Int)) : Unit do drop(a); drop(b); drop(‸a); drop(a); drop(‸b) end",
    "two variables": "def f(n : Int) : Int do let m = 1; ‸n = 2; ‸m = 3; m = 4; m end",
    "a loop": "for x in ‸nope do println(x + ‸gone) end",
    "one name, used twice": "def f() : Int do ‸nope + nope end",
    "what the failure would have determined": "def f() : Int do let xs = []; ‸nope(xs); 1 end",
    "an instance that waits on the failure": "def f() : String do show(‸nope) end",
    "a signature and its body": "def f(x : ‸Foo, y : ‸Bar, n : Int) : Int do x + y + string_length(‸n) end",
    "type variables": "def f([Show(a)], v : ‸Foo(a), x : a) : String do show(x) ++ f(v, x) end",
    "uses of a failed signature": "def f(x : ‸Foo) : Int do 1 end\nf(1, 2, 3) ++ ‸nope",
    "fields": "record R do a : ‸Foo; b : ‸Bar; c : List(R) end",
    "constructors": "type T = one(‸Foo) | two(‸Bar, T)\none(two)",
    "methods": "instance Eq(Book) do def eq(a, b) do a.‸titel == b.‸pagez end end",
    "an annotation": "def f() : Int do let x : List(‸Foo) = [1]; println(show(x)); x end",
    "an index": "def f(x : Int) : Int do let n = ‸nope; let v : Vec(Int, n) = vnil; x end",
    "a rewrite": "def f(n : Nat) : Equal(add(n, 0), n) do rewrite ‸nope(n); refl end",
    "arguments in the wrong order": "map(fn(x) -> x end, ‸[1])",
    "a tuple's parts as two arguments": "def f(p : (Int, Int)) : Int do 1 end\nf(‸1, 2)",
    "syntax and types in one body": 'def f() : Int do\n  let a = 1 +‸* 2\n  println(a + ‸nope)\n  ‸"s"\nend',
    "syntax in one item, and types in another": 'let a = ‸)\ndef f() : Int do ‸"s" end',
    "a name that a habit would have declared": "‸const double = 2\nprintln(double)",
    "a branch that could not be read": "case true do\n  true -> 1\n  false ‸=> 2\nend",
    "a body whose end is missing": '‸def f() : Int do\n  if true do\n    1\n  else\n    2\n  end\n  "s"',
}


@pytest.mark.parametrize("what", PROGRAMS)
def test_each_mistake_is_reported_once(what):
    pieces = (GIVEN + PROGRAMS[what]).split("‸")
    expected = [len("".join(pieces[:at])) for at in range(1, len(pieces))]
    errors = [each for each in run("".join(pieces)).diagnostics if each.severity == "error"]
    assert sorted(each.span.start for each in errors) == expected, [each.message for each in errors]


def test_a_hole_shows_its_goal_beside_an_error():
    said = run("def f(n : Int) : String do let a = nope; ?rest end").diagnostics
    assert sorted(each.message for each in said) == ["`?rest` needs a value of type `String`", "`nope` is not defined"]


def test_there_is_an_end_to_the_errors():
    body = "\n".join(f"  println(nope{number})" for number in range(300))
    assert len(run(f"def f() : Unit do\n{body}\nend").diagnostics) == 50

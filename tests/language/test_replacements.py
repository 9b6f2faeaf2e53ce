"""A replacement that an error offers parses, and clears that error. Advice that would be false is left out."""

import pytest

from pellucid_kernel.views.messages.diagnostic import report
from programs import reports, run, table

GIVEN = """
record Book do title : String; pages : Int end
def double(x : Int) : Int do x * 2 end
let book = %Book{title: "a", pages: 1}; let xs = [1, 2]; let n = 7; let ready = true
"""

# What was typed, and the line that is shown for it. With that line in place, the program has no error left.
MENDED = {
    "mod 7 2": "mod(7, 2)",
    "println(n `mod` 2)": "println(mod(n, 2))",
    "n substring 2": "",
    "n mod 2 == 1": "mod(n, 2) == 1",
    "xs map double": "map(xs, double)",
    "map double xs": "map(xs, double)",
    "map(x => x * 2, xs)": "map(xs, fn(x) -> x * 2 end)",
    "println(n n)": "",
    "if n = 0 do\n  println(n)\nend": "if n == 0 do",
    "if n == 0 do 1 elif n = 1 do 2 else 3 end": "if n == 0 do 1 elif n == 1 do 2 else 3 end",
    "if n == 0 do 1 elsif n == 1 do 2 else 3 end": "if n == 0 do 1 elif n == 1 do 2 else 3 end",
    "filter(xs, fn(x) -> x = 1 end)": "filter(xs, fn(x) -> x == 1 end)",
    "def f(k : Int) : Bool do\n  k = 0\nend": "k == 0",
    "{...book, pages: 3}": "%{book | pages: 3}",
    "[...xs, 1]": "xs ++ [1]",
    'Book(title="b", pages=2)': '%Book{title: "b", pages: 2}',
    'Book{title: "b", pages: 2}': '%Book{title: "b", pages: 2}',
    'Book("b", 2)': '%Book{title: "b", pages: 2}',
    'Book(2, "b")': "",
    "1 if ready else 2": "if ready do 1 else 2 end",
    "n ? 1 : 2": "if n != 0 do 1 else 2 end",
    "case n, ready do (0, _) -> 1; _ -> 2 end": "case (n, ready) do (0, _) -> 1; _ -> 2 end",
    "console.log(n)": "println(n)",
    "console.log(n, n)": "",
    "book.title.length()": "string_length(book.title)",
    "let a : Array(Int) = [1]\na.length": "a.len()",
    "n.length": "",
    "xs.map(double).filter(fn(x) -> x > 2 end)": "filter(map(xs, double), fn(x) -> x > 2 end)",
    "fold(fn(a, b) -> a + b end, 0, xs)": "fold(xs, 0, fn(a, b) -> a + b end)",
    "map(double, n)": "",
    "if not xs do 1 else 2 end": "if xs == [] do 1 else 2 end",
    "def f(k : Int) : Int do\n  mut y = k\n  y = y + 1\nend": "y = y + 1; y",
    "if mod(n, 2) = 0 && n % 3 = 0 do 1 else 2 end": "if mod(n, 2) == 0 && mod(n, 3) == 0 do 1 else 2 end",
    "if book do 1 else 2 end": "",
    "def f(k : Int) : Int do\n  let y = k + 1\nend": "k + 1",
    'def f(k : Int) : Int do\n  let y = "a"\nend': "",
}


@pytest.mark.parametrize("typed", MENDED)
def test_the_line_that_is_shown_clears_the_error(typed):
    errors = [each for each in run(GIVEN + typed).diagnostics if each.severity == "error"]
    shown = [each for error in errors for each in error.replacements if each.shown]
    assert errors and "".join(each.line for each in shown) == MENDED[typed]
    for each in shown:
        assert f"`{each.line}`" in report(errors)
        assert [left for left in run(each.applied).diagnostics if left.severity == "error"] == []


def test_each_mistake_of_a_body_gets_its_own_line():
    body = 'let k = n mod 2\nprintln(map double ys)\nif n do\n"a".length\nelse k end'
    errors = run(f"{GIVEN}def f(n : Int, ys : List(Int)) : Int do\n{body}\nend").diagnostics
    assert [each.line for error in errors for each in error.replacements] == [
        *("let k = mod(n, 2)", "println(map(ys, double))", "if n != 0 do", 'string_length("a")')
    ]


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("doubel(n)", ["double(n)"]),
        ("book.page", ["book.pages"]),
        ("total = 1", ["let total = 1"]),
        ("1.5 + n", ["1.5 + to_float(n)"]),
        ("let ys : List[Int] = xs", ["let ys : List(Int) = xs"]),
        ("import Data.Nat\nzero", ["Nat.zero"]),
        ("let s : String = doubel(n)", ["let s : String = double(n)"]),
    ],
)
def test_what_a_hint_says_is_there_for_an_editor_to_apply(typed, mended):
    (error,) = run(GIVEN + typed).diagnostics
    assert [each.line for each in error.replacements if each.span.line == error.span.line] == mended
    assert "this line is" not in report([error])


@pytest.mark.parametrize(
    ("typed", "false"), [("console", "cons"), ("head", "Heap"), ("help", "Heap"), ("heat", "Heap")]
)
def test_a_name_that_only_looks_alike_is_not_suggested(typed, false):
    assert f"`{false}`" not in report(run(typed).diagnostics)


NEEDS_TYPE = "a field or parameter needs a type, such as `Int`"

test_short_and_small_names = table(
    "",
    reports("a foreign type", "record R do n : number end", "unknown-name", NEEDS_TYPE),
    reports("a field's name alone", "type P = group(people)", "unknown-name", NEEDS_TYPE, "`people : Int`"),
    reports("a field's letter alone", "@derive Show\ntype P = group(n)", "no-instance", "`group(n : Int)`"),
    reports(
        "a field's letter, where it is used",
        "type P = group(n)\ndef size(p : P) : Int do case p do group(k) -> k end end",
        "type-mismatch",
        NEEDS_TYPE,
    ),
    reports(
        "a letter that hides a constant",
        "def k : Type do Int end\ndef f(x : Int) : k do x end",
        "type-mismatch",
        "hides the constant `k`",
    ),
)


@pytest.mark.parametrize(
    "program",
    [
        "def k : Int do 1 end\ndef f({k : Type}, x : Int) : k do x end",
        "type Shown = shown([Show(a)], a)\ndef f(s : Shown) : Int do case s do shown(x) -> x end end",
    ],
)
def test_a_type_variable_that_was_meant_is_not_blamed(program):
    (error,) = run(program).diagnostics
    assert error.code == "type-mismatch" and not error.diagnosis


test_hints = table(
    "",
    reports("a comment of dashes", "-- remark\nprintln(1)", "syntax", "a comment starts with `#`"),
    reports("`let` before `<-`", "def f() : List(Int) do let x <- [1]; [x] end", "syntax", "a `<-` has no `let`"),
    reports("Haskell's bind", "some(1) >>= some", "syntax", "`x <- action`"),
    reports("`break` with a value", "while true do break 1 end", "syntax", "takes no value"),
    reports(
        "a body that ends in a pattern's `let`",
        "def f() : Int do let (a, b) = (1, 2) end",
        "type-mismatch",
        "`let` has none",
    ),
    reports("a library function after a dot", 'println("a b".words())', "type-mismatch", "`Data.String`"),
    reports("no instance is asked for a mistake", "def f(n : Int) : Int do def k : Int do 3 end; n + k end", "syntax"),
)

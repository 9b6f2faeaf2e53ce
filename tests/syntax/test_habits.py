"""Habits from other languages. The plain cases are the table in docs/errors.md, which is tested where it stands."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.diagnostics import Failure
from pellucid.source import Source
from pellucid.syntax.errors import ForeignHabit
from pellucid.syntax.parser import parse_expression, parse_program, parse_tolerantly
from programs import accepts, reports, run, table

# A `‸` stands where the diagnostic must point. An empty line means that none may be offered.
RESPELT = {
    "a * b ‸% 2": "mod(a * b, 2)",
    "n-1 ‸% f(2)": "n-mod(1, f(2))",
    "-n ‸% 2": "mod(-n, 2)",
    "x ‸-= a + b": "x = x - (a + b)",
    "while a do p.x ‸*= 2 end": "while a do p.x = p.x * 2 end",
    "x ‸/= 2": "",
    "if a ‸/= b do 1 end": "if a != b do 1 end",
    "let x = 1 ‸// the first value": "let x = 1 # the first value",
    "let x = 1 ‸// first": "",
    "println(‸'True # or % 2')": 'println("True # or % 2")',
    '"a and b" == s ‸and True # or not': '"a and b" == s && true # or not',
    "if a ‸then b else if c then 1 else 2": "if a do b else if c do 1 else 2 end end",
    "if a do\n  1\nelse‸:\n  2\nend": "else",
    "def f(x : Int) : Int ‸= x": "def f(x : Int) : Int do x end",
    "def f(x : Int) : Int, ‸do: x": "def f(x : Int) : Int do x end",
    "def str(int: Optional[list[str]]) ‸-> None:": "def str(int: Option(List(String))) : Unit do",
    "def f(x) ‸-> int:": "",
    "‸fn main() {\n}": "",
    "def f(x : List‸<Option<Int>>) : Int do": "def f(x : List(Option(Int))) : Int do",
    "let r : Result‸<Int, String> = x": "let r : Result(String, Int) = x",
    "let d : Dict‸[String, Int] = x": "let d : Dict(String, Int) = x",
    "x ‸:: y :: xs": "cons(x, cons(y, xs))",
    "f ‸:: a -> a": "",
    "case xs do\n  x ‸:: rest -> 1\nend": "cons(x, rest) -> 1",
    "case xs do\n  (x‸:xs) -> 1\nend": "cons(x, xs) -> 1",
    "case x do\n  Just ‸y -> y\nend": "some(y) -> y",
    "case x do\n  0 -> 1\n  _ ‸=> 2\nend": "_ -> 2",
    "let f = fn(x) ‸=> x end": "let f = fn(x) -> x end",
    "let f = x ‸=> x + 1": "let f = fn(x) -> x + 1 end",
    "fold(xs, 0, (x, y) ‸=> { return x + y; })": "fold(xs, 0, fn(x, y) -> x + y end)",
    "let f = (x) ‸=> {\n  x\n}": "",
    "case n do\n  0 -> 1\n  m ‸=> m\nend": "m -> m",
    "case n do 0 ‸=> 1; m => m end": "case n do 0 -> 1; m -> m end",
    "‸function f(n) {\n}": "",
    "if mod ‸n 2 == 0 do 1 end": "if mod(n, 2) == 0 do 1 end",
    'f ‸(g x) (1, 2) "a b"': 'f(g(x), (1, 2), "a b")',
    "if n + 1 ‸mod 2 == 0 do 1 end": "if n + mod(1, 2) == 0 do 1 end",
    "n ‸`div` 2": "n / 2",
    "‸mod shapes;": "",
    "while (n ‸= 0) && m = 1 do 1 end": "while (n == 0) && m == 1 do 1 end",
    "assert f(x) ‸= 3": "assert f(x) == 3",
    'let b = %{‸...book, pages, title: "a, b"}': 'let b = %{book | pages: pages, title: "a, b"}',
    "{pages: 3, ‸...book}": "",
    "f([0, 1, ‸...xs, 2, ...g(x, y)])": "f([0, 1] ++ xs ++ [2] ++ g(x, y))",
    "case xs do [h, ‸...t] -> 1; _ -> 2 end": "case xs do cons(h, t) -> 1; _ -> 2 end",
    '‸Book(title="a", pages=f(1, 2))': '%Book{title: "a", pages: f(1, 2)}',
    "book ‸{ pages = 3 }": "%{book | pages: 3}",
    "f(a + 1 ‸if n > 2 else b if c else d, e)": "f(if n > 2 do a + 1 else if c do b else d end end, e)",
    'let z = n >= 0 ‸? "a : b" : c ? 1 : 2': 'let z = if n >= 0 do "a : b" else if c do 1 else 2 end end',
    "case a‸, b do 0, 0 -> 1; _, _ -> 2 end": "case (a, b) do (0, 0) -> 1; (_, _) -> 2 end",
    "n : ‸number": "",
    "record R do\n  x ‸Int\nend": "x : Int",
    "def f(n ‸Int, m Int) : Int do n end": "def f(n : Int, m : Int) : Int do n end",
    "let y = ‸match x do": "let y = case x do",
    "if x > 0 do\n  1\nelif x < 0‸:\n  2\nend": "elif x < 0 do",
    "‸newtype Age = Age Int": "",
    "[1‸..10]": "",
    "0‸..=9": "",
    "0‸..n + 1": "",
    'println‸!("{}", x)': "",
    "{‸:ok, 1}": "",
    "1 +‸\u200b 1": "1 + 1",
}


@pytest.mark.parametrize("marked", RESPELT)
def test_the_line_is_written_again_with_the_meaning_that_it_had(marked):
    (diagnostic,) = parse_tolerantly(Source("cell", marked.replace("‸", ""))).diagnostics
    lines = "".join(each.line for each in diagnostic.replacements)
    assert (diagnostic.span.start, lines) == (marked.index("‸"), RESPELT[marked])


@pytest.mark.parametrize(
    "text",
    [
        "f(1 b)",
        "%{1 => 2, k => }",
        '"a % b" )',
        "1 + ) # x % 2",
        "for x in xs do ) end",
        '%{"a" => 1, )',
        "%P{x: 1 y: 2}",
    ],
)
def test_what_is_right_is_not_blamed_for_another_mistake(text):
    (diagnostic,) = run(text).diagnostics
    assert diagnostic.code == "syntax" and not isinstance(diagnostic, ForeignHabit)


def test_only_the_part_that_is_parsed_is_written_again():
    with pytest.raises(Failure) as failure:
        parse_expression(Source("cell", "%type 7 % 2 : T"), 6, 11)
    assert failure.value.diagnostics[0].replacements[0].applied == "%type mod(7, 2) : T"


PIECES = [*"x1T()[]{}<>|:,!%'\"\\=“”→ \n#", " and ", "::", "..", "->", "=>", "//", "--", "+=", "def ", "fn ", " then "]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_mixture_of_habits_gets_a_report_inside_the_text(text):
    try:
        parse_program(Source("cell", text))
    except Failure as failure:
        assert all(each.message and 0 <= each.span.start <= each.span.end <= len(text) for each in failure.diagnostics)
        for error in failure.diagnostics:
            for replacement in error.replacements:
                after = parse_tolerantly(Source("cell", replacement.applied)).diagnostics
                assert (error.message, error.span.line) not in [(each.message, each.span.line) for each in after]


test_names = table(
    "",
    accepts(
        "the words of other languages are free",
        """
        let data = 1; let match = 2; let where = 3; let and = 4
        def return(str : Int) : Int do str end
        println(return (data + match + where + and))
        """,
        "10",
    ),
    accepts("two minus signs", "let n = 2\nprintln(1 -- n)", "3"),
    accepts("a non-breaking space", "let\u00a0n\u202f= 1\nprintln(n)", "1"),
    reports("a comment of one word", "1 -- one", "unknown-name", "a comment starts with `#`"),
    reports("return as a value", "def f(x : Int) : Int do 1 + return(x) end", "unknown-name", "starts a statement"),
    reports("in a pattern", "case some(1) do Just(n) -> n; _ -> 0 end", "unknown-name", "did you mean `some`?"),
    reports("the program's own name first", "type Side = left | right\nLeft", "unknown-name", "did you mean `left`"),
    reports("a slip in an assignment", "mut total = 1\ntotl = 2", "unknown-name", "`total`", "`let totl = …`"),
    reports("break", "while true do let b = break end", "unknown-name", "by itself"),
    reports("a missing do", "if true\n  1\nend", "syntax", "between `do` and `end`"),
)

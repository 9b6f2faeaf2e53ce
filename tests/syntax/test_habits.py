"""Habits from other languages. The plain cases are the table in docs/errors.md, which is tested where it stands."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.diagnostics import Failure
from pellucid.source import Source
from pellucid.syntax.errors import ForeignHabit
from pellucid.syntax.parser import parse_expression, parse_program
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
    "def f(x : Int) : Int do\n\t‸return x\nend": "x",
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
    "let f = x ‸=> x + 1": "",
    "let y = ‸match x do": "let y = case x do",
    "if x > 0 do ‸return 1 end": "",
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
    (diagnostic,) = run(marked.replace("‸", "")).diagnostics
    assert (diagnostic.span.start, diagnostic.respelt) == (marked.index("‸"), RESPELT[marked])


@pytest.mark.parametrize(
    "text", ["f(a b)", '"a % b" )', "1 + ) # x % 2", "for x in xs do ) end", '%{"a" => 1, )', "%P{x: 1 y: 2}"]
)
def test_what_is_right_is_not_blamed_for_another_mistake(text):
    (diagnostic,) = run(text).diagnostics
    assert diagnostic.code == "syntax" and not isinstance(diagnostic, ForeignHabit)


def test_only_the_part_that_is_parsed_is_written_again():
    with pytest.raises(Failure) as failure:
        parse_expression(Source("cell", "%type 7 % 2 : T"), 6, 11)
    assert failure.value.diagnostics[0].respelt == "mod(7, 2)"


PIECES = [*"x1T()[]{}<>|:,!%'\"\\=“”→ \n#", " and ", "::", "..", "->", "=>", "//", "--", "+=", "def ", "fn ", " then "]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_mixture_of_habits_gets_a_report_inside_the_text(text):
    try:
        parse_program(Source("cell", text))
    except Failure as failure:
        assert all(each.message and 0 <= each.span.start <= each.span.end <= len(text) for each in failure.diagnostics)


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
    reports("return that looks like a call", "def f(x : Int) : Int do return (x) end", "unknown-name", "no `return`"),
    reports("in a pattern", "case some(1) do Just(n) -> n; _ -> 0 end", "unknown-name", "did you mean `some`?"),
    reports("the program's own name first", "type Side = left | right\nLeft", "unknown-name", "did you mean `left`"),
    reports("a slip in an assignment", "mut total = 1\ntotl = 2", "unknown-name", "`total`", "`let totl = …`"),
    reports("break", "while true do break end", "unknown-name", "cannot be left early"),
    reports("a missing do", "if true\n  1\nend", "syntax", "between `do` and `end`"),
)

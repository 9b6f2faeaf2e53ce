"""Text that does not parse, and what the reader is told."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.diagnostics import Failure
from pellucid.host import limits
from pellucid.source import Source
from pellucid.syntax.files import read_source
from pellucid.syntax.lexer import KEYWORDS, tokenize
from pellucid.syntax.parser import parse_expression, parse_program, parse_tolerantly


def refusal(text, parse=parse_program):
    with pytest.raises(Failure) as failure:
        parse(Source("cell", text))
    (diagnostic,) = failure.value.diagnostics
    return diagnostic


# A `‸` stands where the diagnostic must point.
MISTAKES = {
    "‸!x": "`not x`",
    "a ‸\0": "U+0000",
    'f(‸"abc)\n"': 'no closing `"`',
    r'"a‸\q"': r"`\q` does not stand for a character",
    r'"‸\u{d800}"': "does not stand for a character",
    r'"‸\u{110000}"': "does not stand for a character",
    "‸12ab": "is not one",
    "‸1__0": "is not one",
    "‸1e999": "too large for a `Float`",
    "7 ‸% 2": "`mod(a, b)`",
    "a < b ‸<= c": "do not chain",
    "a\n‸+ b": "at the end of the line before",
    "f ‸x": "go in parentheses",
    "f(1 ‸2)": "expected `,` or `)`, but found `2`",
    "f(a‸; b)": "expected `,` or `)`, but found `;`",
    "f(‸,)": "expected an expression or `)`",
    "f(2 ‸n : Nat)": "only `0`",
    "f(‸x : Int)": "put both in parentheses",
    "f(‸a = 1)": "only an implicit one is given by name",
    "f({‸a})": "`name = value`",
    "‸{a}": "braces hold implicit arguments",
    "xs‸[]": "one index",
    "t.‸0": "with a pattern",
    "let x =‸": "expected an expression, but found the end of the text",
    "let x‸\nlet y = 1": "expected `:` or `=`, but found the end of the line",
    "let ‸type = 1": "is a keyword",
    "let ‸mut x = 1": "without `let`",
    "let ‸a + b = 1": "expected a pattern",
    "let ‸f(a).b = 1": "expected a pattern",
    "mut ‸(a, b) = p": "expected a name",
    "‸f(x) = 1": "can be assigned",
    "x ‸: Int": "a type is stated",
    "if a ‸then b else c end": "between `do` and `end`",
    "if a\n‸do b end": "last line of its header",
    "def f() : T\n‸do b end": "last line of its header",
    "case x do 1 ‸end": "`pattern -> result`",
    "case x do a -> ‸end": "expected a statement",
    "def f(‸List(a)) do end": "expected a parameter",
    "def f(‸&x : T) do end": "`x : &T`",
    "def f() ‸-> T do end": "follows `:`",
    "def f() do\n  ‸type G = g\nend": "move it to the top level",
    "@total‸\nlet x = 1": "expected a declaration",
    "type ‸shape = dot": "write `Shape`",
    "type Dot = ‸Dot": "write `dot`",
    "instance C(a) do ‸f : a end": "with `def`",
    "import Geo.‸shapes": "must start with a capital",
    "import Geo, ‸as: G": "`open: true`",
    # What is left open
    "f(1)‸)": "this `)` has no `(`",
    "def f() : T\n  1\n‸end": "lacks its `do`",
    "‸[1, 2)": "missing its `]`",
    "println‸(1\nlet x = 2": "missing its `)`",
    "map(xs, ‸fn(x) -> x)": "this `fn` is missing its `end`",
    "‸def f() do\n  1\n\ndef g() do 2 end": "this `def` is missing its `end`",
    "def f() do\n  ‸if a do 1 else 2\nend": "this `if` is missing its `end`",
    "def f() do\n  ‸case a do\n    b -> 1\nend\ndef g() do end": "this `case` is missing its `end`",
    "instance C(a) do\n  ‸def f() do 1\nend\nprintln(1)": "this `def` is missing its `end`",
    "‸if a do 1 else if b do 2 else 3 end": "even one that follows `else`",
}


@pytest.mark.parametrize("marked", MISTAKES)
def test_mistake(marked):
    diagnostic = refusal(marked.replace("‸", ""))
    assert diagnostic.code == "syntax"
    assert diagnostic.span.start == marked.index("‸")
    assert MISTAKES[marked] in f"{diagnostic.message}\n{diagnostic.hint}"


@pytest.mark.parametrize("text", ["", "a; b", "let x = 1", "def f() do end"])
def test_only_one_expression_is_an_expression(text):
    assert refusal(text, parse_expression).code == "syntax"


@pytest.mark.parametrize(
    ("before", "after"),
    [("(", ")"), ("f(", ")"), ("[", "]"), ("not ", ""), ("do ", " end"), ("fn() -> ", " end"), ("if ", " do end")],
)
def test_nesting_is_limited(before, after):
    depth = limits.NESTING - before.startswith("fn")  # The innermost function's parameters are a level too.
    assert len(parse_program(Source("cell", before * depth + "x" + after * depth))) == 1
    assert refusal(before * (depth + 1) + "x" + after * (depth + 1)).code == "limit"


def test_different_kinds_of_nesting_add_up():
    assert refusal("-(" * 501 + "x" + ")" * 501).code == "limit"


@pytest.mark.parametrize("link", [" + -x", " ++ x", " |> f", " -> x", ".f(x)", ", -x"])
def test_a_chain_is_not_nesting(link):
    text = f"[x{link * 3_000}]"
    assert parse_expression(Source("cell", text)).span.text == text


def test_size_is_limited_in_bytes():
    assert parse_program(Source("cell", "#" * limits.SOURCE_BYTES)) == []
    assert refusal("#" + "é" * (limits.SOURCE_BYTES // 2)).code == "limit"


WORDS = [*sorted(KEYWORDS), *"xT_0()[]{}%,:;=|&-<.?\n", "?h", "@a", "->", "=>", "|>", "some", '"s"']


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text())
def test_any_text_gives_a_tree_and_its_diagnostics(text):
    parsed = parse_tolerantly(Source("cell", text))
    spans = [item.span for item in parsed.items]
    for diagnostic in parsed.diagnostics:
        assert diagnostic.code == "syntax"
        assert not any(word in diagnostic.message for word in ("ANON", "SEPARATOR", "BRANCH", "$END", "ERROR"))
        spans += [mark.span for mark in diagnostic.marks]
    assert all(0 <= span.start <= span.end <= len(text) for span in spans)


def test_unfinished_text_still_has_tokens():
    kinds = [token.kind for token in tokenize(Source("cell", 'let x = f($ # note\n"ab'))]
    assert kinds == ["let", "NAME", "=", "NAME", "(", "INVALID", "COMMENT", "NEWLINE", "OPEN_STRING"]


def test_a_file_from_windows_reads_like_any_other(tmp_path):
    path = tmp_path / "main.pel"
    path.write_bytes("\ufeffé\r\nb\r\n".encode())
    assert read_source(path, "main.pel").text == "é\nb\n"


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        (None, "unreadable-file", "no such file"),
        ("é".encode("latin-1"), "unreadable-file", "not UTF-8"),
        (b" " * (limits.SOURCE_BYTES + 1), "limit", "2 MB"),
    ],
    ids=["missing", "latin-1", "large"],
)
def test_a_file_that_cannot_be_used(tmp_path, content, code, words):
    path = tmp_path / "main.pel"
    if content:
        path.write_bytes(content)
    with pytest.raises(Failure) as failure:
        read_source(path, "main.pel")
    (diagnostic,) = failure.value.diagnostics
    assert diagnostic.code == code
    assert "`main.pel`" in diagnostic.message and words in diagnostic.message

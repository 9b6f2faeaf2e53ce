"""One parse of any text gives a tree, and every mistake that does not follow from another."""

import random
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from pellucid.diagnostics import Failure
from pellucid.session import Session
from pellucid.session.modules import LIBRARY
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.lexer import tokenize
from pellucid.syntax.mistakes import MOST_MISTAKES
from pellucid.syntax.parser import parse_program, parse_tolerantly
from programs import run


def parse(text):
    return parse_tolerantly(Source("cell", text))


def outline(node):
    """A tree as text, without what is absent or empty."""
    if isinstance(node, tree.Name):
        return node.text or "∅"
    if isinstance(node, list | tuple):
        return " ".join(filter(None, map(outline, node)))
    if not is_dataclass(node):
        return "" if node in (None, "explicit", "value") or node is False else str(node)
    parts = outline([getattr(node, each.name) for each in fields(node) if each.name not in ("span", "fingerprint")])
    return type(node).__name__ + (f"({parts})" if parts else "")


TREES = {
    "x.": "Field(x ∅)",
    "do x. end": "Block(Field(x ∅))",
    "%{book | ": "Update(book ∅ Error)",
    "%{book | pa": "Update(book pa Error)",
    "%P{x: 1, y": "Record(P x Constant(1) y Error)",
    "f(a, [b": "Call(f a List(b))",
    "f(a b, c)": "Call(f Error c)",
    "g(f(x) y)": "Call(g Error)",
    "a +": "Binary(+ a Error)",
    "let x = f 1\nx": "Let(NamePattern(x) Error) x",
    "let x =\nlet y = x": "Let(NamePattern(x) Error) Let(NamePattern(y) x)",
    "let x : T": "Let(NamePattern(x) T Error)",
    "let a + b = c": "Let(ErrorPattern c)",
    "if p.": "If(Field(p ∅) Block(Error) Block(Error))",
    "if a = b do c end": "If(Error Block(c))",
    "for x in": "For(NamePattern(x) Error Block(Error))",
    "case n do su": "Case(n Branch(ErrorPattern Block(Error)))",
    "case n do a b -> c; d -> end": "Case(n Branch(ErrorPattern Block(c)) Branch(NamePattern(d) Block(Error)))",
    "def f(x : T) -> T do x end": "Def(f Parameter(x T) Error Block(x))",
    "def f() : T do a\ndef g : T do b end": "Def(f T Block(a)) Def(g T Block(b))",
    "@derive Eq\ntype T = a | | b\nc": "ErrorDeclaration(T) c",
    "record R do x Int end": "ErrorDeclaration(R)",
    "instance Eq do end": "ErrorDeclaration(∅)",
    "mutual do type = ; def f : T do a end end": "Mutual(ErrorDeclaration(∅) Def(f T Block(a)))",
    ") a\nb": "Error b",
}


@pytest.mark.parametrize("text", TREES)
def test_what_survives(text):
    parsed = parse(text)
    assert outline(parsed.items) == TREES[text]
    assert parsed.diagnostics


# Each line that ends in `#!` has a mistake of its own, and no other line may be blamed.
BLAMED = {
    "in one body": """
def f(n : Int) : Int do
  let a = n +* 2 #!
  let b = g(a a) #!
  let c = 12ab #!
  a < b < c #!
end""",
    "a header and its body": "def f(n : Int) -> Int do #!\n  n $ 1 #!\nend",
    "an end and a bracket": "def f() : Int do #!\n  1\n\ndef g() : Int do\n  h(1 #!\n  2\nend\nprintln(f())",
    "a bracket in a header": "def f(n : Int : Int do #!\n  n\nend\ntype T(a : Type #!\n  = t",
    "a word for a do": "def f() : Int is #!\n  case a do\n    b -> 1\n    c -> 2\n  end\nend",
    "an inner end": "def f() : Int do\n  if a do #!\n    1\n  2\nend\nlet x = ) #!",
    "a missing do": "def f() : Int do\n  if a #!\n    1\n  else\n    2\n  end\nend\nf(,) #!",
    "a missing do on one line": "def f() : Int do\n  if a 1 else 2 end #!\nend",
    "a missing do inside an if": "if a do\n  if b #!\n    1\n  else\n    2\n  end\nelse\n  3\nend",
    "a spare end": "def f() : Int do\n  1\nend\nend #!\nlet = 2 #!",
    "the wrong closer": "let a = [1, 2) #!\nlet b = (1, 2} #!\nb",
    "a brace for an end": "def f() : Int do #!\n  1\n}\nf()",
    "no indentation": "def f() : Int do\n1\nend\ndef g() : Int do #!\n2",
    "fields": "record R do\n  x Int #!\n  y : Int\n  z = 1 #!\nend",
    "branches": "case a do\n  b c -> 1 #!\n  d -> 2 2 #!\n  e -> 3\nend",
    "strings": 'println("a) #!\nprintln("b) #!\nprintln("c")',
    "a string of several lines": 'let s = "to be #!\nor not to be\nat all"\ns s #!',
    "Python": "def f(n): #!\n    if n > 0:\n        return 1\n    else:\n        return 2\nprintln(f(1))",
    "JavaScript": "function f(n) { #!\n  for (let i = 0; i < n; i++) { g(i); }\n  return n;\n}\nf(1)",
    "Rust": "fn f(n: i32) -> i32 { #!\n    let m = n;\n    m\n}\nf(1)",
    "Haskell": "case xs of #!\n  [] -> 0\n  (x:rest) -> 1\nf(1)",
}


@pytest.mark.parametrize("what", BLAMED)
def test_each_mistake_is_reported_once(what):
    source = Source("cell", BLAMED[what])
    with pytest.raises(Failure) as failure:
        parse_program(source)
    expected = [number for number, line in enumerate(source.lines, 1) if line.endswith("#!")]
    assert [each.span.line for each in failure.value.diagnostics] == expected


def test_two_statements_on_a_line_have_a_mistake_each():
    assert len(parse("let a = *; let b = *").diagnostics) == 2


def test_there_is_an_end_to_the_mistakes():
    assert len(parse("f(a b)\n" * 1_000).diagnostics) == MOST_MISTAKES


def test_text_over_a_limit_is_one_error():
    parsed = parse("(" * 2_000)
    assert (outline(parsed.items), [each.code for each in parsed.diagnostics]) == ("Error", ["limit"])


@pytest.mark.parametrize(
    "text",
    [
        "let x = 1 +\nlet y = x.\ny + x",
        "def f(n : Int) -> Int do n end\nf(1)",
        "record R do x Int end\ndef f(r : R) : Int do r.x end",
        "record R do x : Int end\n%{%R{x: 1} | ",
        "case some(1) do some x -> x; none -> 0 end",
        "import Data.Nat\nNat.",
    ],
)
def test_the_checker_has_nothing_to_add_about_an_error_node(text):
    assert [each.message for each in run(text).diagnostics] == [each.message for each in parse(text).diagnostics]


def slips(text, count):
    """The text with one token left out, doubled or swapped for another."""
    tokens, chance = (
        [each for each in tokenize(Source("", text)) if each.kind not in ("COMMENT", "NEWLINE")],
        random.Random(1),
    )
    for _ in range(count):
        _, start, end = (token := chance.choice(tokens)).span
        middle = chance.choice(["", f"{token.text} {token.text}", chance.choice(tokens).text])
        yield f"{text[:start]} {middle} {text[end:]}"


def test_one_slip_is_seldom_more_than_one_mistake_and_its_tree_can_be_checked():
    session, counts = Session(Path(), print), []
    for text in slips((LIBRARY / "data/nat.pel").read_text(encoding="utf-8"), 40):
        parsed = parse(text)
        counts.append(len(parsed.diagnostics))
        with session.entries.journal.rehearsal(), suppress(Failure):
            session.new_cell(None).check(parsed.items)
    assert sum(count > 1 for count in counts) < counts.count(1) / 10

"""What holds for every view: text stays text, nothing is wrapped, and large things are cut with a count."""

import json
import re
from html import unescape

import pytest
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Error, Keyword, String

from pellucid.reports import Candidate, SearchTree
from pellucid.source import Source
from pellucid.syntax.parser import parse_program
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.classes.search import search_view
from pellucid_kernel.views.compiler.syntax_tree import syntax_tree_view
from pellucid_kernel.views.rendering.render import LARGEST_BYTES, bundle

PLACES = {
    "words": doc.line,
    "code": doc.code,
    "badge": lambda text: doc.line(doc.Badge(text)),
    "note": doc.note,
    "listing": doc.listing,
    "python": lambda text: doc.listing(text, "python"),
    "card": lambda text: doc.Card("Kind", doc.line(text), []),
    "table": lambda text: doc.Table(["heading"], [[doc.line(text)]]),
    "facts": lambda text: doc.facts(("label", doc.code(text))),
    "tree": lambda text: doc.Tree(doc.line("root"), [doc.code(text)]),
    "folded": lambda text: doc.Folded(doc.line("more"), doc.code(text)),
    "heading": lambda text: doc.Table([text], [[doc.line("cell")]]),
    "label": lambda text: doc.facts((text, doc.line("fact"))),
    "kind": lambda text: doc.Card(text, doc.line("title"), []),
    "title": lambda text: doc.Columns([(text, doc.line("column"))]),
    "columns": lambda text: doc.Columns([("title", doc.code(text))]),
}
everywhere = pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)


def words_of(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


def parsed(text):
    return bundle(syntax_tree_view(parse_program(Source("cell", text))))


@everywhere
def test_text_appears_as_typed(place):
    text = '<script>&amp; [red]x[/red] :smile: $x$ \\(y\\) "z"'
    forms = bundle(place(text))
    assert text in forms["text/plain"]
    assert text in words_of(forms["text/html"])
    assert "<script" not in forms["text/html"]
    outside_code = re.sub(r"<(code|pre)\b.*?</\1>", "", forms["text/html"])
    assert "$x$" not in outside_code
    assert "\\(" not in outside_code


@everywhere
def test_control_characters_are_made_visible(place):
    for form in bundle(place("a\x1b[31m\ud800b")).values():
        assert "\x1b" not in form
        assert "␛" in form.encode().decode()


@everywhere
def test_a_long_type_stays_on_one_line(place):
    long_type = " -> ".join(["Vec(Int, zero)"] * 60)
    assert long_type in bundle(place(long_type))["text/plain"]


@everywhere
def test_styles_survive_an_untrusted_notebook_in_either_theme(place):
    html = bundle(place("def x"))["text/html"]
    assert not re.search(r'<style|<svg|var\(|inherit|currentColor|hsl\(|transform|[;"]color:', html)


@everywhere
def test_a_huge_text_is_cut_with_a_count(place):
    forms = bundle(place("é<" * 400_000))
    assert len(json.dumps(forms)) <= LARGEST_BYTES
    assert all(re.search(r"[\d,]+ more characters left out", words_of(form)) for form in forms.values())


@pytest.mark.parametrize("code", ['"a`b"', '["`", "`x`"]', 'f("\\"`")', '"'])
def test_a_backtick_in_a_string_is_no_markup(code):
    assert doc.prose(f"found `{code}` in `g`").parts[:3] == ["found ", doc.Code(code, quoted=True), " in "]
    assert doc.prose(f"left: {code}").parts == [f"left: {code}"]


def test_a_long_table_counts_the_rows_that_it_leaves_out():
    forms = bundle(doc.Table(["n"], [[doc.code(f"row_{n}")] for n in range(20_000)]))
    assert len(json.dumps(forms)) <= LARGEST_BYTES
    for text in (forms["text/plain"], words_of(forms["text/html"].replace("<", " <"))):
        shown = re.findall(r"row_\d+", text)
        assert shown[:100] == [f"row_{n}" for n in range(100)]
        assert f"{20_000 - len(shown):,} more rows left out" in text


def test_a_deep_tree_is_cut():
    tree = doc.code("leaf")
    for depth in range(5_000):
        tree = doc.Tree(doc.code(depth), [tree])
    text = bundle(tree)["text/plain"]
    assert text.startswith("4999\n")
    assert "left out" in text


@pytest.mark.parametrize("text", [" + ".join(["1"] * 3_000), str(list(range(3_000)))], ids=["deep", "wide"])
def test_a_large_syntax_tree_is_cut(text):
    assert "left out" in parsed(text)["text/plain"]


def test_the_syntax_tree_shows_precedence_and_every_literal():
    assert parsed('0 + f("") * 0.0')["text/plain"].splitlines()[1:] == [
        "  [Binary] +",
        "  ├── left: [Constant] 0",
        "  └── right: [Binary] *",
        "      ├── left: [Call]",
        "      │   ├── function: [Name] f",
        '      │   └── arguments: [Constant] ""',
        "      └── right: [Constant] 0.0",
    ]


def test_a_long_failed_search_leads_with_its_leaf_and_folds_its_middle():
    misses = tuple(Candidate(f"C(T{n})", "instance", "no match", "another type", ()) for n in range(3))
    tree = SearchTree("C(Last)", 32, "no instance", misses)
    for depth in range(31, 0, -1):
        taken = Candidate("C(a) [C(F(a))]", "instance", "failed", "", (tree,))
        tree = SearchTree(f"C(Step{depth})", depth, "no instance", (taken, *misses))
    lines = bundle(search_view(tree))["text/plain"].splitlines()
    assert "C(Last)" in lines[0]
    assert all(any(f"C(Step{depth})" in line for line in lines) for depth in range(1, 32))
    assert sum("C(T2)" in line for line in lines) == 32
    assert max(map(len, lines)) < 80


def test_the_lexer_is_registered_and_tells_words_from_strings_and_comments():
    tokens = list(get_lexer_by_name("pellucid").get_tokens('let ending = "do # it" # end\n%{p | é: 1}'))
    assert [text for kind, text in tokens if kind in Keyword] == ["let"]
    assert (String, '"do # it"') in tokens
    assert (Comment.Single, "# end") in tokens
    assert all(kind is not Error for kind, _ in tokens)

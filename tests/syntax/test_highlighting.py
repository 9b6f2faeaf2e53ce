"""The Pygments lexer tells the language's forms apart."""

import pytest
from pygments.token import Comment, Keyword, Name, Operator, String

from pellucid_kernel.highlight import PellucidLexer


@pytest.mark.parametrize(
    ("line", "text", "kind"),
    [
        ("if a do 1 elif b do 2 end", "elif", Keyword),
        ("if a do 1 elif (b) do 2 end", "elif", Keyword),
        ("if a do return 1 end", "return", Keyword),
        ("while a do break end", "break", Keyword),
        ("if a do continue; 1 end", "continue", Keyword),
        ("rewrite add_zero(n)", "rewrite", Keyword),
        ("n <- get", "<-", Operator),
        ("c == 'a'", "'a'", String.Char),
        ("c == '#' # hash", "# hash", Comment.Single),
        (r"c == '\''", r"'\''", String.Char),
        (r"c == '\u{41}'", r"'\u{41}'", String.Char),
        ("let break = 5", "break", Name),
        ("return : a -> m(a)", "return", Name),
        ("rewrite(n)", "rewrite", Name),
        ("loop.continue", "continue", Name),
        ("returned + 1", "returned", Name),
    ],
)
def test_a_word_has_its_kind(line, text, kind):
    assert (kind, text) in PellucidLexer().get_tokens(line)

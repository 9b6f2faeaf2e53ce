"""The editor's mode is written in TypeScript, and must know the language's words."""

import re
from pathlib import Path

from pellucid.syntax import lexer

TOKENS = Path(__file__).parents[2] / "kernel/labextension/src/language/tokens.ts"


def words(constant):
    [listed] = re.findall(rf'{constant} = new Set\(\s*"([^"]*)"', TOKENS.read_text(encoding="utf-8"))
    return set(listed.split())


def test_the_mode_has_the_lexers_keywords():
    assert words("DECLARATION_KEYWORDS") == lexer.DECLARATION_KEYWORDS
    assert words("OTHER_KEYWORDS") == lexer.KEYWORDS - lexer.DECLARATION_KEYWORDS

"""A Pygments lexer, for Pellucid that is shown outside the editor: in views, the console and exported pages."""

# mypy: allow-untyped-calls

from pygments.lexer import RegexLexer, bygroups, using, words
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from pellucid.syntax.lexer import DECLARATION_KEYWORDS, KEYWORDS

_DECLARING = DECLARATION_KEYWORDS | {"let", "mut"}
_CONTROLLING = KEYWORDS - _DECLARING


class PellucidLexer(RegexLexer):
    name = "Pellucid"
    aliases = ["pellucid", "pel"]
    filenames = ["*.pel"]
    mimetypes = ["text/x-pellucid"]

    tokens = {
        "root": [
            (r"^(%%python\b)((?s:.*))", bygroups(Name.Decorator, using(PythonLexer))),
            (r"^%%?[a-z]\w*|@\w+", Name.Decorator),
            (r"\n|[^\S\n]+", Whitespace),
            (r"#.*", Comment.Single),
            (r'"(?:[^"\\\n]|\\.)*"?', String),
            (r"'(?:[^'\\\n]|\\u\{\w*\}|\\.)'", String.Char),
            (r"\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?", Number),
            (words(_DECLARING, suffix=r"\b"), Keyword.Declaration),
            (words(_CONTROLLING, suffix=r"\b"), Keyword),
            (r"some(?= +[A-Z])|rewrite(?= +\??[^\W\d])", Keyword),
            # The lexer cannot know what a program binds, so a word that is called or bound here is a name.
            (r"(?<!\.)(?<!let )(?<!mut )(?:elif|return|break|continue)\b(?![(.,)]| *[:=](?!=))", Keyword),
            (r"\?\w+", Name.Label),
            (r"[A-Z]\w*", Name.Class),
            (r"\w+", Name),
            (r"[-+*/<>=!&|?]+", Operator),
            (r"[()\[\]{},.:;%]", Punctuation),
            (r".", Text),
        ]
    }

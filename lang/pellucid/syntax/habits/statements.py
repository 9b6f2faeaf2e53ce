"""Habits that shape a whole line: comments, pasted characters, declarations, variables and control."""

from pellucid.syntax.habits.habit import BRACKETED, NAME, OPERAND, REST, START, STARTS_VALUE, TYPED, VALUE, Habit
from pellucid.syntax.habits.words import (
    ABSENT,
    ASSIGN,
    BLOCK,
    CASE,
    COMMENT,
    CONDITIONAL,
    DEF,
    DERIVE,
    ELSE_IF,
    IMPORT,
    JOIN,
    NO_OPERATOR,
    NO_WHERE,
    NOT_A_BLOCK,
    NOT_A_COMMENT,
    QUOTES,
    RECORD,
    TYPE,
)

_LOOKALIKES = {
    **{"→⟶": "->", "⇒": "=>", "≤⩽": "<=", "≥⩾": ">=", "≠": "!=", "×∗": "*", "÷": "/", "∧": "&&", "∨": "||"},  # noqa: RUF001
    "\u2010\u2011\u2013\u2014\u2212": "-",
}

STATEMENTS = (
    # Comments, which come first because their words may look like anything
    Habit(r"^(?P<at>--|//)[/!]?(?P<text>.*)", NOT_A_COMMENT, COMMENT, "#{text}"),
    Habit(r"(?<=\s)(?P<at>--)(?P<text> .*)", NOT_A_COMMENT, COMMENT, "#{text}"),
    Habit(r"(?<=\s)(?P<at>//)(?P<text> +[^\W\d]+ +[^\W\d].*)", NOT_A_COMMENT, COMMENT, "#{text}"),
    Habit(r'(?P<at>/\*|\{-(?= )|^""").*', NOT_A_COMMENT, f"{COMMENT}, and ends with its line"),
    # Quotes and pasted characters
    Habit(r"(?P<at>['‘’“”„])(?P<text>_*)['‘’“”]", "`{at}` does not start a string", QUOTES, '"{text}"'),  # noqa: RUF001
    Habit(r"(?P<at>`)[^`]*\$\{.*", "a string cannot have values filled into it", JOIN),
    Habit(
        r"""\b(?P<at>f)["']""",
        "a string cannot have values filled into it",
        JOIN,
    ),
    *(
        Habit(f"(?P<at>[{pasted}])", f"`{{at}}` only looks like `{typed}`", f"type `{typed}` in its place", typed)
        for pasted, typed in _LOOKALIKES.items()
    ),
    Habit("(?P<at>[\u00ad\u200b-\u200f\u2060])", "there is an invisible character here", "delete it", ""),
    # Declarations
    Habit(
        rf"^def (?P<head>\w+{TYPED}) *(?P<at>->) *(?P<result>[^:{{]+?) *(?:[:{{]|do)$",
        "a result's type follows `:`, not `->`",
        DEF,
        "def {head} : {result} do",
    ),
    Habit(rf"^def \w+{BRACKETED} *(?P<at>->).*", "a result's type follows `:`, not `->`", DEF),
    Habit(r"^def \w+\(.*\) *(?P<at>:)(?:$| *return\b.*)", NOT_A_BLOCK, DEF),
    Habit(
        rf"^(?:pub )?(?P<at>fn) (?P<head>\w+{TYPED}) *-> *(?P<result>[^{{]+?) *\{{$",
        "a function with a name starts with `def`",
        DEF,
        "def {head} : {result} do",
    ),
    Habit(r"^(?:pub )?(?P<at>fn) \w+ *[(<].*", "a function with a name starts with `def`", DEF),
    Habit(
        r"^(?!.*\bdo\b.* = )(?P<head>def \w+(?:\([^=]*\))? *:[^=]+?) (?P<at>=) (?P<body>.+)",
        NOT_A_BLOCK,
        DEF,
        "{head} do {body} end",
    ),
    Habit(
        rf"^(?:export )?(?P<at>function|func|fun) (?P<head>\w+{TYPED}) *: *(?P<result>[^{{]+?) *(?:\{{|do)$",
        "a function with a name starts with `def`",
        DEF,
        "def {head} : {result} do",
    ),
    Habit(r"^(?:export )?(?P<at>function|func|fun) \w+ *\(.*", "a function with a name starts with `def`", DEF),
    Habit(r"^(?P<at>defp) \w.*", ABSENT, "write `@private` on the line above a `def`"),
    Habit(
        r"^(?P<at>defmodule(?= [A-Z])|module(?= [A-Z])|mod(?= [^\W\d]\w* *[{;])).*",
        ABSENT,
        "a module is a file: `import Shapes` reads `shapes.pel`",
    ),
    Habit(r"^(?:pub )?(?P<at>data|newtype|enum) +[A-Z].*", ABSENT, TYPE),
    Habit(r"^(?:pub )?(?P<at>struct) +\w.*", ABSENT, RECORD),
    Habit(r"^(?P<at>class) \w+(?:\(.*\))? *[:{].*", "a `class` is an interface for types, and has no objects", RECORD),
    Habit(
        r"^(?:pub )?(?P<at>trait|interface|defprotocol) +[A-Z].*",
        ABSENT,
        "declare `protocol Sized do def size(&self) : Int end`, or a `class`",
    ),
    Habit(
        r"^(?P<at>impl|defimpl)[ <]+[A-Z].*",
        ABSENT,
        "methods go inside their `record` or `type`, and a class is met by `instance Show(Point) do … end`",
    ),
    Habit(
        r"^(?:class|instance) .*\b(?P<at>where)\b.*",
        NOT_A_BLOCK,
        "write `class Sized(a : Type) do … end` and `instance Sized(Int) do … end`",
    ),
    Habit(
        r'^(?P<attribute>@\w+) *(?P<at>\(?"|\()(?P<names>[\w., ]+?)(?:"\)?|\))$',
        "an attribute has no brackets or quotes",
        "its names follow it, as in `@derive Eq, Show`",
        "{attribute} {names}",
    ),
    Habit(r"(?P<at>\bderiving\b).*", ABSENT, DERIVE),
    Habit(r"(?<![.\w])(?P<at>where)(?:$| +\w.*)", ABSENT, NO_WHERE),
    Habit(r"^(?P<at>from) [\w.]+ import\b.*", "an import starts with `import`", IMPORT),
    Habit(r"^(?P<at>use|alias|require) \w+(?:::|\.|$).*", ABSENT, IMPORT),
    Habit(r"^\w+ +(?P<at>::) *[(\[]*(?:[A-Z]|[abc]\b.*->).*", "a type is not stated with `::`", DEF),
    # Variables
    Habit(
        r"\blet (?P<at>mut)\b",
        "`mut` takes the place of `let`",
        "a variable that can be assigned is declared with `mut x = …`, without `let`",
        "mut",
    ),
    Habit(rf"^(?P<at>var|val|const) +(?={NAME})", ABSENT, "write `let`, or `mut` to assign it later", "let "),
    Habit(
        rf"^(?P<at>{NAME})(?P<rest> *: *[^=:]+ = .*)",
        "`{at}` is declared without `let`",
        "a new variable starts with `let`, or with `mut` if it is to be assigned later",
        "let {at}{rest}",
    ),
    Habit(
        r"^let (?P<binding>[^=]+=(?:(?!\bfor\b).)+?) (?P<at>in)\b",
        "a `let` has no `in`",
        "the name is in scope for the rest of the block",
        "let {binding};",
    ),
    Habit(
        rf"{START}(?P<place>{OPERAND}) *(?P<at>(?P<operator>[-+*])=) *(?P<value>{OPERAND})(?=$|;| end\b)",
        NO_OPERATOR,
        ASSIGN,
        "{place} = {place} {operator} {value}",
    ),
    Habit(
        rf"{START}(?P<place>{OPERAND}) *(?P<at>(?P<operator>[-+*])=) *(?P<value>{REST})",
        NO_OPERATOR,
        ASSIGN,
        "{place} = {place} {operator} ({value})",
    ),
    Habit(r"(?P<at>[-+*%]=)", NO_OPERATOR, ASSIGN),
    Habit(
        rf"{START}(?P<place>{OPERAND})(?P<at>(?P<operator>[-+])(?P=operator))(?=$|;| end\b)",
        "`{at}` does not change a variable",
        ASSIGN,
        "{place} = {place} {operator} 1",
    ),
    Habit(
        rf"\brewrite (?P<proof>{OPERAND}) (?P<at>in)\b",
        "a `rewrite` has no `in`",
        "its equation holds for the rest of the block",
        "rewrite {proof};",
    ),
    Habit(
        rf"\b(?P<at>rewrite) (?P<proof>{OPERAND}) *[,|] *(?={OPERAND})",
        "a `rewrite` takes one proof",
        "write a statement for each",
        "rewrite {proof}; rewrite ",
    ),
    Habit(
        rf"\b(?P<at>let) (?P<binding>{OPERAND} <- .*)",
        "a `<-` has no `let`",
        "`x <- action` runs an action, and `let x = value` names a value",
        "{binding}",
    ),
    Habit(
        r"(?<= )(?P<at>>>=?)(?= )",
        NO_OPERATOR,
        "put actions on lines of their own, as `x <- action` or `_ <- action`, or call `bind(action, next)`",
    ),
    # Control
    Habit(
        rf"{START}(?P<at>break|continue) (?!end\b|else\b|elif\b){OPERAND}",
        "`{at}` takes no value and no label",
        "it concerns the innermost loop; `return x` leaves the function with a value",
    ),
    Habit(r"^(?P<at>elsif|elseif) +(?P<test>.+?)(?::| do)?$", ABSENT, ELSE_IF, "elif {test} do"),
    Habit(r"(?<= )(?P<at>elsif|elseif)(?= .+ do\b)", ABSENT, ELSE_IF, "elif"),
    Habit(r"^elif +(?P<test>.+?)(?P<at>:)$", NOT_A_BLOCK, ELSE_IF, "elif {test} do"),
    Habit(
        r"^for \((?:const|let|var) (?P<name>\w+) (?P<at>of) (?P<items>.+)\) *\{$",
        "a loop over a list is written with `in`",
        BLOCK,
        "for {name} in {items} do",
    ),
    Habit(r"^(?P<at>for) *\(.*;.*;.*", "a `for` goes over a list", "write `for i in range(0, n) do … end`"),
    Habit(r"^(?P<at>switch) *\(.*", ABSENT, CASE),
    Habit(
        rf"\bcase (?P<first>{VALUE})(?P<at>,)(?P<rest>(?:[^()\[\]]|{BRACKETED})+?) do\b",
        "a `case` takes one value apart",
        "put the values in a tuple, and each branch's patterns too, as in `(0, _) -> …`",
        "case ({first},{rest}) do",
    ),
    Habit(
        rf"{START}(?P<first>{OPERAND})(?P<at>,)(?P<rest>(?: *{OPERAND},)* *{OPERAND})(?= ->| when\b)",
        "a branch has one pattern",
        "put the patterns in a tuple, as in `(0, _) -> …`",
        "({first},{rest})",
        only_in_case=True,
    ),
    Habit(
        rf"(?P<left>\b(?:if|elif|while|when|assert) \(?(?:{VALUE}))(?P<space> *)(?<![-+*/%=!<>])(?P<at>=)(?![=>])",
        "`=` assigns, and does not compare",
        "`a == b` tests that two values are equal",
        "{left}{space}==",
    ),
    Habit(
        rf"{STARTS_VALUE}(?P<yes>{VALUE}) (?P<at>if) (?P<test>{VALUE}) else (?P<no>{REST})",
        "`if` comes before its condition and both its values",
        CONDITIONAL,
        "if {test} do {yes} else {no} end",
    ),
    Habit(
        rf"{STARTS_VALUE}(?P<test>{VALUE}) *(?P<at>\?) *(?P<yes>{VALUE}) *: *(?P<no>{REST})",
        "there is no `? :` operator",
        CONDITIONAL,
        "if {test} do {yes} else {no} end",
    ),
    Habit(r"(?<![.\w])(?P<at>match) +(?P<subject>[^{]+?) *(?:[:{]|\bdo|\bwith)$", ABSENT, CASE, "case {subject} do"),
    Habit(r"(?<![.\w])(?P<at>match) +[\w&(].*(?:[:{]|\bdo\b).*", ABSENT, CASE),
    Habit(r"\bcase (?P<subject>.+?) (?P<at>of)\b", NOT_A_BLOCK, f"{BLOCK}: {CASE}", "case {subject} do"),
    Habit(rf" (?P<at>then) (?P<yes>.+?) else (?P<no>{REST})", ABSENT, BLOCK, " do {yes} else {no} end"),
    Habit(r" (?P<at>then)\b", ABSENT, BLOCK, " do"),
    Habit(r", *(?P<at>do:) *(?P<yes>.+), *else: *(?P<no>.+)", ABSENT, BLOCK, " do {yes} else {no} end"),
    Habit(r",? *\b(?P<at>do:) *(?P<body>.*)", ABSENT, BLOCK, " do {body} end"),
    Habit(r"^(?P<header>(?:else if|if|while|for) .+?) *(?P<at>[:{])$", NOT_A_BLOCK, BLOCK, "{header} do"),
    Habit(r"^else *(?P<at>:)$", "`else` takes no `:`", BLOCK, "else"),
    Habit(
        r"^(?P<at>try|except|raise|throw)\b[ :].*",
        ABSENT,
        "give a `Result`, with `ok(x)` or `err(e)`, and pass an error on with `?`; `panic(text)` stops the program",
    ),
    Habit(
        r"\[[^\[\]]+ (?P<at>for(?= .+ in )|\|(?= .+<-)).*",
        "there are no list comprehensions",
        "use `map` and `filter`, as in `map(xs, fn(x) -> x * 2 end)`",
    ),
)

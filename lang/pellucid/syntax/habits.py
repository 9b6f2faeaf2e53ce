"""What people write when they are used to Python, Haskell, Rust or Elixir, or paste from a slide.

This table is consulted only after the parser has refused a line, so it cannot change what a program means. The first
habit whose pattern reaches the refused place explains it. Patterns see the line without its comment, and with the
inside of each string blanked. The group `at` is what the message points at.
"""

from typing import NamedTuple


class Habit(NamedTuple):
    """`complaint` and `rewrite` are templates over the pattern's groups. The rewrite replaces the whole match."""

    pattern: str
    complaint: str
    advice: str
    rewrite: str | None = None


_BRACKETED = r"[(\[](?:[^()\[\]]|[(\[](?:[^()\[\]]|[(\[][^()\[\]]*+[)\]])*+[)\]])*+[)\]]"
_OPERAND = rf'(?:[\w."]|{_BRACKETED})++'
_PRODUCT = rf"(?:(?<![\w)\]])-)?{_OPERAND}(?: *[*/] *{_OPERAND})*"
_REST = rf"(?:(?!\s+end\b)[^,;()\[\]]|{_BRACKETED})++"
"""As much as belongs to one argument or statement."""
_NAME = r"\b(?!(?:do|end|else|if|in|when|not|let|mut|case|while|for|fn|def|assert|type|import)\b)[^\W\d]\w*+"
_NAMES = r"\w+(?:, *\w+)*"
_START = r"(?:^|(?<=; )|(?<=\bdo ))"
_ANGLED = rf"(?:[\w &]|{_BRACKETED}|<(?:[^<>]|<[^<>]*>)*+>)++"
_TYPED = r"\((?:\s*|[^,:]+:[^,]+(?:,[^,:]+:[^,]+)*)\)"

_BLOCK = "a body stands between `do` and `end`, and indentation means nothing"
_DEF = "a function states its types, and its body stands between `do` and `end`: `def f(x : Int) : Int do x + 1 end`"
_FN = "a function without a name is written `fn(x) -> x + 1 end`"
_CASE = "take a value apart with `case x do some(n) -> n; none -> 0 end`"
_TYPE = "declare a type as `type Shape = dot | rect(Int, Int)`, with constructors in small letters"
_RECORD = "fields and methods go in a record: `record Point do x : Int; y : Int end`"
_CONS = "a list with a head and a tail is `cons(x, xs)`, as a value and as a pattern"
_ARGUMENTS = "a type's arguments go in parentheses, as in `List(Int)`"
_QUOTES = 'a string stands between straight double quotes, as in `"text"`'
_ASSIGN = "write the assignment in full, as in `x = x + 1`, and declare the variable with `mut`"
_CALL = "the arguments of a call go in parentheses, as in `f(x, y)`"
_DERIVE = "write `@derive Eq, Show` on the line above the type"
_IMPORT = "write `import Data.Nat, open: [add]`, or `open: true` for all its names; `@extern` calls Python"

NO_RETURN = "a block's value is that of its last statement; in place of leaving early, put the rest in an `else`"
COMMENT = "a comment starts with `#`"
NO_WHERE = "name the parts with `let`, above the line that uses them"
ELSE_IF = "write `else if … do`; each `if` has an `end` of its own"

_ABSENT = "Pellucid has no `{at}`"
_NO_OPERATOR = "there is no `{at}` operator"
_NOT_A_COMMENT = "`{at}` does not start a comment"
_COMPARES = "`<` and `>` only compare"
_NOT_A_BLOCK = "`{at}` does not open a block"

_LOOKALIKES = {
    **{"→⟶": "->", "⇒": "=>", "≤⩽": "<=", "≥⩾": ">=", "≠": "!=", "×∗": "*", "÷": "/", "∧": "&&", "∨": "||"},  # noqa: RUF001
    "\u2010\u2011\u2013\u2014\u2212": "-",
}

HABITS = (
    # Comments, which come first because their words may look like anything
    Habit(r"^(?P<at>--|//)[/!]?(?P<text>.*)", _NOT_A_COMMENT, COMMENT, "#{text}"),
    Habit(r"(?<=\s)(?P<at>--)(?P<text> .*)", _NOT_A_COMMENT, COMMENT, "#{text}"),
    Habit(r"(?<=\s)(?P<at>//)(?P<text> +[^\W\d]+ +[^\W\d].*)", _NOT_A_COMMENT, COMMENT, "#{text}"),
    Habit(r'(?P<at>/\*|\{-(?= )|^""").*', _NOT_A_COMMENT, f"{COMMENT}, and ends with its line"),
    # Quotes and pasted characters
    Habit(r"(?P<at>['‘’“”„])(?P<text>_*)['‘’“”]", "`{at}` does not start a string", _QUOTES, '"{text}"'),  # noqa: RUF001
    Habit(
        r"""\b(?P<at>f)["']""",
        "a string cannot have values filled into it",
        'join the parts, as in `"n is " ++ show(n)`',
    ),
    *(
        Habit(f"(?P<at>[{pasted}])", f"`{{at}}` only looks like `{typed}`", f"type `{typed}` in its place", typed)
        for pasted, typed in _LOOKALIKES.items()
    ),
    Habit("(?P<at>[\u00ad\u200b-\u200f\u2060])", "there is an invisible character here", "delete it", ""),
    # Declarations
    Habit(
        rf"^def (?P<head>\w+{_TYPED}) *(?P<at>->) *(?P<result>[^:{{]+?) *(?:[:{{]|do)$",
        "a result's type follows `:`, not `->`",
        _DEF,
        "def {head} : {result} do",
    ),
    Habit(rf"^def \w+{_BRACKETED} *(?P<at>->).*", "a result's type follows `:`, not `->`", _DEF),
    Habit(r"^def \w+\(.*\) *(?P<at>:)(?:$| *return\b.*)", _NOT_A_BLOCK, _DEF),
    Habit(
        rf"^(?:pub )?(?P<at>fn) (?P<head>\w+{_TYPED}) *-> *(?P<result>[^{{]+?) *\{{$",
        "a function with a name starts with `def`",
        _DEF,
        "def {head} : {result} do",
    ),
    Habit(r"^(?:pub )?(?P<at>fn) \w+ *[(<].*", "a function with a name starts with `def`", _DEF),
    Habit(
        r"^(?!.*\bdo\b.* = )(?P<head>def \w+(?:\([^=]*\))? *:[^=]+?) (?P<at>=) (?P<body>.+)",
        _NOT_A_BLOCK,
        _DEF,
        "{head} do {body} end",
    ),
    Habit(r"^(?P<at>defp) \w.*", _ABSENT, "write `@private` on the line above a `def`"),
    Habit(r"^(?P<at>defmodule|module|mod) \w.*", _ABSENT, "a module is a file: `import Shapes` reads `shapes.pel`"),
    Habit(r"^(?:pub )?(?P<at>data|newtype|enum) +[A-Z].*", _ABSENT, _TYPE),
    Habit(r"^(?:pub )?(?P<at>struct) +\w.*", _ABSENT, _RECORD),
    Habit(r"^(?P<at>class) \w+(?:\(.*\))? *:.*", "a `class` is an interface for types, and has no objects", _RECORD),
    Habit(
        r"^(?:pub )?(?P<at>trait|interface|defprotocol) +[A-Z].*",
        _ABSENT,
        "declare `protocol Sized do def size(&self) : Int end`, or a `class`",
    ),
    Habit(
        r"^(?P<at>impl|defimpl)[ <]+[A-Z].*",
        _ABSENT,
        "methods go inside their `record` or `type`, and a class is met by `instance Show(Point) do … end`",
    ),
    Habit(
        r"^(?:class|instance) .*\b(?P<at>where)\b.*",
        _NOT_A_BLOCK,
        "write `class Sized(a : Type) do … end` and `instance Sized(Int) do … end`",
    ),
    Habit(r"(?P<at>\bderiving\b).*", _ABSENT, _DERIVE),
    Habit(r"(?<![.\w])(?P<at>where)(?:$| +\w.*)", _ABSENT, NO_WHERE),
    Habit(r"^(?P<at>from) [\w.]+ import\b.*", "an import starts with `import`", _IMPORT),
    Habit(r"^(?P<at>use|alias|require) \w+(?:::|\.|$).*", _ABSENT, _IMPORT),
    Habit(r"^\w+ +(?P<at>::) *[(\[]*(?:[A-Z]|[abc]\b.*->).*", "a type is not stated with `::`", _DEF),
    # Variables
    Habit(
        r"\blet (?P<at>mut)\b",
        "`mut` takes the place of `let`",
        "a variable that can be assigned is declared with `mut x = …`, without `let`",
        "mut",
    ),
    Habit(rf"^(?P<at>var|val|const) +(?={_NAME})", _ABSENT, "write `let`, or `mut` to assign it later", "let "),
    Habit(
        rf"^(?P<at>{_NAME})(?P<rest> *: *[^=:]+ = .*)",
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
        rf"{_START}(?P<place>{_OPERAND}) *(?P<at>(?P<operator>[-+*])=) *(?P<value>{_OPERAND})(?=$|;| end\b)",
        _NO_OPERATOR,
        _ASSIGN,
        "{place} = {place} {operator} {value}",
    ),
    Habit(
        rf"{_START}(?P<place>{_OPERAND}) *(?P<at>(?P<operator>[-+*])=) *(?P<value>{_REST})",
        _NO_OPERATOR,
        _ASSIGN,
        "{place} = {place} {operator} ({value})",
    ),
    Habit(r"(?P<at>[-+*%]=)", _NO_OPERATOR, _ASSIGN),
    # Control
    # Leaving out an early `return` would change what the program does.
    Habit(r"\bdo (?P<at>return) +[\w\"%'].*", _ABSENT, NO_RETURN),
    Habit(r"(?<![.\w])(?P<at>return) +(?=[\w\"%'])", _ABSENT, NO_RETURN, ""),
    Habit(r"^(?P<at>elif|elsif|elseif) +(?P<test>.+?)(?::| do)?$", _ABSENT, ELSE_IF, "else if {test} do"),
    Habit(r"(?<![.\w])(?P<at>match) +(?P<subject>[^{]+?) *(?:[:{]|\bdo|\bwith)$", _ABSENT, _CASE, "case {subject} do"),
    Habit(r"(?<![.\w])(?P<at>match) +[\w&(].*(?:[:{]|\bdo\b).*", _ABSENT, _CASE),
    Habit(r"\bcase (?P<subject>.+?) (?P<at>of)\b", _NOT_A_BLOCK, f"{_BLOCK}: {_CASE}", "case {subject} do"),
    Habit(rf" (?P<at>then) (?P<yes>.+?) else (?P<no>{_REST})", _ABSENT, _BLOCK, " do {yes} else {no} end"),
    Habit(r" (?P<at>then)\b", _ABSENT, _BLOCK, " do"),
    Habit(r", *(?P<at>do:) *(?P<yes>.+), *else: *(?P<no>.+)", _ABSENT, _BLOCK, " do {yes} else {no} end"),
    Habit(r",? *\b(?P<at>do:) *(?P<body>.*)", _ABSENT, _BLOCK, " do {body} end"),
    Habit(r"^(?P<header>(?:else if|if|while|for) .+?) *(?P<at>[:{])$", _NOT_A_BLOCK, _BLOCK, "{header} do"),
    Habit(r"^else *(?P<at>:)$", "`else` takes no `:`", _BLOCK, "else"),
    Habit(
        r"^(?P<at>try|except|raise|throw)\b[ :].*",
        _ABSENT,
        "give a `Result`, with `ok(x)` or `err(e)`, and pass an error on with `?`; `panic(text)` stops the program",
    ),
    Habit(
        r"\[[^\[\]]+ (?P<at>for(?= .+ in )|\|(?= .+<-)).*",
        "there are no list comprehensions",
        "use `map` and `filter`, as in `map(xs, fn(x) -> x * 2 end)`",
    ),
    # Functions and calls
    Habit(rf"\b(?P<at>lambda) *(?P<names>{_NAMES}|) *: *(?P<body>{_REST})", _ABSENT, _FN, "fn({names}) -> {body} end"),
    Habit(
        rf"(?P<at>[\\λ]) *(?P<names>\w+) *-> *(?P<body>{_REST})",
        "`{at}` does not start a function",
        _FN,
        "fn({names}) -> {body} end",
    ),
    Habit(
        rf"(?:^|(?<=[(=])|(?<=[,=] ))(?P<at>\|)(?P<names>{_NAMES})\| *(?P<body>{_REST})",
        "`{at}` does not start a function",
        _FN,
        "fn({names}) -> {body} end",
    ),
    Habit(rf"\bfn +(?P<at>{_NAMES}) *->", "the parameters of a `fn` go in parentheses", _FN, "fn({at}) ->"),
    Habit(r"(?<=\w)(?P<at>\.)\(", "a call has no dot", "any function is called as `f(x)`", "("),
    Habit(r"\b(?P<name>println|print|panic)(?P<at>!)(?=\((?:\"_*\"\)|[^\"]))", "there are no macros", _CALL, "{name}"),
    Habit(r"\bvec(?P<at>!)(?=\[)", "there are no macros", "a list or an array is written `[1, 2]`", ""),
    Habit(r"\w(?P<at>!)[(\[]", "there are no macros", 'call a function, as in `println("n is " ++ show(n))`'),
    # Types, paths and lists
    Habit(r"\bBox *< *(?P<at>dyn) +(?P<name>\w+) *> *", _ABSENT, "a box of any `P` is a `Box(P)`", "Box({name}) "),
    Habit(r"\b(?P<at>dyn) +[A-Z]", _ABSENT, "a box of any `P` is a `Box(P)`, and `{t : P}` makes a function generic"),
    Habit(rf"\bVec(?P<at><)(?P<item>{_ANGLED})>(?P<space> *)", _COMPARES, _ARGUMENTS, "Array({item}){space}"),
    Habit(
        rf"\bResult(?P<at><)(?P<value>{_ANGLED}), *(?P<error>{_ANGLED})>(?P<space> *)",
        _COMPARES,
        f"{_ARGUMENTS}, and a `Result` has the type of its error first",
        "Result({error}, {value}){space}",
    ),
    Habit(
        rf"\b(?P<name>[A-Z]\w*)(?P<at><)(?P<inner>{_ANGLED}(?:,{_ANGLED})*)>(?P<space> *)",
        _COMPARES,
        _ARGUMENTS,
        "{name}({inner}){space}",
    ),
    Habit(
        r"\b(?P<name>[A-Z]\w*)(?P<at>\[)(?P<inner>\w+(?:, *\w+)+)\]",
        "`[` and `]` only index",
        _ARGUMENTS,
        "{name}({inner})",
    ),
    Habit(r"\b(?P<name>[A-Z]\w*|std)(?P<at>::)(?=\w)", "a path is written with dots", "write `Box.new(x)`", "{name}."),
    Habit(r"(?P<at>::) *(?=[A-Z]\w*\b(?!\.))", "a type follows a single `:`", "write `(x : Int)`", ": "),
    Habit(
        rf"(?P<head>{_OPERAND}) *(?P<at>::) *(?P<tail>{_OPERAND}(?: *:: *{_OPERAND})*)",
        _NO_OPERATOR,
        _CONS,
        "cons({head}, {tail})",
    ),
    Habit(
        r"^\(?(?P<head>\w+) *(?P<at>:) *(?P<tail>[a-z_]\w+|_|\[.*\])\)?(?= ->|$)",
        "`:` states a type, and does not build a list",
        _CONS,
        "cons({head}, {tail})",
    ),
    Habit(
        rf"\[(?P<head>{_OPERAND}) *(?P<at>\|) *(?P<tail>{_OPERAND})\]",
        "`|` does not build a list",
        _CONS,
        "cons({head}, {tail})",
    ),
    Habit(r"\[[^\[\]|]+(?P<at>\|)(?![|>])", "`|` does not build a list", _CONS),
    Habit(
        r"(?<![\[\w])(?<![-+*/] )(?P<low>\w+)(?P<at>\.\.)(?P<high>\w[\w.]*+(?:\(\w*\))?+)(?! *[-+*/(])",
        _NO_OPERATOR,
        "`range(a, b)` lists the numbers from `a` up to, but without, `b`",
        "range({low}, {high})",
    ),
    Habit(r"(?P<at>\.\.=?)", _NO_OPERATOR, "`range(a, b)` lists the numbers from `a` up to, but without, `b`"),
    Habit(r'(?<![%\w])(?P<at>\{) *"_*" *:.*', "a dictionary is not written like this", 'write `%{"a" => 1}`'),
    Habit(
        r"(?:^|(?<=[(\[{])|(?<=[,=>] )|(?<=\bdo ))(?P<at>:[a-z]\w*)",
        "there are no atoms such as `{at}`",
        "declare them as constructors, as in `type Light = red | green`; a `Result` is `ok(x)` or `err(e)`",
    ),
    # Operators
    Habit(
        rf"(?P<left>{_PRODUCT}) *(?P<at>%) *(?P<right>-?{_OPERAND})(?!\{{)",
        _NO_OPERATOR,
        "the remainder is `mod(a, b)`",
        "mod({left}, {right})",
    ),
    Habit(
        r"(?P<at>\*\*|\^)",
        _NO_OPERATOR,
        "multiply, as in `x * x`, or put `@extern math.pow` above `def pow(x : Float, y : Float) : Float`",
    ),
    Habit(r"(?P<at>//)(?= *(?:\d|\w$|\w+\)))", _NO_OPERATOR, f"`/` on `Int` rounds down already, and {COMMENT}", "/"),
    Habit(r"(?P<at>//)", _NO_OPERATOR, f"`/` on `Int` rounds down already, and {COMMENT}"),
    Habit(r"^[\w.]+ *(?P<at>/=)", _NO_OPERATOR, "`a != b` tests that two values differ, and `x = x / 2` divides `x`"),
    Habit(r"(?P<at>/=|!==)", _NO_OPERATOR, "`a != b` tests that two values differ", "!="),
    Habit(r"(?P<at>===)", _NO_OPERATOR, "`a == b` tests that two values are equal", "=="),
    Habit(r"(?P<at><>)", _NO_OPERATOR, "`++` joins strings and lists", "++"),
    Habit(r"(?<![\w)])(?P<at>!)(?!=) *", _NO_OPERATOR, "negation is written `not x`", "not "),
    Habit(r"(?<= )(?P<at>and)(?= )", _NO_OPERATOR, "write `a && b`", "&&"),
    Habit(r"(?<= )(?P<at>or)(?= )", _NO_OPERATOR, "write `a || b`", "||"),
    Habit(r"(?<= )(?P<at>is(?: not)?)(?= )", _NO_OPERATOR, "compare with `==` or `!=`, or use `case`"),
    Habit(
        r"^(?!.*\bfor\b|let .*\bin$).*?[\w)\]\"] (?P<at>(?:not )?in) ",
        _NO_OPERATOR,
        "ask a `Dict` with `d.contains(key)`, and a list with `filter(xs, fn(y) -> y == x end) != []`",
    ),
    Habit(rf"\b(?P<head>fn *{_BRACKETED}) *(?P<at>=>)", "an arrow is written `->`", _FN, "{head} ->"),
    Habit(rf"(?<= = )(?:\w+|{_BRACKETED}) *(?P<at>=>)", "`=>` does not make a function", _FN),
    Habit(
        r"^(?!.*%\{)(?P<left>[^=\"]+?|\"_*\") *(?P<at>=>) *(?P<body>.*?),?$",
        "an arrow is written `->`",
        f"{_CASE}; {_FN}",
        "{left} -> {body}",
    ),
    # Words side by side, which come last because most of the above are that too
    Habit(rf"^(?:let )?(?P<at>{_NAME})(?: +(?:\w+|\(.*?\)))+ = .*", "a function is declared with `def`", _DEF),
    *(
        Habit(
            rf"(?:^|(?<=[=>;] )|(?<=\bdo ))(?P<name>{_NAME}) (?P<at>(?=[\w\"]){arguments})(?=$|;| ->| end\b)",
            "`{name}` is followed by `{at}` with nothing to join them",
            _CALL,
            rewrite,
        )
        for arguments, rewrite in (
            (rf"(?P<x>{_OPERAND})(?<!\bend)(?<!\bdo)", "{name}({x})"),
            (rf"(?!do\b)(?P<x>{_OPERAND}) (?P<y>{_OPERAND})(?<!\bend)(?<!\bdo)", "{name}({x}, {y})"),
        )
    ),
)

"""Habits inside a line: functions, calls, types, lists, records and operators."""

import re

from pellucid.syntax.habits.habit import (
    ANGLED,
    BRACKETED,
    KEYWORD,
    NAME,
    NAMES,
    OPERAND,
    PRODUCT,
    REST,
    START,
    STARTS_VALUE,
    Groups,
    Habit,
)
from pellucid.syntax.habits.words import (
    ABSENT,
    ARGUMENTS,
    CALL,
    CASE,
    COMMENT,
    COMPARES,
    CONS,
    DEF,
    FN,
    NEEDS_TYPE,
    NO_OPERATOR,
    RECORD_VALUE,
    UPDATE,
)

_FIELD = "a field's value follows `:`"
_ARROW = "an arrow is written `->`"
_INFIX_WORDS = {"mod": "mod({}, {})", "div": "{} / {}"}


def _parts(text: str, part: str) -> list[str]:
    """Strings count as one piece, whatever is in them."""
    return [each.strip() for each in re.findall(rf'(?:"(?:[^"\\]|\\.)*"|{BRACKETED}|{part})+', text) if each.strip()]


def _call(found: Groups) -> str:
    arguments = _parts(found["at"], r"\S")
    bare = [each[1:-1] if re.fullmatch(BRACKETED, each) and each[0] == "(" else each for each in arguments]
    kept = [inner if len(_parts(inner, "[^,]")) == 1 else each for each, inner in zip(arguments, bare, strict=True)]
    return f"{found['name']}({', '.join(kept)})"


def _infix(found: Groups) -> str:
    form = _INFIX_WORDS.get(found["name"], found["name"] + "({}, {})")
    return form.format(found["left"], found["right"])


def _fields(text: str) -> str | None:
    fields = [re.fullmatch(r"(\w+)(?: *[:=] *(.+))?", each) for each in _parts(text, "[^,]")]
    return ", ".join(f"{each[1]}: {each[2] or each[1]}" for each in fields if each) if all(fields) else None


def _record(found: Groups) -> str | None:
    return (fields := _fields(found["fields"])) and f"%{found['name']}{{{fields}}}"


def _update(found: Groups) -> str | None:
    return (fields := _fields(found["fields"])) and f"%{{{found['name']} | {fields}}}"


def _spread(found: Groups) -> str:
    lists: list[str] = []
    was_item = False
    for item in _parts(found["items"], "[^,]"):
        if item[0] in ".*":
            lists.append(item.lstrip(".*"))
        else:
            lists.append(f"{lists.pop()[:-1]}, {item}]" if was_item else f"[{item}]")
        was_item = item[0] not in ".*"
    joined = " ++ ".join(lists)
    return f"({joined})" if found["after"] else joined


def _function(found: Groups) -> str:
    parameters = found["names"] if found["names"].startswith("(") else f"({found['names']})"
    return f"fn{parameters} -> {found['body']} end"


EXPRESSIONS = (
    # Functions and calls
    Habit(
        rf"\b(?P<at>function) *(?P<names>{BRACKETED}) *\{{ *return (?P<body>[^{{}};]+?);? *\}}", ABSENT, FN, _function
    ),
    Habit(rf"\b(?P<at>function) *{BRACKETED} *\{{.*", ABSENT, FN),
    Habit(
        rf"(?P<left>{PRODUCT}) *(?P<at>`(?P<name>\w+)`) *(?P<right>{OPERAND})",
        "a function cannot stand between its arguments",
        CALL,
        _infix,
    ),
    Habit(
        rf"(?<![\w.])(?!{KEYWORD})(?P<left>{PRODUCT}) (?P<at>(?P<name>mod|div)) (?P<right>{OPERAND})",
        NO_OPERATOR,
        "the remainder is `mod(a, b)`, and `/` on `Int` rounds down",
        _infix,
    ),
    Habit(rf"\b(?P<at>lambda) *(?P<names>{NAMES}|) *: *(?P<body>{REST})", ABSENT, FN, "fn({names}) -> {body} end"),
    Habit(
        rf"(?P<at>[\\λ]) *(?P<names>\w+) *-> *(?P<body>{REST})",
        "`{at}` does not start a function",
        FN,
        "fn({names}) -> {body} end",
    ),
    Habit(
        rf"(?:^|(?<=[(=])|(?<=[,=] ))(?P<at>\|)(?P<names>{NAMES})\| *(?P<body>{REST})",
        "`{at}` does not start a function",
        FN,
        "fn({names}) -> {body} end",
    ),
    Habit(rf"\bfn +(?P<at>{NAMES}) *->", "the parameters of a `fn` go in parentheses", FN, "fn({at}) ->"),
    Habit(r"(?<=\w)(?P<at>\.)\(", "a call has no dot", "any function is called as `f(x)`", "("),
    Habit(r"\b(?P<name>println|print|panic)(?P<at>!)(?=\((?:\"_*\"\)|[^\"]))", "there are no macros", CALL, "{name}"),
    Habit(r"\bvec(?P<at>!)(?=\[)", "there are no macros", "a list or an array is written `[1, 2]`", ""),
    Habit(r"\w(?P<at>!)[(\[]", "there are no macros", 'call a function, as in `println("n is " ++ show(n))`'),
    # Records and lists
    Habit(r"%?\{ *(?P<at>\.\.\.|\*\*)(?P<name>[\w.]+), *(?P<fields>[^{}]+?) *\}", NO_OPERATOR, UPDATE, _update),
    Habit(r"\{[^{}]*?(?P<at>\.\.\.)[^{}]*\}", NO_OPERATOR, UPDATE),
    Habit(
        rf"{START}\[(?P<head>{OPERAND}), *(?P<at>\.\.\.|\*)(?P<tail>\w+)\](?= ->| when\b)",
        NO_OPERATOR,
        CONS,
        "cons({head}, {tail})",
    ),
    Habit(
        rf"\[(?P<items>(?:{REST}, *)*?(?P<at>\.\.\.|\*){OPERAND}(?:,{REST})*)\](?=(?P<after>[.\[]?))",
        "`{at}` does not spread a list",
        "`++` joins lists, as in `xs ++ [1]`",
        _spread,
    ),
    Habit(
        rf"(?:\bnew )?(?<![\w%.])(?P<at>(?P<name>[A-Z][\w.]*)\()(?P<fields>\w+ *[:=](?!=)(?:[^()\[\]]|{BRACKETED})+)\)",
        "a record is not built by a call",
        RECORD_VALUE,
        _record,
    ),
    Habit(
        r"(?<![\w%.])(?P<at>(?P<name>[A-Z][\w.]*) *\{) *(?P<fields>[^{}]+?) *\}",
        "a record's name has a `%` before it",
        RECORD_VALUE,
        _record,
    ),
    Habit(
        r"%(?P<name>[A-Z][\w.]*) *\{ *(?P<fields>[^{}]*?\w *(?P<at>=)(?![=>])[^{}]+?) *\}",
        _FIELD,
        RECORD_VALUE,
        _record,
    ),
    Habit(r"%\{(?P<name>[\w.]+) *\| *(?P<fields>[^{}]*?\w *(?P<at>=)(?![=>])[^{}]+?) *\}", _FIELD, UPDATE, _update),
    Habit(
        rf"(?P<name>{NAME}) *(?P<at>\{{) *(?P<fields>\w+ *=(?![=>])[^{{}}]+?) *\}}",
        "a record is not updated like this",
        UPDATE,
        _update,
    ),
    Habit(r"\b(?P<at>new) [A-Z].*", ABSENT, RECORD_VALUE),
    # Types, paths and lists
    Habit(r"\bBox *< *(?P<at>dyn) +(?P<name>\w+) *> *", ABSENT, "a box of any `P` is a `Box(P)`", "Box({name}) "),
    Habit(r"\b(?P<at>dyn) +[A-Z]", ABSENT, "a box of any `P` is a `Box(P)`, and `{t : P}` makes a function generic"),
    Habit(rf"\bVec(?P<at><)(?P<item>{ANGLED})>(?P<space> *)", COMPARES, ARGUMENTS, "Array({item}){space}"),
    Habit(
        rf"\bResult(?P<at><)(?P<value>{ANGLED}), *(?P<error>{ANGLED})>(?P<space> *)",
        COMPARES,
        f"{ARGUMENTS}, and a `Result` has the type of its error first",
        "Result({error}, {value}){space}",
    ),
    Habit(
        rf"\b(?P<name>[A-Z]\w*)(?P<at><)(?P<inner>{ANGLED}(?:,{ANGLED})*)>(?P<space> *)",
        COMPARES,
        ARGUMENTS,
        "{name}({inner}){space}",
    ),
    Habit(
        r"\b(?P<name>[A-Z]\w*)(?P<at>\[)(?P<inner>\w+(?:, *\w+)+)\]",
        "`[` and `]` only index",
        ARGUMENTS,
        "{name}({inner})",
    ),
    Habit(r"\b(?P<name>[A-Z]\w*|std)(?P<at>::)(?=\w)", "a path is written with dots", "write `Box.new(x)`", "{name}."),
    Habit(r"(?P<at>::) *(?=[A-Z]\w*\b(?!\.))", "a type follows a single `:`", "write `(x : Int)`", ": "),
    Habit(
        rf"(?P<head>{OPERAND}) *(?P<at>::) *(?P<tail>{OPERAND}(?: *:: *{OPERAND})*)",
        NO_OPERATOR,
        CONS,
        "cons({head}, {tail})",
    ),
    Habit(r"^\w+ *: *(?P<at>number|string|boolean|int|str|float|bool)$", "`{at}` is not a type", NEEDS_TYPE),
    Habit(
        r"^\(?(?P<head>\w+) *(?P<at>:) *(?P<tail>[a-z_]\w+|_|\[.*\])\)?(?= ->|$)",
        "`:` states a type, and does not build a list",
        CONS,
        "cons({head}, {tail})",
    ),
    Habit(
        rf"\[(?P<head>{OPERAND}) *(?P<at>\|) *(?P<tail>{OPERAND})\]",
        "`|` does not build a list",
        CONS,
        "cons({head}, {tail})",
    ),
    Habit(r"\[[^\[\]|]+(?P<at>\|)(?![|>])", "`|` does not build a list", CONS),
    Habit(
        r"(?<![\[\w])(?<![-+*/] )(?P<low>\w+)(?P<at>\.\.)(?P<high>\w[\w.]*+(?:\(\w*\))?+)(?! *[-+*/(])",
        NO_OPERATOR,
        "`range(a, b)` lists the numbers from `a` up to, but without, `b`",
        "range({low}, {high})",
    ),
    Habit(r"(?P<at>\.\.=?)", NO_OPERATOR, "`range(a, b)` lists the numbers from `a` up to, but without, `b`"),
    Habit(r'(?<![%\w])(?P<at>\{) *"_*" *:.*', "a dictionary is not written like this", 'write `%{"a" => 1}`'),
    Habit(
        r"(?:^|(?<=[(\[{])|(?<=[,=>] )|(?<=\bdo ))(?P<at>:[a-z]\w*)",
        "there are no atoms such as `{at}`",
        "declare them as constructors, as in `type Light = red | green`; a `Result` is `ok(x)` or `err(e)`",
    ),
    # Operators
    Habit(
        rf"(?P<left>{PRODUCT}) *(?P<at>%) *(?P<right>-?{OPERAND})(?!\{{)",
        NO_OPERATOR,
        "the remainder is `mod(a, b)`",
        "mod({left}, {right})",
    ),
    Habit(
        r"(?P<at>\*\*|\^)",
        NO_OPERATOR,
        "multiply, as in `x * x`, or put `@extern math.pow` above `def pow(x : Float, y : Float) : Float`",
    ),
    Habit(r"(?P<at>//)(?= *(?:\d|\w$|\w+\)))", NO_OPERATOR, f"`/` on `Int` rounds down already, and {COMMENT}", "/"),
    Habit(r"(?P<at>//)", NO_OPERATOR, f"`/` on `Int` rounds down already, and {COMMENT}"),
    Habit(r"^[\w.]+ *(?P<at>/=)", NO_OPERATOR, "`a != b` tests that two values differ, and `x = x / 2` divides `x`"),
    Habit(r"(?P<at>/=|!==)", NO_OPERATOR, "`a != b` tests that two values differ", "!="),
    Habit(r"(?P<at>===)", NO_OPERATOR, "`a == b` tests that two values are equal", "=="),
    Habit(r"(?P<at><>)", NO_OPERATOR, "`++` joins strings and lists", "++"),
    Habit(r"(?<![\w)])(?P<at>!)(?!=) *", NO_OPERATOR, "negation is written `not x`", "not "),
    Habit(r"(?<= )(?P<at>and)(?= )", NO_OPERATOR, "write `a && b`", "&&"),
    Habit(r"(?<= )(?P<at>or)(?= )", NO_OPERATOR, "write `a || b`", "||"),
    Habit(r"(?<= )(?P<at>is(?: not)?)(?= )", NO_OPERATOR, "compare with `==` or `!=`, or use `case`"),
    Habit(
        r"^(?!.*\bfor\b|let .*\bin$).*?[\w)\]\"] (?P<at>(?:not )?in) ",
        NO_OPERATOR,
        "ask a `Dict` with `d.contains(key)`, and a list with `contains(xs, x)`, from `Data.List`",
    ),
    Habit(rf"\b(?P<head>fn *{BRACKETED}) *(?P<at>=>)", _ARROW, FN, "{head} ->"),
    Habit(
        rf"{START}(?P<left>{OPERAND}) *(?P<at>=>) *(?P<body>[^;]*?),?(?=$|;)",
        _ARROW,
        CASE,
        "{left} -> {body}",
        only_in_case=True,
    ),
    Habit(
        rf"{STARTS_VALUE}(?P<names>{NAME}|{BRACKETED}) *(?P<at>=>) *\{{ *return (?P<body>[^{{}};]+?);? *\}}",
        "`=>` does not make a function",
        FN,
        _function,
    ),
    Habit(rf"{STARTS_VALUE}(?:{NAME}|{BRACKETED}) *(?P<at>=>) *(?:\{{.*)?$", "`=>` does not make a function", FN),
    Habit(
        rf"{STARTS_VALUE}(?<!%\{{)(?P<names>{NAME}|\((?:[^()]|{BRACKETED})*\)) *(?P<at>=>) *(?P<body>{REST})",
        "`=>` does not make a function",
        FN,
        _function,
    ),
    Habit(r"^(?!.*%\{)(?P<left>[^=\"]+?|\"_*\") *(?P<at>=>) *(?P<body>.*?),?$", _ARROW, CASE, "{left} -> {body}"),
    Habit(
        rf"(?:^|(?<=\()|(?<=, ))(?P<name>(?![A-Z]){NAME}) (?P<at>[A-Z]\w*)",
        "`{name}` is followed by `{at}` with nothing to join them",
        "a type follows `:`, as in `x : Int`, and the arguments of a call go in parentheses",
        "{name} : {at}",
    ),
    # Words side by side, which come last because most of the above are that too
    Habit(rf"^(?:let )?(?P<at>{NAME})(?: +(?:\w+|\(.*?\)))+ = .*", "a function is declared with `def`", DEF),
    Habit(
        rf"(?:{STARTS_VALUE}|(?<=[-+*/<>&|] )|(?<=\bif )|(?<=\bcase )|(?<=\bassert )|(?<=\bnot ))(?P<name>{NAME}) "
        rf"(?P<at>(?!{KEYWORD}){OPERAND}(?: (?!{KEYWORD}){OPERAND})*+)",
        "`{name}` is followed by `{at}` with nothing to join them",
        CALL,
        _call,
    ),
)

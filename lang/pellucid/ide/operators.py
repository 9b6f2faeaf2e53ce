"""What each operator means, for a reader who points at it."""

from typing import NamedTuple


class Operator(NamedTuple):
    signature: str
    meaning: str


METHODS = {"!=": "eq", "==": "eq", "+": "add", "-": "sub", "*": "mul", "/": "div"} | dict.fromkeys(
    ("<", "<=", ">", ">="), "compare"
)
"""The operators that call a method of one of the prelude's classes, which documents them."""

BUILT_IN = {
    "++": Operator(
        "left ++ right",
        "Joins two strings, or two lists with one type of item: `[1] ++ [2, 3]` is `[1, 2, 3]`. "
        "`show(x)` makes a string of another value.",
    ),
    "|>": Operator(
        "x |> f(y)",
        "Makes the value on its left the first argument of the call on its right: `x |> f(y)` is `f(x, y)`, "
        "and `x |> f` is `f(x)`.",
    ),
    "&&": Operator(
        "(left : Bool) && (right : Bool)",
        "Whether both are true. The right side is computed only if the left is `true`.",
    ),
    "||": Operator(
        "(left : Bool) || (right : Bool)",
        "Whether either is true. The right side is computed only if the left is `false`.",
    ),
    "not": Operator("not (x : Bool)", "`true` for `false`, and `false` for `true`."),
    "->": Operator(
        "A -> B",
        "Between types, the type of a function from `A` to `B`. In a `fn` it follows the parameters, "
        "and in a `case` the pattern of a branch.",
    ),
    "?": Operator(
        "result?",
        "The value inside an `ok`. Given an `err`, the function that this stands in returns that error at once.",
    ),
    "&": Operator(
        "&x",
        "Lends a value for reading, so that its owner keeps it. Between two constraints, it asks for both.",
    ),
    "&mut": Operator("&mut x", "Lends a `mut` variable to a call that may change it."),
    "=": Operator(
        "name = value",
        "After `let` or `mut` it gives a new variable its value. Alone, it assigns to a `mut` variable, "
        "or to a field or element of one. `==` compares.",
    ),
    "=>": Operator("%{key => value}", "Pairs a key with its value in a `Dict`."),
    "|": Operator(
        "%{record | field: value}",
        "Makes a copy of a record in which some fields differ. In a `type`, it stands between the constructors.",
    ),
}

NEGATION = Operator("-x", "The negative of a number, or of a value of any type with a `Num` instance.")

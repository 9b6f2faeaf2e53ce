"""A function that is not total cannot reach a type by hiding behind a type variable."""

from programs import EQUAL, accepts, reports, table

INNER = "def inner(x : a, call : a -> Int) : Equal(call(x), call(x)) do refl end\n"

test_two_generic_layers = table(
    EQUAL + INNER,
    accepts(
        "the outer type mentions the value too",
        "def outer(y : a, call : a -> Int) : Equal(call(y), call(y)) do inner(y, call) end",
    ),
    accepts(
        "nothing can call it", "def same(x : a) : Equal(x, x) do refl end\ndef outer(y : a) : Unit do same(y); () end"
    ),
    accepts(
        "the caller knows nothing that could call it",
        "def outer(y : a) : Unit do inner(y, fn(_) -> 1 end); () end",
    ),
    reports(
        "no caller vouches for the value",
        "def outer(y : a, call : a -> Int, same : Equal(call, call)) : Unit do inner(y, call); () end",
        "not-total",
        "`y` may hold a function",
    ),
    reports(
        "the value comes from a call",
        "def outer(make : () -> a, call : a -> Int, same : Equal(call, call)) : Unit do inner(make(), call); () end",
        "not-total",
    ),
)

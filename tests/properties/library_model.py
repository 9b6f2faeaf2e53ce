"""What the operators, the prelude and the standard library should compute, said again in Python."""

import math
from fractions import Fraction
from functools import reduce

from model import BOOL, FLOAT, INT, NAT, STRING, A, B, Data, Type, source


def arrow(*types):
    return reduce(lambda result, parameter: Type("->", parameter, result), reversed(types))


def natural(count, zero="zero", succ="succ"):
    return reduce(lambda less, _: Data(succ, (less,)), range(count), Data(zero))


def count(number):
    return 1 + count(number.fields[0]) if number.fields else 0


def vector(items):
    return reduce(lambda rest, item: Data("vcons", (item, rest)), reversed(items), Data("vnil"))


def items(vector):
    return [vector.fields[0], *items(vector.fields[1])] if vector.fields else []


def whole(rounding):
    """Infinities and NaN raise an error here too, and the program is not used."""
    return lambda x: rounding(Fraction(x))


def mapped(f, value):
    return Data(value.name, (f(value.fields[0]),)) if value.name in ("some", "ok") else value


LIST_A, LIST_B, PAIR = Type("List", A), Type("List", B), Type("", A, B)
VEC_A, VEC_B = Type("Vec", A, 2), Type("Vec", B, 2)

# Each is a template, the types of its arguments and of its result, and its meaning.
FUNCTIONS = [
    *[
        row
        for number in (INT, FLOAT)
        for row in [
            ("({} + {})", number, number, number, lambda x, y: x + y),
            ("({} - {})", number, number, number, lambda x, y: x - y),
            ("({} * {})", number, number, number, lambda x, y: x * y),
            ("(-{})", number, number, lambda x: -x),
            ("show({})", number, STRING, source),
            ("({} < {})", number, number, BOOL, lambda x, y: x < y),
            ("({} >= {})", number, number, BOOL, lambda x, y: not x < y),
            ("({} != {})", number, number, BOOL, lambda x, y: x != y),
        ]
    ],
    ("({} / nonzero({}))", INT, INT, INT, lambda x, y: math.floor(Fraction(x, y or -3))),
    ("mod({}, nonzero({}))", INT, INT, INT, lambda x, y: x % (y or -3)),
    ("({} / to_float(nonzero({})))", FLOAT, INT, FLOAT, lambda x, y: x / float(y or -3)),
    ("to_float({})", INT, FLOAT, float),
    ("floor({})", FLOAT, INT, whole(math.floor)),
    ("round({})", FLOAT, INT, whole(lambda x: int(abs(x) + Fraction(1, 2)) * (-1 if x < 0 else 1))),
    ("(not {})", BOOL, BOOL, lambda x: not x),
    ("({} ++ {})", STRING, STRING, STRING, lambda x, y: x + y),
    ("string_length({})", STRING, INT, len),
    (
        "substring({}, {}, {})",
        STRING,
        INT,
        INT,
        STRING,
        lambda s, i, j: "".join(c for n, c in enumerate(s) if i <= n < j),
    ),
    ("({} ++ {})", LIST_A, LIST_A, LIST_A, lambda xs, ys: xs + ys),
    ("length({})", LIST_A, INT, len),
    ("sum({})", Type("List", INT), INT, sum),
    ("({} |> reverse)", LIST_A, LIST_A, lambda xs: xs[::-1]),
    ("map({}, {})", LIST_A, arrow(A, B), LIST_B, lambda xs, f: [f(x) for x in xs]),
    ("({} |> filter({}))", LIST_A, arrow(A, BOOL), LIST_A, lambda xs, keep: [x for x in xs if keep(x)]),
    ("fold({}, {}, {})", LIST_A, B, arrow(B, A, B), B, lambda xs, start, f: reduce(lambda b, a: f(b)(a), xs, start)),
    ("zip({}, {})", LIST_A, LIST_B, Type("List", PAIR), lambda xs, ys: list(zip(xs, ys, strict=False))),
    ("fmap({}, {})", arrow(A, B), Type("Option", A), Type("Option", B), mapped),
    ("fmap({}, {})", arrow(A, B), Type("Result", INT, A), Type("Result", INT, B), mapped),
    ("Nat.add({}, {})", NAT, NAT, NAT, lambda n, m: natural(count(n) + count(m))),
    ("Nat.mul({}, {})", NAT, NAT, NAT, lambda n, m: natural(count(n) * count(m))),
    ("Nat.to_int({})", NAT, INT, count),
    ("Fin.to_int({})", Type("Fin", 3), INT, count),
    ("Fin.weaken({})", Type("Fin", 2), Type("Fin", 3), lambda i: i),
    ("Vec.at({}, {})", VEC_A, Type("Fin", 2), A, lambda v, i: items(v)[count(i)]),
    ("Vec.tail({})", Type("Vec", A, 3), VEC_A, lambda v: v.fields[1]),
    ("Vec.append({}, {})", Type("Vec", A, 1), VEC_A, Type("Vec", A, 3), lambda v, w: vector(items(v) + items(w))),
    ("Vec.replicate(2, {})", A, VEC_A, lambda x: vector([x, x])),
    ("Vec.map({}, {})", VEC_A, arrow(A, B), VEC_B, lambda v, f: vector([f(x) for x in items(v)])),
    ("Vec.to_list({})", VEC_A, LIST_A, items),
    ("evaluate({})", Type("Term", A), A, lambda term: evaluate(term)),
]

HELPERS = """
@total
def nonzero(n : Int) : Int do if n == 0 do -3 else n end end
@total
def evaluate(term : Term(t)) : t do
  case term do num(n) -> n; yes -> true; null(inner) -> evaluate(inner) == 0; quote(x) -> x end
end
"""


def evaluate(term):
    if term.name == "null":
        return evaluate(term.fields[0]) == 0
    return term.name == "yes" or term.fields[0]


def fits(general, type, known):
    """Whether `a` and `b` can be chosen to make one type the other. The choices go into `known`."""
    if general in (A, B):
        return known.setdefault(general.name, type) == type
    if not isinstance(general, Type):
        return general == type
    alike = general.name == type.name and len(general.arguments) == len(type.arguments)
    return alike and all(fits(*pair, known) for pair in zip(general.arguments, type.arguments, strict=True))

"""A value or a type that is printed can be read back, and is then the same."""

import re

from hypothesis import event, given, note, settings
from hypothesis import strategies as st
from model import FLOAT, INT, STRING, World, build, source

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.source import Source
from programs import EQUAL, VEC, Cells

RANDOMS = st.randoms(use_true_random=True)
LEAVES = {
    INT: st.integers() | st.integers(-(10**90), 10**90),
    FLOAT: st.floats(allow_nan=False, allow_infinity=False),
    STRING: st.text(max_size=8) | st.text('\\"\n\r\t\0{}#u\x7f\u2028\u202e\ufeff', max_size=8),
}


@settings(max_examples=settings().max_examples // 4)
@given(RANDOMS, st.data())
def test_a_value_and_its_type_read_back(random, data):
    world = World(random)

    def value_of(type, depth):
        if type in LEAVES:
            event(type.name)
            return data.draw(LEAVES[type])
        name, fields = world.constructor(type, depth)
        event("record" if name.startswith("%") else "other data")
        return build(name, [value_of(each, depth - 1) for each in fields])

    cells = Cells(world.text)
    for _ in range(3):
        type = world.type(2, leaves=[FLOAT, STRING] * 2)
        note(written := f"let original : {type} = {source(value_of(type, 3))}")
        first = cells.run(f"{written}\n[original]")
        note(again := f"let again : {first.type} = {first.text}")
        second = cells.run(f"{again}\nassert again == [original]\nagain")
        assert (second.text, second.type) == (first.text, first.type)


PREAMBLE = f"""{VEC}{EQUAL}
type Tag({{a : Type}}, x : a) = tag
type Curve(f : Int -> Int) = curve
record Point do x : Int; y : Int end
constraint Sized(t) do size : t -> Int end
"""
TEMPLATES = {
    "Type": [
        *["Int", "Unit", "Type", "Point", "some Sized", "Vec(Int, 9)", "Tag(())", "Tag(-0.0)"],
        *["List(<Type>)", "(<Type>, <Type>)", "Vec(<Type>, <Nat>)", "((<Type>) -> <Type>)", "(() -> <Type>)"],
        *[
            "((<Type>, <Type>) -> <Type>)",
            "([Eq(<Type>)] -> <Type>)",
            "((&Array(Int)) -> List(<Type>))",
            "Tag(<Type> -> Int)",
            "Tag(<Float>)",
        ],
        *[
            f"({opening}<@{kind}> : {kind}{closing} -> <Type>)"
            for kind in ("Type", "Nat", "Int")
            for opening, closing in ("()", "{}", ("(0 ", ")"))
        ],
        *["Tag(<Int>)", "Tag(<Bool>)", "Tag(<String>)", "Equal(<Int>, <Int>)", "Tag((<Int>, <Bool>))", "Tag(<Point>)"]
        * 2,
        *["Tag(<List(Int)>)", "Curve(fn(<@Int>) -> <Int> end)", "if <Bool> do <Type> else <Type> end"],
    ],
    "Nat": [
        "0",
        "2",
        "succ(<Nat>)",
        "add(<Nat>, <Nat>)",
        "case (<Nat> : Nat) do zero -> succ(<Nat>); succ(<@Nat>) -> <Nat> end",
    ],
    "Int": [
        *[
            "2",
            "-3",
            "(-<Int>)",
            "mod(<Int>, <Int>)",
            "<Point>.x",
            "case <List(Int)> do [] -> <Int>; cons(<@Int>, _) -> <Int> end",
            "do let m = <Int>; m * <Int> end",
            "(fn(<@Int> : Int) -> <Int> end)(3)",
            "sum(<List(Int)>)",
            "string_length(<String>)",
        ],
        *[f"(<Int> {sign} <Int>)" for sign in "+-*/"],
        *["if <Bool> do <Int> else <Int> end", "compare(<Int>, <Int>)"],
    ],
    "Bool": [
        *["true", "(not <Bool>)", "(<Bool> && <Bool>)", "(<Bool> || <Bool>)", "(<Bool> == <Bool>)"],
        *[f"(<{kind}> {sign} <{kind}>)" for kind in ("Int", "String") for sign in ("==", "!=", "<", ">=")],
    ],
    "Float": ["1.5", "-2.0e-9", "(-<Float>)", "to_float(<Int>)", *[f"(<Float> {sign} <Float>)" for sign in "+-*/"]],
    "String": ['"a\\n\\""', "(<String> ++ <String>)", "show(<Int>)"],
    "Point": ["%Point{x: 1, y: -2}", "%Point{x: <Int>, y: <Int>}", "%{<Point> | y: <Int>}"],
    "List(Int)": ["[1]", "[<Int>, <Int>]", "cons(<Int>, <List(Int)>)", "(<List(Int)> ++ <List(Int)>)"],
}
"""`<K>` is an expression of type `K`, and `<@K>` binds a variable of that type for the rest of the template."""

FREE = {"t": "Type", "n": "Nat", "i": "Int", "j": "Int", "b": "Bool", "w": "String", "p": "Point", "l": "List(Int)"}


def written(random, kind, scope, depth):
    if depth == 0 or random.randrange(6) == 0:
        closed = [each for each in TEMPLATES[kind] if "<" not in each]
        return random.choice([name for name in scope if scope[name] == kind] * 3 + closed)
    inner = dict(scope)

    def filled(slot):
        if not slot[1]:
            return written(random, slot[2], inner, depth - 1)
        inner[name := random.choice(["i", "j", "n", "t", "i1"])] = slot[2]
        return name

    return re.sub(r"<(@?)([A-Z][\w()]*)>", filled, random.choice(TEMPLATES[kind]))


def type_in_goal(cells, text):
    """What the report of a hole says the type of `it` is."""
    events = []
    cells.session.execute(Source("cell", text), show=events.append)
    goal = next(each.explanation for each in events if isinstance(each, Diagnostic) and each.code == "hole")
    return next(each.type for each in goal.variables if each.name == "it")


def has_no_spelling(printed, refusal):
    """The three kinds of computed type that the manual says cannot be typed back in."""
    if refusal.code in ("missing-cases", "unreachable-branch"):
        return printed.count("case ") > 1
    if "takes all its arguments at once" in refusal.message:
        return "-> &Array" in printed
    return refusal.message == f"expected `{printed}`, found `{printed}`" and bool(re.search(r"\[Eq.* [=!]= ", printed))


@given(RANDOMS)
def test_a_type_reads_back(random):
    """The type comes from a call, so arguments have been put under its binders, which must not capture them."""
    cells, parameters = Cells(PREAMBLE), ", ".join(f"{name} : {kind}" for name, kind in FREE.items())
    for _ in range(3):
        note(make := f"def make({parameters}) : Option({written(random, 'Type', FREE, 4)}) do none end")
        arguments = ", ".join(written(random, kind, FREE, random.randrange(2)) for kind in FREE.values())
        note(start := f"def use({parameters}) : Unit do let it = make({arguments})")
        note(printed := type_in_goal(cells, f"{make}\n{start}; ?goal end"))
        try:
            cells.run(f"{start}; let again : {printed} = it; () end")
        except Failure as failure:
            if not has_no_spelling(printed, failure.diagnostics[0]):
                raise
            event("has no spelling")

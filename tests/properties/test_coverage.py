"""What the checker says of a `case` agrees with trying every small value on its branches."""

import ast
import re
from itertools import islice, product

from hypothesis import assume, event, given, note, settings
from hypothesis import strategies as st
from model import ANYTHING, BOOL, CONSTANTS, FLOAT, INT, STRING, Pattern, Type, World, build, source

from programs import run

DEPTH, MOST_VALUES = 3, 400
UNNAMED = {INT: [2, 3], FLOAT: [1.0, 2.0], STRING: ["1", "2"]}
LENGTHS = range(2 * DEPTH + 1)
SHARING_AN_INDEX = [Type("Vec", BOOL, "n"), Type("Vec", Type(""), "n"), Type("Fin", "n"), Type("Chain", "n")]


def values(world, type, depth):
    """One of each kind that patterns of this depth can tell apart, or too many."""
    if type in CONSTANTS:
        return [*UNNAMED[type], *CONSTANTS[type]][: None if depth > 0 else 1]
    found = (
        build(name, chosen)
        for name, fields in world.constructors(type)
        for chosen in product(*[values(world, each, depth - 1) for each in fields])
    )
    return list(islice(found, MOST_VALUES + 1 if depth > 0 else 1))


def subject(world):
    """A type as it is written, and the types that its variable lets it be."""
    random = world.random
    form = random.randrange(6)
    if form == 0:
        type = Type("", *random.choices(SHARING_AN_INDEX, k=2))
        return type, [type.given({"n": n}) for n in LENGTHS]
    if form == 1:
        return Type("", *[Type("Term", Type("t"))] * 2), [Type("", *[Type("Term", t)] * 2) for t in (INT, BOOL, STRING)]
    type = Type("Result", Type("Void"), world.type(1)) if form == 2 else world.type(2)
    return type, [type]


def pattern_of(text):
    """Read a pattern that the checker wrote."""

    def read(node):
        match node:
            case ast.Name("_"):
                return ANYTHING
            case ast.Name(name):
                return Pattern(name, [], text)
            case ast.Tuple(items):
                return Pattern("", [read(each) for each in items], text)
            case ast.Call(ast.Name(name), [ast.Dict(keys, items)]):
                fields = {key.id: read(item) for key, item in zip(keys, items, strict=True)}
                return Pattern(f"%{name}", [fields.get(each, ANYTHING) for each in ("f0", "f1")], text)
            case ast.Call(ast.Name(name), items):
                return Pattern(name, [read(each) for each in items], text)
        return Pattern(ast.literal_eval(node), [], text)

    return read(ast.parse(re.sub(r"%(\w+){", r"\1({", text).replace("}", "})"), mode="eval").body)


def taken(branches, value, guards):
    fitting = (
        at for at, (pattern, guarded) in enumerate(branches) if guards >= guarded and pattern.match(value) is not None
    )
    return next(fitting, None)


def check(world, written, branches, samples):
    """Compare one `case` with its values, and give the patterns that it is said to miss."""
    lines = [f"{pattern.text}{' when g' * guarded} -> {at}" for at, (pattern, guarded) in enumerate(branches)]
    head = f"{world.text}def which(x : {written}, g : Bool) : Int do case x do\n"
    tried = [(*each, g) for each in world.random.sample(samples, min(len(samples), 8)) for g in (False, True)]
    calls = [f"println(which(({source(value)} : {type}), {source(g)}))" for type, value, g in tried]
    note(program := head + "\n".join([*lines, "end end", *calls]))
    outcome, values = run(program), [value for _, value in samples]
    unmatched = [value for value in values if taken(branches, value, False) is None]
    errors = [each for each in outcome.diagnostics if each.severity == "error"]
    assert [each.code for each in errors] == ["missing-cases"] * bool(unmatched), [each.message for each in errors]
    if unmatched:
        event("misses a case")
        missing = [pattern_of(each) for each in errors[0].patterns]
        for pattern in missing:
            matched = [value for value in values if pattern.match(value) is not None]
            assert matched, f"no value is {pattern.text}"
            # A lone `_` stands for the constants that no branch names.
            assert written in CONSTANTS or all(value in unmatched for value in matched), f"{pattern.text} is covered"
        return missing
    assert outcome.output.split() == [str(taken(branches, value, g)) for _, value, g in tried]
    warned = {program[len(head) : each.span.start].count("\n") for each in outcome.diagnostics}
    unreached = {
        at
        for at, (pattern, _) in enumerate(branches)
        if not any(pattern.match(value) is not None and taken(branches, value, False) >= at for value in values)
    }
    event("has a branch that no value reaches" if unreached else "needs every branch")
    # A branch that only a value of an empty type could reach, as `fsucc(_)` for `Fin(1)`, may be left in peace.
    assert warned <= unreached if re.search("Fin|Void", str(written)) else warned == unreached
    return []


@settings(max_examples=settings().max_examples // 2)
@given(st.randoms(use_true_random=True))
def test_coverage_agrees_with_enumeration(random):
    world = World(random)
    written, types = subject(world)
    samples = [(type, value) for type in types for value in values(world, type, DEPTH)]
    assume(len(samples) <= MOST_VALUES)
    event("indexed" if re.search("Vec|Fin|Chain|Term", str(written)) else "not indexed")

    def branch():
        pattern = world.pattern(random.choice(types[:4]), DEPTH)
        # What is quoted has an unknown type.
        return branch() if "(t)" in str(written) and re.search(r"quote\([^_]", pattern.text) else (pattern, guarded())

    def guarded():
        return random.randrange(5) == 0

    branches = [branch() for _ in range(random.randint(1, 4))]
    if missing := check(world, written, branches, samples):
        # Follow the advice, which reaches a full `case` with no `_` more often than chance would.
        check(world, written, branches + [(each, False) for each in missing] + [branch()], samples)

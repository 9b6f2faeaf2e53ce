"""Types, values and patterns as plain Python, with random data declarations. Nothing here uses the compiler.

A value is a Python number, string, bool, tuple, list or function, or `Data`. An index is an int, or a type.
"""

from dataclasses import dataclass
from typing import NamedTuple

IMPORTS = """
import Data.Nat, open: [Nat, zero, succ]
import Data.Fin, open: [Fin, fzero, fsucc]
import Data.Vec, open: [Vec, vnil, vcons]
type Void
type Term(t : Type) = num(Int) : Term(Int) | yes : Term(Bool) | null(Term(Int)) : Term(Bool) | quote(t) : Term(t)
"""


class Type:
    def __init__(self, name, *arguments):
        self.name, self.arguments = name, arguments

    def __eq__(self, other):
        return repr(self) == repr(other)

    def __hash__(self):
        return hash(repr(self))

    def __repr__(self):
        if self.name == "->":
            return "(({}) -> {})".format(*self.arguments)
        inside = ", ".join(map(str, self.arguments))
        return f"{self.name}({inside})" if self.arguments else self.name or "Unit"

    def given(self, known):
        """With its variables replaced."""
        arguments = [each.given(known) if isinstance(each, Type) else known.get(each, each) for each in self.arguments]
        return known.get(self.name) or Type(self.name, *arguments)

    def within(self):
        return [self, *(part for each in self.arguments if isinstance(each, Type) for part in each.within())]


INT, FLOAT, STRING, BOOL, UNIT, NAT, A, B = map(Type, ["Int", "Float", "String", "Bool", "", "Nat", "a", "b"])
CONSTANTS = {INT: [-1, 0, 1], FLOAT: [0.0, -1.5], STRING: ["", "0"]}
"""Those that patterns name."""


@dataclass(frozen=True)
class Data:
    """A record's name starts with `%`."""

    name: str
    fields: tuple = ()


def build(name, fields):
    if name in ("nil", "cons"):
        return [fields[0], *fields[1]] if fields else []
    return {"": tuple(fields), "true": True, "false": False}.get(name, Data(name, tuple(fields)))


def parts(value):
    """The inverse of `build`. A constant is its own name."""
    if isinstance(value, list):
        return ("cons", (value[0], value[1:])) if value else ("nil", ())
    if isinstance(value, Data):
        return value.name, value.fields
    if isinstance(value, bool):
        return str(value).lower(), ()
    return ("", value) if isinstance(value, tuple) else (value, ())


def applied(name, texts):
    if name.startswith("%"):
        return f"{name}{{{', '.join(f'f{at}: {text}' for at, text in enumerate(texts))}}}"
    return f"{name}({', '.join(texts)})" if texts or not name else name


def source(value):
    if isinstance(value, str):
        escapes = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", '"': '\\"'}
        return '"' + "".join(escapes.get(c, c if c.isprintable() else f"\\u{{{ord(c):x}}}") for c in value) + '"'
    if isinstance(value, float):
        digits, e, exponent = repr(value).partition("e")
        return f"{digits}{'' if '.' in digits else '.0'}e{int(exponent)}" if e else digits
    if isinstance(value, list):
        return f"[{', '.join(map(source, value))}]"
    name, fields = parts(value)
    return applied(str(name), [source(each) for each in fields])


class Pattern(NamedTuple):
    """`inner` is None for a variable or `_`."""

    name: object
    inner: list | None
    text: str

    def match(self, value):
        """What it binds, or None."""
        if self.inner is None:
            return {self.name: value}
        name, fields = parts(value)
        if name != self.name:
            return None
        found = [each.match(field) for each, field in zip(self.inner, fields, strict=False)]
        return None if None in found else {name: value for each in found for name, value in each.items()}


ANYTHING = Pattern("_", None, "_")


class World:
    """Some declared types. The first constructor of each is not recursive, so each has values."""

    def __init__(self, random):
        self.random, self.declared, self.text = random, {}, IMPORTS
        for number in range(random.randint(1, 3)):
            self.declare(number)
        # Each is how much it adds to the index, and its fields.
        self.steps = [
            (random.randint(1, 2), random.choice([[], [BOOL]]) + [Type("Chain", "n")] * random.randint(0, 1))
            for _ in range(random.randint(1, 2))
        ] + [(1, [Type("Chain", "n")])]
        self.text += "type Chain(n : Nat) = start : Chain(0)"
        for at, (step, fields) in enumerate(self.steps):
            self.text += f" | {applied(f'link{at}', list(map(str, fields)))} : Chain({'succ(' * step}n{')' * step})"
        self.text += "\n"

    def declare(self, number):
        random, generic = self.random, [A] * self.random.randrange(2)
        own, header = Type(f"D{number}", *generic), f"D{number}" + "(a : Type)" * len(generic)

        def fields(least, *more):
            return [random.choice([self.type(1, plain=True), *generic, *more]) for _ in range(random.randint(least, 2))]

        if random.randrange(3) == 0:
            constructors = [(f"%{own.name}", fields(1))]
            body = f"record {header} do {'; '.join(f'f{at} : {t}' for at, t in enumerate(constructors[0][1]))} end"
        else:
            constructors = [(f"c{number}{at}", fields(0, *[own][:at])) for at in range(random.randint(1, 3))]
            body = f"type {header} = " + " | ".join(applied(name, list(map(str, ts))) for name, ts in constructors)
        self.declared[own.name] = (len(generic), constructors)
        self.text += f"@derive Eq, Ord, Show\n{body}\n"

    def type(self, depth, leaves=(), plain=False):
        """One with values. A plain one has `Eq` and `Ord`."""
        random = self.random
        if depth <= 0 or random.randrange(4) == 0:
            return random.choice([INT, INT, BOOL, BOOL, STRING, UNIT, NAT, *([] if plain else [FLOAT]), *leaves])
        shapes = [("", 2), ("", 3), ("List", 1), ("Option", 1), ("Result", 2)]
        shapes += [(name, count) for name, (count, _) in self.declared.items()] * 2
        shapes += [] if plain else [("Vec", 1), ("Fin", 0), ("Chain", 0), ("Term", 1)]
        name, count = random.choice(shapes)
        index = [random.randint(name == "Fin", 3)] if name in ("Vec", "Fin", "Chain") else []
        return Type(name, *[self.type(depth - 1, leaves, plain) for _ in range(count)], *index)

    def constructors(self, type):
        """Those that its indices allow, each with the types of its fields. None if it is not data."""
        match type.name, *type.arguments:
            case "", *items:
                return [("", items)]
            case "List", item:
                return [("nil", []), ("cons", [item, type])]
            case "Option", item:
                return [("none", []), ("some", [item])]
            case "Result", error, item:
                return [("err", [error]), ("ok", [item])]
            case "Vec", item, n:
                return [("vcons", [item, Type("Vec", item, n - 1)])] if n else [("vnil", [])]
            case "Fin", n:
                return [("fzero", []), ("fsucc", [Type("Fin", n - 1)])] if n else []
            case "Term", item:
                special = {INT: [("num", [INT])], BOOL: [("yes", []), ("null", [Type("Term", INT)])]}
                return [("quote", [item]), *special.get(item, [])]
            case "Chain", n:
                links = [(at, n - step, fields) for at, (step, fields) in enumerate(self.steps) if step <= n]
                return [(f"link{at}", [t.given({"n": m}) for t in ts]) for at, m, ts in links] or [("start", [])]
            case name, *arguments if name in self.declared:
                known = dict(zip("a", arguments, strict=False))
                return [(name, [each.given(known) for each in fields]) for name, fields in self.declared[name][1]]
        simple = {"Bool": [("false", []), ("true", [])], "Nat": [("zero", []), ("succ", [NAT])], "Void": []}
        return simple.get(type.name)

    def constructor(self, type, depth):
        """One that has values, and that ends the recursion when there is no depth left."""
        possible = [each for each in self.constructors(type) if Type("Fin", 0) not in each[1]]
        return self.random.choice(possible) if depth > 0 else possible[0]

    def order(self, type, value):
        """A key that sorts as the prelude's and the derived `Ord` do."""
        if not (constructors := self.constructors(type)):
            return value
        name, fields = parts(value)
        at = [each for each, _ in constructors].index(name)
        return (at, *map(self.order, constructors[at][1], fields))

    def pattern(self, type, depth, variable=lambda _: ANYTHING):
        random, constructors = self.random, self.constructors(type)
        if depth <= 0 or random.randrange(depth + 3) == 0 or not (constructors or type in CONSTANTS):
            return variable(type)
        if not constructors:
            constant = random.choice(CONSTANTS[type])
            return Pattern(constant, [], source(constant))
        name, fields = random.choice(constructors)
        inner = [self.pattern(each, depth - 1, variable) for each in fields]
        texts = [each.text for each in inner]
        text = applied(name, texts)
        if random.randrange(2):
            if name in ("nil", "vnil", "zero"):
                text = "0" if name == "zero" else "[]"
            elif name == "succ" and texts[0].isdigit():
                text = str(int(texts[0]) + 1)
            elif name in ("cons", "vcons") and texts[1].startswith("["):
                text = f"[{texts[0]}, {texts[1][1:]}"
            elif name.startswith("%"):
                text = f"{name}{{{', '.join([f'f{at}: {t}' for at, t in enumerate(texts) if t != '_'][::-1])}}}"
        return Pattern(name, inner, text)

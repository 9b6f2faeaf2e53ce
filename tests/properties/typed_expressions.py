"""Random well-typed expressions, each with its meaning: a Python function from the variables' values to its own."""

import operator
from collections import Counter
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from library_model import FUNCTIONS, arrow, fits
from model import BOOL, FLOAT, INT, STRING, A, B, Pattern, Type, World, applied, build, source

# Few, so that they shadow each other; and such as the generated Python might want for itself.
NAMES = ["x", "y", "x_1", "x1", "lambda", "pass", "len", "tuple", "result", "é"]
LITERALS = {
    INT: [0, 1, 2, 3, -1, -7, 10, 2**64],
    FLOAT: [0.0, -0.0, 0.1, 2.5, -0.5, -3.0, 1e22, 1e308, 5e-324],
    STRING: ["", "0", "abc", 'é"\\', "{0}\n", "😀'"],
}
CHARACTERS = ["'a'", "'é'", r"'\''", "'#'"]
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}


class TooLarge(Exception):
    """The program is not worth running."""


class Expression(NamedTuple):
    text: str
    value: Callable


def call(function, *arguments):
    for each in arguments:
        function = function(each)
    return function


def curried(arity, function):
    return function() if arity == 0 else lambda x: curried(arity - 1, lambda *rest: function(x, *rest))


class Expressions:
    """A `scope` has the type of each variable. `used` counts the forms that were written."""

    def __init__(self, random, total):
        self.random, self.total, self.world = random, total, World(random)
        self.used, self.printed, self.steps, self.numbers = Counter(), [], 0, count()
        self.forms = [self.variable, self.library, self.library, self.literal, self.let, self.case, self.case]
        self.forms += [self.conditional, self.application, self.comparison, self.record]
        self.forms += [self.shorthand] if total else [self.shorthand, self.effect, self.loop]

    def type(self, scope, depth=1):
        if scope and self.random.randrange(3) == 0:
            return self.random.choice(list(scope.values()))
        if self.random.randrange(5) == 0:
            return arrow(*[self.type(scope, 0) for _ in range(self.random.randint(2, 3))])
        return self.world.type(depth)

    def expression(self, type, scope, depth):
        forms = self.random.sample(self.forms, len(self.forms)) if depth > 0 else [self.variable, self.literal]
        form, (text, value) = next((form, found) for form in forms if (found := form(type, scope, depth - 1)))
        self.used[form.__name__] += 1

        def counted(env):
            self.steps += 1
            result = value(env)
            size = (
                result.bit_length()
                if isinstance(result, int)
                else len(result)
                if type.name in ("List", "String")
                else 0
            )
            if self.steps > 5000 or size > 300:
                raise TooLarge
            return result

        return Expression(text, counted)

    def inferred(self, type, scope, depth):
        """For a place that expects no type in particular."""
        text, value = self.expression(type, scope, depth)
        return Expression(text if text in scope or type in (*LITERALS, BOOL) else f"({text} : {type})", value)

    def filled(self, template, arguments, meaning):
        text = template.format(*[each.text for each in arguments])
        return Expression(text, lambda env: meaning(*[each.value(env) for each in arguments]))

    def variable(self, type, scope, _):
        if names := [name for name in scope if scope[name] == type]:
            name = self.random.choice(names)
            return Expression(name, lambda env: env[name])

    def literal(self, type, scope, depth):
        if type in LITERALS:
            constant = self.random.choice(LITERALS[type])
            return Expression(source(constant), lambda _: constant)
        if type.name == "->":
            return self.function(type, scope, depth)
        if type.name == "List" and depth > -2:
            items = [self.expression(type.arguments[0], scope, depth - 1) for _ in range(self.random.randrange(4))]
            return self.filled(f"[{', '.join(['{}'] * len(items))}]", items, lambda *values: list(values))
        name, types = self.world.constructor(type, depth + 2)
        fields = [self.expression(each, scope, depth) for each in types]
        text = applied(name, [each.text for each in fields])
        return Expression(text, lambda env: build(name, [each.value(env) for each in fields]))

    def function(self, type, scope, depth):
        parameters = {}
        for name in self.random.sample(NAMES, self.random.randint(1, 3)):
            if type.name == "->":
                parameters[name], type = type.arguments
        body = self.expression(type, scope | parameters, depth + (depth >= 0))
        return Expression(f"fn({', '.join(parameters)}) -> {body.text} end", self.closure(parameters, body))

    def closure(self, names, body):
        return lambda env: curried(len(names), lambda *values: body.value(env | dict(zip(names, values, strict=True))))

    def library(self, type, scope, depth):
        for row in self.random.sample(FUNCTIONS, len(FUNCTIONS)):
            # Those that can give any type would crowd out the rest.
            if fits(row[-2], type, known := {}) and (row[-2] not in (A, B) or self.random.randrange(5) == 0):
                return self.library_call(row, {"a": self.type(scope), "b": self.type(scope)} | known, scope, depth)

    def library_call(self, row, known, scope, depth):
        template, *parameters, _, meaning = row
        return self.filled(template, [self.inferred(each.given(known), scope, depth) for each in parameters], meaning)

    def comparison(self, type, scope, depth):
        compared, sign = self.world.type(2, plain=True), self.random.choice(list(COMPARISONS))

        def key(value):
            return self.world.order(compared, value)

        if type == BOOL:
            sides = [self.inferred(compared, scope, depth) for _ in "lr"]
            return self.filled(f"({{}} {sign} {{}})", sides, lambda x, y: COMPARISONS[sign](key(x), key(y)))
        if type.name == "List" and type.arguments[0] in (INT, STRING, BOOL):
            return self.filled("sort({})", [self.inferred(type, scope, depth)], sorted)

    def conditional(self, type, scope, depth):
        test, yes, no = [self.expression(each, scope, depth) for each in (BOOL, type, type)]
        if type == BOOL and self.random.randrange(3):
            if self.random.randrange(2):
                return Expression(f"({test.text} && {yes.text})", lambda env: test.value(env) and yes.value(env))
            return Expression(f"({test.text} || {no.text})", lambda env: test.value(env) or no.value(env))
        text = f"if {test.text} do {yes.text} else {no.text} end"
        return Expression(text, lambda env: (yes if test.value(env) else no).value(env))

    def shorthand(self, type, scope, depth):
        """These fit any type, and would crowd out the rest if each were a form of its own."""
        forms = [self.further_test, self.alternatives, self.parameter_pattern, self.binding]
        form = self.random.choice(forms if self.total else [*forms, self.local_function, self.early_exit])
        self.used[form.__name__] += 1
        return form(type, scope, depth)

    def further_test(self, type, scope, depth):
        first, second, *ways = [self.expression(each, scope, depth - 1) for each in (BOOL, BOOL, type, type, type)]
        text = "if {} do {} elif {} do {} else {} end".format(*[e.text for e in (first, ways[0], second, *ways[1:])])
        return Expression(text, lambda env: ways[0 if first.value(env) else 1 if second.value(env) else 2].value(env))

    def alternatives(self, type, scope, depth):
        letter, *listed = self.random.choices(CHARACTERS, k=3)
        yes, no = [self.expression(type, scope, depth) for _ in "yn"]
        text = f"case {letter} do\n{' | '.join(listed)} -> {yes.text}\n_ -> {no.text}\nend"
        return Expression(text, (yes if letter in listed else no).value)

    def parameter_pattern(self, type, scope, depth):
        names = {name: self.type(scope) for name in self.random.sample(NAMES, 2)}
        parts = [self.expression(each, scope, depth - 1) for each in names.values()]
        body = self.expression(type, scope | names, depth)
        pattern, types, given = [", ".join(map(str, each)) for each in (names, names.values(), [p.text for p in parts])]
        text = f"do\ndef local(({pattern}) : ({types})) : {type} do {body.text} end\nlocal(({given}))\nend"
        return Expression(text, lambda env: call(self.closure(names, body)(env), *[each.value(env) for each in parts]))

    def binding(self, type, scope, depth):
        """With a `bind` of its own, which only hands the value on."""
        name, bound = self.random.choice(NAMES), self.type(scope)
        action, rest = self.expression(bound, scope, depth), self.expression(type, scope | {name: bound}, depth)
        bind = f"def bind(value : {bound}, next : ({bound}) -> {type}) : {type} do next(value) end"
        text = f"do\n{bind}\n{name} <- ({action.text})\n{rest.text}\nend"
        return Expression(text, lambda env: rest.value(env | {name: action.value(env)}))

    def local_function(self, type, scope, depth):
        name, turns = self.random.choice(NAMES), self.random.randrange(3)
        start, step = self.expression(type, scope, depth), self.expression(type, scope | {name: type}, depth)

        def value(env):
            result = start.value(env)
            for _ in range(turns):
                result = step.value(env | {name: result})
            return result

        body = f"if turns == 0 do {name} else again(turns - 1, {step.text}) end"
        local = f"def again(turns : Int, {name} : {type}) : {type} do {body} end"
        return Expression(f"do\n{local}\nagain({turns}, {start.text})\nend", value)

    def early_exit(self, type, scope, depth):
        skips, found, otherwise = [self.expression(each, scope, depth) for each in (BOOL, type, type)]
        jump = self.random.choice(["break", "continue"])
        loop = f"for _ in [()] do if {skips.text} do {jump} end; return ({found.text}) end"
        text = f"do\ndef leaving() : {type} do {loop}; {otherwise.text} end\nleaving()\nend"
        return Expression(text, lambda env: (otherwise if skips.value(env) else found).value(env))

    def let(self, type, scope, depth, rest=None):
        name, bound = self.random.choice(NAMES), self.type(scope)
        self.used["shadowing"] += name in scope
        value = self.expression(bound, scope, depth)
        body = (rest or self.expression)(type, scope | {name: bound}, depth)
        text = f"do\nlet {name} : {bound} = {value.text}\n{body.text}\nend"
        return Expression(text, lambda env: body.value(env | {name: value.value(env)}))

    def branch(self, matched, type, scope, depth, last, rest):
        bound = {}

        def variable(type):
            # Later code asks for values of the types in scope, and `Fin(0)` has none.
            names = [] if type == Type("Fin", 0) else NAMES
            name = self.random.choice([each for each in [*names, "_"] if each not in bound])
            bound.update({} if name == "_" else {name: type})
            return Pattern(name, None, name)

        pattern = self.world.pattern(matched, 0 if last else 3, variable)
        guard = not last and self.random.randrange(3) == 0 and self.expression(BOOL, scope | bound, depth)
        self.used["guard"] += bool(guard)
        self.used["nested pattern"] += any(each.inner for each in pattern.inner or [])
        return pattern, guard, rest(type, scope | bound, depth)

    def case(self, type, scope, depth, rest=None):
        matched = self.type(scope, 2)
        subject, rest = self.inferred(matched, scope, depth), rest or self.expression
        lasts = [False] * self.random.randint(1, 2) + [True]
        branches = [self.branch(matched, type, scope, depth, last, rest) for last in lasts]

        def value(env):
            found = subject.value(env)
            for pattern, guard, body in branches:
                if (bound := pattern.match(found)) is not None and (not guard or guard.value(env | bound)):
                    return body.value(env | bound)

        lines = [f"{p.text}{f' when {guard.text}' if guard else ''} -> {body.text}" for p, guard, body in branches]
        return Expression("\n".join([f"case {subject.text} do", *lines, "end"]), value)

    def application(self, type, scope, depth):
        """Of a variable if one fits, and to as many arguments as it takes to reach the type."""
        ways = [way for each in scope.values() if (way := self.arguments_for(each, type))]
        parameters = self.random.choice(ways or [[self.type(scope) for _ in range(self.random.randint(1, 2))]])
        function = self.inferred(arrow(*parameters, type), scope, 0 if ways else depth)
        self.used["partial application"] += type.name == "->"
        for each in parameters:
            function = self.filled("{}({})", [function, self.expression(each, scope, depth)], call)
        return function

    def arguments_for(self, function, result):
        parameters = []
        while function != result and function.name == "->":
            parameter, function = function.arguments
            parameters.append(parameter)
        return parameters if function == result else None

    def record(self, type, scope, depth):
        for name, (generic, [(constructor, _), *_]) in self.world.declared.items():
            whole = type if type.name == name else Type(name, *[type] * generic)
            fields = self.world.constructors(whole)[0][1]
            at = self.random.randrange(len(fields) or 1)
            if constructor.startswith("%") and whole == type:
                return self.filled(
                    f"%{{{{{{}} | f{at}: {{}}}}}}",
                    [self.inferred(whole, scope, depth), self.expression(fields[at], scope, depth)],
                    lambda old, new, at=at: build(old.name, [*old.fields[:at], new, *old.fields[at + 1 :]]),
                )
            if constructor.startswith("%") and fields[at] == type:
                return self.filled(f"{{}}.f{at}", [self.inferred(whole, scope, depth)], lambda r, at=at: r.fields[at])

    def effect(self, type, scope, depth):
        number, body = next(self.numbers), self.expression(type, scope, depth)
        text = f"do println({number}); {body.text} end"
        return Expression(text, lambda env: self.printed.append(f"{number}\n") or body.value(env))

    def loop(self, type, scope, depth):
        (state, name), item = self.random.sample(NAMES, 2), self.type(scope)
        start = self.expression(type, scope, depth)
        items = self.inferred(Type("List", item), scope | {state: type}, 0)
        step = self.expression(type, scope | {state: type, name: item}, depth)

        def value(env):
            env = env | {state: start.value(env)}
            for each in items.value(env):
                env = env | {state: step.value(env | {name: each})}
            return env[state]

        loop = f"for {name} in {items.text} do {state} = {step.text} end"
        return Expression(f"do\nmut {state} : {type} = {start.text}\n{loop}\n{state}\nend", value)

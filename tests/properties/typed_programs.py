"""Random declarations for `typed_expressions` to use: classes, overloads, packages and recursive functions.

A type variable's value is its dictionary: the meanings of `weigh` and `rank`. A package is its overloads and payload.
"""

from functools import cache

from library_model import FUNCTIONS, HELPERS, arrow, natural
from model import BOOL, INT, NAT, STRING, Type
from typed_expressions import NAMES, Expression, Expressions, call

HELD, PACKAGE = Type("Held"), Type("some Sized")

INTERFACES = """
class Weigh(a : Type) do weigh : a -> Int end
class Rank(a : Type) [Weigh(a)] do
  def rank(x : a) : Int do weigh(x) + 1 end
end
instance Weigh(List(a)) [Rank(a)] do def weigh(xs) do sum(map(xs, rank)) end end
instance Rank(List(a)) [Rank(a)] do def rank(xs) do weigh(xs) * 2 end end
type Held = held({a : Type}, [Rank(a)], a)
constraint Sized(t) do
  size : Int -> t -> Int
  grow : t -> t
end
"""


class Program(Expressions):
    """With `total`, it has only what the checker can compute."""

    def __init__(self, random, total=False):
        super().__init__(random, total)
        self.declarations = [self.world.text + HELPERS + INTERFACES]
        self.dictionaries, self.overloads, self.globals = {}, {}, []
        self.attribute = "@total\n" * total
        self.forms += [self.method, self.unpacking, self.overloaded, self.named, self.named, self.named]
        own = [Type(name, *[INT] * generic) for name, (generic, _) in self.world.declared.items()]
        for type in random.sample([INT, STRING, BOOL, Type("List", INT), *own], 2):
            self.instance(type)
        for type in random.sample([INT, STRING, Type("Option", INT), Type("", INT, BOOL), *own], 2):
            self.overload(type)
        for _ in range(3):
            random.choice([self.generic, self.recursive, self.recursive, self.constant])()

    def type(self, scope, depth=1):
        if self.overloads and self.random.randrange(8) == 0:
            return HELD if self.total else self.random.choice([HELD, PACKAGE, Type("List", PACKAGE)])
        return super().type(scope, depth)

    def define(self, name, parameters, result, depth=1):
        body = self.expression(result, parameters, depth)
        return f"{self.header(name, parameters, result)} do\n{body.text}\nend", self.closure(parameters, body)({})

    def header(self, name, parameters, result, *hidden):
        return f"def {name}({', '.join([*hidden, *(f'{n} : {type}' for n, type in parameters.items())])}) : {result}"

    def instance(self, type):
        (weighing, weigh), (ranking, rank) = [self.define(name, {"x": type}, INT) for name in ("weigh", "rank")]
        if self.random.randrange(2):
            ranking, rank = "", lambda x: weigh(x) + 1
        self.declarations += [f"instance Weigh({type}) do {weighing} end\ninstance Rank({type}) do {ranking} end"]
        self.dictionaries[type] = {"weigh": weigh, "rank": rank}

    def overload(self, type):
        sizing, size = self.define("size", {"y": INT, "x": type}, INT)
        growing, grow = self.define("grow", {"x": type}, type)
        self.declarations += [self.attribute + sizing, self.attribute + growing]
        self.overloads[type] = (size, grow)

    def ranked(self, scope):
        """A type that has instances, and how to find its dictionary."""
        variables = [type for name, type in scope.items() if name.startswith("witness")]
        type = self.random.choice([*self.dictionaries, *variables * 3])

        def dictionary(env):
            return self.dictionaries.get(type) or env[type.name]

        def of_list(env):
            def weigh(xs):
                return sum(map(dictionary(env)["rank"], xs))

            return {"weigh": weigh, "rank": lambda xs: weigh(xs) * 2}

        # A list of `Int` may have instances of its own, which would then be chosen.
        return (type, dictionary) if type == INT or self.random.randrange(3) else (Type("List", type), of_list)

    def method(self, type, scope, depth):
        if type == INT and self.dictionaries:
            (ranked, dictionary), name = self.ranked(scope), self.random.choice(["weigh", "rank"])
            text, value = self.inferred(ranked, scope, depth)
            return Expression(f"{name}({text})", lambda env: dictionary(env)[name](value(env)))

    def literal(self, type, scope, depth):
        if type == HELD:
            ranked, dictionary = self.ranked(scope)
            text, value = self.inferred(ranked, scope, depth)
            return Expression(f"held({text})", lambda env: (dictionary(env), value(env)))
        if type == PACKAGE:
            self.used["packing"] += 1
            payload, overloads = self.random.choice(list(self.overloads.items()))
            return self.filled(
                f"({{}} : {payload})", [self.expression(payload, scope, depth)], lambda x: (overloads, x)
            )
        if type.name.startswith("t"):
            return self.variable(type, scope, depth)
        return super().literal(type, scope, depth)

    def unpacking(self, type, scope, depth):
        if not self.dictionaries:
            return None
        number, subject = next(self.numbers), self.expression(HELD, scope, depth)
        names, inner = [f"t{number}", f"witness{number}"], scope | {f"witness{number}": Type(f"t{number}")}
        body = self.let(type, inner, depth) if type != INT else self.method(type, inner, depth)
        text = f"case {subject.text} do held({{a = {names[0]}}}, {names[1]}) -> {body.text} end"
        return Expression(text, lambda env: body.value(env | dict(zip(names, subject.value(env), strict=True))))

    def overloaded(self, type, scope, depth):
        def arguments(*types):
            return [self.inferred(each, scope, depth) for each in types]

        if type == PACKAGE:
            return self.filled("grow({})", arguments(type), lambda p: (p[0], p[0][1](p[1])))
        if type == INT and self.overloads and not self.total and self.random.randrange(2):
            self.used["call through a package"] += 1
            return self.filled("size({}, {})", arguments(INT, PACKAGE), lambda n, p: call(p[0][0], n, p[1]))
        if type == INT and self.overloads:
            chosen, (size, _) = self.random.choice(list(self.overloads.items()))
            return self.filled("size({}, {})", arguments(INT, chosen), lambda n, x: call(size, n, x))
        if type in self.overloads:
            return self.filled("grow({})", arguments(type), self.overloads[type][1])

    def named(self, type, scope, depth):
        """A call of one of the program's functions, with all its arguments or only the first few."""
        for signature, start in self.random.sample(self.globals, len(self.globals)):
            if (parameters := self.arguments_for(signature, type)) is not None:
                self.used["partial application"] += type.name == "->"
                return self.called(start, parameters, scope, depth)

    def called(self, start, parameters, scope, depth):
        """`start` gives a function's name, the arguments that need care, and its meaning once it has those."""
        name, first, function = start(scope, depth)
        rest = [self.expression(each, scope, depth) for each in parameters]
        texts = first + [each.text for each in rest]

        def value(env):
            # Each argument is applied before the next is evaluated, as `f(x, y)` is `f(x)(y)`.
            result = function(env)
            for each in rest:
                result = result(each.value(env))
            return result

        return Expression(f"{name}({', '.join(texts)})" if texts else name, value)

    def parameters(self):
        return {name: self.type({}) for name in self.random.sample(NAMES, self.random.randint(1, 3))}

    def constant(self):
        name, type = f"constant{next(self.numbers)}", self.type({})
        body = self.expression(type, {}, 2)
        once = cache(lambda: body.value({}))
        self.declarations.append(f"{self.attribute}def {name} : {type} do {body.text} end")
        self.globals.append((type, lambda *_: (name, [], lambda _: once())))

    def generic(self):
        name, rest, result = f"generic{next(self.numbers)}", self.parameters(), self.random.choice([INT, self.type({})])
        parameters = {"witness": Type("t")} | rest
        body = self.expression(result, parameters, 3)
        self.declarations.append(
            f"{self.attribute}{self.header(name, parameters, result, '[Rank(t)]')} do\n{body.text}\nend"
        )

        def start(scope, depth):
            self.used["dictionary passing"] += 1
            type, dictionary = self.ranked(scope)
            text, value = self.inferred(type, scope, depth)
            return name, [text], lambda env: self.closure(parameters, body)({"t": dictionary(env)})(value(env))

        self.globals.append((arrow(*rest.values(), result), start))

    def recursive(self):
        """One function or two, which use up their fuel."""
        result, earlier, meanings, texts = self.type({}), self.globals, {}, []
        group = {f"again{next(self.numbers)}": self.parameters() for _ in range(self.random.randint(1, 2))}

        def starting(name, text, fuel):
            return lambda *_: (name, [text], lambda env: meanings[name](fuel(env)))

        def calls(text, fuel):
            return [(arrow(*each.values(), result), starting(name, text, fuel)) for name, each in group.items()]

        inner = calls("less", lambda env: env["less"])

        def tail(type, scope, depth):
            if depth > 0 and self.random.randrange(3):
                return self.random.choice([self.let, self.case])(type, scope, depth - 1, tail)
            if self.random.randrange(4) == 0:
                return self.expression(type, scope, 2)
            self.used["mutual tail call" if len(group) > 1 else "tail call"] += 1
            signature, start = self.random.choice(inner)
            return self.called(start, self.arguments_for(signature, type), scope, 1)

        for name, parameters in group.items():
            base = self.expression(result, parameters, 1)
            self.globals = earlier + inner
            step = tail(result, parameters, 2)
            self.globals = earlier

            def meaning(fuel, parameters=parameters, base=base, step=step):
                return self.closure(parameters, step if fuel.fields else base)({"less": next(iter(fuel.fields), None)})

            meanings[name], header = meaning, self.header(name, {"fuel": NAT} | parameters, result)
            texts.append(
                f"{self.attribute}{header} do\ncase fuel do\nzero -> {base.text}\nsucc(less) -> {step.text}\nend\nend"
            )
        self.declarations.append("\n".join(["mutual do", *texts, "end"] if len(group) > 1 else texts))
        fuel = self.random.randint(1, 3)
        self.globals = earlier + calls(str(fuel), lambda _: natural(fuel))

    def questions(self):
        """Expressions whose values can be printed, each with its type. Each of the program's functions is called."""
        for type, start in self.globals:
            parameters = []
            while type.name == "->":
                parameter, type = type.arguments
                parameters.append(parameter)
            if not {HELD, PACKAGE} & set(type.within()):
                yield type, self.called(start, parameters, {}, 1)
        for type in (INT, self.world.type(1), self.world.type(2)):
            yield type, self.expression(type, {}, 3)

    def library_questions(self):
        for row in FUNCTIONS:
            known = {"a": self.world.type(1), "b": self.world.type(0)}
            yield row[-2].given(known), self.library_call(row, known, {}, 0)

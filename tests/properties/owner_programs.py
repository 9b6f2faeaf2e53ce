"""Writes random programs that keep the rules of ownership, or that break exactly one.

Every payload is a `Res`, which prints a line when it is made, used and dropped. The writer follows which variables
are moved, on loan or outside a loop, so it only ever does what the checker has to accept.
"""

from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

PREAMBLE = """
protocol Probe do
  def read(&self) : Int
  def touch(&mut self) : Unit
end
record Res do
  id : Int
  brittle : Bool
  def read(&self) : Int do println("use " ++ show(self.id)); self.id end
  def touch(&mut self) : Unit do self.brittle = self.read() < 0 end
  def drop(&mut self) : Unit do println("drop " ++ show(self.id)); if self.brittle do panic("brittle") end end
end
record Pair(a : Owned) do left : a; right : a end
record Guarded do
  inner : Res
  def drop(&mut self) : Unit do self.inner.touch() end
end
def res(id : Int, brittle : Bool) : Res do println("new " ++ show(id)); %Res{id: id, brittle: brittle} end
def same({t : Owned}, x : t) : t do x end
def first({t : Owned}, {u : Owned}, x : t, y : u) : t do x end
def eat({t : Owned}, x : t, n : Int) : Int do n end
def peek({t : Owned}, x : &t, n : Int) : Int do n end
def put({t : Owned}, place : &mut t, x : t) : Unit do place = x end
def spin({t : Owned}, n : Int, x : t, y : t) : t do if n == 0 do x else spin(n - 1, y, x) end end
def attempt({t : Owned}, x : t, works : Bool) : Result(AllocError, t) do
  if works do ok(x) else err(out_of_memory) end
end
def enclose(r : Res) : Result(AllocError, BoxedCallable(() -> Int)) do BoxedCallable.new(fn [r]() -> r.read() end) end
"""

_SIMPLE = ["Res", "Res", "Box(Res)", "Box(Probe)", "BoxedCallable(() -> Int)", "Guarded"]
_HOLDERS = ["Array({0})", "Dict(Int, {0})", "Option({0})", "({0}, {0})", "Pair({0})", "Box(Pair({0}))"]

# Each is about a variable `{x}` that owns something, and `{new}` is another value of its type.
FAULTS = [
    ("use-after-move", "drop({x})\npeek(&{x}, 0)"),
    ("use-after-move", "if 1 < 2 do drop({x}) end\ndrop({x})"),
    ("use-after-move", "drop(({x}, {x}))"),
    ("use-after-move", "case {x} do _ -> drop({x}) end"),
    ("cannot-move", "for _ in range(0, 2) do drop({x}) end"),
    ("cannot-move", "while eat({x}, 0) > 0 do () end"),
    ("cannot-move", "case 0 do n when eat({x}, n) > 0 -> (); _ -> () end"),
    ("cannot-move", "case &{x} do lent -> drop(lent) end"),
    ("cannot-move", "let both = %Pair{{left: {x}, right: {new}}}\ndrop(both.left)"),
    ("borrow-conflict", "peek(&{x}, eat({x}, 0))"),
    ("borrow-conflict", "mut held = {x}\nput(&mut held, held)"),
    ("borrow-conflict", "mut held = {x}\ncase &held do lent -> held = {new}; let _ = peek(lent, 0) end"),
    ("borrow-conflict", "mut held = {x}\nswap(&mut held, &mut held)"),
    ("use-after-move", "while true do drop({x}); break end\ndrop({x})"),
    ("cannot-move", "while true do if 1 < 2 do drop({x}); continue end; break end"),
    ("not-copyable", "do def again(n : Int) : Int do again(peek(&{x}, n)) end; () end"),
    ("not-mutable", "let held = {x}\nheld = {new}"),
    ("not-copyable", "let later = fn() -> peek(&{x}, 0) end"),
    ("not-copyable", "length([{x}])"),
    ("borrow-escape", "let kept = &{x}"),
]


class Type(NamedTuple):
    form: str
    item: "Type | None" = None

    def __str__(self):
        return self.form.format(self.item)

    @property
    def kind(self):
        return "boxed Pair" if self.form.startswith("Box(Pair") else self.form.partition("(")[0] or "tuple"


class Variable(NamedTuple):
    name: str
    type: Type
    mutable: bool = False
    movable: bool = True
    # It would be movable, were it not from outside a loop.
    held: bool = False


class Writer:
    def __init__(self, random):
        self.random = random
        self.numbers = count(1)
        self.variables = []
        self.moved = set()
        self.functions = []
        # The type inside the `ok` that a `return` here gives, and whether this is the body of a loop.
        self.returns, self.in_loop = None, False
        self.types = [self.type(2) for _ in range(3)]
        self.risk = random.choice([0, 0.03, 0.1])

    def type(self, depth):
        if depth == 0 or self.random.random() < 0.4:
            return Type(self.random.choice(_SIMPLE))
        return Type(self.random.choice(_HOLDERS), self.type(depth - 1))

    def goes_wrong(self):
        return self.random.random() > 1 - self.risk

    def name(self):
        return f"v{next(self.numbers)}"

    def pick(self, suits=lambda _: True):
        fitting = [each for each in self.variables if each.name not in self.moved and suits(each)]
        return self.random.choice(fitting) if fitting else None

    @contextmanager
    def scope(self, *new, lending=None, loop=False):
        """What is on loan is left alone, and a loop or a guard moves nothing from around it."""
        outer = self.variables
        visible = [each for each in outer if not lending or each.name != lending.name]
        self.variables = [
            each._replace(movable=False, held=each.held or each.movable) if loop else each for each in visible
        ]
        self.variables += new
        yield
        self.variables = outer

    @contextmanager
    def jumping(self, in_loop):
        outer, self.in_loop = self.in_loop, in_loop
        yield
        self.in_loop = outer

    def leaving(self, depth):
        """A branch that ends in a jump. What it moves on the way is still there for the code after it."""
        test = self.condition(depth - 1)
        before = set(self.moved)
        jumps = [lambda: "break", lambda: "continue"] * self.in_loop
        jumps += [lambda: f"return ok({self.owner(self.returns, depth - 1)})"] * bool(self.returns)
        jump = self.random.choice(jumps)
        returns = jump is jumps[-1] and bool(self.returns)
        with self.scope(), self.jumping(self.in_loop and not returns):
            if returns:
                # Sure to leave the function, it may move even what a loop around it could not.
                self.variables = [each._replace(movable=each.movable or each.held) for each in self.variables]
            body = self.block(depth, jump)
        self.moved = before
        return f"if {test} do\n{body}\nend"

    def branches(self, *writers):
        before, after, texts = self.moved, set(), []
        for write in writers:
            self.moved = set(before)
            texts.append(write())
            after |= self.moved
        self.moved = after
        return texts

    def number(self, depth):
        if self.goes_wrong():
            return "(1 / 0)"
        choice, x = self.random.randrange(4), self.pick()
        if depth > 0 and choice == 1:
            return f"eat({self.owner(self.random.choice(self.types), depth - 1)}, {self.number(depth - 1)})"
        if depth > 0 and choice == 2:
            temporary = self.fresh(self.random.choice(self.types), depth - 1)
            return f"peek(&same({temporary}), {self.number(depth - 1)})"
        if x and choice == 3:
            with self.scope(lending=x):
                return f"peek(&{x.name}, {self.number(depth - 1)})"
        return str(self.random.randrange(3))

    def condition(self, depth):
        test = f"{self.number(depth)} < 1"
        return test + self.random.choice([" && ", " || "]) + self.condition(depth - 1) if depth > 1 else test

    def fresh(self, type, depth):
        def item():
            return self.owner(type.item or Type("Res"), depth - 1)

        def several():
            return range(self.random.randrange(4))

        text = {
            "Res": lambda: f"res({next(self.numbers)}, {str(self.goes_wrong()).lower()})",
            "Box": lambda: f"{'Box' if 'Res' in type.form else type}.new({item()})?",
            "BoxedCallable": lambda: f"enclose({item()})?",
            "Guarded": lambda: f"%Guarded{{inner: {item()}}}",
            "Array": lambda: "[" + ", ".join(item() for _ in several()) + "]",
            "Dict": lambda: "%{" + ", ".join(f"{self.number(0)} => {item()}" for _ in several()) + "}",
            "Option": lambda: f"some({item()})" if several() else "none",
            "tuple": lambda: f"({item()}, {item()})",
            "Pair": lambda: f"%Pair{{right: {item()}, left: {item()}}}",
            "boxed Pair": lambda: f"Box.new(%Pair{{left: {item()}, right: {item()}}})?",
        }[type.kind]()
        return f"({text} : {type})"

    def owner(self, type, depth):
        def inner():
            return self.owner(type, depth - 1)

        choice = self.random.randrange(12 if depth > 0 else 3)
        if choice in (1, 2, 3) and (x := self.pick(lambda each: each.movable and each.type == type)):
            self.moved.add(x.name)
            return x.name
        if choice == 4:
            return f"first({inner()}, {self.owner(self.random.choice(self.types), depth - 1)})"
        if choice == 5:
            return f"spin({self.number(depth - 1)}, {inner()}, {inner()})"
        if choice == 6:
            return f"attempt({inner()}, {str(not self.goes_wrong()).lower()})?"
        if choice == 7:
            test = self.condition(depth - 1)
            return "(if {} do\n{}\nelse\n{}\nend)".format(test, *self.branches(*[lambda: self.block(depth, inner)] * 2))
        if choice == 8 and type.kind == "Pair":
            return f"%{{{inner()} | left: {self.owner(type.item, depth - 1)}}}"
        if choice == 8 and (x := self.pick(lambda each: each.mutable and each.type == type)):
            with self.scope(lending=x):
                return f"replace(&mut {x.name}, {inner()})"
        if choice == 9:
            return f"({self.case(depth, inner)})"
        if choice > 9 and (fitting := [each for each in self.functions if each[1] == type]):
            return self.call(self.random.choice(fitting), depth) + "?"
        return self.fresh(type, depth)

    def call(self, function, depth):
        name, _, parameters = function
        return f"{name}({', '.join(self.owner(each, depth - 1) for each in parameters)}, {self.number(0)})"

    def block(self, depth, result=lambda: "()", *new):
        with self.scope(*new):
            return "\n".join([*(self.statement(depth - 1) for _ in range(self.random.randrange(3))), result()])

    def subject(self, depth, suits=lambda _: True):
        """Its text, its type, the mode of what a pattern binds in it, and the variable that it borrows."""
        mode = self.random.choice(["", "&", "&mut "])
        if mode and (x := self.pick(lambda each: suits(each.type) and (each.mutable or mode == "&"))):
            return mode + x.name, x.type, mode, x
        type = self.random.choice([each for each in self.types if suits(each)] or [Type("Array({0})", self.types[0])])
        return self.owner(type, depth - 1), type, "", None

    def pattern(self, type, mode, bound):
        choice = self.random.randrange(4)
        if choice > 1 and type.kind in ("tuple", "Pair", "boxed Pair"):
            left, right = self.pattern(type.item, mode, bound), self.pattern(type.item, mode, bound)
            return f"({left}, {right})" if type.kind == "tuple" else f"%Pair{{left: {left}, right: {right}}}"
        if choice == 1:
            return "_"
        bound.append(Variable(self.name(), type, mutable=mode == "&mut ", movable=not mode))
        return bound[-1].name

    def case(self, depth, result=lambda: "()"):
        text, type, mode, lent = self.subject(depth)

        def arm(guarded, some):
            bound, guard = [], ""
            pattern = f"some({self.pattern(type.item, mode, bound)})" if some else self.pattern(type, mode, bound)
            with self.scope(*bound, lending=lent):
                if guarded:
                    with self.scope(loop=True):
                        guard = f" when peek(&{x.name}, {self.number(0)}) < 1" if (x := self.pick()) else " when 1 < 0"
                return f"{pattern}{guard} ->\n{self.block(depth, result)}"

        arms = [lambda: arm(True, type.kind == "Option")] * self.random.randrange(2)
        arms += [lambda: arm(False, True)] * (type.kind == "Option") + [lambda: arm(False, False)]
        return "\n".join([f"case {text} do", *self.branches(*arms), "end"])

    def loop(self, depth):
        if self.random.randrange(3) == 0:
            turn = self.name()
            with self.scope(loop=True):
                with self.jumping(in_loop=False):
                    test = f"{turn} < 2 && {self.number(depth - 1)} < 2"
                with self.jumping(in_loop=True):
                    body = self.block(depth)
            return f"mut {turn} = 0\nwhile {test} do\n{turn} = {turn} + 1\n{body}\nend"
        text, type, mode, lent = self.subject(depth, lambda each: each.kind in ("Array", "Dict"))
        bound = []
        pattern = self.pattern(type.item, mode, bound)
        with self.scope(*bound, lending=lent, loop=True), self.jumping(in_loop=True):
            return (
                f"for {pattern if type.kind == 'Array' else f'(_, {pattern})'} in {text} do\n{self.block(depth)}\nend"
            )

    def change(self, x, depth):
        place, type = x.name, x.type
        while type.kind in ("Pair", "boxed Pair") and self.random.randrange(2):
            place, type = f"{place}.{self.random.choice(['left', 'right'])}", type.item
        forms = [("{} = {}", type), ("put(&mut {}, {})", type)] + {
            "Res": [("{}.touch()", None)],
            "Box": [("{}.touch()", None)],
            "Guarded": [("{}.inner = {}", Type("Res"))],
            "Array": [(each, type.item) for each in ("{}.push({})", "if {0}.len() > 0 do {0}[0] = {1} end")]
            + [("{}.pop()", None), ("{}.clear()", None), ("{}.reverse()", None)],
            "Dict": [("{}.insert(1, {})", type.item), ("{}[0] = {}", type.item)]
            + [("{}.remove(1)", None), ("{}.clear()", None)],
        }.get(type.kind, [])
        other = self.pick(lambda each: each.mutable and each.type == type and each.name != x.name)
        if other and self.random.randrange(3) == 0:
            return f"swap(&mut {place}, &mut {other.name})"
        form, needed = self.random.choice(forms)
        if form == "{} = {}" and place == x.name and x.movable:
            text = f"{place} = {self.owner(type, depth)}"
            self.moved.discard(place)
            return text
        with self.scope(lending=x):
            return form.format(place, needed and self.owner(needed, depth))

    def use(self, place, type):
        """Reach every payload in a place."""
        item = self.name()
        return {
            "BoxedCallable": lambda: f"{place}()",
            "Guarded": lambda: f"{place}.inner.read()",
            "Array": lambda: f"for {item} in &{place} do {self.use(item, type.item)}; () end",
            "Dict": lambda: f"for (_, {item}) in &{place} do {self.use(item, type.item)}; () end",
            "Option": lambda: f"case &{place} do some({item}) -> {self.use(item, type.item)}; (); none -> () end",
            "tuple": lambda: f"case &{place} do ({item}, _) -> {self.use(item, type.item)}; () end",
            "Pair": lambda: self.use(f"{place}.left", type.item) + "; " + self.use(f"{place}.right", type.item),
        }.get(type.kind.removeprefix("boxed "), lambda: f"{place}.read()")()

    def statement(self, depth):
        choice, type = self.random.randrange(12 if depth > 0 else 8), self.random.choice(self.types)
        if (self.in_loop or self.returns) and depth >= 0 and self.random.randrange(4) == 0:
            return self.leaving(depth)
        if choice in (2, 3) and (x := self.pick()):
            return self.use(x.name, x.type)
        if choice in (4, 5) and (x := self.pick(lambda each: each.mutable)):
            return self.change(x, depth)
        if choice == 6:
            return self.random.choice(["drop({})", "same({})", "let _ = {}"]).format(self.owner(type, depth))
        if choice == 7 and self.goes_wrong():
            return f"Heap.fail_after({self.random.randrange(3)})"
        if choice == 8:
            test = self.condition(depth)
            return "if {} do\n{}\nelse\n{}\nend".format(test, *self.branches(*[lambda: self.block(depth)] * 2))
        if choice > 8:
            return self.case(depth) if choice == 9 else self.loop(depth)
        value = self.owner(type, depth)
        if choice == 1:
            return f"let {self.pattern(type, '', self.variables)} = {value}"
        self.variables.append(Variable(self.name(), type, mutable=True))
        return f"mut {self.variables[-1].name} = {value}"

    def function(self):
        """One that may end by calling itself, with its own parameters or with new owners."""
        parameters = [Variable(self.name(), self.random.choice(self.types)) for _ in range(self.random.randint(1, 2))]
        name, result = self.name(), self.random.choice(self.types)

        def again():
            return f"{name}({', '.join(self.owner(each.type, 1) for each in parameters)}, fuel - 1)"

        def ending():
            paths = self.branches(again, lambda: f"ok({self.owner(result, 1)})")
            return "if fuel > 0 do {} else {} end".format(*paths)

        self.returns = result
        body = self.block(3, ending, *parameters)
        self.returns = None
        self.functions.append((name, result, [each.type for each in parameters]))
        header = "".join(f"{each.name} : {each.type}, " for each in parameters)
        return f"def {name}({header}fuel : Int) : Result(AllocError, {result}) do\n{body}\nend"

    def fault(self, form):
        type, name = self.random.choice(self.types), self.name()
        # Written in the order that they run, so that `new` borrows nothing that `owner` has moved.
        owner = self.owner(type, 1)
        with self.scope(loop=True):
            new = self.fresh(type, 0)
        return f"let {name} = {owner}\n" + form.format(x=name, new=new)


def cells(random, fault=None):
    """A program as a list of cells. With one of the forms of `FAULTS`, its last cell has that mistake."""
    writer = Writer(random)
    functions = [writer.function() for _ in range(random.randrange(3))]
    statements = [writer.statement(2) for _ in range(random.randint(1, 3 if fault else 7))]
    statements += [writer.call(each, 1) for each in writer.functions]
    statements += [writer.fault(fault)] if fault else []
    layout = random.choice(["function", "one cell", "many cells"])
    if layout == "function":
        statements = ["\n".join(["def main() : Result(AllocError, Unit) do", *statements, "ok(())", "end", "main()?"])]
    return ["\n".join([PREAMBLE, *functions]), *(["\n".join(statements)] if layout == "one cell" else statements)]

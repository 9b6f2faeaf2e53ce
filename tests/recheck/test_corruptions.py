"""The second checker can fail: it accepts each of these programs as elaborated, and rejects it after one change."""

from dataclasses import replace
from pathlib import Path

import pytest

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin import primitives
from pellucid.core.variables import OUTERMOST, Metavariable, Variable
from pellucid.session import Session
from pellucid.session.checking import check_declaration, check_statement
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_program
from programs import EQUAL, VEC
from recheck.plugin import recheck
from recheck.syntax import Rejected

PREAMBLE = (
    VEC
    + EQUAL
    + """
record Sized do
  n : Nat
  items : Vec(Int, n)
end
record Ghost do
  0 secret : Int
  shown : Int
  def read(&self) : Int do self.shown end
end
type Hidden = hide({a : Type}, a)
constraint Drawable(t) do draw : t -> String end
def draw(x : Int) : String do "int" end
def draw(x : Bool) : String do "bool" end
protocol Gauge do def read(&self) : Int end
protocol Other do def read(&self) : Int end
def roll() : Nat do zero end
def copies(n : Nat) : Vec(Int, n) do case n do zero -> vnil; succ(k) -> vcons(0, copies(k)) end end
def same_length(xs : Vec(Int, n), ys : Vec(Int, n)) : Int do 0 end
"""
)
INT, STRING = t.Closed(primitives.INT), t.Closed(primitives.STRING)


@pytest.fixture(scope="module")
def session():
    session = Session(Path(), print)
    session.execute(Source("preamble", PREAMBLE))
    return session


class Elaborated:
    """One declaration or statement, with ways to find the parts of its terms."""

    def __init__(self, session, text):
        (node,) = parse_program(Source("program", text))
        is_statement = not isinstance(node, tree.Declaration)
        self.job = session.new_cell().job(is_statement=is_statement)
        if is_statement:
            self.checked = check_statement(self.job, node)
            self.terms = [self.checked.core.term]
        else:
            self.checked = check_declaration(self.job, node)
            assert not self.checked.failed, self.checked.errors
            self.terms = [each.body for each in self.checked.declaration.definitions]
            self.symbol = self.checked.declaration.members[node]

    def all(self, kind):
        return [part for term in self.terms for part in t.subterms(term) if isinstance(part, kind)]

    def first(self, kind):
        return self.all(kind)[0]

    def calls(self, name):
        return [
            each
            for each in self.all(t.App)
            if isinstance(each.function, t.Global) and each.function.symbol.name == name
        ]

    def arguments(self, name):
        return self.calls(name)[0].arguments

    def parameter(self, name):
        (at,) = [at for at, each in enumerate(self.symbol.parameters) if each.name == name]
        return t.Var(len(self.symbol.parameters) - at - 1, self.symbol.parameters[at])

    def named(self, name):
        return t.Global(self.job.visible(name)[0].symbol)


def unsolved():
    return t.Meta(Metavariable("a", v.TYPE, 0, 0, v.EMPTY, {}))


def swap(items, one=-2, other=-1):
    items[one], items[other] = items[other], items[one]


def put(place, key, value):
    place.__setitem__(key, value) if isinstance(key, int) else setattr(place, key, value)


def exchange(one, other, field):
    mine, theirs = getattr(one, field), getattr(other, field)
    put(one, field, theirs)
    put(other, field, mine)


def arbitrary(type):
    return t.Free(Variable("_", type, erased=True, place=OUTERMOST))


APPEND = """def append(xs : Vec(a, n), ys : Vec(a, m)) : Vec(a, add(n, m)) do
  case xs do vnil -> ys; vcons(x, rest) -> vcons(x, append(rest, ys)) end
end"""
TWO_SHOWN = "def f(x : Int, y : Bool) : String do show(x) ++ show(y) end"
PACKED = "def f() : List(some Drawable) do [1, true] end"
BOXING = "def f(g : Ghost) : Result(AllocError, Box(Gauge)) do Box(Gauge).new(g) end"
MISMATCH, UNCOVERED, ERASED = "expected", "no branch matches", "erased"

CORRUPTIONS = {
    "swap arguments": (APPEND, lambda p: swap(p.arguments("vcons")), MISMATCH),
    "swap arguments that differ only in an index": (APPEND, lambda p: swap(p.arguments("append")), MISMATCH),
    "drop an argument": (APPEND, lambda p: p.arguments("append").pop(), MISMATCH),
    "change an implicit type": (APPEND, lambda p: put(p.arguments("vcons"), 0, INT), MISMATCH),
    "change an implicit index": (APPEND, lambda p: put(p.arguments("vcons"), 1, p.named("zero")), MISMATCH),
    "unsolve an unknown": (APPEND, lambda p: put(p.first(t.Solved), "solution", unsolved()), "no solution"),
    "drop a branch": (APPEND, lambda p: p.first(t.Match).branches.pop(), UNCOVERED),
    "guard a branch": (APPEND, lambda p: put(p.first(t.Match).branches[0], "guard", p.named("true")), UNCOVERED),
    "point an index at another variable": (APPEND, lambda p: put(p.first(t.Match).subject, "index", 0), "index of xs"),
    "drop a nested branch": (
        "def f(n : Nat) : Int do case n do 0 -> 0; 1 -> 1; succ(succ(_)) -> 2 end end",
        lambda p: p.first(t.Match).branches.pop(1),
        UNCOVERED,
    ),
    "drop the branch for other constants": (
        "def f(n : Int) : Int do case n do 0 -> 0; _ -> 1 end end",
        lambda p: p.first(t.Match).branches.pop(),
        UNCOVERED,
    ),
    "drop a branch that only an injective function would rule out": (
        "def f(n : Nat, m : Nat, v : Vec(Int, add(n, m))) : Int do case v do vnil -> 0; _ -> 1 end end",
        lambda p: p.first(t.Match).branches.pop(),
        UNCOVERED,
    ),
    "match a subject whose index rules out less": (
        "def f(full : Vec(Int, succ(n)), any : Vec(Int, n)) : Int do case full do vcons(x, _) -> x end end",
        lambda p: put(p.first(t.Match), "subject", p.parameter("any")),
        UNCOVERED,
    ),
    "match nothing on an equation that can hold": (
        "def f(no : Equal(n, succ(n)), yes : Equal(n, m)) : Void do case no do end end",
        lambda p: put(p.first(t.Match), "subject", p.parameter("yes")),
        UNCOVERED,
    ),
    "let a pattern fail": (
        "def f(full : Vec(Int, 1), any : Vec(Int, n)) : Int do let vcons(x, _) = full; x end",
        lambda p: put(p.first(t.Let), "value", p.parameter("any")),
        UNCOVERED,
    ),
    "use what another branch learned": (
        'def f(b : Bool) : if b do Int else String end do if b do 1 else "one" end end',
        lambda p: exchange(*p.first(t.Match).branches, "body"),
        MISMATCH,
    ),
    "match another proof": (
        "def f(p : Equal(Int, a), q : Equal(Int, Int), x : a) : Int do case p do refl -> x end end",
        lambda p: put(p.first(t.Match), "subject", p.parameter("q")),
        MISMATCH,
    ),
    "match the wrong type": (
        "def f(n : Nat) : Int do case n do zero -> 0; _ -> 1 end end",
        lambda p: put(p.first(t.Match).branches[0].pattern, "constructor", primitives.TRUE),
        MISMATCH,
    ),
    "let a hidden type out": (
        "def f(h : Hidden) : Int do case h do hide(x) -> 1 end end",
        lambda p: put(branch := p.first(t.Match).branches[0], "body", t.Var(0, branch.pattern.variables[1])),
        MISMATCH,
    ),
    "alter a numeral": (
        "def f() : Vec(Int, 3) do copies(3) end",
        lambda p: put(p.first(t.Numeral), "count", 4),
        MISMATCH,
    ),
    "prove a false sum": (
        "def f() : Equal(1 + 1, 2) do refl({x = 2}) end",
        lambda p: put(p.first(t.Constant), "value", 3),
        MISMATCH,
    ),
    "take two effects for one": (
        "def f() : Int do let n = roll(); println(roll()); same_length(copies(n), copies(n)) end",
        lambda p: put(p.arguments("copies"), 0, p.calls("roll")[1]),
        MISMATCH,
    ),
    "make a variable in a type mutable": (
        "def f() : Vec(Int, 0) do let n = zero; copies(n) end",
        lambda p: put(p.first(t.Let).pattern.variable, "mutable", True),
        MISMATCH,
    ),
    "break a dependency between fields": (
        "def f(one : Sized, other : Sized) : Sized do %Sized{n: one.n, items: one.items} end",
        lambda p: put(p.first(t.Project), "target", p.parameter("other")),
        MISMATCH,
    ),
    "use an erased variable": (
        "def f(0 x : Int, y : Int) : Int do y + 1 end",
        lambda p: put(p.arguments("add"), -2, p.parameter("x")),
        ERASED,
    ),
    "match an erased variable": (
        "def f(0 x : Bool, y : Bool) : Int do if y do 1 else 0 end end",
        lambda p: put(p.first(t.Match), "subject", p.parameter("x")),
        ERASED,
    ),
    "read an erased field": (
        "def f(g : Ghost) : Int do g.shown end",
        lambda p: put(p.first(t.Project), "position", 0),
        ERASED,
    ),
    "keep an erased field in a pattern": (
        APPEND,
        lambda p: put(p.first(t.Match).branches[1].pattern.variables[1], "erased", False),
        ERASED,
    ),
    "erase an argument that is needed": (
        "def f() : Vec(Int, 0) do copies(0) end",
        lambda p: put(call := p.first(t.App), "parameters", [replace(call.parameters[0], erased=True)]),
        ERASED,
    ),
    "make up a proof": (
        "def f(g : (0 no : Void) -> Int, 0 no : Void) : Int do g(no) end",
        lambda p: put(p.first(t.App).arguments, 0, arbitrary(v.Con(p.named("Void").symbol))),
        "none is given",
    ),
    "change a dictionary": (
        TWO_SHOWN,
        lambda p: put(p.arguments("show"), 1, p.calls("show")[1].arguments[1]),
        MISMATCH,
    ),
    "swap an instance's methods": (
        "instance Num(Nat) do def add(x, y) do x end; def sub(x, y) do x end; def mul(x, y) do x end end",
        lambda p: swap(p.arguments("NumDict"), 0, 1),
        MISMATCH,
    ),
    "give a method for a superclass": (
        "instance Ord(List(Int)) do def compare(x, y) do 0 end end",
        lambda p: swap(p.arguments("OrdDict")),
        MISMATCH,
    ),
    "swap witnesses between packages": (PACKED, lambda p: exchange(*p.all(t.Evidence), "witnesses"), MISMATCH),
    "change a package's payload": (PACKED, lambda p: put(p.arguments("pack"), -1, t.Constant("text")), MISMATCH),
    "drop a witness": (PACKED, lambda p: p.first(t.Evidence).witnesses.pop(), MISMATCH),
    "box with another protocol's table": (
        BOXING,
        lambda p: (
            put(p.first(t.Evidence), "owner", (other := p.named("Other")).symbol),
            put(
                p.arguments("boxed"),
                [each.name for each in p.calls("boxed")[0].parameters].index("t"),
                t.App(other, other.symbol.parameters, [p.named("Ghost")]),
            ),
        ),
        "expected Gauge",
    ),
    "assign another type": (
        "def f() : Unit do mut x = 1; x = 2 end",
        lambda p: put(p.first(effects.Assign), "value", t.Constant(2.0)),
        MISMATCH,
    ),
    "loop on a number": (
        "def f() : Unit do while false do () end end",
        lambda p: put(p.first(effects.While), "condition", t.Constant(1)),
        MISMATCH,
    ),
    "swap a key and its value": ('let d = %{"a" => 1}', lambda p: swap(p.first(effects.Collection).items), MISMATCH),
    "return another error": (
        "def f(x : Result(Int, Int), y : Result(String, Int)) : Result(Int, Int) do ok(x?) end",
        lambda p: put(p.first(effects.Try), "operand", p.parameter("y")),
        MISMATCH,
    ),
    "misrecord a top-level variable": (
        "let x = 1",
        lambda p: put(p.checked.bound[0], "type", primitives.STRING),
        MISMATCH,
    ),
    "misstate the type of a result": (
        "if true do 1 else 2 end",
        lambda p: put(p.checked.core.type.meta, "solution", STRING),
        MISMATCH,
    ),
    "put a value in a signature": (
        "def f(x : Int) : Int do 0 end",
        lambda p: put(p.symbol.type, "domain", v.Constant(1)),
        MISMATCH,
    ),
    "put a value in a signature, after an applied hole": (
        "def f(v : Vec(Int, ?gap(1, 2))) : Int do 0 end",
        lambda p: put(p.symbol.type, "codomain", t.Constant(1)),
        MISMATCH,
    ),
    "make a constructor build another type": (
        "type Wrap = wrap(Int)",
        lambda p: put(p.symbol.constructors[0].type, "codomain", INT),
        "expected some Wrap",
    ),
    "select another method": (
        "class Two(a : Type) do one : a -> Int; other : a -> String end",
        lambda p: exchange(*p.symbol.methods, "position"),
        MISMATCH,
    ),
    "dispatch to another slot": (
        "constraint Two(t) do one : t -> Int; other : t -> String end",
        lambda p: exchange(*p.job.declared.symbols[-2:], "position"),
        MISMATCH,
    ),
}


@pytest.mark.parametrize(("text", "corrupt", "reason"), CORRUPTIONS.values(), ids=CORRUPTIONS)
def test_a_corrupted_term_is_rejected(session, text, corrupt, reason, monkeypatch):
    # The second checker remembers a symbol as it first saw it.
    monkeypatch.setattr("pellucid.session.checking.AUDITORS", [])
    sound, corrupted = Elaborated(session, text), Elaborated(session, text)
    recheck(sound.checked)
    corrupt(corrupted)
    with pytest.raises(Rejected, match=reason):
        recheck(corrupted.checked)

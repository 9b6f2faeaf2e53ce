"""Random nests of matches on calls and of rewrites, each ending in a claim that two terms are equal.

The second checker sees every one that is accepted. Each is also run, to see that its claim is true where it is reached.
"""

from dataclasses import dataclass, field
from functools import cache
from random import Random

from hypothesis import event, given, note, settings
from hypothesis import strategies as st

from pellucid.diagnostics import Failure
from programs import EQUAL, NAT, Cells

PREAMBLE = f"""{NAT}{EQUAL}
@total
def pick(b : Bool, n : Nat, m : Nat) : Nat do if b do n else m end end
@total
def pred(n : Nat) : Nat do case n do zero -> zero; succ(k) -> k end end
@total
def same(n : Nat, m : Nat) : Option(Equal(n, m)) do
  case (n, m) do
    (zero, zero) -> some(refl)
    (succ(j), succ(k)) -> case same(j, k) do some(refl) -> some(refl); none -> none end
    _ -> none
  end
end
def even(n : Nat) : Bool do case n do zero -> true; succ(k) -> not even(k) end end
def numbers : List(Nat) do [0, 1, 2] end
def functions : List(Nat -> Nat) do [pred, succ, fn(_) -> zero end, fn(n) -> n end] end
def always(claim : (Nat -> Nat, Nat -> Bool, Nat, Nat) -> Bool) : Bool do
  mut holds = true
  for f in functions do for x in numbers do for y in numbers do holds = holds && claim(f, even, x, y) end end end
  holds
end
"""


@dataclass
class Nest:
    random: Random
    variables: list[str] = field(default_factory=lambda: ["x", "y"])
    # Each has a `{}` for the rest of the nest.
    layers: list[str] = field(default_factory=list)
    # The sides of what each layer learns, as numbers.
    learned: list[tuple[str, str]] = field(default_factory=list)

    def term(self, depth):
        leaves = [*self.variables, "zero", *[side for pair in self.learned for side in pair]]
        return self.around(self.term(depth - 1), depth - 1) if depth > 0 else self.random.choice(leaves)

    def around(self, inside, depth=0):
        return self.context(depth).format(inside)

    def context(self, depth=0):
        one, other = self.term(depth), self.term(0)
        forms = ["f({})", "f({})", "succ({})", "pred({})", f"add({{}}, {one})", f"add({one}, {{}})"]
        return self.random.choice([*forms, f"pick(p({{}}), {one}, {other})"])

    def deepen(self):
        call, other, name = f"f({self.term(self.random.randint(0, 1))})", self.term(1), f"v{len(self.layers)}"
        kind = self.random.choice(["if", "case", "rewrite", "refl"])
        event(kind)
        if kind == "if":
            self.layers.append(f"if p({call}) do {{}} else true end")
            self.learned.append((f"pick(p({call}), x, y)", "x"))
        elif kind == "case":
            self.layers.append(f"case {call} do zero -> true; succ({name}) -> {{}} end")
            self.learned.append((call, f"succ({name})"))
            self.variables.append(name)
        else:
            branch = f"some({name}) -> rewrite {name}; " if kind == "rewrite" else "some(refl) -> "
            self.layers.append(f"case same({call}, {other}) do {branch}{{}}; _ -> true end")
            self.learned.append((call, other))
        return kind

    def claiming(self, left, right):
        body = f"let _ : Equal({{a = Nat}}, {left}, {right}) = refl; "
        body += f"case same({left}, {right}) do some(_) -> true; none -> false end"
        for layer in reversed(self.layers):
            body = layer.replace("{}", f"do {body} end")
        return f"def claim(f : Nat -> Nat, p : Nat -> Bool, x : Nat, y : Nat) : Bool do {body} end"


@cache
def session():
    return Cells(PREAMBLE)


def refusals(definition):
    """What the checker has against the claim. One that it accepts must be true."""
    note(definition)
    try:
        session().run(definition)
    except Failure as failure:
        return [each for each in failure.diagnostics if each.severity == "error"]
    assert session().run("always(claim)").text == "true"
    return []


@settings(max_examples=settings().max_examples // 5)
@given(st.randoms(use_true_random=True), st.integers(1, 2))
def test_what_was_just_learned_holds_in_any_context(random, depth):
    """Not with more equations: no rewrite is used on its own call, and a third can make that necessary."""
    nest = Nest(random)
    kinds = [nest.deepen() for _ in range(depth)]
    context = nest.context(1)
    errors = refusals(nest.claiming(*map(context.format, nest.learned[-1])))
    event("refused" if errors else "accepted")
    # An equation teaches nothing if it goes in circles, or contradicts another.
    excuses = ("circles", "can never match", "contradicts", "teaches nothing")
    assert not errors or any(word in " ".join([errors[0].message, *errors[0].notes]) for word in excuses), kinds


@settings(max_examples=settings().max_examples // 5)
@given(st.randoms(use_true_random=True), st.integers(1, 3))
def test_any_claim_that_is_accepted_is_true(random, depth):
    nest = Nest(random)
    for _ in range(depth):
        nest.deepen()
    context = nest.context()
    errors = refusals(nest.claiming(context.format(nest.term(0)), context.format(nest.term(0))))
    event("refused" if errors else "accepted")
    assert {each.code for each in errors} <= {"type-mismatch", "definition-cycle"}


def test_an_equation_still_applies_once_later_ones_rewrite_its_argument():
    layers = [
        "case same(f(f(zero)), pred(zero)) do some(refl) -> {}; _ -> true end",
        "case same(f(pred(zero)), f(x)) do some(refl) -> {}; _ -> true end",
        "case f(add(zero, f(f(zero)))) do zero -> true; succ(k) -> {} end",
    ]
    call = "f(add(zero, f(f(zero))))"
    session().run(Nest(Random(), layers=layers).claiming(f"add({call}, zero)", f"add({call}, f(f(zero)))"))
    assert session().run("always(claim)").text == "true"

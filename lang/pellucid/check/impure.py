"""Where impurity starts, and the error for letting it reach a type."""

from itertools import pairwise

from pellucid.core.conduct import Conduct, Holding, Reliance, Taint
from pellucid.core.symbols import Dispatch, Function
from pellucid.diagnostics import Diagnostic

_HEAP_COUNTERS = frozenset({"live", "may_allocate"})

BOXED_CALLABLE = Taint((), "calls a boxed callable, which could hold any code")


def in_mutable(name: str) -> Taint:
    """A top-level variable outlives the statement that is being checked."""
    return Taint((name,), "is a `mut` variable, in which any statement could have stored any function")


def conduct_of(function: Function) -> Conduct:
    """What was inferred from its body, or else what is assumed of a function that has none."""
    if function.conduct:
        return function.conduct
    every = frozenset(range(len(function.parameters)))
    if function.extern:
        python = Taint((function.name,), "calls Python")
        return Conduct(python, hands_on=python, gives=Holding(python), gives_back=every)
    if isinstance(function, Dispatch):
        cause = "is called through a package or a box, which could hold any code"
        return Conduct(Taint((function.name,), cause), gives_back=every)
    if function.builtin in _HEAP_COUNTERS:
        return Conduct(Taint(() if function.private else (function.link.title,), "reads the heap's counters"))
    return Conduct(gives_back=every)


def impurity_of(function: Function) -> Taint | None:
    """Why a call of it could give another answer the next time."""
    return conduct_of(function).taint


def explained(reliance: Reliance) -> str:
    *_, last = reliance.names or ("",)
    steps = [f"`{caller}` hands it to `{callee}`" for caller, callee in pairwise(reliance.names)]
    owner = f"the types in `{last}`" if last else "the types here"
    return ", and ".join([*steps, f"{owner} need calls that use {reliance.variable} to be equal"])


class ImpureArrives(Diagnostic):
    code = "impure"
    says = "{relier} on getting the same answer every time, but {culprit} can give different ones"
    points = "an impure function arrives here"
    advises = "call the impure function once, with `let`, and pass on its answer"
    reliance: Reliance
    impurity: Taint

    @property
    def relier(self) -> str:
        return f"`{self.reliance.names[0]}` relies" if self.reliance.names else "a type here relies"

    @property
    def culprit(self) -> str:
        return f"`{self.impurity.names[0]}`" if self.impurity.names else "this function"

    @property
    def notes(self) -> tuple[str, ...]:
        first, *rest = [f"`{name}`" for name in self.impurity.names] or ["it"]
        chain = ", which ".join([*[f"uses {name}" for name in rest], self.impurity.cause])
        return explained(self.reliance), f"{first} {chain}"


class ImpureMayArrive(ImpureArrives):
    points = "the two could meet here"

    @property
    def notes(self) -> tuple[str, ...]:
        return *super().notes, "the function that relies is used as a value, so its calls cannot be followed"


class RelyingStored(Diagnostic):
    code = "impure"
    says = "`{variable}` cannot be given a function that relies on its argument, since it was made without one"
    advises = "later statements would not know to keep impure functions away from it; bind a new variable instead"
    variable: str
    reliance: Reliance

    @property
    def notes(self) -> tuple[str, ...]:
        return (explained(self.reliance),)

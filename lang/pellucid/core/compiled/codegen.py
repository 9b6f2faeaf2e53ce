"""From a core term to the text of a Python function. Every name in it is made up here, and no user's text is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple, Protocol, assert_never

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.primitives import TRUE
from pellucid.core.compiled.natives import TUPLE, TUPLE_TYPE, UNREPRESENTED
from pellucid.core.symbols import Constructor, DataType, Function

_OPERATIONS_PER_STEP = 4


class Linker(Protocol):
    """Gives the name under which generated code finds something."""

    def name(self, thing: object) -> str: ...

    def function(self, symbol: Function) -> str: ...

    def delayed(self, value: v.Value) -> str: ...


class Slot(NamedTuple):
    """A variable's Python name, and the slots outside it. If it is `lazy`, it may hold a thunk."""

    name: str
    lazy: bool
    outer: "Slots"


Slots = Slot | v.Env
"""The variables of the code being written, and beyond them the values that it closes over."""


class Writer:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self.lines: list[str] = []
        self._numbers, self._operations = count(), count(1)
        self._indent = ""

    def function(self, name: str, lazy: Sequence[bool], body: t.Term, slots: Slots) -> str:
        """`lazy` has an entry for each parameter."""
        parameters = [self._fresh() for _ in lazy]
        for parameter, is_lazy in zip(parameters, lazy, strict=True):
            slots = Slot(parameter, is_lazy, slots)
        with self._suite(f"def {name}({', '.join(parameters)}):"):
            self._write("step()")
            self._returning(body, slots)
        return name

    def _returning(self, term: t.Term, slots: Slots) -> None:
        term = t.bare(term)
        if isinstance(term, t.Match):
            subject = self._value(term.subject, slots)
            for branch in term.branches:
                self._branch(branch, subject, slots)
            self._write("give_up()")
        elif isinstance(term, t.Block):
            self._returning(term.result, self._steps(term, slots))
        else:
            self._write(f"return {self._value(term, slots)}")

    def _branch(self, branch: t.Branch, subject: str, slots: Slots) -> None:
        """If a test fails, control falls through to the next branch."""
        indent = self._indent
        slots = self._pattern(branch.pattern, subject, slots, lambda test: self._open(f"if {test}:"))
        if branch.guard:
            self._open(f"if {self._value(branch.guard, slots)}[0] is {self.linker.name(TRUE)}:")
        self._returning(branch.body, slots)
        self._indent = indent

    def _steps(self, block: t.Block, slots: Slots) -> Slots:
        for step in block.steps:
            if isinstance(step, t.Let):
                value = self._value(step.value, slots)
                slots = self._pattern(step.pattern, value, slots, lambda test: self._write(f"{test} or give_up()"))
        return slots

    def _pattern(self, pattern: t.Pattern, subject: str, slots: Slots, require: Callable[[str], None]) -> Slots:
        match pattern:
            case t.Bind():
                return Slot(subject, False, slots)
            case t.Equals():
                require(f"constant({subject}) == {self.linker.name(pattern.value)}")
            case t.Split():
                require(f"{subject}[0] is {self.linker.name(pattern.constructor or TUPLE)}")
                parts = [Slot(self._fresh(), each.erased, slots) for each in pattern.variables]
                if parts:
                    self._write(f"_, {', '.join(each.name for each in parts)} = {subject}")
                for part in parts:
                    slots = part._replace(outer=slots)
                for position, inner in pattern.nested():
                    slots = self._pattern(inner, self._read(parts[position]), slots, require)
            case _:
                assert_never(pattern)
        return slots

    def _value(self, term: t.Term, slots: Slots) -> str:
        """Write what computes the term, and give the name that holds it."""
        linker = self.linker
        match term:
            case t.Var():
                return self._read(self._slot(slots, term.index))
            case t.Global() | t.App():
                return self._call(term, slots)
            case t.Lam():
                return self.function(self._fresh(), [term.parameter.erased], term.body, slots)
            case t.Match():
                return self._assigned(f"{self.function(self._fresh(), [], term, slots)}()")
            case t.Block():
                return self._value(term.result, self._steps(term, slots))
            case t.Constant():
                return linker.name(term.value)
            case t.Numeral():
                return self._assigned(f"force({linker.delayed(v.Numeral(term.count, term.zero, term.succ))})")
            case t.Closed():
                return self._assigned(f"force({linker.delayed(term.value)})")
            case t.Free() if not term.variable.place.level:
                return self._assigned(f"force({linker.delayed(v.Rigid(term.variable))})")
            case t.Tuple() | t.TupleType():
                tag = TUPLE if isinstance(term, t.Tuple) else TUPLE_TYPE
                return self._data(tag, [self._value(item, slots) for item in term.items])
            case t.Evidence():
                parts = [*term.header, *[t.UNIT] * (term.owner.kind == "protocol"), *term.children()]
                return self._data(term.owner.constructors[0], [self._delayed(part, slots) for part in parts])
            case t.Project():
                return self._assigned(f"force({self._value(term.target, slots)}[{term.position + 1}])")
            case t.Ascribed() | t.Borrow():
                return self._value(term.children()[0], slots)
            case t.Marked() | t.Unevaluated():
                return self._value(term.term, slots)
            case t.Pending():
                return self._value(term.term, slots) if term.term else self._assigned("give_up()")
            case t.Solved() | t.Meta():
                return self._solution(term, slots)
            case t.Pi() | t.Sort():
                return linker.name(UNREPRESENTED)
            case t.Free() | t.Hole() | t.Let() | t.Assert() | effects.Effect():
                return self._assigned("give_up()")
            case _:
                assert_never(term)

    def _solution(self, term: t.Solved | t.Meta, slots: Slots) -> str:
        if (solution := term.solution) is None:
            return self._assigned("give_up()")
        if term.substitution is None:
            return self._value(solution, _outwards(slots, term.distance))
        own: Slots = v.EMPTY
        for each in term.substitution:
            own = Slot(self._delayed(each, slots), True, own)
        return self._value(solution, own)

    def _call(self, term: t.Global | t.App, slots: Slots) -> str:
        head, parameters, terms = t.unapplied(term)
        given = zip(parameters, terms, strict=True)
        arguments = [(self._delayed if each.erased else self._value)(argument, slots) for each, argument in given]
        symbol = head.symbol if isinstance(head, t.Global) else None
        taken = len(symbol.parameters) if symbol else 0
        if symbol is None:
            result = self._value(head, slots)
        elif len(arguments) < taken:
            whole = v.Call(symbol) if isinstance(symbol, Function) else v.Con(symbol)
            result, taken = self._assigned(f"force({self.linker.delayed(whole)})"), 0
        elif isinstance(symbol, Function):
            result = self._assigned(f"{self.linker.function(symbol)}({', '.join(arguments[:taken])})")
        else:
            result = self._data(symbol, arguments[:taken])
        for argument in arguments[taken:]:
            result = self._assigned(f"{result}({argument})")
        return result

    def _delayed(self, term: t.Term, slots: Slots) -> str:
        term = t.bare(term)
        if isinstance(term, t.Var):
            return self._slot(slots, term.index).name
        if isinstance(term, t.Solved) and term.substitution is None and isinstance(term.solution, t.Var | t.Closed):
            return self._delayed(term.solution, _outwards(slots, term.distance))
        if isinstance(term, t.Closed):
            return self.linker.delayed(term.value)
        return self._assigned(f"Thunk({self.function(self._fresh(), [], term, slots)})")

    def _data(self, tag: Constructor | DataType | str, parts: list[str]) -> str:
        return self._assigned(f"({self.linker.name(tag)}, {', '.join(parts)})") if parts else self.linker.name((tag,))

    def _slot(self, slots: Slots, index: int) -> Slot:
        slots = _outwards(slots, index)
        return slots if isinstance(slots, Slot) else Slot(self.linker.delayed(slots[0]), True, slots[1])

    def _read(self, slot: Slot) -> str:
        return self._assigned(f"force({slot.name})") if slot.lazy else slot.name

    def _assigned(self, expression: str) -> str:
        """A long body counts as several steps, so that the limit bounds time and memory."""
        if next(self._operations) % _OPERATIONS_PER_STEP == 0:
            self._write("step()")
        self._write(f"{(name := self._fresh())} = {expression}")
        return name

    def _fresh(self) -> str:
        return f"x{next(self._numbers)}"

    def _write(self, line: str) -> None:
        self.lines.append(self._indent + line)

    def _open(self, header: str) -> None:
        self._write(header)
        self._indent += " "

    @contextmanager
    def _suite(self, header: str) -> Iterator[None]:
        outer = self._indent, self._operations
        self._open(header)
        self._operations = count(1)
        yield
        self._indent, self._operations = outer


def _outwards(slots: Slots, distance: int) -> Slots:
    for _ in range(distance):
        slots = slots.outer if isinstance(slots, Slot) else slots[1]
    return slots

"""Running compiled terms, and going between their values and the reducer's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, repeat
from types import FunctionType

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.computing import Atom, Operand, builds_list, calculate, steps_for
from pellucid.core.builtin.primitives import FALSE, TRUE
from pellucid.core.compiled import natives
from pellucid.core.compiled.codegen import Writer
from pellucid.core.compiled.natives import TUPLE, TUPLE_TYPE, UNREPRESENTED, Native, Neutral, Thunk, constant, force
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Function, Method
from pellucid.core.variables import Variable
from pellucid.core.work import GiveUp
from pellucid.python.runtime.builtins import BUILTINS

_STEPS_AT_A_TIME = 10_000
_STEPS_PER_CALCULATION = 10
_TRUTHS = ((FALSE,), (TRUE,))


def computed(reducer: Reducer, value: v.Value) -> v.Value:
    """The normal form of a value that comes to plain data."""
    with _running(reducer) as machine:
        return machine.value(machine.native(value))


def are_equal(reducer: Reducer, one: v.Value, other: v.Value) -> bool:
    with _running(reducer) as machine:
        verdict = machine.equal(machine.native(one), machine.native(other))
    if machine.variables:
        # It may have taken two calls of one of them to be equal.
        reducer.work.relied_on += [one, other]
    return verdict


@contextmanager
def _running(reducer: Reducer) -> Iterator["Machine"]:
    """Python's own errors come only of code too deeply nested for it, or of assumptions that cannot hold."""
    machine = Machine(reducer)
    try:
        yield machine
    except (RecursionError, SyntaxError, MemoryError, TypeError, ValueError, IndexError):
        raise GiveUp from None
    finally:
        machine.names.clear()


class Machine:
    """`names` is the namespace of all its code. `variables` are the program's, which it has taken as they stand."""

    def __init__(self, reducer: Reducer) -> None:
        self.reducer = reducer
        self.step: Callable[[], object] = chain.from_iterable(self._allowances()).__next__
        self.names: dict[str, Native] = {**vars(natives), "step": self.step}
        self.variables: dict[Variable, Neutral] = {}
        self._functions: dict[Function, str] = {}
        self._natives: dict[v.Value, Native] = {}
        self._values: dict[int, v.Value] = {}

    def _allowances(self) -> Iterator[Iterator[None]]:
        """Taking the next item of an iterator is the cheapest count that Python has."""
        while self.reducer.work.allows_compiled(_STEPS_AT_A_TIME):
            yield repeat(None, _STEPS_AT_A_TIME)
        raise GiveUp

    # Linking

    def name(self, thing: object) -> str:
        self.names[name := f"g{len(self.names)}"] = thing
        return name

    def delayed(self, value: v.Value) -> str:
        return self.name(Thunk(partial(self.native, value)))

    def function(self, symbol: Function) -> str:
        if symbol not in self._functions:
            name = self._functions[symbol] = self.name(natives.give_up)
            if symbol.broken or not symbol.total or symbol.opaque:
                return name
            if symbol.body:
                self._define(name, [each.erased for each in symbol.parameters], symbol.body, v.EMPTY)
                if not symbol.parameters:
                    self.names[name] = partial(force, Thunk(self.names[name]))
            elif isinstance(symbol, Method):
                self.names[name] = lambda *arguments: force(force(arguments[-1])[symbol.position + 1])
            elif symbol.builtin in BUILTINS:
                self.names[name] = self._builtin(symbol.builtin)
        return self._functions[symbol]

    def _define(self, name: str, lazy: list[bool], body: t.Term, env: v.Env) -> Native:
        writer = Writer(self)
        writer.function(name, lazy, body, env)
        exec("\n".join(writer.lines), self.names)
        return self.names[name]

    def _builtin(self, builtin: str) -> Callable[..., Native]:
        first, step = -BUILTINS[builtin].arity, self.step

        def run(*arguments: Native) -> Native:
            operands = [_operand(each) for each in arguments[first:]]
            # Arithmetic on large numbers is no faster here, so it is charged as it is to the reducer.
            self.reducer.spend(steps_for(operands) - 1)
            for _ in range(_STEPS_PER_CALCULATION):
                step()
            if (result := calculate(builtin, operands)) is None:
                raise GiveUp
            return _TRUTHS[result] if isinstance(result, bool) else result

        return (lambda truth: _TRUTHS[truth[0] is FALSE]) if builtin == "bnot" else run

    # Between the two kinds of value

    def native(self, value: v.Value) -> Native:
        value = self.reducer.resolve(value)
        if value not in self._natives:
            self._natives[value] = self._converted(value)
        return self._natives[value]

    def _converted(self, value: v.Value) -> Native:
        match value:
            case v.Con(symbol, arguments):
                built = natives.curried(lambda *parts: (symbol, *parts), len(symbol.parameters))
                return self._eliminated(built, tuple(map(v.Applied, symbol.parameters, arguments)))
            case v.Call(function, arguments, spine):
                code = natives.curried(self.names[self.function(function)], len(function.parameters))
                return self._eliminated(code, (*map(v.Applied, function.parameters, arguments), *spine))
            case v.Suspended(term, env, spine):
                return self._eliminated(self._define(self.name(None), [], term, env)(), spine)
            case v.Lam(parameter, env, body):
                return self._define(self.name(None), [parameter.erased], body, env)
            case v.Rigid(variable, spine):
                if (known := self.reducer.step(value)) is not None:
                    return self.native(known)
                return self._eliminated(self.variables.setdefault(variable, Neutral(variable)), spine)
            case v.Tuple(items, is_type):
                return (TUPLE_TYPE if is_type else TUPLE, *[self.native(item) for item in items])
            case v.Constant():
                return value.value
            case v.Numeral(count, zero, succ):
                number: Native = (zero,)
                for _ in range(count):
                    self.step()
                    number = (succ, number)
                return number
            case v.Pi() | v.Sort():
                return UNREPRESENTED
        raise GiveUp

    def _eliminated(self, native: Native, spine: v.Spine) -> Native:
        for each in spine:
            if isinstance(each, v.Projected):
                native = force(native[each.position + 1])
            elif each.parameter.erased:
                native = native(Thunk(partial(self.native, each.argument)))
            else:
                native = native(self.native(each.argument))
        return native

    def value(self, native: Native) -> v.Value:
        """What is shared stays shared."""
        native = force(native)
        if type(native) is Neutral and isinstance(native.function, Variable):
            return v.Rigid(native.function)
        if type(native) is not tuple:
            return v.Constant(constant(native))
        if id(native) not in self._values:
            self.reducer.spend()
            tag, parts = native[0], tuple([self.value(part) for part in native[1:]])
            is_data = isinstance(tag, Constructor | DataType)
            self._values[id(native)] = v.Con(tag, parts) if is_data else v.Tuple(parts, tag is TUPLE_TYPE)
        return self._values[id(native)]

    def equal(self, one: Native, other: Native) -> bool:
        """Two values are different only where their constructors or constants are, or the variables made here."""
        waiting, step = [(one, other)], self.step
        while waiting:
            one, other = waiting.pop()
            # The last parts are compared by this loop, since numbers and lists nest there.
            while one is not other or one is UNREPRESENTED:
                step()
                kind, others = type(one), type(other)
                if kind is Neutral is others:
                    if one.argument is None or other.argument is None:
                        return self._differ()
                    if one.function is not other.function:
                        waiting.append((one.function, other.function))
                    one, other = one.argument, other.argument
                elif kind is tuple is others:
                    if one[0] is not other[0] or len(one) != len(other):
                        return False
                    if len(one) > 2:
                        waiting += zip(one[1:-1], other[1:-1], strict=True)
                    one, other = one[-1], other[-1]
                elif Thunk in (kind, others):
                    one, other = force(one), force(other)
                elif FunctionType in (kind, others):
                    one, other = one(variable := Neutral(None)), other(variable)
                elif v.same_constant(constant(one), constant(other)):
                    break
                else:
                    return False
        return True

    def _differ(self) -> bool:
        """A branch may know an equation about the program's own variables."""
        if self.variables:
            raise GiveUp
        return False


def _operand(native: Native) -> Operand:
    if type(native := force(native)) is not tuple:
        return constant(native)
    if native[0] in (TRUE, FALSE):
        return native[0] is TRUE
    if not builds_list(native[0]):
        raise GiveUp
    items: list[Atom] = []
    while native[2:]:
        items.append(constant(native[2]))
        native = force(native[3])
    return tuple(items)

"""Calls between Python and Pellucid: the run-time shape of a checked type, and the wrappers that enforce it."""

import operator
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

from pellucid.check.impure import conduct_of, impurity_of
from pellucid.check.owners import at_once, is_owned
from pellucid.core import values as v
from pellucid.core.builtin.primitives import BOOL, CHAR, FLOAT, INT, STRING
from pellucid.core.evaluation import opened, result_of
from pellucid.core.outlines import form_of
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, Function
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure, counted
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.scope import Job
from pellucid.elaborate.showing import show
from pellucid.host import limits
from pellucid.host.stack import call_python
from pellucid.lower.calling import is_passed
from pellucid.python.program import Program
from pellucid.python.runtime import boundary
from pellucid.python.runtime.arguments import packed, unpacked
from pellucid.python.runtime.boundary import Shape, to_pellucid, to_python
from pellucid.python.runtime.data import Data, fields
from pellucid.python.runtime.faults import Fault
from pellucid.session.python.imports import python_object

_PRIMITIVES = {
    INT.symbol: boundary.INT,
    FLOAT.symbol: boundary.FLOAT,
    STRING.symbol: boundary.STRING,
    CHAR.symbol: boundary.CHAR,
    BOOL.symbol: boundary.BOOL,
}


class PythonRaised(Fault):
    says = "Python's `{path}` raised {error}"
    path: str
    error: str


class NoSuchPython(Fault):
    says = "Python has no `{path}`: {error}"
    path: str
    error: str


class TooDeepThroughPython(Fault):
    code = "limit"
    says = "the calls through Python's `{path}` recurse too deeply"
    advises = "check that the recursion ends; one that passes through Python has room for only some hundreds of calls"
    path: str


class WrongCount(Fault):
    says = "`{name}` takes {takes}, but Python gave it {given}"
    name: str
    takes: str
    given: int


class NeedsDictionary(Fault):
    says = "`{name}` needs a dictionary for `{constraint}`, which Python has no way to pass"
    advises = "declare a function that calls it at one type, and call that from Python"
    name: str
    constraint: str


class OwnerForPython(Fault):
    code = "not-copyable"
    says = "`{name}` involves an owner or a borrow, and Python would not keep track of it"
    advises = "only copyable values cross to Python"
    name: str


class ImpureFromPython(Fault):
    code = "impure"
    says = "the types in `{name}` rely on `{parameter}` to give the same answer every time, which Python need not"
    advises = "declare the function in Pellucid, and pass that"
    name: str
    parameter: str


class ProofFromPython(ImpureFromPython):
    code = "not-total"
    says = "`{name}` matches an erased proof that is made from `{parameter}`, which must therefore be total"
    advises = "declare the function in Pellucid with `@total`, and pass that"


class Boundary:
    def __init__(self, program: Program, namespace: Namespace, folder: Path) -> None:
        self.program, self.namespace, self.folder = program, namespace, folder

    def shape(self, type: v.Value) -> Shape:
        scope = Job(self.namespace).scope()
        with limits.deep_recursion():
            type = scope.whnf(type)
            data, text = v.data_type(type), show(scope, type)
        if data in _PRIMITIVES:
            return _PRIMITIVES[data]
        if isinstance(type, v.Tuple):
            return boundary.TupleShape(text, [self.shape(item) for item in type.items]) if type.items else boundary.UNIT
        if isinstance(type, v.Pi):
            parameters = []
            while isinstance(type, v.Pi):
                parameters += [self.shape(type.domain)] if type.parameter.plicity != "implicit" else []
                type = scope.whnf(opened(type)[1])
            return (
                boundary.FunctionShape(text, parameters, self.shape(type), self.program.guarded)
                if parameters
                else self.shape(type)
            )
        if not isinstance(type, v.Con) or not data:
            return boundary.AnyShape(text)
        classes = [self.program.constructor(each.variant) for each in data.constructors]
        if classes and data.constructors[0].variant.style == "nil":
            return boundary.ListShape(text, self.shape(type.arguments[0]), *classes)
        applied, known = type, dict[str, Shape]()
        known[text] = boundary.DataShape(
            text,
            lambda: {
                made: self._fields(each, applied, known) for made, each in zip(classes, data.constructors, strict=True)
            },
            any(form_of(scope.reducer, argument) for argument in type.arguments),
        )
        return known[text]

    def _fields(self, constructor: Constructor, type: v.Con, known: dict[str, Shape]) -> list[Shape]:
        """Indices are erased, so they are not checked: `Vec(Int, n)` is any vector of integers."""
        shapes, rest = [], constructor.type
        for position, parameter in enumerate(constructor.parameters):
            assert isinstance(rest, v.Pi)
            if not parameter.erased:
                shape = self.shape(rest.domain)
                shapes.append(known.get(shape.text, shape))
            forced = constructor.forced.get(position)
            rest = result_of(rest, v.Rigid(parameter) if forced is None else type.arguments[forced])
        return shapes

    def extern(self, function: Function) -> Callable[..., object]:
        """What compiled code calls for an `@extern`. Nothing is imported until then."""
        path = function.extern or ""

        @cache
        def prepared() -> tuple[Any, list[Shape], Shape]:
            try:
                target = call_python(python_object, [path, self.folder])
            except Exception as error:
                raise Failure(NoSuchPython(None, path, str(error))) from None
            return (
                target,
                [self.shape(each.type) for each in function.parameters if is_passed(each)],
                self.shape(function.result),
            )

        def call(*arguments: object) -> object:
            target, parameters, result = prepared()
            converted = list(map(to_python, unpacked(arguments, len(parameters)), parameters))
            try:
                value = call_python(target, converted) if function.parameters else target
            except Failure:
                raise
            except RecursionError:
                raise Failure(TooDeepThroughPython(None, path)) from None
            except (Exception, SystemExit) as error:
                raise Failure(PythonRaised(None, path, f"{type(error).__name__}: {error}")) from None
            return to_pellucid(value, result, f"the result of `{function.name}`")

        return call if function.parameters else cache(call)

    def exported(self, symbol: Function | Constructor, dictionaries: Sequence[object] = ()) -> "Exported":
        return Exported(self, symbol, dictionaries)


class Exported:
    """A function or constructor as Python calls it: all at once, and without its erased arguments."""

    def __init__(self, crossing: Boundary, symbol: Function | Constructor, dictionaries: Sequence[object]) -> None:
        self.crossing, self.symbol, self.dictionaries = crossing, symbol, dictionaries
        self.parameters = [each for each in symbol.parameters if is_passed(each) and each.plicity == "explicit"]
        if (isinstance(symbol.type, v.Pi) and at_once(Reducer(), symbol.type)) or is_owned(Reducer(), symbol.result):
            raise Failure(OwnerForPython(None, symbol.name))
        self.shapes = [crossing.shape(each.type) for each in self.parameters]
        self.result = crossing.shape(symbol.result)
        self.__name__, self.__doc__ = symbol.name, symbol.documentation

    def __repr__(self) -> str:
        return f"<Pellucid {self.symbol.name}>"

    def converted(self, arguments: Sequence[object]) -> list[object]:
        name = self.symbol.name
        if len(arguments) != len(self.shapes):
            raise Failure(WrongCount(None, name, counted(len(self.shapes), "argument"), len(arguments)))
        given = enumerate(zip(arguments, self.shapes, strict=True), 1)
        values = [to_pellucid(value, shape, f"argument {number} of `{name}`") for number, (value, shape) in given]
        for parameter, value in zip(self.parameters, arguments, strict=True):
            self._refuse_if_relied_on(parameter, value)
        dictionaries, passed = list(self.dictionaries), []
        for parameter in filter(is_passed, self.symbol.parameters):
            if parameter.plicity == "instance" and not dictionaries:
                raise Failure(NeedsDictionary(None, name, self.crossing.shape(parameter.type).text))
            value = (dictionaries if parameter.plicity == "instance" else values).pop(0)
            arity = self.symbol.uncurried.get(parameter) if isinstance(self.symbol, Function) else None
            passed.append(_all_at_once(value, arity) if arity else value)
        return packed(passed, tuple) if isinstance(self.symbol, Function) else passed

    def _refuse_if_relied_on(self, parameter: Variable, argument: object) -> None:
        """No checker has seen what Python passes, so a function among it is taken to be impure and not total."""
        function, position = self.symbol, self.symbol.parameters.index(parameter)
        if not isinstance(function, Function):
            return
        relied_on = position in conduct_of(function).relies_on
        trusted = function.trust is not None and position in function.trust.relies_on
        unchecked = _functions_in(argument) if relied_on or trusted else []
        own = [each.symbol for each in unchecked if isinstance(each, Exported)]
        from_python = len(own) < len(unchecked)
        known = [each for each in own if isinstance(each, Function)]
        if relied_on and (from_python or any(map(impurity_of, known))):
            raise Failure(ImpureFromPython(None, function.name, parameter.name))
        is_total = not from_python and all(each.total and not each.hole for each in known)
        if trusted and not is_total:
            raise Failure(ProofFromPython(None, function.name, parameter.name))

    def call(self, converted: list[object]) -> object:
        program, symbol = self.crossing.program, self.symbol
        target: Any = (
            program.constructor(symbol.variant) if isinstance(symbol, Constructor) else program.value(symbol.link)
        )
        return to_python(program.guarded(partial(target, *converted)), self.result)

    def __call__(self, *arguments: object) -> object:
        return self.call(self.converted(arguments))


def _functions_in(argument: object) -> list[object]:
    """Data may have been built from Python's functions, and does not say so."""
    parts, seen = [argument], set[int]()
    for part in parts:
        if isinstance(part, list | tuple | Data) and id(part) not in seen:
            seen.add(id(part))
            parts += fields(part) if isinstance(part, Data) else part
    return [part for part in parts if callable(part)]


def _all_at_once(curried: Any, arity: int) -> Callable[..., object]:
    return lambda *arguments: reduce(operator.call, unpacked(arguments, arity), curried)

"""How erased code calls things.

A call with all its arguments is direct. A function that is passed around takes one argument at a time. A dictionary
that is known here is replaced by the function, or the builtin, that it holds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import BOOL_TYPE, TRUE
from pellucid.core.dictionaries import builtin_behind, implementation, known_instance, method_call
from pellucid.core.symbols import (
    Class,
    Constructor,
    DataType,
    Dispatch,
    Function,
    Implementation,
    Method,
    Packer,
    Protocol,
    Requirement,
)
from pellucid.core.variables import Variable
from pellucid.lower.arities import arity_of, taking_at_once
from pellucid.lower.lifting import Lifted
from pellucid.lower.ownership.places import plain
from pellucid.lower.simplify import builtin
from pellucid.python.runtime.builtins import PRINTING
from pellucid.python.runtime.owners import TAKING_CELLS
from pellucid.source import Span

Argument = tuple[Variable, t.Term | ir.Erased]


@dataclass(slots=True)
class _Target:
    """Something that is called directly, once it has an argument for each of `parameters`."""

    parameters: list[Variable]
    call: Callable[[list[ir.Erased]], ir.Erased]


def is_passed(parameter: Variable) -> bool:
    """Whether a direct call passes this parameter. The `()` of `def f()` is not worth passing."""
    return not parameter.erased and not is_unit(parameter)


def is_unit(parameter: Variable) -> bool:
    return parameter.type is v.UNIT and not parameter.name and parameter.span is None


def is_constant(function: Function) -> bool:
    return all(parameter.plicity == "implicit" for parameter in function.parameters)


def slot_of(constructor: Constructor, position: int) -> int:
    """Where a constructor's argument is kept at run time."""
    return sum(not parameter.erased for parameter in constructor.parameters[:position])


def looked_at(value: ir.Erased, span: Span | None) -> ir.Erased:
    """Printing or comparing an owner only borrows it."""
    return ir.Borrow("&", value, getattr(value.value, "span", None) or span) if isinstance(value, ir.Owning) else value


def kept(hint: str, value: ir.Erased, steps: list[ir.ErasedStatement]) -> ir.Erased:
    """Evaluate something now, for use later."""
    if arity_of(value) > 1:
        return value
    steps.append(ir.Let(ir.Bind(local := ir.Local(hint, owned=isinstance(value, ir.Owning))), value))
    return ir.Owning(ir.Read(local)) if local.owned else ir.Read(local)


@dataclass(slots=True)
class Calls:
    """`term` erases an argument, and `head` a function that is not a global name, applied."""

    term: Callable[[t.Term], ir.Erased]
    head: Callable[[t.Term, list[Argument], Span | None], ir.Erased]

    def application(self, term: t.Term, more: list[Argument]) -> ir.Erased:
        """A term with further arguments."""
        span = getattr(t.bare(term), "span", None)
        if use := method_call(term):
            method, dictionary, parameters, arguments = use
            given: list[Argument] = [*zip(parameters, arguments, strict=True), *more]
            if known := known_instance(dictionary):
                given = [*zip(known[0].parameters, known[1], strict=True), *given]
                return self._call(implementation(known[0], method), given, span)
            return self._direct(_method(method, span), [(method.parameters[-1], dictionary), *given], span)
        head, parameters, arguments = t.unapplied(term)
        given = [*zip(parameters, arguments, strict=True), *more]
        match head:
            case t.Global(DataType()):
                return ir.ErasedType()
            case t.Global(Constructor() as constructor):
                return self._construct(constructor, given, span)
            case t.Global(Function() as function):
                return self._call(function, given, span)
        return self.head(head, given, span)

    def with_first(self, lifted: Lifted, first: list[ir.Erased], given: list[Argument], span: Span | None) -> ir.Erased:
        """A use of a lifted function, whose `first` arguments are what it has captured."""
        target = _Target(lifted.parameters, lambda own: ir.Call(lifted.link, [*first, *own], span))
        return self._direct(target, given, span)

    def argument(self, parameter: Variable, argument: t.Term | ir.Erased) -> ir.Erased:
        if parameter.erased:
            return ir.UNIT
        return argument if isinstance(argument, ir.Node) else self.term(argument)

    def curried(self, function: ir.Erased, given: list[Argument], span: Span | None) -> ir.Erased:
        arguments = [self.argument(*each) for each in given if each[0].plicity != "implicit"]
        held = plain(function.target if isinstance(function, ir.Borrow) else function)
        entry = ir.Entry("callable") if isinstance(held, ir.Slot) and held.name == "function" else None
        if (arity := arity_of(function)) > 1 and arguments:
            function, arguments = ir.Apply(function, arguments[:arity], span), arguments[arity:]
        if any(isinstance(each, ir.Owning | ir.Borrow) for each in (function, *arguments)) and arguments:
            return ir.Apply(function, arguments, span, curried=True, entry=entry)
        for argument in arguments:
            function, entry = ir.Apply(function, [argument], span, entry=entry), None
        return function

    def _call(self, function: Function, given: list[Argument], span: Span | None) -> ir.Erased:
        shortcut = function.shortcut if isinstance(function, Implementation) else None
        if shortcut and len(given) == len(function.parameters) and _is_atom(given[-1][1]):
            function, given = shortcut, given[:-1]
        return self._direct(_target(function, span), given, span)

    def _construct(self, constructor: Constructor, given: list[Argument], span: Span | None) -> ir.Erased:
        if constructor.data is BOOL_TYPE:
            return ir.Constant(constructor is TRUE)
        for method in constructor.data.methods if isinstance(constructor.data, Class) else ():
            parameter, argument = given[method.position]
            given[method.position] = (parameter, self._dictionary_entry(method, argument))
        return self._direct(
            _Target(constructor.parameters, lambda a: ir.Construct(constructor.variant, a)), given, span
        )

    def _dictionary_entry(self, method: Method, function: t.Term | ir.Erased) -> ir.Erased:
        """A dictionary holds each method as a function of all its arguments at once, even if that is none."""
        own = {each: ir.Local(each.name or _letter(at)) for at, each in enumerate(method.signature) if is_passed(each)}
        more: list[Argument] = [(each, ir.Read(own[each]) if each in own else ir.UNIT) for each in method.signature]
        if not isinstance(function, ir.Node) and _is_implementation(function):
            return _contracted(ir.Lambda(list(own.values()), self.application(function, more)))
        steps: list[ir.ErasedStatement] = []
        held = kept(method.name, function if isinstance(function, ir.Node) else self.term(function), steps)
        return ir.Block(steps, ir.Lambda(list(own.values()), self.curried(held, more, None)))

    def _direct(self, target: _Target, given: list[Argument], span: Span | None) -> ir.Erased:
        missing = [each for each in target.parameters[len(given) :] if each.plicity != "implicit"]
        supplied = [(each, self.argument(each, a)) for each, (_, a) in zip(target.parameters, given, strict=False)]
        # The arguments of a partial call are evaluated now, not each time that the rest arrive.
        in_place = not missing and all(is_passed(each) or isinstance(a, ir.Constant) for each, a in supplied)
        steps: list[ir.ErasedStatement] = []
        arguments = []
        for parameter, argument in supplied:
            if not (in_place or isinstance(argument, ir.Constant)):
                argument = kept(parameter.name or "argument", argument, steps)
            if is_passed(parameter):
                arguments.append(argument)
        later = [ir.Local(each.name or ("_" if is_unit(each) else _letter(at))) for at, each in enumerate(missing)]
        result = target.call(
            arguments + [ir.Read(a) for each, a in zip(missing, later, strict=True) if is_passed(each)]
        )
        for local in reversed(later):
            result = _contracted(ir.Lambda([local], result))
        return self.curried(ir.Block(steps, result) if steps else result, given[len(target.parameters) :], span)


def _target(function: Function, span: Span | None) -> _Target:
    match function:
        case Dispatch():
            return _Target(function.parameters + function.signature, _dispatch(function, span))
        case Packer():
            return _Target(function.parameters, lambda a: ir.Pack(function.interface, a[1], a[0], span))
        case Method():
            return _Target(function.parameters + function.signature, _method(function, span).call)
    return _function(function, span)


def _function(function: Function, span: Span | None) -> _Target:
    name = builtin_behind(function)
    if name is None:
        return _Target(
            function.parameters, lambda arguments: ir.Call(function.link, _uncurried(function, arguments), span)
        )
    if name in PRINTING:
        return _Target(function.parameters, lambda arguments: ir.Builtin(name, [looked_at(arguments[0], span)], span))
    if (data := v.data_type(function.result)) and data.known is Known.LIST:
        # The builtin gives a Python sequence, since each program has its own classes for `nil` and `cons`.
        nil, cons = [ir.Construct[ir.Erased](each.variant, []) for each in data.constructors]
        return _Target(function.parameters, lambda a: ir.Builtin("linked", [cons, builtin(name, a, span), nil], span))
    return _Target(function.parameters, lambda arguments: builtin(name, _opened_cells(function, arguments), span))


def _uncurried(function: Function, arguments: list[ir.Erased]) -> list[ir.Erased]:
    if not function.uncurried:
        return arguments
    passed = zip(filter(is_passed, function.parameters), arguments, strict=True)
    return [taking_at_once(a, function.uncurried[each]) if each in function.uncurried else a for each, a in passed]


def _opened_cells(function: Function, arguments: list[ir.Erased]) -> list[ir.Erased]:
    """A builtin changes its collection in place. If it has been passed around as a function, it was given a cell."""
    if builtin_behind(function) in TAKING_CELLS:
        return arguments
    passed = zip(filter(is_passed, function.parameters), arguments, strict=True)
    return [ir.Slot(a, "contents") if each.mode == "&mut" and not isinstance(a, ir.Borrow) else a for each, a in passed]


def _method(method: Method, span: Span | None) -> _Target:
    record, parameters = method.owner.constructors[0], [method.parameters[-1], *method.signature]
    if isinstance(method, Requirement):
        return _Target(parameters, lambda arguments: ir.Dispatch(method.name, method.slot, 0, "bound", arguments, span))
    # A method table starts with a descriptor, which is not counted among its slots.
    in_table = isinstance(method.owner, Protocol)
    entry = ir.Entry("bound" if in_table else "dictionary", method.name, method.slot - in_table)
    return _Target(
        parameters, lambda a: ir.Apply(ir.Field(a[0], record.variant, method.slot), a[1:], span, entry=entry)
    )


def _dispatch(method: Dispatch, span: Span | None) -> Callable[[list[ir.Erased]], ir.Erased]:
    if isinstance(method.owner, Protocol):
        table, mutates = method.owner.constructors[0].variant, method.signature[0].mode == "&mut"
        return lambda arguments: ir.BoxCall(table, method.slot, mutates, arguments, span)
    source = sum(map(is_passed, method.signature[: method.receiver]))
    through: Literal["package", "package again"] = "package again" if method.repacks else "package"
    return lambda arguments: ir.Dispatch(method.name, method.slot, source, through, arguments, span)


def _is_atom(argument: t.Term | ir.Erased) -> bool:
    return isinstance(argument, ir.Read) or (
        not isinstance(argument, ir.Node) and isinstance(t.bare(argument), t.Var | t.Constant)
    )


def _is_implementation(term: t.Term) -> bool:
    head = t.unapplied(term)[0]
    return isinstance(head, t.Global) and isinstance(head.symbol, Implementation)


def _contracted(function: ir.Lambda[ir.Erased]) -> ir.Erased:
    """`fn(x) -> f(x) end` is `f`."""
    body = function.body
    if isinstance(body, ir.Call) and body.arguments and ir.reads(body.arguments) == function.parameters:
        return ir.Read(body.function)
    return function


def _letter(position: int) -> str:
    return "xyz"[position] if position < 3 else f"x{position}"

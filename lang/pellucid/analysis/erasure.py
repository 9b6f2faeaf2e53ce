"""Erasure: from core terms to what has to exist at run time.

Types, implicit arguments and parameters marked `0` disappear. A dictionary that is known here is replaced by the
function, or the builtin, that it holds. Currying is spelled out: a call with all its arguments is direct, and a
function that is passed around takes one argument at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pellucid import ir
from pellucid.analysis.dictionaries import builtin_behind, implementation, known_instance, method_call
from pellucid.analysis.simplify import builtin
from pellucid.analysis.witnesses import constraint_evidence
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.primitives import BOOL_TYPE, TRUE
from pellucid.core.symbols import (
    Class,
    Constructor,
    DataType,
    Dispatch,
    Function,
    Implementation,
    Method,
    Packer,
    Requirement,
)
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure, Mark
from pellucid.source import Span


@dataclass(frozen=True)
class ErasedUse(Diagnostic):
    code = "erased-use"
    says = "`{name}` is erased, so it does not exist when the program runs"
    points = "needed at run time"
    advises = "only types and erased arguments can use it; to compute with it, make it an ordinary parameter or field"
    name: str
    declared: Span | None

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.declared, "erased here"),) if self.declared and self.declared != self.span else ()


@dataclass(slots=True)
class _Target:
    """Something that is called directly, once it has an argument for each of `parameters`."""

    parameters: list[Variable]
    call: Callable[[list[ir.Expr]], ir.Expr]


_EVIDENCE = {"class": "dict", "constraint": "witnesses", "protocol": "table"}

_Argument = tuple[Variable, t.Term | ir.Expr]


def is_passed(parameter: Variable) -> bool:
    """Whether a direct call passes this parameter. The `()` of `def f()` is not worth passing."""
    return not parameter.erased and not is_unit(parameter)


def is_unit(parameter: Variable) -> bool:
    return parameter.type is v.UNIT and not parameter.name and parameter.span is None


def is_constant(function: Function) -> bool:
    return all(parameter.plicity == "implicit" for parameter in function.parameters)


def erase_function(function: Function, body: t.Term, span: Span) -> ir.Function:
    eraser = Eraser()
    parameters = [eraser.bind(parameter) for parameter in function.parameters if is_passed(parameter)]
    return ir.Function(function.link, parameters, eraser.term(body), is_constant(function), span)


class Eraser:
    def __init__(self) -> None:
        self.locals: dict[Variable, ir.Local] = {}

    def bind(self, variable: Variable) -> ir.Local:
        data = v.data_type(variable.type) if variable.plicity == "instance" else None
        self.locals[variable] = local = ir.Local(
            variable.name or (f"{data.name.lower()}_{_EVIDENCE[data.kind]}" if data else "_")
        )
        return local

    def term(self, term: t.Term) -> ir.Expr:
        match term := t.bare(term):
            case t.Var() | t.Free():
                return self._read(term.variable, term.span)
            case t.App(order=[_, _, *_] as order):
                return self._in_order(term, order)
            case t.App() | t.Global() | t.Project():
                return self._application(term, [])
            case t.Constant():
                return ir.Constant(term.value)
            case t.Numeral():
                return ir.Numeral(term.count, term.zero.variant, term.succ.variant, term.span)
            case t.Tuple():
                return ir.Tuple([self.term(item) for item in term.items]) if term.items else ir.Constant(None)
            case t.Lam():
                if term.parameter.plicity == "implicit":
                    return self.term(term.body)
                return ir.Lambda([self.bind(term.parameter)], self.term(term.body))
            case t.Match():
                return self._match(term)
            case t.Block():
                return ir.Block([self.statement(step) for step in term.steps], self.term(term.result))
            case t.Assert():
                return ir.Assert(self.term(term.left), self._optional(term.right), term.span)
            case t.Evidence():
                return constraint_evidence(term, self.term, self._witness)
            case t.Hole():
                return ir.Hole(term.name, term.span)
        return ir.ErasedType()

    def _optional(self, term: t.Term | None) -> ir.Expr | None:
        return self.term(term) if term else None

    def statement(self, step: t.Term) -> ir.Statement:
        if not isinstance(step, t.Let):
            return self.term(step)
        value, pattern = self.term(step.value), self.pattern(step.pattern)
        if not step.complete:
            subject = ir.Local("subject")
            check = ir.Arm(_without_names(pattern), None, ir.Read(subject))
            value = ir.Block([ir.Let(ir.Bind(subject), value)], ir.Match(ir.Read(subject), [check], False, step.span))
        return ir.Let(pattern, value)

    def pattern(self, pattern: t.Pattern) -> ir.Pattern:
        if isinstance(pattern, t.Bind):
            variable = pattern.variable
            wanted = variable.name not in ("", "_") or variable.plicity == "instance"
            return ir.Bind(variable.link or (self.bind(variable) if wanted else None))
        if isinstance(pattern, t.Equals):
            return ir.IsConstant(pattern.value)
        constructor = pattern.constructor
        if constructor and constructor.data is BOOL_TYPE:
            return ir.IsConstant(constructor is TRUE)
        parts = zip(pattern.variables, pattern.inner, strict=True)
        fields = [self.pattern(inner or t.Bind(variable)) for variable, inner in parts if not variable.erased]
        if constructor is None:
            return ir.IsTuple(fields) if fields else ir.Bind(None)
        return ir.IsVariant(constructor.variant, fields, len(constructor.data.constructors) == 1)

    def _read(self, variable: Variable, span: Span | None) -> ir.Expr:
        if is_unit(variable):
            return ir.Constant(None)
        name = variable.link or self.locals.get(variable)
        if variable.erased or name is None:
            raise Failure(ErasedUse(span, variable.name, variable.span))
        return ir.Read(name)

    def _match(self, term: t.Match) -> ir.Expr:
        subject = self.term(term.subject)
        if term.style != "case":
            return ir.If(subject, self.term(term.branches[0].body), self.term(term.branches[1].body))
        arms = [
            ir.Arm(self.pattern(each.pattern), self._optional(each.guard), self.term(each.body))
            for each in term.branches
        ]
        return ir.Match(subject, arms, term.complete, term.span)

    def _application(self, term: t.Term, more: list[_Argument]) -> ir.Expr:
        """A term with further arguments, which have been erased already."""
        span = getattr(t.bare(term), "span", None)
        if use := method_call(term):
            method, dictionary, parameters, arguments = use
            given: list[_Argument] = [*zip(parameters, arguments, strict=True), *more]
            if known := known_instance(dictionary):
                given = [*zip(known[0].parameters, known[1], strict=True), *given]
                return self._direct(_function(implementation(known[0], method), span), given, span)
            given.insert(0, (method.parameters[-1], dictionary))
            return self._direct(_method(method, span), given, span)
        head, parameters, arguments = t.unapplied(term)
        given = [*zip(parameters, arguments, strict=True), *more]
        match head:
            case t.Global(DataType()):
                return ir.ErasedType()
            case t.Global(Dispatch() as dispatch):
                return self._direct(_dispatch(dispatch, span), given, span)
            case t.Global(Packer() as packer):
                target = _Target(packer.parameters, lambda a: ir.Pack(packer.interface, a[1], a[0], span))
                return self._direct(target, given, span)
            case t.Lam() if given and not more:
                return self._applied_lambda(head, given, span)
            case t.Global(Method() as method):
                target = _method(method, span)
                return self._direct(_Target(method.parameters[:-1] + target.parameters, target.call), given, span)
            case t.Global(Function() as function):
                return self._direct(_function(function, span), given, span)
            case t.Global(Constructor() as constructor):
                return self._construct(constructor, given, span)
            case t.Project():
                return self._curried(self._project(head), given, span)
        return self._curried(self.term(head), given, span)

    def _witness(self, witness: t.Witness) -> ir.Lambda:
        parameters = [self.bind(each) for each in witness.parameters if is_passed(each)]
        return ir.Lambda(parameters, self.term(witness.call))

    def _applied_lambda(self, function: t.Term, given: list[_Argument], span: Span | None) -> ir.Expr:
        steps: list[ir.Statement] = []
        while given and isinstance(function, t.Lam) and not function.parameter.erased:
            argument = self._argument(*given.pop(0))
            steps.append(ir.Let(ir.Bind(self.bind(function.parameter)), argument))
            function = function.body
        return self._curried(ir.Block(steps, self.term(function)), given, span)

    def _in_order(self, term: t.App, order: list[int]) -> ir.Expr:
        given: list[_Argument] = list(zip(term.parameters, term.arguments, strict=True))
        steps: list[ir.Statement] = []
        for position in order:
            parameter, argument = given[position]
            steps.append(ir.Let(ir.Bind(local := ir.Local(parameter.name)), self._argument(parameter, argument)))
            given[position] = (parameter, ir.Read(local))
        return ir.Block(steps, self._application(term.function, given))

    def _project(self, term: t.Project) -> ir.Expr:
        constructor = term.constructor
        if constructor is None:
            return ir.Field(self.term(term.target), None, term.position)
        field = constructor.parameters[term.position]
        if field.erased:
            raise Failure(ErasedUse(term.span, field.name, field.span))
        return ir.Field(self.term(term.target), constructor.variant, slot_of(constructor, term.position))

    def _construct(self, constructor: Constructor, given: list[_Argument], span: Span | None) -> ir.Expr:
        if constructor.data is BOOL_TYPE:
            return ir.Constant(constructor is TRUE)
        if isinstance(constructor.data, Class):
            for method in constructor.data.methods:
                parameter, argument = given[method.position]
                given[method.position] = (parameter, self._table_entry(method, argument))
        return self._direct(
            _Target(constructor.parameters, lambda a: ir.Construct(constructor.variant, a)), given, span
        )

    def _table_entry(self, method: Method, function: t.Term | ir.Expr) -> ir.Expr:
        """A dictionary holds each method as a function of all its arguments at once, even if that is none."""
        locals = {
            each: ir.Local(each.name or _letter(at)) for at, each in enumerate(method.signature) if is_passed(each)
        }
        more: list[_Argument] = [
            (each, ir.Read(locals[each]) if each in locals else ir.Constant(None)) for each in method.signature
        ]
        if isinstance(function, t.Term) and _is_implementation(function):
            return _contracted(ir.Lambda(list(locals.values()), self._application(function, more)))
        held = ir.Local(method.name)
        entry = ir.Lambda(list(locals.values()), self._curried(ir.Read(held), more, None))
        return ir.Block(
            [ir.Let(ir.Bind(held), function if isinstance(function, ir.Expr) else self.term(function))], entry
        )

    def _argument(self, parameter: Variable, argument: t.Term | ir.Expr) -> ir.Expr:
        if parameter.erased:
            return ir.Constant(None)
        return argument if isinstance(argument, ir.Expr) else self.term(argument)

    def _curried(self, function: ir.Expr, given: list[_Argument], span: Span | None) -> ir.Expr:
        for parameter, argument in given:
            if parameter.plicity != "implicit":
                function = ir.Apply(function, [self._argument(parameter, argument)], span)
        return function

    def _direct(self, target: _Target, given: list[_Argument], span: Span | None) -> ir.Expr:
        count = len(target.parameters)
        missing = [each for each in target.parameters[len(given) :] if each.plicity != "implicit"]
        supplied = [(each, self._argument(each, a)) for each, (_, a) in zip(target.parameters, given, strict=False)]
        # The arguments of a partial call are evaluated now, not each time that the rest arrive.
        in_place = not missing and all(is_passed(each) or isinstance(a, ir.Constant) for each, a in supplied)
        steps: list[ir.Statement] = []
        arguments = []
        for parameter, argument in supplied:
            if not (in_place or isinstance(argument, ir.Constant)):
                local = ir.Local(parameter.name or "argument")
                steps.append(ir.Let(ir.Bind(local), argument))
                argument = ir.Read(local)
            if is_passed(parameter):
                arguments.append(argument)
        later = [ir.Local(each.name or ("_" if is_unit(each) else _letter(at))) for at, each in enumerate(missing)]
        result = target.call(
            arguments + [ir.Read(a) for each, a in zip(missing, later, strict=True) if is_passed(each)]
        )
        for local in reversed(later):
            result = _contracted(ir.Lambda([local], result))
        return self._curried(ir.Block(steps, result) if steps else result, given[count:], span)


def slot_of(constructor: Constructor, position: int) -> int:
    """Where a constructor's argument is kept at run time."""
    return sum(not parameter.erased for parameter in constructor.parameters[:position])


def _function(function: Function, span: Span | None) -> _Target:
    if name := builtin_behind(function):
        return _Target(function.parameters, lambda arguments: builtin(name, arguments, span))
    return _Target(function.parameters, lambda arguments: ir.Call(function.link, arguments, span))


def _method(method: Method, span: Span | None) -> _Target:
    record = method.owner.constructors[0]
    if isinstance(method, Requirement):
        parameters = [method.parameters[-1], *method.signature]
        return _Target(parameters, lambda arguments: ir.Dispatch(method.name, method.slot, 0, "bound", arguments, span))

    def call(arguments: list[ir.Expr]) -> ir.Expr:
        return ir.Apply(ir.Field(arguments[0], record.variant, slot_of(record, method.position)), arguments[1:], span)

    return _Target([method.parameters[-1], *method.signature], call)


def _dispatch(method: Dispatch, span: Span | None) -> _Target:
    source = sum(map(is_passed, method.signature[: method.receiver]))
    through: Literal["package", "package again"] = "package again" if method.repacks else "package"
    return _Target(
        method.signature, lambda arguments: ir.Dispatch(method.name, method.slot, source, through, arguments, span)
    )


def _is_implementation(term: t.Term) -> bool:
    head = t.unapplied(term)[0]
    return isinstance(head, t.Global) and isinstance(head.symbol, Implementation)


def _contracted(function: ir.Lambda) -> ir.Expr:
    """`fn(x) -> f(x) end` is `f`."""
    body = function.body
    if isinstance(body, ir.Call) and body.arguments and ir.reads(body.arguments) == function.parameters:
        return ir.Read(body.function)
    return function


def _letter(position: int) -> str:
    return "xyz"[position] if position < 3 else f"x{position}"


def _without_names(pattern: ir.Pattern) -> ir.Pattern:
    match pattern:
        case ir.IsVariant():
            return ir.IsVariant(pattern.variant, [_without_names(each) for each in pattern.fields], pattern.only)
        case ir.IsTuple():
            return ir.IsTuple([_without_names(each) for each in pattern.items])
    return ir.Bind(None) if isinstance(pattern, ir.Bind) else pattern

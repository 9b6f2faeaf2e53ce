"""Values, signatures and equations in the program's own words."""

from collections.abc import Iterable
from dataclasses import replace

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.operations import has_helper
from pellucid.core.conversion.indices import Fact
from pellucid.core.evaluation import arrows_of, evaluate, extended
from pellucid.core.printing import MODES, Printer
from pellucid.core.readback import ReadBack, stood_for
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import (
    Class,
    Constraint,
    Constructor,
    DataType,
    Dispatch,
    Function,
    Instance,
    Method,
    Protocol,
    Requirement,
    Symbol,
)
from pellucid.core.variables import Variable
from pellucid.core.work import OutOfSteps, Work
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.scope import Scope
from pellucid.reports import Binding, Equation

_STEPS_TO_SHOW = 200_000


class _InPublicNames(ReadBack):
    """Leaves a call as it stands if unfolding it would show a helper, which the program has no way to name."""

    def term(self, value: v.Value, level: int = 0) -> t.Term:
        call = self.reducer.resolve(value)
        call = stood_for(call) or call
        term = super().term(call, level) if isinstance(call, v.Call) else super().term(value, level)
        if not self.unfold or not isinstance(call, v.Call) or not has_helper(term):
            return term
        arguments = self.terms(call.arguments, level)
        return self.spine(t.applied(t.Global(call.function), call.function.parameters, arguments), call.spine, level)


def shows_helper(scope: Scope, value: v.Value) -> bool:
    return has_helper(ReadBack(Reducer(refinements=scope.reducer.refinements)).term(value))


def show(scope: Scope, value: v.Value, *, refine: bool = True, unfold: bool = False) -> str:
    """`refine` applies what the branch has learned. A normal form that is too costly is shown as it stands."""
    reader = _InPublicNames(
        Reducer(Work(_STEPS_TO_SHOW, 0, through_names=True), scope.reducer.refinements), refine=refine, unfold=unfold
    )
    try:
        term = reader.term(value)
    except OutOfSteps:
        return show(scope, value, refine=refine) if unfold else "…"
    return show_term(scope.job.namespace, term, reader.free)


def show_term(namespace: Namespace, term: t.Term, free: Iterable[Variable] = ()) -> str:
    printer = Printer(namespace.name_of, taken=[variable.name for variable in free])
    printer.term(term)
    return str(printer.text)


def binding(scope: Scope, variable: Variable) -> Binding:
    mode = MODES[variable.mode]
    type = show(scope, variable.type)
    if variable.plicity == "instance":
        return Binding(variable.name or "_", f"[{type}]")
    return Binding(variable.name, mode + type, variable.erased)


def equation(scope: Scope, fact: Fact) -> Equation:
    solved = fact.outcome == "solved"
    if fact.as_written and shows_helper(scope, v.Tuple((fact.left, fact.right))):
        fact = replace(fact, left=fact.as_written[0], right=fact.as_written[1])
    left, right = show(scope, fact.left, refine=fact.outcome == "stuck"), show(scope, fact.right, refine=False)
    if solved:
        return Equation(left, right, "solved", about_call=fact.rewrite is not None)
    if fact.outcome == "cycle":
        return Equation(left, right, "clash", f"`{left}` cannot be a part of itself")
    if fact.outcome == "circle":
        return Equation(
            left, right, "stuck", f"rewriting `{left}` would go round in circles, as the other side has it too"
        )
    if fact.outcome == "refuted":
        return Equation(left, right, "clash", "that contradicts what is known here about a call")
    if fact.outcome == "clash":
        kind = "types" if v.data_type(fact.left) or isinstance(fact.left, v.Pi | v.Sort) else "constructors"
        return Equation(
            left, right, "clash", f"different {'values' if isinstance(fact.left, v.Constant) else kind} are never equal"
        )
    if isinstance(fact.left, v.Rigid) and not fact.left.spine:
        return Equation(left, right, "stuck", f"`{left}` is inside the other side too, if only as an implicit argument")
    return Equation(left, right, "stuck", "neither side is a variable or a call")


def equations(scope: Scope, facts: Iterable[Fact]) -> tuple[Equation, ...]:
    """A branch on something that no type may compute has learned nothing about it."""
    return tuple(equation(scope, fact) for fact in facts if not isinstance(fact.left, v.Lazy) or fact.left.computed())


def signature(namespace: Namespace, symbol: Symbol) -> str:
    """One line, as it would be declared. Implicit parameters that nobody wrote are left out."""
    printer, reader = Printer(namespace.name_of), ReadBack(Reducer())
    parameters = [each for each in symbol.parameters if each.plicity != "implicit" or each.span]
    parameters = (
        parameters[:-1] if isinstance(symbol, Protocol) else [each for each in parameters if not _bound_of(each)]
    )
    bounds = {bound[0]: bound[1] for bound in map(_bound_of, symbol.parameters) if bound}

    def write_parameter(parameter: Variable) -> None:
        if parameter.name == "self" and parameter.span and ":" not in parameter.span.text:
            printer.write(f"{MODES[parameter.mode]}self")
        else:
            printer.parameter(parameter, reader.term(bounds.get(parameter, parameter.type)))

    explicit = [each for each in parameters if each.plicity != "instance"]
    context = [each for each in parameters if each.plicity == "instance"]

    def write_parameters(shown: list[Variable]) -> None:
        if shown:
            is_unit = shown[-1].type is v.UNIT and not shown[-1].name and not isinstance(symbol, Constructor)
            printer.bracketed("(", shown[:-1] if is_unit else shown, write_parameter, ")")

    def write_result() -> None:
        printer.write(" : ")
        printer.term(reader.term(symbol.result))

    match symbol:
        case Instance():
            printer.write("instance ")
            printer.term(reader.term(symbol.result))
        case Function(is_alias=True, body=body) if body:
            printer.write(f"type {namespace.name_of(symbol)}")
            write_parameters(explicit)
            printer.write(" = ")
            printer.term(reader.term(evaluate(body, extended(v.EMPTY, [v.Rigid(each) for each in symbol.parameters]))))
        case Class():
            printer.write(f"class {namespace.name_of(symbol)}")
            write_parameters(explicit)
            fields = symbol.constructors[0].parameters if symbol.constructors else []
            context = [each for each in fields if each.plicity == "instance"]
        case DataType():
            printer.write(f"{'type' if symbol.kind == 'primitive' else symbol.kind} {namespace.name_of(symbol)}")
            write_parameters(explicit)
        case Method(owner=Protocol()):
            printer.write(f"def {symbol.name}")
            own, result = arrows_of(symbol.result)
            write_parameters([each for each in own if each.plicity != "implicit" or each.span])
            printer.write(" : ")
            printer.term(reader.term(result))
        case Dispatch():
            printer.write(f"{symbol.name} : ")
            printer.term(without_implicits(reader.term(symbol.result)))
        case Method():
            printer.write(f"{symbol.name} : ")
            printer.parameter(context[0], reader.term(context[0].type), named=False)
            printer.write(" -> ")
            printer.term(without_implicits(reader.term(symbol.result)))
        case _:
            printer.write(f"def {symbol.name}" if isinstance(symbol, Function) else symbol.name)
            write_parameters(parameters)
            write_result()
    if context and isinstance(symbol, Instance | Class):
        printer.write(" ")
        printer.bracketed("[", context, lambda each: printer.term(reader.term(each.type)), "]")
    if isinstance(symbol, Class) and symbol.dependencies:
        printer.write(" | " + ", ".join(map(symbol.written, symbol.dependencies)))
    if isinstance(symbol, Constraint):
        components = dict.fromkeys(each.component for each in symbol.methods if isinstance(each, Requirement))
        subject = symbol.parameters[0].name
        parts = " & ".join(f"{each}({subject})" for each in components if each != symbol.name)
        return f"constraint {namespace.name_of(symbol)}({subject})" + (f" = {parts}" if parts else "")
    return str(printer.text)


def _bound_of(table: Variable) -> tuple[Variable, v.Value] | None:
    """The `t` and the `P` of `{t : P}`, for the parameter that passes its method table."""
    type = table.type
    if (
        isinstance(type, v.Con)
        and isinstance(type.symbol, Protocol)
        and isinstance(last := type.arguments[-1], v.Rigid)
    ):
        return last.variable, v.Con(type.symbol, type.arguments[:-1])
    return None


def method_type(scope: Scope, type: v.Value) -> str:
    return show_term(scope.job.namespace, without_implicits(ReadBack(scope.reducer, refine=True).term(type)))


def without_implicits(type: t.Term) -> t.Term:
    """A signature's type as it was written, without the implicit parameters that its short names stood for."""
    while isinstance(type, t.Pi) and type.parameter.plicity == "implicit" and not type.parameter.span:
        type = type.codomain
    return type

"""A requirement applied to a collection of packages: `draw(shapes)` is `fmap(fn(shape) -> draw(shape) end, shapes)`."""

from dataclasses import replace

from pellucid.check.owners import is_owned
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import known_as
from pellucid.core.readback import contents
from pellucid.core.symbols import DataType, Dispatch
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.owners import WrongMode
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.borrows import infer_subject
from pellucid.elaborate.expressions.functions import function_type, lambda_term
from pellucid.elaborate.judgements import Inferred, Mention, check, infer
from pellucid.elaborate.names import mention
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree

# `fmap` copies its container, so one that is owned is mapped by a function that borrows it.
_BORROWING: dict[Known | None, Known] = {
    Known.ARRAY: Known.MAP_ARRAY,
    Known.LIST: Known.MAP_LIST,
    Known.OPTION: Known.MAP_OPTION,
    Known.RESULT: Known.MAP_RESULT,
}


def element_of(scope: Scope, type: v.Value) -> v.Value | None:
    """The last argument of a type that is itself a type."""
    type = scope.whnf(type)
    if isinstance(type, v.Rigid) and type.spine and isinstance(last := type.spine[-1], v.Applied):
        return last.argument
    if not isinstance(type, v.Con):
        return None
    given = zip(type.symbol.parameters, type.arguments, strict=False)
    return next(reversed([argument for parameter, argument in given if isinstance(parameter.type, v.Sort)]), None)


def _holds(scope: Scope, collection: v.Value, package: DataType | None) -> bool:
    element = element_of(scope, collection)
    while element and v.data_type(scope.whnf(element)) is not package:
        element = element_of(scope, element)
    return element is not None


def _explicit(dispatch: Dispatch) -> tuple[list[Variable], int]:
    """The parameters that a call writes out, and which of them is the package."""
    explicit = [each for each in dispatch.signature if each.plicity == "explicit"]
    return explicit, explicit.index(dispatch.signature[dispatch.receiver])


def map_requirement(scope: Scope, dispatches: list[Dispatch], use: Use) -> tuple[Use, Typed | None]:
    """The call as a mapping, if it is one. Looking may infer arguments, so the call comes back too."""
    for dispatch in dispatches:
        parameters, position = _explicit(dispatch)
        if len(use.arguments) != len(parameters):
            continue
        arguments, collection = list(use.arguments), use.arguments[position]
        if isinstance(collection, tree.List | tree.Call):
            arguments[position] = collection = Inferred(collection.span, infer(scope, collection))
            use = replace(use, arguments=arguments)
        collection = collection.operand if isinstance(collection, tree.Borrow) else collection
        if isinstance(collection, Inferred) and _holds(
            scope, collection.typed.type, v.data_type(parameters[position].type)
        ):
            return use, _mapping(scope, dispatch, use)
    return use, None


def _mapping(outer: Scope, dispatch: Dispatch, use: Use) -> Typed:
    """The other arguments are evaluated once, so they are bound first."""
    declared, position = _explicit(dispatch)
    scope, variables, terms = outer, list[Variable](), list[t.Term]()
    for at, (parameter, node) in enumerate(zip(declared, use.arguments, strict=True)):
        is_closed = at != position and not contents(outer.reducer, parameter.type).free
        term, type = (
            Typed(check(outer, node, parameter.type), parameter.type) if is_closed else infer_subject(outer, node)
        )
        variables.append(Variable("items" if at == position else parameter.name or "argument", type))
        if isinstance(term, t.Borrow):
            variables[-1].mode = term.mode
        elif is_owned(outer.reducer, type):
            wanted = f"borrows `{show(outer, type)}` to map over it"
            raise Failure(WrongMode(node.span, wanted, "a value", f"&{node.span.text}"))
        terms.append(term)
        scope = scope.bind(variables[-1], named=False)
    body = _over(scope, dispatch, variables, position, use.span)
    return Typed(t.App(lambda_term(variables, body.term), variables, terms, use.span), body.type)


def _over(scope: Scope, dispatch: Dispatch, variables: list[Variable], position: int, span: Span) -> Typed:
    collection = variables[position]
    element = element_of(scope, collection.type)
    if element is None:
        use = Use(dispatch.name, span, [Mention(span, each) for each in variables])
        return apply(scope, mention(scope.job, dispatch, span), use, None)
    borrowing = _BORROWING.get(known_as(scope.whnf(collection.type)))
    mapper = borrowing if borrowing and is_owned(scope.reducer, collection.type) else Known.FMAP
    item = Variable("item", element, mode="value" if mapper is Known.FMAP else "&")
    inner = scope.bind(item, named=False)
    result = scope.fresh_type(span)
    body = _over(inner, dispatch, [*variables[:position], item, *variables[position + 1 :]], position, span)
    function = t.Lam(item, check(inner, Inferred(span, body), result))
    arguments = [Inferred(span, Typed(function, function_type(scope, [item], result))), Mention(span, collection)]
    fmap = scope.job.library(mapper)
    return apply(scope, mention(scope.job, fmap, span), Use(dispatch.name, span, arguments), None)

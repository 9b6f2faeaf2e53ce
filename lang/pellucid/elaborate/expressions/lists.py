"""List literals, for the prelude's lists and for any type shaped like them."""

from dataclasses import dataclass

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.literals import list_constructors
from pellucid.core.builtin.primitives import known_as
from pellucid.core.symbols import Constructor
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.types import TypeMismatch, WrongLength
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.literals import expected_data
from pellucid.elaborate.judgements import check, rule
from pellucid.elaborate.names import mention
from pellucid.elaborate.problems import equate
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.syntax import tree


def list_shape(scope: Scope, expected: v.Value | None) -> tuple[Constructor, Constructor]:
    """The `nil` and `cons` that square brackets stand for."""
    data = expected_data(scope, expected)
    if data and (shape := list_constructors(data)):
        return shape
    nil, cons = scope.job.library_type(Known.LIST).constructors
    return nil, cons


@rule(tree.List)
def _list(scope: Scope, node: tree.List, expected: v.Value | None) -> Typed:
    wanted = expected and scope.whnf(expected)
    if isinstance(wanted, v.Con) and known_as(wanted) is Known.ARRAY:
        items = [check(scope, item, wanted.arguments[0]) for item in node.items]
        return Typed(effects.Collection(node.span, "Array", items), wanted)
    nil, cons = shape = list_shape(scope, expected)
    data = cons.data
    if data.indexed or len(data.parameters) != 1 or len(cons.parameters) != 3 or not _holds_parameter(cons):
        assert expected
        return _indexed_list(scope, node, shape, expected)
    item_type = scope.fresh(data.parameters[0].type, node.span, "the type of this list's items", "a")
    if isinstance(wanted, v.Con) and wanted.symbol is data:
        equate(scope, item_type, wanted.arguments[0], node.span)
    implicit, function = t.Meta(item_type.meta), mention(scope.job, cons, node.span).term
    items = [check(scope, item, item_type) for item in node.items]
    term: t.Term = t.App(t.Global(nil), nil.parameters, [implicit], node.span)
    for item in reversed(items):
        term = t.App(function, cons.parameters, [implicit, item, term], node.span)
    return Typed(term, v.Con(data, (item_type,)))


def _holds_parameter(cons: Constructor) -> bool:
    parameter, item, rest = cons.parameters
    same = [item.type, *(rest.type.arguments if isinstance(rest.type, v.Con) else ())]
    return all(isinstance(each, v.Rigid) and each.variable is parameter and not each.spine for each in same)


@dataclass(slots=True, eq=False)
class _Cells(tree.Expr):
    """A list literal from the item at `start` on."""

    items: list[tree.Expr]
    start: int
    shape: tuple[Constructor, Constructor]


@rule(_Cells)
def _cells(scope: Scope, node: _Cells, expected: v.Value | None) -> Typed:
    constructor, arguments = node.shape[0], []
    if node.start < len(node.items):
        constructor = node.shape[1]
        arguments = [node.items[node.start], _Cells(node.span, node.items, node.start + 1, node.shape)]
    use = Use(constructor.name, node.span, arguments, in_order=True)
    return apply(scope, mention(scope.job, constructor, node.span), use, expected)


def _indexed_list(scope: Scope, node: tree.List, shape: tuple[Constructor, Constructor], expected: v.Value) -> Typed:
    """Each cell has a type of its own, so the literal is checked as the calls that it stands for."""
    try:
        with scope.job.mistakes.trying():
            return Typed(check(scope, _Cells(node.span, node.items, 0, shape), expected), expected)
    except Failure as failure:
        if any(isinstance(each, TypeMismatch) and each.span == node.span for each in failure.diagnostics):
            raise Failure(WrongLength(node.span, len(node.items), show(scope, expected, unfold=True))) from None
        raise

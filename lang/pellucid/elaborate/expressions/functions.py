"""Functions and their types."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin import primitives
from pellucid.core.conversion.solving import narrow
from pellucid.core.evaluation import result_of
from pellucid.core.readback import InScope, contents
from pellucid.core.symbols import PRELUDE, Interface, Protocol, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.copying import require_curried
from pellucid.elaborate.errors.names import Incomplete, Misplaced
from pellucid.elaborate.errors.types import NeedsParameter, NotAClass, TooManyParameters, WrongParameter
from pellucid.elaborate.judgements import Mention, check, check_type, rule
from pellucid.elaborate.names import names_proof, qualifier, require_case, require_distinct, resolve
from pellucid.elaborate.problems import equate
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree


def unit_parameter() -> Variable:
    """The parameter of `() -> A`."""
    return Variable("", v.UNIT)


def _or_unit(written: list[tree.Parameter]) -> Sequence[tree.Parameter | None]:
    return written if written else [None]


def declare_parameter(scope: Scope, node: tree.Parameter) -> tuple[Variable, t.Term]:
    """A new variable for a parameter, and its type as a term."""
    name = node.name.text if node.name else ""
    if node.name:
        require_case(node.name, "a parameter", capital=False)
    term: t.Term
    type: v.Value
    if _symbol_named(scope, node.type) is primitives.OWNED:
        term, type = t.Sort(owned=True), v.OWNED
    elif node.type:
        term, type = check_type(scope, node.type)
    else:
        type = meta = scope.fresh_type(node.span, f"the type of `{name or '_'}`")
        term = t.Meta(meta.meta)
    if node.plicity == "instance" and not isinstance(v.data_type(scope.whnf(type)), Interface):
        raise Failure(NotAClass(node.span, show(scope, type)))
    erased = node.erased or node.plicity == "implicit"
    return Variable(name, type, node.plicity, erased, node.mode, node.span), term


def owned_sort(span: Span) -> tree.Expr:
    return tree.Field(span, tree.Name(span, PRELUDE), tree.Name(span, "Owned"))


def _symbol_named(scope: Scope, node: tree.Expr | None) -> Symbol | None:
    found = resolve(scope, node) if node and qualifier(node) not in (None, "Self") else None
    return found[0].symbol if isinstance(found, list) else None


def protocol_named(scope: Scope, node: tree.Expr | None) -> Protocol | None:
    """The protocol in `P` or `P(a)`."""
    symbol = _symbol_named(scope, node.function if isinstance(node, tree.Call) else node)
    return symbol if isinstance(symbol, Protocol) else None


@dataclass(slots=True, eq=False)
class Bounded(tree.Expr):
    """The type of the method table that a bound passes."""

    owner: Protocol
    protocol: tree.Expr
    subject: tree.Name


def with_bounds(scope: Scope, written: Sequence[tree.Parameter]) -> list[tree.Parameter]:
    """`{t : P}` stands for two parameters: any type `t`, and the table of its methods."""
    parameters = []
    for node in written:
        if node.plicity == "implicit" and node.name and node.type and (owner := protocol_named(scope, node.type)):
            table = tree.Parameter(node.span, None, Bounded(node.type.span, owner, node.type, node.name), "instance")
            parameters += [replace(node, type=owned_sort(node.type.span)), table]
        else:
            parameters.append(node)
    return parameters


def check_body(scope: Scope, parameters: Sequence[Variable], body: tree.Block, result: v.Value) -> t.Term:
    for each in reversed(parameters):
        if each.span and not each.erased and each.mode == "value" and names_proof(scope, each.name, each.type):
            branch = tree.Branch(body.span, tree.NamePattern(each.span, each.name), None, body)
            body = tree.Block(body.span, [tree.Unpacking(body.span, Mention(each.span, each), branch, {})])
            scope = scope.without_name(each)
    return check(replace(scope, returns=result), body, result, named=True)


def pi_type(parameters: Sequence[Variable], domains: Sequence[t.Term], result: t.Term) -> t.Term:
    for parameter, domain in zip(reversed(parameters), reversed(domains), strict=True):
        result = t.Pi(parameter, domain, result)
    return result


def lambda_term(parameters: Sequence[Variable], body: t.Term) -> t.Term:
    for parameter in parameters[1:]:
        parameter.continues = True
    for parameter in reversed(parameters):
        body = t.Lam(parameter, body)
    return body


@rule(tree.Arrow)
def _arrow(scope: Scope, node: tree.Arrow, expected: v.Value | None) -> Typed:
    require_distinct(parameter.name for parameter in node.parameters)
    parameters, domains = [], []
    for written in _or_unit(with_bounds(scope, node.parameters)):
        parameter, domain = declare_parameter(scope, written) if written else (unit_parameter(), t.TupleType([]))
        parameter.in_type = True
        scope = scope.bind(parameter)
        parameters.append(parameter)
        domains.append(domain)
    return Typed(pi_type(parameters, domains, check_type(scope, node.result)[0]), v.TYPE)


@dataclass(frozen=True)
class Bound:
    """Parameters that have been matched with a function type: the scope inside them, and the type that is left."""

    scope: Scope
    parameters: list[Variable]
    result: v.Value


def bind_parameters(
    scope: Scope, written: Sequence[tree.Parameter] | None, type: v.Value, span: Span, *, named: bool = False
) -> Bound:
    """Give each parameter its type from `type`, binding the implicit ones that were left out on the way.

    Those can be mentioned in the body only if `named`.
    """
    whole, outer, parameters = type, scope, list[Variable]()
    waiting = (
        list(reversed(with_bounds(scope, written) or [tree.Parameter(span, None, tree.Tuple(span, []))]))
        if written is not None
        else []
    )
    require_distinct(parameter.name for parameter in written or ())
    first: v.Pi | None = None
    while True:
        arrow = scope.whnf(type)
        node = waiting[-1] if waiting else None
        if isinstance(arrow, v.Pi) and arrow.parameter.plicity != "explicit" and not _binds(node, arrow):
            parameter = arrow.parameter.like(arrow.domain)
            scope = scope.bind(parameter, named=named and not scope.find(parameter.name))
        elif node is None:
            return Bound(scope, parameters, type)
        else:
            arrow = _arrow_for(outer, scope, node, type, whole)
            parameter = _written_parameter(scope, waiting.pop(), arrow, whole) if written else _unit(scope, node, arrow)
            scope = scope.bind(parameter)
        parameters.append(parameter)
        type = result_of(arrow, v.Rigid(parameter))
        first = first or arrow
        if written and waiting and not arrow.continues and parameter.plicity == "explicit":
            require_curried(outer, first, span, "the type expected here takes them one at a time")
            first = None
        if written == [] and parameter.plicity == "explicit":
            waiting.clear()


def _binds(node: tree.Parameter | None, arrow: v.Pi) -> bool:
    """Whether a written parameter is the one for this hidden arrow: it is, unless it names a later one."""
    if node is None or node.plicity != arrow.parameter.plicity:
        return False
    later = arrow.codomain
    while node.name and isinstance(later, t.Pi) and later.parameter.plicity != "explicit":
        if later.parameter.name == node.name.text != arrow.parameter.name:
            return False
        later = later.codomain
    return True


def _arrow_for(outer: Scope, scope: Scope, node: tree.Parameter, type: v.Value, whole: v.Value) -> v.Pi:
    arrow = scope.whnf(type)
    if isinstance(arrow, v.Flex) and node.plicity == "explicit":
        domain, result = scope.fresh_type(node.span), scope.fresh_type(node.span)
        binder = Variable("", domain, erased=node.erased, mode=node.mode)
        arrow = v.Pi(binder, domain, scope.env, t.Meta(result.meta, 1))
        equate(scope, arrow, type, node.span)
    if arrow is v.ANYTHING:
        raise Failure()
    if not isinstance(arrow, v.Pi):
        raise Failure(TooManyParameters(node.span, show(outer, whole)))
    return arrow


def _unit(scope: Scope, node: tree.Parameter, arrow: v.Pi) -> Variable:
    if isinstance(scope.whnf(arrow.domain), v.Con | v.Pi | v.Rigid):
        raise Failure(NeedsParameter(node.span, show(scope, arrow)))
    equate(scope, v.UNIT, arrow.domain, node.span)
    return unit_parameter()


def _written_parameter(scope: Scope, node: tree.Parameter, arrow: v.Pi, whole: v.Value) -> Variable:
    declared = arrow.parameter
    if node.plicity != declared.plicity or (node.type and node.mode != declared.mode) or node.erased > declared.erased:
        raise Failure(WrongParameter(node.span, show(scope, whole)))
    if node.name:
        require_case(node.name, "a parameter", capital=False)
    if node.type:
        equate(scope, declare_parameter(scope, node)[0].type, arrow.domain, node.type.span)
    return declared.like(arrow.domain, node.name.text if node.name else "", node.span)


@rule(tree.Lambda)
def _lambda(scope: Scope, node: tree.Lambda, expected: v.Value | None) -> Typed:
    if node.captures is not None:
        fix = "a plain `fn` copies what it needs, with no list; `BoxedCallable.new(fn [x]() -> … end)` owns it"
        raise Failure(Misplaced(node.span, "a capture list", "outside `BoxedCallable.new`", fix))
    if node.parameters and all(each.plicity == "implicit" for each in node.parameters):
        raise Failure(
            Incomplete(node.span, "this `fn`", "a parameter that is not implicit", "fn({a : Type}, x : a) -> … end")
        )
    if expected and isinstance(scope.whnf(expected), v.Pi):
        bound = bind_parameters(scope, node.parameters, expected, node.span)
        return Typed(
            lambda_term(bound.parameters, check_body(bound.scope, bound.parameters, node.body, bound.result)), expected
        )
    return _infer_lambda(scope, node)


def _infer_lambda(outer: Scope, node: tree.Lambda) -> Typed:
    """The result may depend on the parameters, but whatever is still unknown at the end is taken not to."""
    require_distinct(parameter.name for parameter in node.parameters)
    scope, parameters = outer, []
    for written in _or_unit(with_bounds(scope, node.parameters)):
        parameter = declare_parameter(scope if written.type else outer, written)[0] if written else unit_parameter()
        scope = scope.bind(parameter)
        parameters.append(parameter)
    result = scope.fresh_type(node.span, "the result type of this function")
    body = check_body(scope, parameters, node.body, result)
    for type in [*[parameter.type for parameter in parameters], result]:
        for flex in contents(scope.reducer, type).metas:
            if flex.meta.solution is None:
                narrow(scope.reducer, flex.meta, outer.size, outer.depth, outer.env)
    return Typed(lambda_term(parameters, body), function_type(outer, parameters, result))


def function_type(outer: Scope, parameters: Sequence[Variable], result: v.Value) -> v.Value:
    """The type of a function of these variables, which were bound one after another in `outer`."""
    reader = InScope(outer.reducer)
    types = [*[parameter.type for parameter in parameters], result]
    terms = [reader.term(type, outer.size + offset) for offset, type in enumerate(types)]
    for parameter in parameters:
        parameter.mentioned |= parameter in reader.free
    return outer.evaluate(pi_type(parameters, terms[:-1], terms[-1]))

"""Making and calling the boxes that erase: `Box(P).new(v)` and `BoxedCallable.new(fn [x]() -> … end)`."""

from dataclasses import replace

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import dictionary_for
from pellucid.elaborate.errors.names import Incomplete, Misplaced
from pellucid.elaborate.errors.owners import NotCurried
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.functions import lambda_term
from pellucid.elaborate.judgements import Inferred, check, coerce, infer
from pellucid.elaborate.names import mention, require_distinct, resolve
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree


def _allocation(scope: Scope, function: Known, parts: list[Typed], box: v.Value, span: Span) -> Typed:
    """The prelude does the allocating. Its functions trust their caller about the type of the box."""
    job = scope.job
    result = v.Con(job.library_type(Known.RESULT), (v.Con(job.library_type(Known.ALLOC_ERROR)), box))
    use = Use("new", span, [Inferred(span, each) for each in parts])
    return Typed(
        coerce(scope, apply(scope, mention(job, job.library(function), span), use, result), result, span), result
    )


def erasing_box(scope: Scope, box: v.Con, use: Use) -> Typed:
    """`box` is the type `Box(P)`."""
    if len(use.arguments) != 1 or use.named:
        raise Failure(Incomplete(use.span, "`new`", "exactly one argument", f"{use.name}(value)"))
    protocol, payload = scope.whnf(box.arguments[0]), infer(scope, use.arguments[0])
    assert isinstance(protocol, v.Con)
    goal = v.Con(protocol.symbol, (*protocol.arguments, payload.type))
    table = Typed(dictionary_for(scope, goal, use.arguments[0].span), goal)
    return _allocation(scope, Known.BOXED, [table, payload], box, use.span)


def owning_callable(outer: Scope, node: tree.Lambda, span: Span, expected: v.Value | None) -> Typed:
    """The captured variables move into the callable, and are lent to its body as parameters that come first."""
    require_distinct(node.captures or ())
    scope, captured, lent = outer, list[Typed](), list[Variable]()
    for name in node.captures or ():
        if not isinstance(resolve(outer, name), Variable):
            raise Failure(Misplaced(name.span, f"`{name.text}`", "in a capture list", "only variables are captured"))
        captured.append(infer(outer, name))
        lent.append(Variable(name.text, captured[-1].type, mode="&", span=name.span, continues=bool(lent)))
        scope = scope.bind(lent[-1], outer.delay(*captured[-1], name.span))
    type: v.Value = outer.fresh_type(node.span)
    box = v.Con(outer.job.library_type(Known.BOXED_CALLABLE), (type,))
    wanted = expected and outer.whnf(expected)
    if isinstance(wanted, v.Con) and wanted.arguments and v.data_type(outer.whnf(wanted.arguments[-1])) is box.symbol:
        coerce(outer, Typed(t.UNIT, box), wanted.arguments[-1], span)
    function = check(scope, replace(node, captures=None), type)
    if not isinstance(function, t.Lam):
        # Its mistake has been noted.
        raise Failure()
    function.parameter.continues = bool(lent)
    _require_one_call(scope, type, node)
    contents = Typed(
        t.Tuple([each.term for each in captured]), v.Tuple(tuple(each.type for each in captured), is_type=True)
    )
    outer.job.tally.typed.append(contents)
    return _allocation(outer, Known.BOXED_FUNCTION, [Typed(lambda_term(lent, function), type), contents], box, span)


def _require_one_call(scope: Scope, type: v.Value, node: tree.Lambda) -> None:
    """A callable is borrowed for one call, so that call must supply every parameter of the `fn`."""
    arrow = scope.whnf(type)
    if isinstance(arrow, v.Pi) and arrow.written_arity < len(
        [each for each in node.parameters if each.plicity == "explicit"]
    ):
        raise Failure(
            Misplaced(node.span, "this `fn`", "in a callable whose type has fewer parameters", "state the whole type")
        )


def open_callable(scope: Scope, callable: Typed, use: Use, where: Span, expected: v.Value | None) -> Typed:
    box = scope.whnf(callable.type)
    assert isinstance(box, v.Con)
    arrow = scope.whnf(box.arguments[0])
    if isinstance(arrow, v.Pi) and len(use.arguments) < arrow.written_arity:
        raise Failure(NotCurried(use.span, show(scope, box), "this call leaves some out"))
    function = t.Borrow("&", effects.Inside(where, callable.term, "function"), where, "receiver")
    return apply(scope, Typed(function, arrow), use, expected)

"""Assignment, loops, `Array`, `Dict` and `?`. Only their types are checked here; `lower.ownership` does the rest."""

from typing import Literal

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import BOOL, INT, TRUE, known_as
from pellucid.core.symbols import DataType
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.habits import square_type_advice
from pellucid.elaborate.errors.owners import NotAPlace, NowhereToReturn, Unsuitable
from pellucid.elaborate.errors.types import AmbiguousType
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.borrows import infer_subject, lend_to_pattern
from pellucid.elaborate.expressions.discards import discarded
from pellucid.elaborate.expressions.keys import require_key
from pellucid.elaborate.expressions.payloads import through_boxes
from pellucid.elaborate.judgements import check, coerce, elaborate, infer, package_expected, rule
from pellucid.elaborate.names import mention
from pellucid.elaborate.patterns.matching import destructure
from pellucid.elaborate.patterns.splitting import Column
from pellucid.elaborate.problems import equate, retry
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.walking import descendants

_LOOPED_OVER: dict[Known | None, Literal["List", "Array", "Dict"]] = {
    Known.LIST: "List",
    Known.ARRAY: "Array",
    Known.DICT: "Dict",
}


def assignment(scope: Scope, node: tree.Assign) -> t.Term:
    target, type = infer(scope, node.target)
    root = target
    while isinstance(root := t.bare(root), t.Project | effects.Index | effects.Inside):
        root = root.target
    if not isinstance(root, t.Var | t.Free | t.Pending):
        raise Failure(NotAPlace(node.target.span, node.target.span.text))
    return effects.Assign(node.span, target, check(scope, node.value, type))


def known_type(scope: Scope, type: v.Value, span: Span) -> v.Value:
    """The type of something whose use depends on what it is, and so cannot wait."""
    if isinstance(scope.whnf(type), v.Flex):
        retry(scope.job)
    if isinstance(type := scope.whnf(type), v.Flex):
        raise Failure(AmbiguousType(span, f"the type of `{span.text}`, which has to be known by here"))
    if type is v.ANYTHING:
        raise Failure()
    return type


@rule(tree.Dict)
def _dict(scope: Scope, node: tree.Dict, expected: v.Value | None) -> Typed:
    key, value = (scope.fresh_type(node.span, f"the type of this dictionary's {part}") for part in ("keys", "values"))
    type = v.Con(scope.job.library_type(Known.DICT), (key, value))
    if expected and v.data_type(scope.whnf(expected)) is type.symbol:
        equate(scope, type, expected, node.span)
    items = [check(scope, part, wanted) for pair in node.pairs for part, wanted in zip(pair, (key, value), strict=True)]
    require_key(scope, key, node.span, generic=False)
    return Typed(effects.Collection(node.span, "Dict", items), type)


@rule(tree.Index)
def _index(scope: Scope, node: tree.Index, expected: v.Value | None) -> Typed:
    target, type = through_boxes(scope, infer(scope, node.target), node.target.span)
    type = known_type(scope, type, node.target.span)
    match type, known_as(type):
        case v.Con(arguments=(item,)), Known.ARRAY:
            return Typed(effects.Index(node.span, "Array", target, check(scope, node.index, INT)), item)
        case v.Con(arguments=(key, value)), Known.DICT:
            return Typed(effects.Index(node.span, "Dict", target, check(scope, node.index, key)), value)
    fix = square_type_advice(node)
    if known_as(type) is Known.LIST:
        fix = "a `List` is taken apart with `case`; declare it as an `Array` to index it"
    elif isinstance(type, v.Tuple):
        fix = f"a tuple is taken apart with a pattern, as in `let (x, y) = {node.target.span.text}`"
    raise Failure(Unsuitable(node.target.span, "indexing", "an `Array` or a `Dict`", show(scope, type), fix))


@rule(tree.While)
def _while(scope: Scope, node: tree.While, expected: v.Value | None) -> Typed:
    condition = check(scope.inside_block(), node.condition, BOOL)
    loop = effects.While(node.span, condition, discarded(scope.inside_block(), node.body).term)
    if expected is None or not _wants_value(scope.whnf(expected)) or not _is_endless(node, condition):
        return Typed(loop, v.UNIT)
    # Only a `return` leaves it, so the value after it is never needed.
    never = Use("while", node.span, [tree.Constant(node.span, "this loop does not end")])
    panic = mention(scope.job, scope.job.library(Known.PANIC), None)
    return Typed(t.Block([loop], coerce(scope, apply(scope, panic, never, expected), expected, node.span)), expected)


def _is_endless(node: tree.While, condition: t.Term) -> bool:
    jumps = {each.kind for each in descendants(node.body) if isinstance(each, tree.Jump)}
    return isinstance(condition, t.Global) and condition.symbol is TRUE and "return" in jumps and "break" not in jumps


def _wants_value(type: v.Value) -> bool:
    return isinstance(type, v.Con | v.Rigid) or (isinstance(type, v.Tuple) and bool(type.items))


@rule(tree.For)
def _for(scope: Scope, node: tree.For, expected: v.Value | None) -> Typed:
    subject, type = infer_subject(scope, node.subject)
    if isinstance(subject, t.Borrow):
        subject.target, type = through_boxes(scope, Typed(subject.target, type), node.subject.span)
    type = known_type(scope, type, node.subject.span)
    kind, changes = _LOOPED_OVER.get(known_as(type)), isinstance(subject, t.Borrow) and subject.mode == "&mut"
    if not kind or not isinstance(type, v.Con):
        raise Failure(Unsuitable(node.subject.span, "`for`", "a `List`, an `Array` or a `Dict`", show(scope, type)))
    if changes and kind == "List" and isinstance(node.subject, tree.Borrow):
        raise Failure(
            Unsuitable(node.subject.span, "a loop that changes items", "an `Array` or a `Dict`", show(scope, type))
        )
    item = v.Tuple(type.arguments, is_type=True) if kind == "Dict" else type.arguments[0]
    inner, step = destructure(scope.inside_block(), node.pattern, Column(None, item), t.UNIT)
    pattern = step.pattern
    if isinstance(subject, t.Borrow):
        lend_to_pattern(scope, t.Borrow("&", subject, node.span, "written"), pattern, copies=False)
        # A key, and a list's items, stay as they are.
        value = (
            (pattern.inner[1] or t.Bind(pattern.variables[1]))
            if isinstance(pattern, t.Split) and kind == "Dict"
            else None
        )
        lend_to_pattern(scope, subject, pattern if kind == "Array" else value, copies=False)
    return Typed(effects.For(node.span, kind, pattern, subject, discarded(inner, node.body).term), v.UNIT)


@rule(tree.Try)
def _try(scope: Scope, node: tree.Try, expected: v.Value | None) -> Typed:
    """The function's own result says which of the two types the operand is likely to have."""
    result, option = scope.job.library_type(Known.RESULT), scope.job.library_type(Known.OPTION)
    value = scope.fresh_type(node.span)
    if expected and not package_expected(scope, expected):
        equate(scope, value, expected, node.span)
    in_option = scope.returns and v.data_type(scope.whnf(scope.returns)) is option
    wanted = v.Con(option, (value,)) if in_option else v.Con(result, (scope.fresh_type(node.span), value))
    found = elaborate(scope, node.operand, wanted)
    if isinstance(type := scope.whnf(found.type), v.Flex | v.Anything):
        coerce(scope, found, type := wanted, node.operand.span)
    if not isinstance(type, v.Con) or not isinstance(data := type.symbol, DataType) or data not in (result, option):
        raise Failure(Unsuitable(node.operand.span, "`?`", "a `Result` or an `Option`", show(scope, type)))
    if scope.returns:
        _return_failure(scope, scope.returns, type, node.span)
    err, ok = data.constructors
    return Typed(effects.Try(node.span, found.term, err, ok, scope.returns is not None), type.arguments[-1])


def _return_failure(scope: Scope, returns: v.Value, tried: v.Con, span: Span) -> None:
    own, errors = scope.whnf(returns), tried.arguments[:-1]
    if isinstance(own, v.Flex):
        equate(scope, v.Con(tried.symbol, (*errors, scope.fresh_type(span))), own, span)
    elif isinstance(own, v.Con) and own.symbol is tried.symbol:
        for error in errors:
            equate(scope, error, own.arguments[0], span)
    elif own is not v.ANYTHING:
        is_either = isinstance(own, v.Con) and known_as(own) in (Known.RESULT, Known.OPTION)
        gives = own.arguments[-1] if isinstance(own, v.Con) and is_either else returns
        better = show(scope, v.Con(tried.symbol, (*errors, gives)))
        raise Failure(NowhereToReturn(span, show(scope, returns), "err" if errors else "none", better))

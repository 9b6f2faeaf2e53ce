"""Reduction and equality, given what is known of some variables."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from pellucid.python.runtime import text
from recheck import syntax as s
from recheck.syntax import Term

Known = Mapping[s.Name, Term]

CALLS = s.Name("calls")
"""Among what is known if branches are to learn about calls, which is slow."""

UNREDUCED = s.Name("unreduced")
"""Among what is known if a call's arguments are to be compared with an equation's as they stand."""

ABSURD = s.Name("absurd")
"""Among what is known once one call has been found to give two different answers."""

LEVELS = s.Name("levels")
"""Under this name are the bounds on levels, if those are being verified."""


_being_rewritten: set[object] = set()
"""To see whether one equation applies can take another, which needs the first. Then the first does not apply."""


def _rounded(number: float) -> int:
    whole = math.trunc(number)
    return whole + (abs(number - whole) >= 0.5) * (1 if number > 0 else -1)


_BUILTINS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("add", "fadd", "concat"), operator.add),
    **dict.fromkeys(("sub", "fsub"), operator.sub),
    **dict.fromkeys(("mul", "fmul"), operator.mul),
    **dict.fromkeys(("neg", "fneg"), operator.neg),
    **dict.fromkeys(("eq", "feq", "seq"), operator.eq),
    **dict.fromkeys(("compare", "scompare"), lambda x, y: (x > y) - (x < y)),
    "fcompare": lambda x, y: (math.isnan(x) - math.isnan(y)) or (x > y) - (x < y),
    "fcompare_or": lambda x, y, unordered: unordered if math.isnan(x) or math.isnan(y) else (x > y) - (x < y),
    **{name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "mod")},
    "div": operator.floordiv,
    "fdiv": operator.truediv,
    "bnot": operator.not_,
    "slength": len,
    "substring": lambda whole, start, stop: whole[max(0, start) : max(0, stop)],
    "to_float": float,
    "abs": abs,
    "sqrt": math.sqrt,
    **{name: function for name, (_, function) in text.FUNCTIONS.items()},
    "floor": math.floor,
    "round": _rounded,
    "format": lambda x: str(x).lower() if isinstance(x, bool) else str(x),
}


def head(known: Known, term: Term) -> Term:
    """Reduce until the outermost form shows, or nothing more can be done."""
    passed = set()
    # Rewrites can come to go round in a circle, once two variables are known to be one.
    while term not in passed and (reduced := _step(known, term)) is not None:
        passed.add(term)
        term = reduced
    return term


def _step(known: Known, term: Term) -> Term | None:
    return _reduction(known, term) or _rewritten(known, term)


def is_call(value: Term) -> bool:
    """Whether a reduced value is stuck, and is more than a variable."""
    function, arguments = s.unapplied(value)
    if isinstance(function, s.Global):
        return function.kind == "function" and len(arguments) >= function.arity
    return isinstance(value, s.App | s.Project | s.Match)


def _rewritten(known: Known, term: Term) -> Term | None:
    """What a stuck term is known to be, or to start with. A later equation hides an earlier one."""
    if CALLS not in known or not (is_call(term) or isinstance(term, s.Var)):
        return None
    question = tuple(known.items()), term
    if question in _being_rewritten:
        return None
    _being_rewritten.add(question)
    try:
        return _rewritten_once(*question)
    finally:
        _being_rewritten.remove(question)


@lru_cache(maxsize=10_000)
def _stuck_calls(items: tuple[tuple[s.Name, Term], ...]) -> list[tuple[Term, Term, Known]]:
    """Each call where it is stuck now, with its result and all else that is known. The latest is first."""
    calls = []
    for at, (name, result) in reversed(list(enumerate(items))):
        if isinstance(name, s.Call):
            others = {each: value for each, value in items if each is not name}
            # A pattern may take apart what an earlier equation has already shown the call to be.
            shown = head(dict(items[:at]), name.term) if name.is_pattern else name.term
            subject = shown if is_constructed(shown) else name.term
            for call, value in _implied(others, subject, result, is_pattern=name.is_pattern):
                if not (isinstance(call, s.Var) and mentions(others, value, call.name)):
                    calls.append((call, value, others))
    return calls


def _erased_of(function: s.Global) -> list[bool]:
    type, erased = function.type, []
    while isinstance(type, s.Pi):
        type, erased = type.codomain.body, [*erased, type.passing.erased]
    return erased


def _implied(known: Known, call: Term, result: Term, *, is_pattern: bool) -> list[tuple[Term, Term]]:
    while further := _reduction(known, call):
        call = further
    if not is_pattern:
        return [(call, result)] if is_call(call) else []
    while further := _reduction(known, result):
        result = further
    if isinstance(result, s.Var) and not is_call(call):
        return [] if paired(call, result) == [] else [(result, call)]
    (function, arguments), parts = s.unapplied(call), []
    if is_constructed(call):
        parts = paired(call, result) or []
        if isinstance(function, s.Global) and arguments and parts:
            parts = [pair for pair, erased in zip(parts[1:], _erased_of(function), strict=False) if not erased]
    elif getattr(function, "builtin", None) == "bnot" and result in (s.TRUE, s.FALSE):
        parts = [(arguments[0], s.FALSE if result is s.TRUE else s.TRUE)]
    elif isinstance(call, s.Match) and result in (s.TRUE, s.FALSE):
        # If only one branch on a `Bool` can give this answer, then that branch was taken.
        open = [each for each in call.branches if each.body not in (s.TRUE, s.FALSE) or each.body is result]
        taken = getattr(open[0].pattern, "constructor", None) if len(open) == 1 else None
        parts = [(call.subject, taken), (open[0].body, result)] if taken in (s.TRUE, s.FALSE) else []
    own = [] if is_constructed(call) else [(call, result)]
    return own + [each for pair in parts for each in _implied(known, *pair, is_pattern=True)]


@lru_cache(maxsize=10_000)
def _rewritten_once(items: tuple[tuple[s.Name, Term], ...], term: Term) -> Term | None:
    known, (function, arguments) = dict(items), s.unapplied(term)
    for call, result, others in _stuck_calls(items):
        own, count = s.origin(s.unapplied(call)[0]), len(s.unapplied(call)[1])
        is_another = s.origin(function) is not own and isinstance(function, s.Global) and isinstance(own, s.Global)
        if count > len(arguments) or is_another:
            continue
        if s.Var in (type(function), type(own)) and paired(function, own) != []:
            continue
        start = s.applied(function, [each if UNREDUCED in known else _built(known, each) for each in arguments[:count]])
        parts = _as_stuck(others, start, call, frozenset())
        if parts is not None and all(equal(others, *pair) for pair in parts):
            return s.applied(result, arguments[count:])
    return None


def _built(known: Known, term: Term) -> Term:
    """Reduced, and if it is a constructor, its last argument too, where numbers and lists nest."""
    function, arguments = s.unapplied(term := head(known, term))
    if not (arguments and isinstance(function, s.Global) and function.kind == "constructor"):
        return term
    return s.applied(function, [*arguments[:-1], _built(known, arguments[-1])])


def _reduction(known: Known, term: Term) -> Term | None:
    match term:
        case s.Global():
            return None if term.arity else term.body
        case s.App():
            return _call(known, term.function, term.arguments)
        case s.Atom():
            return known.get(term.name)
        case s.The() | s.Unevaluated():
            return term.term
        case s.Numeral(count, zero, succ):
            return s.App(succ, [s.Numeral(count - 1, zero, succ)]) if count else zero
        case s.Project():
            parts = _built_by(term.constructor, head(known, term.target))
            return parts[term.position] if parts else None
        case s.Let(value, rest):
            return s.substitute(rest.body, dict(zip(rest.names, _projections(rest.pattern, value), strict=True)))
        case s.Match():
            return _choose(known, term)
    return None


def _call(known: Known, function: Term, arguments: list[Term]) -> Term | None:
    if isinstance(function, s.App):
        return s.applied(function, arguments)
    if isinstance(function, s.Lam):
        return s.applied(s.opened(function, arguments[0]), arguments[1:])
    if not isinstance(function, s.Global) or not function.arity:
        reduced = _step(known, function)
        return reduced and s.applied(reduced, arguments)
    if len(arguments) < function.arity:
        return None
    if function.builtin in _BUILTINS:
        return _builtin(known, function, arguments[-1:] if function.builtin == "format" else arguments)
    body = _body(function, arguments)
    # A call whose `case` cannot choose stays a call, or comparing recursive functions would never end.
    while isinstance(body, s.Match | s.Let | s.The) and body not in arguments:
        body = _reduction(known, body)
    return body and s.applied(body, arguments[function.arity :])


def _body(function: s.Global, arguments: list[Term]) -> Term | None:
    body, values = function.body, {}
    for argument in arguments[: function.arity]:
        if not isinstance(body, s.Lam):
            return None
        values[body.names[0]], body = argument, body.body
    return body and s.substitute(body, values)


def _builtin(known: Known, function: s.Global, arguments: list[Term]) -> Term | None:
    if function.builtin == "join":
        return _joined(known, *arguments)
    operands = [head(known, each) for each in arguments]
    if not all(isinstance(each, s.Constant) or each in (s.TRUE, s.FALSE) for each in operands):
        return None
    try:
        given = [each.value if isinstance(each, s.Constant) else each is s.TRUE for each in operands]
        result = _BUILTINS[function.builtin](*given)
    except (ArithmeticError, ValueError):
        return None
    if isinstance(result, list):
        return _list_of(result, function.type)
    return (s.TRUE if result else s.FALSE) if isinstance(result, bool) else s.Constant(result)


def _joined(known: Known, parts: Term, separator: Term) -> Term | None:
    texts = [head(known, separator)]
    constructor, fields = s.unapplied(head(known, parts))
    while getattr(constructor, "text", "") == "cons" and constructor.in_prelude:
        texts.append(head(known, fields[1]))
        constructor, fields = s.unapplied(head(known, fields[2]))
    is_nil = getattr(constructor, "text", "") == "nil" and isinstance(constructor, s.Global) and constructor.in_prelude
    if not is_nil or not all(isinstance(each, s.Constant) for each in texts):
        return None
    return s.Constant(texts[0].value.join(each.value for each in texts[1:]))


def _list_of(constants: list[Any], type: Term) -> Term:
    """`type` is that of a function that gives the list."""
    while isinstance(type, s.Pi):
        type = type.codomain.body
    data, (item,) = s.unapplied(type)
    nil, cons = data.constructors
    rest = s.applied(nil, [item])
    for each in reversed(constants):
        rest = s.applied(cons, [item, s.Constant(each), rest])
    return rest


def _built_by(constructor: s.Global | None, value: Term) -> list[Term] | None:
    if isinstance(value, s.Tuple):
        return value.items
    function, arguments = s.unapplied(value)
    return arguments if function is constructor else None


def _projections(pattern: s.Pattern | None, value: Term) -> list[Term]:
    """What a pattern that cannot fail binds."""
    if not isinstance(pattern, s.Split):
        return [value] if isinstance(pattern, s.Whole) else []
    parts: list[Term] = [s.Project(value, pattern.constructor, at) for at in range(len(pattern.inner))]
    return parts + [each for pair in pattern.beside(parts) for each in _projections(*pair)]


def _choose(known: Known, match: s.Match) -> Term | None:
    subject = head(known, match.subject)
    for branch in match.branches:
        bound: list[Term] = []
        matches = _matches(known, branch.pattern, subject, bound)
        if matches is None:
            return None
        if matches:
            values = dict(zip(branch.names, bound, strict=True))
            guard = head(known, s.substitute(branch.guard, values)) if branch.guard else s.TRUE
            if guard is not s.FALSE:
                return s.substitute(branch.body, values) if guard is s.TRUE else None
    return None


def _matches(known: Known, pattern: s.Pattern, value: Term, bound: list[Term]) -> bool | None:
    """Adds what the pattern binds to `bound`. `None` means that too little is known to tell."""
    if isinstance(pattern, s.Whole):
        bound.append(value)
        return True
    value = head(known, value)
    if isinstance(pattern, s.Equals):
        return value.value == pattern.value if isinstance(value, s.Constant) else None
    parts = _built_by(pattern.constructor, value)
    if parts is None:
        if pattern.constructor and not is_record(pattern.constructor):
            return False if is_constructed(value) else None
        parts = [s.Project(value, pattern.constructor, at) for at in range(len(pattern.inner))]
    bound += parts
    verdicts = [_matches(known, inner, part, bound) for inner, part in pattern.beside(parts)]
    return False if False in verdicts else None if None in verdicts else True


def is_record(constructor: Term) -> bool:
    return isinstance(constructor, s.Global) and constructor.builds is not None and constructor.builds.kind == "record"


def is_constructed(value: Term) -> bool:
    """Whether a reduced value has a form that no other form can equal."""
    function, arguments = s.unapplied(value)
    if isinstance(function, s.Global):
        return function.kind != "function" and len(arguments) == function.arity
    return isinstance(value, s.Tuple | s.TupleType | s.Constant | s.Pi | s.Sort)


def paired(one: Term, other: Term) -> list[tuple[Term, Term]] | None:
    """If two terms have the same form, their corresponding parts."""
    if type(one) is not type(other) or isinstance(one, s.Global):
        return [] if s.origin(one) is s.origin(other) else None
    match one, other:
        case s.Atom(), s.Atom():
            return [] if one.name is other.name else None
        case s.Sort(), s.Sort():
            return []
        case s.Constant(), s.Constant():
            return [] if repr(one.value) == repr(other.value) else None
        case s.App(), s.App():
            mine, theirs = s.origin(one.function), s.origin(other.function)
            if mine is not theirs and s.Global in (type(mine), type(theirs)):
                return None
        case _ if _labels(one) != _labels(other):
            return None
    mine, theirs = one.parts(), other.parts()
    if len(mine) != len(theirs):
        return None
    if isinstance(one, s.Lam | s.Branch):
        shared = [s.Var(s.Name(each.text)) for each in one.names]
        mine = [s.substitute(each, dict(zip(one.names, shared, strict=True))) for each in mine]
        theirs = [s.substitute(each, dict(zip(other.names, shared, strict=True))) for each in theirs]
    return list(zip(mine, theirs, strict=True))


def _labels(term: Term) -> list[object]:
    fields = term.fields()[isinstance(term, s.Lam | s.Branch) :]
    return [each for each in fields if not isinstance(each, Term | list)]


def levels_of(term: Term) -> tuple[object, ...]:
    return (term.level,) if isinstance(term, s.Sort) else term.levels if isinstance(term, s.Global) else ()


def tie(known: Known, one: Term, other: Term) -> None:
    """Note that two terms of one form are equal."""
    if levels := known.get(LEVELS):
        levels.equate(levels_of(s.unapplied(one)[0]), levels_of(s.unapplied(other)[0]))


def _identical(one: Term, other: Term) -> bool:
    waiting = [(one, other)]
    for left, right in waiting:
        if left is not right:
            if (parts := paired(left, right)) is None or levels_of(left) != levels_of(right):
                return False
            waiting += parts
    return True


def equal(known: Known, one: Term, other: Term) -> bool:
    if ABSURD in known:
        return True
    waiting = [(one, other, frozenset[Term]())]
    while waiting:
        left, right, opened = waiting.pop()
        # Equal calls need not be made, however long they would take.
        if left is right or (not is_constructed(left) and _identical(left, right)):
            continue
        if isinstance(left, s.Global) and s.origin(left) is s.origin(right) and left.arity:
            tie(known, left, right)
            continue
        left, right = head(known, left), head(known, right)
        parts = _expanded(left, right)
        parts = _expanded(right, left) if parts is None else parts
        if parts is None and (parts := _as_stuck(known, left, right, opened)) is None:
            return False
        functions = {s.origin(s.unapplied(each)[0]) for each in (left, right)}
        if len(functions) == 1 or isinstance(left, s.Sort):
            tie(known, left, right)
        waiting += [(*pair, opened | functions if len(functions) == 2 else opened) for pair in parts]
    return True


def _as_stuck(known: Known, one: Term, other: Term, opened: frozenset[Term]) -> list[tuple[Term, Term]] | None:
    """The parts of two reduced terms. A call is its body, unless both functions have been `opened` on the way here."""
    if s.Match not in (type(one), type(other)) and (parts := paired(one, other)) is not None:
        return parts
    if {s.origin(s.unapplied(each)[0]) for each in (one, other)} <= opened:
        return None
    mine, theirs = _stuck_case(known, one), _stuck_case(known, other)
    return paired(mine, theirs) if mine and theirs else None


def _stuck_case(known: Known, term: Term) -> s.Match | None:
    function, arguments = s.unapplied(term)
    body = _body(function, arguments) if isinstance(function, s.Global) and len(arguments) == function.arity else term
    while isinstance(body, s.Match | s.Let | s.The) and (further := _reduction(known, body)):
        body = further
    if not isinstance(body, s.Match):
        return None
    built = [getattr(each.pattern, "constructor", None) for each in body.branches]
    if None in built or len(set(built)) < len(built):
        return body
    return s.Match(body.subject, sorted(body.branches, key=lambda each: each.pattern.constructor.text))


def _expanded(one: Term, other: Term) -> list[tuple[Term, Term]] | None:
    """A function equals whatever gives the same results, and a tuple or a record whatever has the same fields."""
    function, arguments = s.unapplied(one)
    if isinstance(one, s.Lam) or (isinstance(function, s.Global) and len(arguments) < function.arity):
        argument = [s.Var(s.Name("x"))]
        return None if is_constructed(other) else [(s.applied(one, argument), s.applied(other, argument))]
    if is_constructed(other):
        return None
    if isinstance(one, s.Tuple):
        return [(item, s.Project(other, None, at)) for at, item in enumerate(one.items)]
    if isinstance(function, s.Global) and function.builds and is_record(function):
        return [(arguments[at], s.Project(other, function, at)) for at in range(function.builds.arity, len(arguments))]
    return None


def mentions(known: Known, term: Term, name: s.Name) -> bool:
    waiting, seen = list(term.free), set(term.free)
    for each in waiting:
        if each in known:
            waiting += known[each].free - seen
            seen |= known[each].free
    return name in seen

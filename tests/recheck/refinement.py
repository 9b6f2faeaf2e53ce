"""What follows from two values being equal."""

from recheck import syntax as s
from recheck.computation import CALLS, Known, equal, head, is_call, is_constructed, mentions, paired, tie
from recheck.syntax import Term


def learn(known: Known, equations: list[tuple[Term, Term]]) -> Known | None:
    """What is known once the equations hold, or `None` if they cannot. Of two calls, the second is rewritten."""
    waiting, stuck = list(equations), list[tuple[Term, Term]]()
    while waiting:
        one, other = waiting.pop(0)
        one, other = _contracted(known, one), _contracted(known, other)
        if is_constructed(one) and is_constructed(other):
            parts = _injective(one, other)
            if parts is None:
                return None
            tie(known, one, other)
            waiting[:0] = parts
            continue
        atom, value = (other, one) if isinstance(other, s.Atom) else (one, other)
        # Even a variable that equals `()` already is replaced, since it does not yet equal every other that does.
        if isinstance(atom, s.Atom) and not mentions(known, value, atom.name):
            known = {**known, atom.name: value}
            waiting, stuck = waiting + stuck, []
        elif not equal(known, one, other):
            if isinstance(atom, s.Atom) and _contains(known, value, atom):
                return None
            stuck.append((one, other))
    for at, (one, other) in enumerate(stuck if CALLS in known else ()):
        call, result = (other, one) if is_call(other) else (one, other)
        mark = s.Var(s.Name("mark"))
        if is_call(call) and not _reaches(knowing_call(known, call, mark), result, mark.name):
            return learn(knowing_call(known, call, result), stuck[at + 1 :])
    return known


def knowing_call(known: Known, call: Term, result: Term, *, is_pattern: bool = False) -> Known:
    return {**known, s.Call("call", term=call, is_pattern=is_pattern): result} if CALLS in known else known


def _reaches(known: Known, term: Term, name: s.Name) -> bool:
    """Whether the name is in the term's normal form."""
    waiting = [term]
    while waiting:
        part = head(known, waiting.pop())
        if isinstance(part, s.Atom):
            if part.name is name:
                return True
        else:
            waiting += [each for each in part.parts() if not isinstance(each, s.Global)]
    return False


def _contracted(known: Known, term: Term) -> Term:
    """Reduced, and without a function around a variable that only hands its parameters on."""
    body = term = head(known, term)
    names = []
    while isinstance(body, s.Lam):
        names.append(s.Var(s.Name("x")))
        body = head(known, s.opened(body, names[-1]))
    function, arguments = s.unapplied(body)
    if not isinstance(function, s.Atom) or len(arguments) != len(names) or function.name in [x.name for x in names]:
        return term
    return function if all(equal(known, *pair) for pair in zip(arguments, names, strict=True)) else term


def _injective(one: Term, other: Term) -> list[tuple[Term, Term]] | None:
    if isinstance(one, s.Pi) and isinstance(other, s.Pi) and one.passing == other.passing:
        depends = any(each.names[0] in each.body.free for each in (one.codomain, other.codomain))
        return [] if depends else [(one.domain, other.domain), (one.codomain.body, other.codomain.body)]
    (function, arguments), (counterpart, others) = s.unapplied(one), s.unapplied(other)
    if isinstance(function, s.Global):
        return list(zip(arguments, others, strict=True)) if function.origin is s.origin(counterpart) else None
    return paired(one, other)


def _contains(known: Known, whole: Term, atom: s.Atom) -> bool:
    """Whether the atom is a real part of a value, which is therefore larger. An erased argument is not one."""
    waiting = [whole]
    while waiting:
        part = head(known, waiting.pop())
        function, arguments = s.unapplied(part)
        if isinstance(part, s.Atom) and part.name is atom.name:
            return True
        if isinstance(part, s.Pi):
            waiting += [part.domain, part.codomain.body]
        elif isinstance(part, s.Tuple | s.TupleType):
            waiting += part.items
        elif isinstance(function, s.Global) and is_constructed(part):
            arrow = function.type
            for argument in arguments:
                assert isinstance(arrow, s.Pi)
                waiting += [] if arrow.passing.erased else [argument]
                arrow = arrow.codomain.body
    return False

"""Why recursion ends: the size-change principle.

Each recursive call is summed up by which of its arguments are parts of which of the caller's parameters. Calls are
then composed along every path. If each path from a function back to itself, when repeated, shrinks some parameter,
no run is infinite, because data is finite. That covers structural, lexicographic and mutual descent at once.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.dictionaries import implementation, known_instance, method_call
from pellucid.core.evaluation import opened
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, Function, Implementation, Instance
from pellucid.core.variables import Variable
from pellucid.source import Span

Changes = frozenset[tuple[int, int, bool]]
"""(a parameter of the caller, an argument of the callee, whether the argument is strictly smaller)."""


@dataclass(frozen=True, eq=False)
class Call:
    caller: Function
    callee: Function
    arguments: list[t.Term]
    changes: Changes
    span: Span | None


class _Part(NamedTuple):
    """The piece of a parameter at the end of a path of constructors and positions."""

    parameter: int
    path: tuple[tuple[Constructor | None, int], ...] = ()

    def child(self, constructor: Constructor | None, position: int) -> _Part:
        return _Part(self.parameter, (*self.path, (constructor, position)))


class _Built(NamedTuple):
    constructor: Constructor | None
    arguments: dict[int, _Size]


_Size = _Part | _Built | Instance | None
"""What is known of a value. An instance is the dictionary of one that is being checked."""

_Matched = tuple[tuple[_Part, Constructor | None], ...]


def recursive_calls(bodies: dict[Function, t.Term], instances: list[Instance]) -> list[Call]:
    """The calls among a group of functions, which includes the methods of `instances`."""
    calls: list[Call] = []
    for function, body in bodies.items():
        _Walk(function, set(bodies), instances, calls).term(body, ())
    return calls


def endless_call(calls: list[Call], reducer: Reducer) -> Call | None:
    """The first call of some cycle that shrinks nothing."""
    paths = {(call.caller, call.callee, call.changes): call for call in calls}
    leaving: dict[Function, list[tuple[Function, Changes]]] = {}
    for caller, callee, changes in paths:
        leaving.setdefault(caller, []).append((callee, changes))
    waiting = list(paths)
    for path in waiting:
        start, end, changes = path
        if start is end and _then(changes, changes) == changes and not any(a == b and less for a, b, less in changes):
            return paths[path]
        for callee, further in leaving.get(end, []):
            reducer.spend(1 + len(changes))
            if (longer := (start, callee, _then(changes, further))) not in paths:
                paths[longer] = paths[path]
                waiting.append(longer)
    return None


def _then(first: Changes, second: Changes) -> Changes:
    joined = {(a, d, one or other) for a, b, one in first for c, d, other in second if b == c}
    return frozenset((a, d, less) for a, d, less in joined if less or (a, d, True) not in joined)


class _Walk:
    def __init__(self, caller: Function, group: set[Function], instances: list[Instance], calls: list[Call]) -> None:
        self.caller, self.group, self.instances, self.calls = caller, group, instances, calls
        self.sizes: dict[Variable, _Size] = {each: _Part(place) for place, each in enumerate(caller.parameters)}

    def term(self, term: t.Term, matched: _Matched) -> None:
        if isinstance(term, t.App | t.Global | t.Project | t.Var) and self._call(term, matched):
            return
        if isinstance(term, t.Match):
            self.term(term.subject, matched)
            subject = self._size(term.subject)
            for branch in term.branches:
                inside = matched + self._bind(branch.pattern, subject)
                for part in (branch.guard, branch.body) if branch.guard else (branch.body,):
                    self.term(part, inside)
            return
        for child in term.children():
            self.term(child, matched)
            if isinstance(child, t.Let):
                matched += self._bind(child.pattern, self._size(child.value))

    def _call(self, term: t.App | t.Global | t.Project | t.Var, matched: _Matched) -> bool:
        """Record the term if it reaches the group, and say whether it did."""
        head, _, arguments = t.unapplied(term)
        symbol = head.symbol if isinstance(head, t.Global) else None
        if (use := method_call(term)) and isinstance(instance := self._size(use[1]), Instance):
            known = known_instance(use[1])
            arguments = (known[1] if known else [t.UNIT] * len(instance.parameters)) + use[3]
            self._record(implementation(instance, use[0]), arguments, term.span, matched)
        elif isinstance(head, t.Project) and isinstance(instance := self._size(head.target), Instance):
            self.term(instance.superclasses[head.position - len(instance.owner.parameters)], ())
        elif isinstance(instance := self._size(term), Instance):
            # The dictionary is handed on, and whoever gets it may call any method with anything.
            for method in instance.methods:
                self._record(method, [], term.span, matched)
        elif isinstance(symbol, Function) and symbol in self.group:
            self._record(symbol, arguments, term.span, matched)
        elif isinstance(self.caller, Implementation) and symbol and symbol is self.caller.inherited and symbol.body:
            self.sizes.update(zip(symbol.parameters, [self._size(each) for each in arguments], strict=False))
            self.term(symbol.body, matched)
            return True
        else:
            return False
        for argument in arguments:
            self.term(argument, matched)
        return True

    def _record(self, callee: Function, arguments: list[t.Term], span: Span | None, matched: _Matched) -> None:
        changes = set()
        for position, argument in enumerate(arguments[: len(callee.parameters)]):
            size = self._size(argument)
            for parameter in range(len(self.caller.parameters)):
                if (smaller := _compare(size, _Part(parameter), matched)) is not None:
                    changes.add((parameter, position, smaller))
        self.calls.append(Call(self.caller, callee, arguments, frozenset(changes), span))

    def _size(self, term: t.Term) -> _Size:
        head, parameters, arguments = t.unapplied(term)
        match head:
            case t.Global(Instance() as instance) if instance in self.instances:
                return instance
            case t.Global(Constructor() as constructor) if len(arguments) == len(constructor.parameters):
                kept = [position for position, parameter in enumerate(parameters) if not parameter.erased]
                return _Built(constructor, {position: self._size(arguments[position]) for position in kept})
            case t.Borrow():
                return self._size(head.target)
            case t.Unevaluated():
                return self._size(head.term)
            case t.Tuple():
                return _Built(None, dict(enumerate([self._size(item) for item in head.items])))
            case t.Numeral(count=0):
                return _Built(head.zero, {})
            case t.Project() if not arguments:
                return _child(self._size(head.target), head.constructor, head.position)
            case t.Var():
                size = self.sizes.get(head.variable)
                return size if not arguments or _gives_subtrees(size) else None
        return None

    def _bind(self, pattern: t.Pattern, size: _Size) -> _Matched:
        if isinstance(pattern, t.Bind):
            self.sizes[pattern.variable] = size
        if not isinstance(pattern, t.Split):
            return ()
        matched: _Matched = ((size, pattern.constructor),) if isinstance(size, _Part) else ()
        for position, (variable, inner) in enumerate(zip(pattern.variables, pattern.inner, strict=True)):
            is_part = not (pattern.constructor and pattern.constructor.parameters[position].erased)
            self.sizes[variable] = _child(size, pattern.constructor, position) if is_part else None
            if inner:
                matched += self._bind(inner, self.sizes[variable])
        return matched


def _child(size: _Size, constructor: Constructor | None, position: int) -> _Size:
    if isinstance(size, _Built):
        return size.arguments.get(position) if size.constructor is constructor else None
    return size.child(constructor, position) if isinstance(size, _Part) else None


def _gives_subtrees(size: _Size) -> bool:
    """Whether it is a field such as `Nat -> Tree`, whose every result is a part of the tree that holds it."""
    if not isinstance(size, _Part) or not size.path or not (constructor := size.path[-1][0]):
        return False
    type = constructor.parameters[size.path[-1][1]].type
    while isinstance(type, v.Pi):
        type = opened(type)[1]
    return v.data_type(type) is constructor.data


def _compare(size: _Size, whole: _Part, matched: _Matched) -> bool | None:
    """`True` if a value is smaller than `whole`, `False` if it is no larger, and `None` if that is not known."""
    if isinstance(size, _Part):
        return len(size.path) > len(whole.path) if _within(size, whole) else None
    best = None
    if isinstance(size, _Built):
        # A value that is built again from the pieces of a matched one is no larger than that one.
        for part, constructor in matched:
            if constructor is size.constructor and _within(part, whole):
                pieces = [_compare(each, part.child(constructor, at), matched) for at, each in size.arguments.items()]
                if None not in pieces:
                    best = best or part != whole or True in pieces
    return best


def _within(part: _Part, whole: _Part) -> bool:
    return part.parameter == whole.parameter and part.path[: len(whole.path)] == whole.path

"""Why recursion ends: the size-change principle.

Each recursive call is summed up by which of its arguments are parts of which of the caller's parameters. Calls are
then composed along every path. If each path from a function back to itself, when repeated, shrinks some parameter,
no run is infinite, because data is finite. That covers structural, lexicographic and mutual descent at once.

A function that is given to `map` is called with parts of the list. The same walk finds that out from the body of `map`,
so `map(children, size)` counts as a call of `size` on a part of `children`. A generic signature tells more: see
`parametricity`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from pellucid.check.parametricity import GenericCall, child
from pellucid.check.sizes import Built, Matched, Part, Size, any_of, compare, covers
from pellucid.check.solutions import Implicit, Solutions
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import FIXED_POINTS
from pellucid.core.dictionaries import implementation, known_instance, method_call
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, Function, Implementation, Instance, Passes, Symbol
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


def recursive_calls(bodies: dict[Function, t.Term], instances: list[Instance]) -> list[Call]:
    """The calls among a group of functions, which includes the methods of `instances`."""
    calls: list[Call] = []
    for function, body in bodies.items():
        _Walk(function, set(bodies), instances, calls).term(body, ())
    return calls


def passes_of(function: Function) -> Passes:
    """What a total function passes to those of its parameters that it calls."""
    if function.passes is None and function.body:
        # Its own recursive calls are first taken to pass nothing at all. Each round can only lose what was known.
        # A parameter that a type mentions could be called where no term shows it.
        watched = [each for each in function.parameters if isinstance(each.type, v.Pi) and not each.mentioned]
        function.passes = {}
        found: Passes = {}
        while watched:
            walk = _Walk(function, set(), [], [], watched, found)
            walk.term(function.body, ())
            if walk.passes == found:
                break
            found = walk.passes
        function.passes = found
    return function.passes or {}


def local_calls(itself: Variable, function: Function, body: t.Term) -> list[Call]:
    """The calls of a local function to `itself`. `function` only stands for it, with its parameters."""
    walk = _Walk(function, {function}, [], [])
    walk.itself = itself
    walk.term(body, ())
    return walk.calls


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
    return _strictest({(a, d, one or other) for a, b, one in first for c, d, other in second if b == c})


def _strictest(changes: set[tuple[int, int, bool]]) -> Changes:
    return frozenset((a, d, less) for a, d, less in changes if less or (a, d, True) not in changes)


class _Walk:
    """Notes the `calls` of the `group`, and what is passed to the `watched` parameters, given what was `assumed`."""

    def __init__(
        self,
        caller: Function,
        group: set[Function],
        instances: list[Instance],
        calls: list[Call],
        watched: Sequence[Variable] = (),
        assumed: Passes | None = None,
    ) -> None:
        self.watched, self.assumed = watched, assumed
        self.passes = dict(assumed or {})
        self.caller, self.group, self.instances, self.calls = caller, group, instances, calls
        self.sizes: dict[Variable, Size] = {each: Part(place) for place, each in enumerate(caller.parameters)}
        self.itself: Variable | None = None
        # The sizes of the arguments at each use of a local function.
        self.uses: dict[Variable, list[list[Size]]] = {}
        self.solutions = Solutions()

    def term(self, term: t.Term, matched: Matched) -> None:
        if isinstance(term, Implicit):
            self._implicit(term, matched)
            return
        if isinstance(term, t.App | t.Global | t.Project | t.Var) and self._call(term, matched):
            return
        if isinstance(term, t.Match):
            self.term(term.subject, matched)
            subject = self._size(term.subject)
            for branch in term.branches:
                known = matched + self._bind(branch.pattern, subject)
                for part in (branch.guard, branch.body) if branch.guard else (branch.body,):
                    self.term(part, known)
            return
        functions: list[tuple[Variable, t.Term, Matched]] = []
        for inside in term.children():
            if isinstance(inside, t.Let) and isinstance(inside.pattern, t.Bind) and _is_function(inside.value):
                self.term(inside.type or t.UNIT, matched)
                self.uses[inside.pattern.variable] = []
                functions.append((inside.pattern.variable, inside.value, matched))
                continue
            self.term(inside, matched)
            if isinstance(inside, t.Let):
                matched += self._bind(inside.pattern, self._size(inside.value))
        for variable, function, known in reversed(functions):
            self._local_function(self.uses[variable], function, known)

    def _implicit(self, term: Implicit, matched: Matched) -> None:
        """Nobody wrote it and it never runs, but the callee can make an erased proof or a type by calling it."""
        if not any(map(self._is_followed, self.solutions.mentioned_by(term))):
            return
        sizes = self.sizes
        if term.substitution is not None or isinstance(term.solution, t.Lam):
            # Its variables keep the names of those that it was found from, but stand for other values.
            self.sizes = {variable: size for variable, size in sizes.items() if isinstance(size, Instance)}
        for each in self.solutions.terms_behind(term):
            self.term(each, matched)
        self.sizes = sizes

    def _is_followed(self, name: Symbol | Variable) -> bool:
        if not isinstance(name, Variable):
            return name in self.group or name in self.instances
        is_called = name is self.itself or name in self.uses or name in self.watched
        return is_called or isinstance(self.sizes.get(name), Instance)

    def _local_function(self, uses: list[list[Size]], function: t.Term, matched: Matched) -> None:
        """Read it after all its uses, so that its parameters are no larger than what those pass."""
        function, own_uses, parameters = t.bare(function), list[list[Size]](), list[Variable]()
        if isinstance(function, t.App):
            function = function.arguments[-1]
            assert isinstance(function, t.Lam)
            self.uses[function.parameter], function = own_uses, function.body
        while isinstance(function, t.Lam):
            parameters, function = [*parameters, function.parameter], function.body
        sizes, start = [any_of(_at(uses, at)) for at in range(len(parameters))], len(self.calls)
        while True:
            self.sizes.update(zip(parameters, sizes, strict=True))
            self.term(function, matched)
            kept = [
                size if all(covers(size, each) for each in _at(own_uses, at)) else None for at, size in enumerate(sizes)
            ]
            if kept == sizes:
                return
            sizes, self.calls[start:], own_uses[:] = kept, [], []

    def _call(self, term: t.App | t.Global | t.Project | t.Var, matched: Matched) -> bool:
        """Record the term if it reaches the group, and say whether it did."""
        head, _, arguments = t.unapplied(term)
        symbol = head.symbol if isinstance(head, t.Global) else None
        if isinstance(head, t.Var) and head.variable is self.itself:
            symbol = self.caller
        if (use := method_call(term)) and isinstance(instance := self._size(use[1]), Instance):
            known = known_instance(use[1])
            arguments = (known[1] if known else [t.UNIT] * len(instance.parameters)) + use[3]
            self._record(implementation(instance, use[0]), arguments, term.span, matched)
        elif isinstance(head, t.Project) and isinstance(instance := self._size(head.target), Instance):
            self.term(instance.superclasses[head.position - len(instance.owner.parameters)], ())
        elif self.instances and isinstance(instance := self._size(term), Instance):
            # The dictionary is handed on, and whoever gets it may call any method with anything.
            for method in instance.methods:
                self._record(method, [], term.span, matched)
        elif isinstance(symbol, Function) and symbol in self.group:
            self._record(symbol, arguments, term.span, matched)
        elif isinstance(head, t.Var) and head.variable in self.uses:
            self.uses[head.variable].append([self._size(each) for each in arguments])
        elif isinstance(head, t.Var) and head.variable in self.watched:
            self._note_passed(self.caller.parameters.index(head.variable), arguments, matched)
        elif isinstance(self.caller, Implementation) and symbol and symbol is self.caller.inherited and symbol.body:
            self.sizes.update(zip(symbol.parameters, [self._size(each) for each in arguments], strict=False))
            self.term(symbol.body, matched)
            return True
        else:
            return self._higher_order(term, matched)
        for argument in arguments:
            self.term(argument, matched)
        return True

    def _higher_order(self, term: t.Term, matched: Matched) -> bool:
        """Follow a call that is given a function, as if that were called here with what it will be passed."""
        if not (call := _total_call(term)):
            return False
        callee, arguments = call
        is_own = callee is self.caller and self.assumed is not None
        if not is_own and not any(isinstance(each.type, v.Pi) for each in callee.parameters):
            return False
        passes = (self.assumed if is_own else passes_of(callee)) or {}
        generic = GenericCall(callee, [] if is_own else [self._size(each) for each in arguments])
        for position, argument in enumerate(arguments):
            by_type = generic.passed_to(position)
            if position in passes or any(by_type):
                known = zip_longest(passes.get(position, ()), by_type)
                self._given(argument, [self._passed(each or (), size, arguments) for each, size in known], matched)
            elif not (is_own and self._is_own_parameter(argument, position)):
                self.term(argument, matched)
        return True

    def _is_own_parameter(self, argument: t.Term, position: int) -> bool:
        """Whether a recursive call hands a watched parameter on in its own place, which by itself passes it nothing."""
        own = self.caller.parameters[position : position + 1]
        return isinstance(argument := t.bare(argument), t.Var) and [argument.variable] == own and own[0] in self.watched

    def _passed(self, sources: Iterable[tuple[int, bool]], by_type: Size, arguments: list[t.Term]) -> Variable:
        """A variable for something that is no larger than any of these arguments, or else has the size `by_type`."""
        for source, strict in sorted(sources, key=lambda each: (not each[1], each[0])):
            whole = t.bare(arguments[source])
            if isinstance(size := self._size(whole), Part):
                name = whole.variable.name if isinstance(whole, t.Var) else "it"
                variable = Variable(f"‹part of {name}›" if strict else name, v.ANYTHING)
                self.sizes[variable] = size.somewhere(strict=strict)
                return variable
        name = f"part of {self.caller.parameters[by_type.parameter].name}" if isinstance(by_type, Part) else "anything"
        variable = Variable(f"‹{name}›", v.ANYTHING)
        self.sizes[variable] = by_type
        return variable

    def _given(self, function: t.Term, passed: list[Variable], matched: Matched) -> None:
        while passed and isinstance(inside := t.bare(function), t.Lam):
            self.sizes[inside.parameter], function, passed = self.sizes.get(passed[0]), inside.body, passed[1:]
        span = getattr(t.bare(function), "span", None)
        self.term(t.applied(function, passed, [t.Var(0, each) for each in passed], span), matched)

    def _sources(self, argument: t.Term, matched: Matched) -> frozenset[tuple[int, bool]]:
        """The parameters that it is no larger than, each also with `True` if it is smaller."""
        if (size := self._size(argument)) is None:
            return frozenset()
        verdicts = [(at, compare(size, Part(at), matched)) for at in range(len(self.caller.parameters))]
        return frozenset((at, less) for at, smaller in verdicts if smaller is not None for less in (False, smaller))

    def _note_passed(self, position: int, arguments: list[t.Term], matched: Matched) -> None:
        here = [self._sources(each, matched) for each in arguments]
        self.passes[position] = tuple(map(frozenset.intersection, here, self.passes.get(position, here)))

    def _record(self, callee: Function, arguments: list[t.Term], span: Span | None, matched: Matched) -> None:
        given = enumerate(arguments[: len(callee.parameters)])
        changes = {(source, at, less) for at, argument in given for source, less in self._sources(argument, matched)}
        self.calls.append(Call(self.caller, callee, arguments, _strictest(changes), span))

    def _size(self, term: t.Term) -> Size:
        head, parameters, arguments = t.unapplied(term)
        match head:
            case t.Global(Instance() as instance) if instance in self.instances:
                return instance
            case t.Global(Constructor() as constructor) if len(arguments) == len(constructor.parameters):
                kept = [position for position, parameter in enumerate(parameters) if not parameter.erased]
                return Built(constructor, {position: self._size(arguments[position]) for position in kept})
            case t.Borrow():
                return self._size(head.target)
            case t.Unevaluated():
                return self._size(head.term)
            case t.Tuple():
                return Built(None, dict(enumerate([self._size(item) for item in head.items])))
            case t.Numeral(count=0):
                return Built(head.zero, {})
            case t.Project():
                return _result(child(self._size(head.target), head.constructor, head.position), arguments)
            case t.Var():
                return _result(self.sizes.get(head.variable), arguments)
        if (call := _total_call(term)) and len(call[1]) == len(call[0].parameters) and _is_generic(call[0]):
            return GenericCall(call[0], [self._size(each) for each in call[1]]).result()
        return None

    def _bind(self, pattern: t.Pattern, size: Size) -> Matched:
        if isinstance(pattern, t.Bind):
            self.sizes[pattern.variable] = size
        if not isinstance(pattern, t.Split):
            return ()
        matched: Matched = ((size, pattern.constructor),) if isinstance(size, Part) else ()
        for position, (variable, inner) in enumerate(zip(pattern.variables, pattern.inner, strict=True)):
            is_part = not (pattern.constructor and pattern.constructor.parameters[position].erased)
            self.sizes[variable] = child(size, pattern.constructor, position) if is_part else None
            if inner:
                matched += self._bind(inner, self.sizes[variable])
        return matched


def _is_function(term: t.Term) -> bool:
    """A `fn`, or a local `def` that calls itself."""
    head, _, arguments = t.unapplied(term)
    if isinstance(head, t.Global):
        return head.symbol.known in FIXED_POINTS and len(arguments) == len(head.symbol.parameters)
    return isinstance(head, t.Lam) and not arguments


def _at(uses: list[list[Size]], position: int) -> list[Size]:
    return [each[position] if position < len(each) else None for each in uses]


def _total_call(term: t.Term) -> tuple[Function, list[t.Term]] | None:
    """The total function that a term calls, if it gives it all its arguments."""
    head, _, arguments = t.unapplied(term)
    callee = head.symbol if isinstance(head, t.Global) else None
    if (use := method_call(term)) and (known := known_instance(use[1])):
        callee, arguments = implementation(known[0], use[0]), [*known[1], *use[3]]
    if isinstance(callee, Function) and callee.total and len(arguments) >= len(callee.parameters):
        return callee, arguments
    return None


def _is_generic(function: Function) -> bool:
    return any(isinstance(each.type, v.Sort) for each in function.parameters)


def _result(function: Size, arguments: list[t.Term]) -> Size:
    """What a function in a field returns is a part of the value that holds it. Universes keep it from being all."""
    if not arguments:
        return function
    is_field = isinstance(function, Part) and any(step.strict for step in function.path)
    return function.somewhere(strict=True) if is_field and isinstance(function, Part) else None

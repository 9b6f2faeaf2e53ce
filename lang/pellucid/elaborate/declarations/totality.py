"""Deciding which functions of a declaration are total.

A function is total only if it promises to be, and then the promise is checked. An instance needs no promise: it is
total if its methods, taken as one mutual group, are.
"""

from dataclasses import dataclass, field

from pellucid import reports
from pellucid.check.purity import Obstacle, ObstacleSearch
from pellucid.check.termination import Call, endless_call, recursive_calls
from pellucid.check.universes.consistency import cycle_as_obstacle
from pellucid.check.universes.schemes import infer_scheme
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.primitives import INT
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Function, Implementation, Instance
from pellucid.diagnostics import Diagnostic
from pellucid.elaborate.errors.types import NotTotal
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.showing import show_term, signature

_DESCENT = "each cycle of calls must pass on a part of an argument, taken out by a pattern"


@dataclass
class Group:
    """The functions of one declaration, which may call each other. `inferred` are total if they can be."""

    namespace: Namespace
    bodies: dict[Function, t.Term] = field(default_factory=dict)
    inferred: set[Function] = field(default_factory=set)
    dropping: set[Function] = field(default_factory=set)

    @property
    def instances(self) -> list[Instance]:
        return [each for each in self.bodies if isinstance(each, Instance)]

    def obstacles(self, function: Function, trusted: frozenset[Function]) -> list[Obstacle]:
        survey = ObstacleSearch(0, trusted)
        survey.in_definition = True
        obstacles = survey.look(self.bodies[function])
        function.opaque = survey.leaves_early
        if function in self.dropping:
            obstacles.append(
                Obstacle(
                    function.span, "it may drop an owner, which can run any code", "borrow the owner, or return it"
                )
            )
        return obstacles

    def calls(self, among: frozenset[Function]) -> list[Call]:
        instances = [each for each in self.instances if each in among]
        bodies = {each: body for each, body in self.bodies.items() if each in among and each not in instances}
        for instance in instances:
            # Its superclasses are built with it, so they may not be built from it.
            bodies[instance] = t.Tuple(instance.superclasses)
        return recursive_calls(bodies, instances)

    def settle(self, reducer: Reducer) -> list[Diagnostic]:
        """Mark what is total, give each function its body, and report the promises that do not hold."""
        errors: list[Diagnostic] = []
        standing = frozenset(each for each in self.bodies if each.total or each in self.inferred)
        while found := self._first_fault(standing, reducer):
            function, obstacle = found
            if isinstance(function, Implementation) and function in self.inferred:
                # It was taken to be total before its levels were looked at.
                function.total = False
            if function.total:
                subject = f"`{function.link.title}` is marked `@total`"
                report = self.report(function) if obstacle.fix.startswith(_DESCENT) else None
                errors.append(
                    NotTotal(
                        obstacle.span or function.span, subject, obstacle.reason, obstacle.fix, function.span, report
                    )
                )
                function.broken = True
            standing -= {function}
        for function, body in self.bodies.items():
            function.total, function.body = function in standing, body
        return errors

    def _first_fault(self, standing: frozenset[Function], reducer: Reducer) -> tuple[Function, Obstacle] | None:
        for function in self.bodies:
            if function in standing and (obstacles := self.obstacles(function, standing)):
                return function, obstacles[0]
        call = endless_call(self.calls(standing), reducer) if standing else None
        if call:
            return call.caller, _endless(call)
        # The library's levels are worked out when a program needs them, and a test sees that they exist.
        return self._inconsistency(standing) if standing and not self.namespace.library else None

    def _inconsistency(self, standing: frozenset[Function]) -> tuple[Function, Obstacle] | None:
        bodies = {function: body for function, body in self.bodies.items() if function in standing}
        scheme = infer_scheme(bodies, bodies)
        if not scheme.cycle:
            for function in bodies:
                function.universes = scheme
            return None
        obstacle = cycle_as_obstacle(scheme.cycle)
        start = obstacle.span.start if obstacle.span else 0
        before = [each for each in bodies if each.span and each.span.start <= start]
        return max(before or bodies, key=lambda each: each.span.start if each.span else 0), obstacle

    def report(self, function: Function) -> reports.Totality:
        everything = frozenset(self.bodies)
        parts: list[Function] = [function, *function.methods] if isinstance(function, Instance) else [function]
        calls = self.calls(everything)
        for part in parts:
            parts += {call.callee: None for call in calls if call.caller is part and call.callee not in parts}
        calls = [call for call in calls if call.caller in parts]
        found = [each for part in parts if part in self.bodies for each in self.obstacles(part, everything)]
        found += [_endless(call)] if (call := endless_call(calls, Reducer())) else []
        bodies = {part: self.bodies[part] for part in parts if part in self.bodies}
        found += [cycle_as_obstacle(cycle)] if not found and (cycle := infer_scheme(bodies, bodies).cycle) else []
        reasons = [each.reason for each in found] + [f"it depends on the hole `?{function.hole}`"] * bool(function.hole)
        described = tuple(self._described(call) for call in calls)
        promised = function.total and function not in self.inferred
        return reports.Totality(signature(self.namespace, function), promised, described, tuple(dict.fromkeys(reasons)))

    def _described(self, call: Call) -> reports.RecursiveCall:
        descents = []
        for position, (parameter, argument) in enumerate(zip(call.callee.parameters, call.arguments, strict=False)):
            if parameter.plicity == "explicit":
                known = [(not less, source != position, source) for source, at, less in call.changes if at == position]
                same, _, source = min(known, default=(True, True, None))
                of = "" if source is None else call.caller.parameters[source].name
                relation: reports.Relation = "unknown" if source is None else "same" if same else "smaller"
                descents.append(reports.Descent(parameter.name, show_term(self.namespace, argument), relation, of))
        text = f"{call.callee.name}({', '.join(each.argument for each in descents)})" if descents else call.callee.name
        return reports.RecursiveCall(call.caller.link.title, call.callee.link.title, text, call.span, tuple(descents))


def _endless(call: Call) -> Obstacle:
    counts = "; an `Int` has no parts, so count with a `Nat`" * any(
        v.data_type(each.type) is INT.symbol for each in call.callee.parameters
    )
    if not call.arguments:
        return Obstacle(
            call.span, f"`{call.callee.link.title}` is handed on, and could be called with anything", _DESCENT
        )
    return Obstacle(
        call.span,
        f"this call of `{call.callee.name}` can repeat without any argument getting smaller",
        _DESCENT + counts,
    )

"""Signatures, and the implicit parameters that their short names stand for.

In `def first(v : Vec(a, succ(n))) : a` nobody declared `a` or `n`. Each becomes a variable when it is first seen, with
a metavariable for its type. Once the whole signature has been checked, their types are known, and the signature is
read back with each of them bound as early as its type allows.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pellucid.check.owners import takes_owners
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conversion.solving import assign
from pellucid.core.printing import unused_name
from pellucid.core.readback import InScope, contents
from pellucid.core.symbols import Constructor
from pellucid.core.variables import OUTERMOST, Metavariable, Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import Incomplete
from pellucid.elaborate.errors.types import AmbiguousType
from pellucid.elaborate.expressions.functions import declare_parameter, pi_type, unit_parameter, with_bounds
from pellucid.elaborate.names import require_distinct
from pellucid.elaborate.problems import force
from pellucid.elaborate.scope import Scope
from pellucid.source import Span
from pellucid.syntax import tree

_SHORT_NAME = re.compile(r"[^\W\d_]\d*")


def stands_for_parameter(scope: Scope, name: str) -> bool:
    """One small letter and any digits, unless that is a constructor."""
    is_short = bool(_SHORT_NAME.fullmatch(name)) and name[0].islower()
    return is_short and not any(isinstance(each.symbol, Constructor) for each in scope.job.visible(name))


@dataclass(frozen=True)
class Signature:
    """`scope` is the one inside the parameters."""

    scope: Scope
    parameters: list[Variable]
    result: v.Value
    type: v.Value

    @property
    def taking_owners(self) -> frozenset[int]:
        return frozenset(position for position, each in enumerate(self.parameters) if takes_owners(each))


class FreeNames:
    """The variables made for names that nothing binds. Those in `given` have types already, and may be long."""

    def __init__(self, scope: Scope, given: Sequence[Variable] = (), *, only_given: bool = False) -> None:
        self.only_given = only_given
        self.scope = scope
        self.given = list(given)
        self.variables: dict[str, Variable] = {}

    def variable(self, name: str, span: Span) -> Variable | None:
        # Two may share a name, as in `T(x : x)`. The later hides the earlier, which may be needed all the same.
        if found := next((each for each in reversed(self.given) if each.name == name), None):
            return found
        if name not in self.variables:
            if self.only_given or not stands_for_parameter(self.scope, name):
                return None
            self.variables[name] = free_variable(name, self.scope.fresh_type(span, f"the type of `{name}`"))
        return self.variables[name]

    @contextmanager
    def allowed(self, *, unless_defined: bool = False) -> Iterator[None]:
        """In a signature a short name is a variable even if a function has that name. Elsewhere the function wins."""
        job = self.scope.job

        def variable(name: str, span: Span) -> Variable | None:
            return None if unless_defined and job.visible(name) else self.variable(name, span)

        outer, job.inside.implicit_parameter = job.inside.implicit_parameter, variable
        try:
            yield
            force(job)
        finally:
            job.inside.implicit_parameter = outer

    def generalise(self, types: list[v.Value], taken: set[str]) -> None:
        """What is still unknown in these types becomes a variable too: `x` in `Equal(x, x)` is of any type `a`."""
        reducer = self.scope.reducer
        for type in types:
            for flex in contents(reducer, type).metas:
                if flex.meta.solution is None:
                    kind = v.TYPE if isinstance(reducer.whnf(flex.meta.type), v.Sort) else flex.meta.type
                    name = unused_name(flex.meta.name or "a", lambda n: n in taken or n in self.variables)
                    self.variables[name] = variable = free_variable(name, kind)
                    assign(reducer, flex.meta, t.Free(variable))
                    types.append(kind)


def free_variable(name: str, type: v.Value) -> Variable:
    return Variable(name, type, "implicit", erased=True, place=OUTERMOST)


def elaborate_signature(
    outer: Scope,
    written: Sequence[tree.Parameter] | None,
    result: Callable[[Scope], v.Value],
    span: Span,
    free: FreeNames | None = None,
) -> Signature:
    """`written` is `None` where there are no brackets; an empty pair of them takes `()`."""
    free, scope, parameters = free or FreeNames(outer), outer, []
    require_distinct(parameter.name for parameter in written or ())
    with free.allowed():
        for node in with_bounds(outer, written or ()):
            if node.type is None and node.plicity == "explicit":
                raise Failure(Incomplete(node.span, "this parameter", "a type", f"{node.span.text} : Int"))
            parameter, _ = declare_parameter(scope, node)
            parameters.append(parameter)
            free.scope = scope = scope.bind(parameter)
        if written is not None and not written:
            parameters.append(unit_parameter())
            free.scope = scope = scope.bind(parameters[-1])
        result_type = result(scope)
    hidden = [*free.variables.values(), *[each for each in parameters if each.plicity == "implicit"]]
    free.generalise([each.type for each in hidden], {each.name for each in [*parameters, *free.given]})
    return _Binder(outer, span).bind_all(_needed(free, parameters, result_type), parameters, result_type)


def _needed(free: FreeNames, parameters: list[Variable], result: v.Value) -> list[Variable]:
    """The free variables that the signature mentions, itself or through their types."""
    candidates = [*free.given, *free.variables.values()]
    needed: set[Variable] = set()
    types = [result, *[parameter.type for parameter in parameters]]
    for type in types:
        new = [each for each in contents(free.scope.reducer, type).free if each in candidates and each not in needed]
        needed.update(new)
        types += [each.type for each in new]
    return [each for each in candidates if each in needed]


class _Binder(InScope):
    """Binds the variables of a checked signature anew, in their final order."""

    keeps_skolems = False

    def __init__(self, outer: Scope, span: Span) -> None:
        super().__init__(outer.reducer)
        self.outer = self.scope = outer
        self.where = span
        self.renamed: dict[Variable, Variable] = {}
        self.moved: dict[Metavariable, Metavariable] = {}
        self.unbound: list[Variable] = []
        self.domains: list[t.Term] = []

    def bind_all(self, implicit: list[Variable], written: list[Variable], result: v.Value) -> Signature:
        self.unbound = implicit + written
        for parameter in [*written, None]:
            while ready := next((each for each in implicit if self._is_ready(each)), None):
                self._bind(ready)
            if parameter:
                self._bind(parameter)
        result_term = self.term(result, self.scope.size)
        parameters = list(self.renamed.values())
        term = pi_type(parameters, self.domains, result_term)
        return Signature(self.scope, parameters, self.scope.evaluate(result_term), self.outer.evaluate(term))

    def _is_ready(self, variable: Variable) -> bool:
        return variable in self.unbound and contents(self.reducer, variable.type).free.keys().isdisjoint(self.unbound)

    def _bind(self, old: Variable) -> None:
        domain = self.term(old.type, self.scope.size)
        self.domains.append(domain)
        self.renamed[old] = new = old.like(old.type if old.type is v.UNIT else self.scope.evaluate(domain))
        self.unbound.remove(old)
        self.scope = self.scope.bind(new)

    def variable(self, value: v.Rigid, level: int) -> t.Term:
        if value.variable in self.unbound:
            what = f"a type for `{value.variable.name}` that can be stated before its first use"
            raise Failure(AmbiguousType(self.where, what, f"declare it, as in `{{{value.variable.name} : …}}`"))
        if new := self.renamed.get(value.variable):
            new.mentioned = True
            value = v.Rigid(new, value.spine)
        return super().variable(value, level)

    def meta(self, value: v.Flex, level: int) -> t.Term:
        """A `_` that only the body can fill in. It moves to the new scope once, however often it is met."""
        if value.meta not in self.moved:
            self.moved[value.meta] = self._move(value.meta)
        new = self.moved[value.meta]
        return self.spine(t.Meta(new, level - new.level), value.spine, level)

    def _move(self, meta: Metavariable) -> Metavariable:
        scope = self.scope
        old = next((each for each in scope.job.unsolved.metas if each.meta is meta), None)
        span, what = (old.span, old.what) if old else (self.where, "a part of this signature")
        # The new scope has the parameters, but not the variables that a type binds inside itself.
        needed = contents(self.reducer, meta.type).free.keys() - self.renamed.keys()
        if any(each.place.positional and each.place.level >= self.outer.size for each in needed):
            raise Failure(AmbiguousType(span, what, "write it out"))
        new = scope.fresh(scope.evaluate(self.term(meta.type, scope.size)), span, what, meta.name)
        scope.job.unsolved.stated.append((new, span, what))
        return new.meta

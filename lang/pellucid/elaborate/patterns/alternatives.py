"""Alternatives in patterns. `a | b -> body` is two branches, so each alternative teaches its body what it knows."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from math import prod

from pellucid.core import values as v
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.errors.names import Misplaced
from pellucid.elaborate.judgements import rule
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Check, Typed
from pellucid.host.limits import ALTERNATIVES
from pellucid.syntax import tree
from pellucid.syntax.walking import children, descendants


class UnevenAlternatives(Diagnostic):
    code = "unknown-name"
    says = "`{name}` is a variable in only some of these alternatives"
    advises = "every alternative binds the same variables; write `_` for a part that is not needed"
    name: str


class TooManyAlternatives(Diagnostic):
    code = "limit"
    says = f"these alternatives, with those inside the branch, make more than {ALTERNATIVES:,} combinations"
    advises = "test some of the parts with `when`, or in a function of their own"


@rule(tree.Alternatives)
def _misplaced(scope: Scope, node: tree.Alternatives, expected: v.Value | None) -> Typed:
    raise Failure(Misplaced(node.span, "`|`", "outside a pattern", "the operator for “or” is `||`"))


def expanded(branches: list[tree.Branch], is_variable: Callable[[tree.Pattern], bool]) -> list[tree.Branch]:
    """One branch for each way to choose among the alternatives."""
    found = []
    for branch in branches:
        choices = [each for each in descendants(branch.pattern) if isinstance(each, tree.AlternativesPattern)]
        if not choices:
            found.append(branch)
            continue
        if _copies(branch) > ALTERNATIVES:
            raise Failure(TooManyAlternatives(branch.pattern.span))
        for choice in choices:
            _require_even(choice, is_variable)
        found += [replace(branch, pattern=pattern) for pattern in _choices(branch.pattern)]
    return found


class SaidOnce(Check):
    """A body that is checked once for each alternative says the same things each time."""

    def __str__(self) -> str:
        return "no warning is repeated"

    def run(self) -> None:
        warnings = self.scope.job.findings.warnings
        warnings[:] = {(each.span, each.message, each.notes): each for each in warnings}.values()


def _require_even(choice: tree.AlternativesPattern, is_variable: Callable[[tree.Pattern], bool]) -> None:
    bound = [
        {each.name: each.span for each in descendants(item) if isinstance(each, tree.NamePattern) and is_variable(each)}
        for item in choice.items
    ]
    for variables in bound:
        for name, span in variables.items():
            if any(name not in others for others in bound):
                raise Failure(UnevenAlternatives(span, name))


def _copies(node: tree.Node) -> int:
    """How often the most repeated part of it is checked."""
    if isinstance(node, tree.AlternativesPattern):
        return sum([_copies(each) for each in node.items])
    inside = [_copies(each) for each in children(node)]
    if isinstance(node, tree.Branch):
        return inside[0] * max(inside[1:])
    return prod(inside) if isinstance(node, tree.Pattern) else max(inside, default=1)


def _choices(pattern: tree.Pattern) -> list[tree.Pattern]:
    match pattern:
        case tree.AlternativesPattern():
            return [choice for item in pattern.items for choice in _choices(item)]
        case tree.TuplePattern() | tree.ListPattern():
            return [replace(pattern, items=items) for items in _combinations(pattern.items)]
        case tree.RecordPattern():
            return [replace(pattern, fields=fields) for fields in _labelled(pattern.fields)]
        case tree.ConstructorPattern():
            ways = product(_combinations(pattern.arguments), _labelled(pattern.named))
            return [replace(pattern, arguments=arguments, named=named) for arguments, named in ways]
    return [pattern]


def _combinations(patterns: list[tree.Pattern]) -> list[list[tree.Pattern]]:
    return [list(each) for each in product(*[_choices(pattern) for pattern in patterns])]


def _labelled(fields: list[tuple[tree.Name, tree.Pattern]]) -> list[list[tuple[tree.Name, tree.Pattern]]]:
    labels = [label for label, _ in fields]
    return [list(zip(labels, each, strict=True)) for each in _combinations([pattern for _, pattern in fields])]

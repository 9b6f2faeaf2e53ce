"""Watching the checker find the type of an expression.

The checker says when it applies a rule, unifies two types or takes up a problem. What else it has done in between is
read off its own tables: the unknowns that are new or newly solved, and the problems that now wait.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from pellucid.core import values as v
from pellucid.core.printing import unused_name
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.variables import Metavariable
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.declarations.statements import infer_alone
from pellucid.elaborate.judgements import Inferred, Mention
from pellucid.elaborate.problems import finish, force
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import binding, show
from pellucid.elaborate.state import Problem, Typed
from pellucid.explain.asking import asking
from pellucid.reports.derivations import Event, Judgement
from pellucid.reports.record import Record
from pellucid.session.session import Session
from pellucid.source import Span
from pellucid.syntax import tree

MOST_JUDGEMENTS = 150


class Derivation(Record):
    """`afterwards` is what was left to do when the `root` was done. A long one keeps only its first judgements."""

    root: Judgement
    afterwards: tuple[Judgement | Event, ...]
    type: str | None
    errors: tuple[Diagnostic, ...]
    left_out: int


def derivation(session: Session, span: Span) -> Derivation:
    with asking(session, span) as (scope, node):
        recorder = scope.job.watcher = _Recorder(scope)
        type, errors = None, tuple[Diagnostic, ...]()
        try:
            type = infer_alone(scope, node).type
            force(scope.job)
            recorder.catch_up()
            finish(scope.job)
        except Failure as failure:
            recorder.catch_up()
            errors = failure.diagnostics
        shown = show(scope, type) if type else None
        work = [each.report() if isinstance(each, _Step) else each for each in recorder.outermost]
        if not any(isinstance(each, Judgement) for each in work):
            # A function that is only named takes no rule.
            work = [Judgement("name", (), span.text, None, (), shown, shown, bool(errors))]
        root = next(each for each in work if isinstance(each, Judgement))
        afterwards = [each for each in work if each is not root]
        return Derivation(root, tuple(afterwards), None if errors else shown, tuple(errors), recorder.left_out)


@dataclass(eq=False)
class _Step:
    """A judgement that is being made."""

    scope: Scope
    node: tree.Expr
    expected: v.Value | None
    expected_then: str | None
    work: "_Work" = field(default_factory=list)
    type: v.Value | None = None
    type_then: str | None = None
    clashed: bool = False

    def report(self) -> Judgement:
        scope, final = self.scope, self.expected or self.type
        context = [binding(scope, each.variable) for each in scope.entries() if each.name][::-1]
        work = [each.report() if isinstance(each, _Step) else each for each in self.work]
        if isinstance(self.node, tree.List):
            # Its constructors are not written, and are not applied as a call's function is.
            work = [each for each in work if not (isinstance(each, Event) and each.kind == "uses")]
        return Judgement(
            type(self.node).__name__.lower(),
            tuple(context),
            " ".join(self.node.span.text.split()),
            self.expected_then,
            tuple(work),
            self.type_then,
            show(scope, final) if final else None,
            self.clashed or self.type is None,
        )


_Work = list[_Step | Event]


class _Recorder:
    def __init__(self, scope: Scope) -> None:
        self.outermost: _Work = []
        self.left_out = 0
        self._scope, self._job = scope, scope.job
        self._work = self.outermost
        self._count = self._uses = 0
        self._unsolved: list[Metavariable] = []
        self._labels: set[str] = set()
        self._waiting: set[Problem] = set()
        self._equation: tuple[_Step | None, _Work, int] | None = None

    def apply(
        self,
        rule: Callable[[Scope, tree.Expr, v.Value | None], Typed],
        scope: Scope,
        node: tree.Expr,
        expected: v.Value | None,
    ) -> Typed:
        # A block of one expression adds nothing to it.
        inside = node.statements if isinstance(node, tree.Block) else []
        if (len(inside) == 1 and isinstance(inside[0], tree.Expr)) or isinstance(node, Inferred | Mention):
            return rule(scope, node, expected)
        if self._count == MOST_JUDGEMENTS:
            self.left_out += 1
            return rule(scope, node, expected)
        self.catch_up()
        self._count += 1
        step, outer = _Step(scope, node, expected, self._shown(scope, expected) if expected else None), self._work
        outer.append(step)
        self._work, known = step.work, len(self._labels)
        try:
            typed = rule(scope, node, expected)
            self.catch_up()
            step.type, step.type_then = typed.type, self._shown(scope, typed.type)
            # That an annotation is a type goes without saying.
            if expected is v.OWNED and known == len(self._labels):
                outer.remove(step)
            return typed
        except Failure:
            self.catch_up()
            raise
        finally:
            self._work = outer

    def attempt(self, problem: Problem, forced: bool) -> bool:
        self.catch_up()
        self._note_waiting(problem)
        work, start, event, is_done = self._work, len(self._work), Event("takes up", str(problem)), True
        try:
            is_done = problem.attempt(forced)
            self.catch_up()
            return is_done
        finally:
            if (is_done or len(work) > start) and not self.left_out:
                work.insert(start, event)

    def equating(self, scope: Scope, found: v.Value, expected: v.Value, span: Span) -> None:
        """An expression's type is compared with the expected one just after its rule, but as part of its judgement."""
        self.catch_up()
        self._equation, sides = None, [self._shown(scope, each) for each in (found, expected)]
        last = self._work[-1] if self._work else None
        owner = last if isinstance(last, _Step) and last.expected and last.node.span == span else None
        # An equation that holds as it stands says nothing.
        if not self.left_out and sides[0] != sides[1]:
            work = owner.work if owner else self._work
            self._equation = owner, work, len(work)
            work.append(Event("equates", " = ".join(sides)))

    def clashed(self) -> None:
        if self._equation:
            owner, work, at = self._equation
            event = work.pop(at)
            assert isinstance(event, Event)
            self.catch_up()
            work.append(Event("clashes", event.text))
            if owner:
                owner.clashed = True

    def catch_up(self) -> None:
        """What an equation solves or puts off is told right below it."""
        if self.left_out:
            return
        after_equation, self._equation = self._equation, None
        work, self._work = self._work, after_equation[1] if after_equation else self._work
        self._note_solutions()
        self._work = work
        for _, symbol in self._job.spans.chosen[self._uses :]:
            if isinstance(symbol.type, v.Pi):
                work.append(Event("uses", f"{symbol.name} : {show(self._scope, symbol.type)}"))
        self._uses = len(self._job.spans.chosen)
        for opened in self._job.unsolved.metas:
            self._note_made(opened.meta)
        self._note_solutions()
        for problem in self._job.unsolved.problems:
            self._note_waiting(problem)

    def _note_made(self, unknown: Metavariable) -> None:
        if not unknown.label and not unknown.awaited:
            unknown.label = unused_name(f"?{unknown.name or 't'}", self._labels.__contains__)
            self._labels.add(unknown.label)
            self._unsolved.append(unknown)
            self._work.append(Event("makes", unknown.label))

    def _note_solutions(self) -> None:
        for unknown in list(self._unsolved):
            if unknown.value:
                self._unsolved.remove(unknown)
                self._work.append(Event("solves", f"{unknown.label} = {self._shown(self._scope, unknown.value)}"))

    def _note_waiting(self, problem: Problem) -> None:
        if problem not in self._waiting and not self.left_out:
            self._waiting.add(problem)
            self._work.append(Event("puts off", str(problem)))

    def _shown(self, scope: Scope, value: v.Value) -> str:
        """Unification makes unknowns of its own, which are first met here."""
        for each in contents(Reducer(), value).metas:
            self._note_made(each.meta)
        return show(scope, value)

"""Checking an item again as a guess would have it. Nothing is declared, and nothing runs."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from pellucid.diagnostics import Diagnostic, Replacement
from pellucid.elaborate.errors.types import NotAFunction
from pellucid.elaborate.namespace import Namespace
from pellucid.session.advice.causes import with_cause
from pellucid.session.advice.guesses import guesses
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_tolerantly

Check = Callable[[tree.Item], Sequence[Diagnostic]]
"""Gives the errors that an item would have in the place of the one that failed."""

_LONGEST_ITEM = 10_000
_MOST_TRIALS = 24
_MOST_REPAIRS_IN_A_LINE = 3


class _Draft(NamedTuple):
    """The text of an item, and what is wrong with it."""

    span: Span
    item: tree.Item
    errors: Sequence[Diagnostic]


class Trials:
    """For one item. There is a limit to how often it is checked again, however many errors it has."""

    def __init__(self, item: tree.Item, namespace: Namespace, check: Check) -> None:
        self.item, self.namespace, self.check = item, namespace, check
        self.left = _MOST_TRIALS if len(item.span.text) <= _LONGEST_ITEM and not _is_derived(item) else 0

    @cached_property
    def _mistakes(self) -> Counter[str]:
        """Those in its syntax, which a replacement for another error does not have to mend."""
        return Counter(each.message for each in parse_tolerantly(*self.item.span).diagnostics)

    def advised(self, said: Sequence[Diagnostic]) -> list[Diagnostic]:
        """Each error gets the replacements that clear it. Errors that one replacement clears were one mistake."""
        draft, kept = _Draft(self.item.span, self.item, said), dict[object, Diagnostic]()
        for each in said:
            if each.severity == "error":
                each = with_cause(self._advised(each, draft), self.item, self.namespace)
            kept.setdefault(tuple(one for one in each.replacements if one.shown) or len(kept), each)
        return list(kept.values())

    def respelt(self, mistake: Diagnostic) -> Diagnostic:
        """A line that parses may have a further habit in it, or have taken a value for a function."""
        source, start, end = self.item.span
        for offered in mistake.replacements:
            least = Replacement.between(source, offered.applied)
            inside = start <= least.span.start and least.span.end <= end
            after = self._tried(_Draft(self.item.span, self.item, ()), least) if inside else None
            for error in after.errors if after else ():
                if after and error.span and error.span.line == offered.span.line:
                    if better := [each for each in self._advised(error, after).replacements if each.shown]:
                        return replace(mistake, replacements=(Replacement.between(source, better[0].applied),))
                    if isinstance(error, NotAFunction):
                        return replace(mistake, replacements=())
        return mistake

    def _advised(self, error: Diagnostic, draft: _Draft) -> Diagnostic:
        if not error.span or error.span.source is not draft.span.source or not self.left:
            return error
        found = list(error.replacements)
        for guess in guesses(error, draft.item, self.namespace):
            if mended := self._mended(error, draft, guess.replacement, _MOST_REPAIRS_IN_A_LINE):
                found.append(Replacement.between(draft.span.source, mended.text, shown=bool(guess.diagnosis)))
                if guess.diagnosis:
                    return replace(error, diagnosis=guess.diagnosis, replacements=tuple(found[::-1]))
        return replace(error, replacements=tuple(found))

    def _mended(self, error: Diagnostic, draft: _Draft, replacement: Replacement, repairs: int) -> Source | None:
        """The text once the error has gone, and with it any other that it was hiding in its line."""
        if not (after := self._tried(draft, replacement)):
            return None
        text = after.span.source.text
        line_end = text.find("\n", replacement.span.start + len(replacement.text)) % (len(text) + 1)
        known = Counter(each.message for each in draft.errors if each is not error)
        # Mending a slip may bring another kind of mistake to light. A line that is shown has to be right as it is.
        for each in [each for each in after.errors if replacement.shown or each.code in (error.code, "limit")]:
            known[each.message] -= 1
            if known[each.message] < 0 and (not each.span or each.span.start <= line_end):
                is_further_on = each.span and each.span.end > replacement.span.start + len(replacement.text)
                for guess in guesses(each, after.item, self.namespace) if repairs > 1 and is_further_on else ():
                    if mended := self._mended(each, after, Replacement(guess.span, guess.text), repairs - 1):
                        return mended
                return None
        return after.span.source

    def _tried(self, draft: _Draft, replacement: Replacement) -> _Draft | None:
        if not self.left or replacement.text == replacement.span.text:
            return None
        self.left -= 1
        old, start, end = draft.span
        new = Source(old.name, replacement.applied)
        span = Span(new, start, end + len(new.text) - len(old.text))
        parsed = parse_tolerantly(*span)
        if len(parsed.items) != 1 or Counter(each.message for each in parsed.diagnostics) - self._mistakes:
            return None
        return _Draft(span, parsed.items[0], self.check(parsed.items[0]))


def _is_derived(item: tree.Item) -> bool:
    """Its text is only a name in `@derive`."""
    return isinstance(item, tree.Declaration) and not item.span.text.endswith("end") and " " not in item.span.text

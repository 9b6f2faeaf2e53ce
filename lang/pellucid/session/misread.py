"""What the checker may say of a text that has syntax errors in it, and so may not have been read as it was meant."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pellucid.diagnostics import Diagnostic
from pellucid.source import Span
from pellucid.syntax import errors, tree
from pellucid.syntax.walking import descendants

_UNREAD = (tree.Error, tree.ErrorPattern, tree.ErrorDeclaration)
_ABOUT_THE_WHOLE = frozenset({"missing-cases", "missing-method", "ambiguous-type", "syntax"})


@dataclass
class Misread:
    items: Sequence[tree.Item]
    mistakes: Sequence[Diagnostic]

    def within(self, item: tree.Item) -> list[Diagnostic]:
        lines = _lines(item.span)
        return [each for each in self.mistakes if each.span and each.span.line in lines]

    def is_independent(self, said: Diagnostic, item: tree.Item) -> bool:
        """Whether it would still be said of the item once the syntax was mended."""
        if not said.span or (said.code == "unknown-name" and said.span.text in self.unread_words):
            return False
        if not (mistakes := self.within(item)) or said.code == "hole":
            return True
        if said.severity == "warning" or said.code in _ABOUT_THE_WHOLE:
            return False
        # Where a closer is missing or to spare, the shape of the rest is a guess.
        is_guessed = any(isinstance(each, errors.Unclosed | errors.Unopened) for each in mistakes)
        lines = _lines(said.span)
        return not is_guessed and not any(each.span and each.span.line in lines for each in mistakes)

    @cached_property
    def unread_words(self) -> set[str]:
        """Any of these may have been meant to be declared."""
        items = self.items if self.mistakes else ()
        unread = [each.span.text for item in items for each in descendants(item) if isinstance(each, _UNREAD)]
        lines = [each.span.source.lines[each.span.line - 1] for each in self.mistakes if each.span]
        return set(re.findall(r"\w+", " ".join([*unread, *lines])))


def _lines(span: Span) -> range:
    source, start, end = span.now
    return range(source.position(start)[0], source.position(end)[0] + 1)

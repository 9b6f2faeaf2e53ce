"""An answer that is on the screen, but does not check."""

import re
from collections.abc import Iterable

from pellucid.elaborate.classes.goals import instance_name
from pellucid.session import Session
from pellucid.session.entries import declared_names
from pellucid.session.errors import InBrokenCell, SetAside
from pellucid_tiers.checks.results import Report


def why_unusable(session: Session, title: str) -> InBrokenCell | SetAside | None:
    """`title` is a name, or what a seal calls something: `Suit.hearts`, `area(Square)`, `Eq(Suit)`."""
    name, entries = re.split(r"[. ]", title.partition("(")[0])[-1], session.entries
    for each in (name, instance_name(name)):
        if (cell := entries.broken.get(each)) and not cell.visit.superseded:
            return cell.why
    aside = [
        why
        for entry, why in entries.aside.items()
        if entry.title == title or any(each.text == name for each in declared_names(entry.node))
    ]
    return aside[-1] if aside else None


def does_not_check(session: Session, titles: Iterable[str], subject: str = "the answer") -> Report | None:
    for title in titles:
        if why := why_unusable(session, title):
            if isinstance(why, SetAside):
                return Report("failed", (f"{subject} does not check: {why.message}",), error=why.cause.problem)
            return Report("failed", (f"{subject} does not check: there is a mistake in {why.cell}",), error=why.problem)
    return None

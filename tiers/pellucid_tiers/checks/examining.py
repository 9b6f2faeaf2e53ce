"""A whole check, from its text to its report."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pellucid.core.symbols import Symbol
from pellucid.diagnostics import Failure
from pellucid.session import Session
from pellucid.source import Span
from pellucid_tiers.checks.items import Item, read_items
from pellucid_tiers.checks.judging import judge
from pellucid_tiers.checks.results import Finding, Report
from pellucid_tiers.checks.sandbox import Sandbox
from pellucid_tiers.checks.seal import Seal, open_seal


def examine(session: Session, body: Span, seal: Seal | None) -> Report:
    """Without a seal, as when it is typed into a notebook, a check trusts the whole session."""
    items = read_items(body)
    opened = open_seal(seal, session) if seal else (Sandbox.with_everything(session), None)
    return opened if isinstance(opened, Report) else run_items(items, *opened)


def run_items(items: list[Item], sandbox: Sandbox, answers: Sequence[Symbol] | None) -> Report:
    """`answers` are what the learner was asked for, where a seal says so."""
    judged = _judged(items, sandbox)
    findings = tuple(finding for item, finding in judged if not item.hidden)
    hidden = tuple(finding.verdict for item, finding in judged if item.hidden)
    # A hole counts even if no test runs into it.
    if holes := sorted({each.hole for each in [*sandbox.used, *(answers or ())] if each.hole}):
        return Report("waiting", (f"the hole `?{holes[0]}` is still open",), findings, hidden)
    if all(finding.verdict == "passed" for _, finding in judged):
        return Report("passed", (), findings, hidden)
    if answers is None and (unknown := [each for each in findings if each.found.startswith("error[unknown-name]")]):
        return Report("waiting", (unknown[0].found.partition(": ")[2],))
    # Which names a hidden test uses is part of its secret.
    shown = {word for item in items if not item.hidden for word in re.findall(r"\w+", item.span.text)}
    return Report("failed", _ignored(sandbox, shown), findings, hidden)


def _judged(items: list[Item], sandbox: Sandbox) -> list[tuple[Item, Finding]]:
    """A statement that only sets things up is listed if it goes wrong, and then the check ends there."""
    judged = []
    for item in items:
        finding = judge(sandbox, item)
        if item.kind != "setup" or finding.verdict != "passed" or "assert" in item.span.text.split():
            judged.append((item, finding))
        if item.kind == "setup" and finding.verdict != "passed":
            break
    with suppress(Failure):
        sandbox.close()
    return judged


def _ignored(sandbox: Sandbox, names: set[str]) -> tuple[str, ...]:
    """The learner's declarations that bear a name which the check uses for something else."""
    theirs, seen = sandbox.lender.namespace, sandbox.namespace
    return tuple(
        f"this check means the `{name}` that the lesson had, not your own"
        for name in sorted(names & sandbox.sought)
        if set(theirs.symbols.get(name, ())) - set(seen.symbols.get(name, ())) and seen.visible(name)
    )

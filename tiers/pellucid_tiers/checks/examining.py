"""A whole check, from its text to its report."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pellucid.core.symbols import Symbol
from pellucid.diagnostics import Failure, listed
from pellucid.elaborate.classes.goals import instance_name
from pellucid.python.runtime.faults import Fault, OutOfMemory, RunawayRecursion
from pellucid.session import Session
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid_tiers.checks.items import Item, read_items
from pellucid_tiers.checks.judging import judge
from pellucid_tiers.checks.results import Finding, Report
from pellucid_tiers.checks.sandbox import Sandbox
from pellucid_tiers.checks.seal import Seal, changed_signatures, open_seal
from pellucid_tiers.checks.unusable import does_not_check


def examine(session: Session, body: Span, seal: Seal | None) -> Report:
    """Without a seal, as when it is typed into a notebook, a check trusts the whole session."""
    items = read_items(body)
    opened = open_seal(seal, session) if seal else (Sandbox.with_everything(session), None)
    if isinstance(opened, Report):
        return opened
    sandbox, answers = opened
    return run_items(items, sandbox, answers, changed_signatures(seal, session, answers or ()) if seal else {})


def run_items(items: list[Item], sandbox: Sandbox, answers: Sequence[Symbol] | None, changed: dict[str, str]) -> Report:
    """`answers` are what the learner was asked for, where a seal says so. Some may have `changed` their types."""
    judged = _judged(items, sandbox)
    if answers is None and (refusal := does_not_check(sandbox.lender, _lacking(sandbox, judged))):
        return refusal
    # A hole counts even if no test runs into it.
    theirs = [each for each in [*sandbox.used, *(answers or ())] if each in sandbox.lender.entries.catalogue]
    unfinished = sorted((each for each in theirs if each.hole), key=lambda each: each.name)
    if unfinished:
        # A type that is stuck on the hole fits nothing yet, which is no fault of the learner's.
        judged = [(item, Finding(each.text, "waiting") if _may_be_stuck(item, each) else each) for item, each in judged]
    findings = tuple(finding for item, finding in judged if not item.hidden)
    hidden = tuple(finding.verdict for item, finding in judged if item.hidden)
    if unfinished:
        return Report("waiting", (_open_hole(sandbox, unfinished[0]),), findings, hidden)
    if all(finding.verdict == "passed" for _, finding in judged):
        return Report("passed", (), findings, hidden)
    if all(finding.verdict != "failed" for _, finding in judged):
        return Report("waiting", ("the check itself has a hole",), findings, hidden)
    unknown = [each.error for each in findings if each.error and each.error.code == "unknown-name"]
    if unknown and answers is None:
        return Report("waiting", (unknown[0].message,))
    # Which names a hidden test uses is part of its secret.
    shown = {word for item in items if not item.hidden for word in re.findall(r"\w+", item.span.text)}
    # A type that is only spelt another way is not worth a word, unless some item fails for its types.
    is_mistyped = any(_may_be_stuck(item, each) for item, each in judged)
    remarks = [f"the signature of `{name}` was changed, to `{type}`" for name, type in changed.items() if is_mistyped]
    return Report("failed", (*remarks, *_ignored(sandbox, shown)), findings, hidden)


def _judged(items: list[Item], sandbox: Sandbox) -> list[tuple[Item, Finding]]:
    """A statement that sets things up is listed if it goes wrong, and then the check ends there."""
    judged, may_not_end = [], False
    for item in items:
        # A circular proof would only bury the verdict on it under an interrupt, and one runaway is slow enough.
        is_held_back = may_not_end and item.kind in ("assert", "prints", "setup")
        sandbox.printed = ""
        finding = Finding(item.span.text, "waiting") if is_held_back else judge(sandbox, item)
        if finding.verdict == "failed":
            may_not_end |= item.kind == "total" or isinstance(finding.error, RunawayRecursion | OutOfMemory)
            if item.kind != "prints" or finding.error:
                finding = replace(finding, printed=sandbox.printed)
        if item.is_test or finding.verdict != "passed":
            judged.append((item, finding))
        sets_up = item.kind == "setup" and (not item.is_test or isinstance(item.node, tree.Let))
        if sets_up and finding.verdict != "passed":
            break
    with suppress(Failure):
        sandbox.close()
    return judged


def _lacking(sandbox: Sandbox, judged: list[tuple[Item, Finding]]) -> list[str]:
    """The names that an unsealed check looked for, and for which the learner has nothing that can be used."""
    lender, sought = sandbox.lender, sorted(sandbox.sought)
    errors = [each.error for _, each in judged if each.error]
    unknown = [each.span.text for each in errors if each.span and each.code == "unknown-name"]
    names = [name for name in sought if not lender.namespace.symbols.get(name)]
    names += [instance_name(name) for name in sought if any(each.code == "no-instance" for each in errors)]
    unusable = lender.entries.unusable()
    return unknown + [name for name in names if name in unusable]


def _may_be_stuck(item: Item, finding: Finding) -> bool:
    is_about_types = item.kind in ("type", "rejects") or bool(finding.error and not isinstance(finding.error, Fault))
    return finding.verdict == "failed" and is_about_types


def _open_hole(sandbox: Sandbox, symbol: Symbol) -> str:
    """The hole may be in a helper, or in an earlier answer."""
    while not (declaration := sandbox.entries.catalogue[symbol].declaration).typing.holes:
        symbol = min((each for each in declaration.used if each.hole), key=lambda each: each.name)
    return f"the hole `?{symbol.hole}` in {listed(each.name for each in declaration.members.values())} is still open"


def _ignored(sandbox: Sandbox, names: set[str]) -> tuple[str, ...]:
    """The learner's declarations that bear a name which the check uses for something else."""
    theirs, seen = sandbox.lender.namespace, sandbox.namespace
    return tuple(
        f"this check means the `{name}` that the lesson had, not your own"
        for name in sorted(names & sandbox.sought)
        if set(theirs.symbols.get(name, ())) - set(seen.symbols.get(name, ())) and seen.visible(name)
    )

"""The report of a check: a verdict, and each item with what was expected and found."""

from pellucid.diagnostics import counted
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.messages.diagnostic import diagnostic_view
from pellucid_tiers.checks.results import Finding, Report, Verdict

BADGES: dict[Verdict, doc.Badge] = {
    "passed": doc.Badge("passed", "good"),
    "failed": doc.Badge("failed", "error"),
    "waiting": doc.Badge("not attempted yet"),
}


def check_view(exercise: str, report: Report) -> doc.Block:
    verdicts = [*[each.verdict for each in report.findings], *report.hidden]
    rows = [_row(each) for each in report.findings]
    if report.hidden:
        worst = next(each for each in ("failed", "waiting", "passed") if each in report.hidden)
        count = f"{report.hidden.count('passed')} of {counted(len(report.hidden), 'hidden test')} passed"
        rows.append(doc.line(_badge(worst), count))
    tally = f"{verdicts.count('passed')} of {counted(len(verdicts), 'test')} passed" if verdicts else ""
    blocks: list[doc.Block] = [doc.prose(remark[0].upper() + remark[1:]) for remark in report.remarks]
    blocks += [diagnostic_view(report.error)] if report.error else []
    if report.verdict != "waiting":
        blocks += [doc.Stack(rows)] if rows else []
    elif rows:
        blocks.append(doc.Folded(doc.line(doc.Quiet(tally)), doc.Stack(rows), is_open="failed" in verdicts))
    badge = BADGES[report.verdict]
    title = doc.line(doc.Code(exercise), badge, doc.Quiet("" if report.verdict == "waiting" else tally))
    return doc.Card("Check", title, blocks, badge.tone)


def _badge(verdict: Verdict) -> doc.Badge:
    return doc.Badge("waiting") if verdict == "waiting" else BADGES[verdict]


def _row(finding: Finding) -> doc.Block:
    first, *rest = finding.text.split("\n")
    heading = doc.line(_badge(finding.verdict), doc.Code(first), doc.Quiet("…" if rest else ""))
    if finding.verdict != "failed":
        return heading
    facts = doc.facts(("expected", doc.prose(finding.expected)), ("found", doc.prose(finding.found)))
    return doc.Tree(heading, [doc.listing(finding.text), facts] if rest else [facts])

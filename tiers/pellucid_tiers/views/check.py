"""The report of a check: a verdict, and each item with what was expected and found."""

from pellucid.diagnostics import counted
from pellucid.python.runtime.faults import Fault
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.messages.diagnostic import diagnostic_view
from pellucid_kernel.views.rendering.shorten import clip
from pellucid_tiers.checks.results import Finding, Report, Verdict

BADGES: dict[Verdict, doc.Badge] = {
    "passed": doc.Badge("passed", "good"),
    "failed": doc.Badge("failed", "error"),
    "waiting": doc.Badge("not attempted yet"),
}
_MOST_PRINTED, _LONGEST_PRINTED = 20, 200
_UNSEALED = "Not recorded in your progress: this check has no seal, the `# seal` line that ends a lesson's check."


def check_view(exercise: str, report: Report, *, is_sealed: bool) -> doc.Block:
    verdicts = [*[each.verdict for each in report.findings], *report.hidden]
    rows = [_row(each) for each in report.findings]
    if report.hidden:
        worst = next(each for each in ("failed", "waiting", "passed") if each in report.hidden)
        count = f"{report.hidden.count('passed')} of {counted(len(report.hidden), 'hidden test')} passed"
        rows.append(doc.line(_badge(worst), count))
    tally = f"{verdicts.count('passed')} of {counted(len(verdicts), 'test')} passed" if verdicts else ""
    blocks: list[doc.Block] = [] if is_sealed else [doc.note(_UNSEALED)]
    blocks += [doc.prose(remark[0].upper() + remark[1:]) for remark in report.remarks]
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
    # The hint of an error in checking would be about the check's own text.
    hint = finding.error.hint if isinstance(finding.error, Fault) else ""
    facts = doc.facts(
        ("expected", doc.prose(finding.expected)),
        ("found", doc.prose(finding.found)),
        ("hint", doc.prose(hint)),
        ("printed", _printed(finding.printed)),
    )
    return doc.Tree(heading, [doc.listing(finding.text), facts] if rest else [facts])


def _printed(text: str) -> doc.Block:
    lines = text.splitlines()
    shown = "\n".join(clip(line, _LONGEST_PRINTED) for line in lines[:_MOST_PRINTED])
    rest = [doc.note("… the rest is left out")] * (len(lines) > _MOST_PRINTED)
    return doc.Stack([doc.Listing([("plain", shown)]), *rest] if lines else [])

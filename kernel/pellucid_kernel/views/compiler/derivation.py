"""A typing derivation twice: as a course draws it, with the types as they turned out, and then as it was found."""

from collections.abc import Sequence
from itertools import groupby

from pellucid.diagnostics import counted
from pellucid.explain.derivations import Derivation
from pellucid.reports.derivations import Event, Judgement
from pellucid_kernel.views import document as doc

_MOST_DRAWN = 40
_LONGEST_EXPRESSION = 44
_KEY = "`e ⇒ T` infers the type, `e ⇐ T` checks against it, and `?a` is an unknown."


def derivation_view(derivation: Derivation) -> doc.Block:
    root, blocks = derivation.root, list[doc.Block]()
    if 1 < _size(root) <= _MOST_DRAWN:
        blocks.append(doc.Twofold(_inference(root), doc.Stack([])))
    blocks.append(_judgement(root))
    if afterwards := _work(derivation.afterwards):
        blocks.append(doc.Tree(doc.line(doc.Badge("at the end")), afterwards))
    if derivation.left_out:
        blocks.append(doc.note(f"… {counted(derivation.left_out, 'more step')} left out"))
    verdict = doc.Code(f": {derivation.type}") if derivation.type else doc.Badge("refused", "error")
    title = doc.line(doc.Code(_short(root.expression)), verdict)
    return doc.Card("Derivation", title, [*blocks, doc.note(_KEY)], "error" if derivation.errors else "info")


def _premises(judgement: Judgement) -> list[Judgement]:
    return [each for each in judgement.work if isinstance(each, Judgement)]


def _size(judgement: Judgement) -> int:
    return 1 + sum([_size(each) for each in _premises(judgement)])


def _short(expression: str) -> str:
    return expression if len(expression) <= _LONGEST_EXPRESSION else f"{expression[:_LONGEST_EXPRESSION]}…"


def _claim(judgement: Judgement, type: str | None) -> str:
    return f"{_short(judgement.expression)} {'⇒' if judgement.expected is None else '⇐'} {type or '…'}"


def _inference(judgement: Judgement) -> doc.Block:
    context = ", ".join(f"{each.name} : {each.type}" for each in judgement.context)
    claim = doc.Code(_claim(judgement, judgement.final), "error" if judgement.failed else "plain")
    conclusion = doc.line(doc.Code(context and f"{context} ⊢", "quiet"), claim)
    return doc.Inference([_inference(each) for each in _premises(judgement)], conclusion, judgement.rule)


def _judgement(judgement: Judgement) -> doc.Block:
    is_checked = judgement.expected is not None
    badge = doc.Badge("check", "warning") if is_checked else doc.Badge("infer", "info")
    claim = doc.Code(_claim(judgement, judgement.expected if is_checked else judgement.found))
    label = doc.line(badge, claim, doc.Quiet(judgement.rule), doc.Badge("fails" * judgement.failed, "error"))
    return doc.Tree(label, _work(judgement.work))


def _work(work: Sequence[Judgement | Event]) -> list[doc.Block]:
    """Unknowns that are made or solved together share a line."""
    blocks: list[doc.Block] = []
    for kind, run in groupby(work, lambda each: each.kind if isinstance(each, Event) else None):
        items = list(run)
        texts = [each.text for each in items if isinstance(each, Event)]
        blocks += [_judgement(each) for each in items if isinstance(each, Judgement)]
        if kind in ("makes", "solves"):
            role: doc.Role = "changed" if kind == "solves" else "plain"
            blocks.append(doc.line(doc.Quiet(kind), doc.Code(", ".join(texts), role)))
        elif kind == "clashes":
            blocks += [doc.line(doc.Badge("cannot equate", "error"), doc.Code(each, "error")) for each in texts]
        elif kind in ("puts off", "takes up"):
            blocks += [doc.line(doc.Quiet(kind), each) for each in texts]
        elif kind:
            blocks += [doc.line(doc.Quiet(kind), doc.Code(each)) for each in texts]
    return blocks

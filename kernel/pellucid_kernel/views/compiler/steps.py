"""A term reduced one unfolding at a time, with what each step changed and why."""

from pellucid.reports import Reduction
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.compiler.normal_form import stuck_lines
from pellucid_kernel.views.session.bindings import bindings_view


def steps_view(reduction: Reduction) -> doc.Block:
    form = reduction.form
    rows: list[list[doc.Block]] = [[doc.line(doc.Quiet("0")), doc.listing(form.term), doc.line()]]
    rows += [
        [
            doc.line(doc.Quiet(str(number))),
            doc.Listing(step.term.pieces),
            doc.prose(f"`{step.unfolded}`: {step.because}"),
        ]
        for number, step in enumerate(reduction.steps, 1)
    ]
    verdict = doc.Badge("stuck", "warning") if form.stuck else doc.Badge("normal form", "good")
    ending = doc.facts(
        ("then", doc.prose("more steps follow, which are left out" if reduction.has_more else "")),
        ("ends as", doc.line(doc.Code(form.normal), verdict)),
        ("for any", bindings_view(form.variables)),
        ("stuck", stuck_lines(form)),
    )
    table = doc.Twofold(_chain(reduction), doc.Table(["step", "term", "what was unfolded"], rows))
    body = table if reduction.steps else doc.note("Nothing in it can unfold.")
    return doc.Card("Steps", doc.code(form.term), [body, ending])


def _chain(reduction: Reduction) -> doc.Block:
    """On a page a term needs the whole width, so each reason stands between the two terms that it links."""
    blocks: list[doc.Block] = [doc.listing(reduction.form.term)]
    for number, step in enumerate(reduction.steps, 1):
        blocks += [doc.note(f"↓ {number}. `{step.unfolded}` unfolds: {step.because}"), doc.Listing(step.term.pieces)]
    return doc.Stack(blocks)

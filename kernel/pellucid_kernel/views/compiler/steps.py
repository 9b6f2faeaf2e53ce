"""A term reduced one unfolding at a time, with what each step changed and why."""

from pellucid.explain.stepping import MOST_STEPS
from pellucid.reports import Reduction
from pellucid_kernel.views import document as doc
from pellucid_kernel.views import stepper
from pellucid_kernel.views.compiler.normal_form import stuck_lines
from pellucid_kernel.views.session.bindings import bindings_view

MOST_STEPPED = 1_000


def steps_view(reduction: Reduction) -> doc.Block:
    """A list has room for fewer steps than the stepper has."""
    has_more = reduction.has_more or len(reduction.steps) > MOST_STEPS
    reduction, form = Reduction(reduction.form, reduction.steps[:MOST_STEPS], has_more), reduction.form
    rows: list[list[doc.Block]] = [[doc.line(doc.Quiet("0")), doc.listing(form.term), doc.line()]]
    rows += [
        [
            doc.line(doc.Quiet(str(number))),
            doc.Listing(step.term.pieces),
            doc.prose(f"`{step.unfolded}`: {step.because}"),
        ]
        for number, step in enumerate(reduction.steps, 1)
    ]
    ending = doc.facts(
        ("then", doc.prose("more steps follow, which are left out" if reduction.has_more else "")),
        ("ends as", doc.line(doc.Code(form.normal), _verdict(reduction))),
        ("for any", bindings_view(form.variables)),
        ("stuck", doc.Stack(stuck_lines(form))),
    )
    table = doc.Twofold(_chain(reduction), doc.Table(["step", "term", "what was unfolded"], rows))
    body = table if reduction.steps else doc.note("Nothing in it can unfold.")
    return doc.Card("Steps", doc.code(form.term), [body, ending])


def steps_stepper(reduction: Reduction) -> dict[str, str]:
    """Each step has the term before it and the term after it."""
    form = reduction.form
    terms = [stepper.words(doc.Code(form.term)), *[stepper.as_words(step.term.pieces) for step in reduction.steps]]

    def script_of(count: int) -> stepper.Script:
        steps: list[stepper.Step] = [
            {
                "badge": "unfold",
                "tone": "info",
                "says": stepper.words(*doc.prose(f"`{step.unfolded}`: {step.because}").parts),
                "terms": [[("plain", text) for _, text in terms[at]], terms[at + 1]],
            }
            for at, step in enumerate(reduction.steps[:count])
        ]
        is_cut, verdict = reduction.has_more or count < len(reduction.steps), _verdict(reduction)
        notes = [doc.line("… more steps left out")] * is_cut
        notes += [doc.line("for any", doc.Code(str(each))) for each in form.variables] + stuck_lines(form)
        end: stepper.Step = {
            "badge": verdict.text,
            "tone": verdict.tone,
            "says": stepper.words("nothing more can unfold"),
            "terms": [terms[0], stepper.words(doc.Code(form.normal))],
            "notes": [stepper.words(*each.parts) for each in notes],
        }
        return {"kind": "Steps", "title": doc.visible(form.term), "steps": [*steps, end]}

    return stepper.packed(script_of, len(reduction.steps)) if reduction.steps else {}


def _verdict(reduction: Reduction) -> doc.Badge:
    return doc.Badge("stuck", "warning") if reduction.form.stuck else doc.Badge("normal form", "good")


def _chain(reduction: Reduction) -> doc.Block:
    """On a page a term needs the whole width, so each reason stands between the two terms that it links."""
    blocks: list[doc.Block] = [doc.listing(reduction.form.term)]
    for number, step in enumerate(reduction.steps, 1):
        blocks += [doc.note(f"↓ {number}. `{step.unfolded}` unfolds: {step.because}"), doc.Listing(step.term.pieces)]
    return doc.Stack(blocks)

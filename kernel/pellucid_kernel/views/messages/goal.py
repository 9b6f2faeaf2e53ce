"""What a hole must be filled with, and what there is to fill it from."""

from pellucid.reports import Goal
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.indices.equations import equation_lines
from pellucid_kernel.views.session.bindings import bindings_view

_MOST_SKELETONS = 3


def goal_view(goal: Goal) -> doc.Block:
    return doc.facts(
        ("goal", doc.line(doc.Code(f"?{goal.name.removeprefix('?')} : {goal.type}", "info"))),
        ("reduced", doc.code(goal.reduced if goal.reduced != goal.type else "")),
        ("in scope", bindings_view(goal.variables)),
        ("known here", equation_lines(goal.equations)),
        ("fits, checked", doc.series(goal.solutions)),
        ("could fit", doc.series(goal.fits)),
        ("split by cases", doc.Stack([doc.listing(skeleton) for skeleton in goal.skeletons[:_MOST_SKELETONS]])),
    )

"""What each branch of each `case` learns, and what that does to its variables and its goal."""

from collections.abc import Sequence

from pellucid.reports import BranchRefinement, CaseRefinement, Equation, Refinements
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.indices.equations import equation_lines
from pellucid_kernel.views.session.bindings import bindings_view


def refinements_view(refinements: Refinements) -> doc.Block:
    cases = [case_view(each) for each in refinements.cases]
    return doc.Card(
        "Refinements", doc.code(refinements.signature), cases or [doc.note("It has no `case`, `if` or `rewrite`.")]
    )


def case_view(case: CaseRefinement) -> doc.Block:
    label = doc.line(doc.Code(f"{case.keyword} {case.subject} : {case.type}"), doc.Quiet(f"line {case.span.line}"))
    branches = [_branch(each) for each in case.branches]
    branches += [_impossible(each.pattern, each.equations, "needs no branch") for each in case.ruled_out]
    return doc.Stack([label, *branches])


def _branch(branch: BranchRefinement) -> doc.Block:
    if not branch.possible:
        return _impossible(branch.pattern, branch.equations, "never runs")
    goals = [("goal", doc.code(branch.goal_before))]
    if branch.goal_after != branch.goal_before:
        goals = [("goal before", doc.code(branch.goal_before)), ("goal after", doc.code(branch.goal_after))]
    if branch.goal_reduced != branch.goal_after:
        goals.append(("goal reduced", doc.code(branch.goal_reduced)))
    equal = [doc.line(doc.Code(call), doc.Quiet("is stuck, and the same on both sides")) for call in branch.equal_calls]
    body = doc.facts(
        ("learns", equation_lines(branch.equations) if branch.equations else doc.note("nothing about types")),
        ("variables", bindings_view(branch.variables)),
        *goals,
        ("found equal", doc.Stack(equal)),
    )
    return doc.Card("Branch", doc.code(branch.pattern), [body], "good")


def _impossible(pattern: str, equations: Sequence[Equation], consequence: str) -> doc.Block:
    title = doc.line(doc.Code(pattern), doc.Badge("impossible", "error"), doc.Quiet(consequence))
    why = (
        doc.facts(("would need", equation_lines(equations))) if equations else doc.note("Its type has no constructors.")
    )
    return doc.Card("Ruled out", title, [why], "neutral")

"""A diagnostic together with the record that explains it."""

from pellucid.diagnostics import Diagnostic, ExplainedDiagnostic
from pellucid.reports import Conformance, Goal, Safety, SearchTree, Totality
from pellucid.reports.owners import OwnerChart
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.classes.interfaces import conformance_view, safety_view
from pellucid_kernel.views.classes.search import search_view
from pellucid_kernel.views.compiler.owners import folded_owners_view
from pellucid_kernel.views.indices.equations import equations_view
from pellucid_kernel.views.indices.totality import totality_view
from pellucid_kernel.views.messages.diagnostic import diagnostic_view
from pellucid_kernel.views.messages.goal import goal_view


def explanation_view(diagnostic: Diagnostic) -> doc.Block | None:
    match diagnostic.explanation if isinstance(diagnostic, ExplainedDiagnostic) else None:
        case SearchTree() as tree:
            return search_view(tree)
        case Goal() as goal:
            return goal_view(goal)
        case Conformance() as conformance:
            return conformance_view(conformance)
        case Safety() as safety:
            return safety_view(safety)
        case Totality() as totality if totality.calls:
            return totality_view(totality)
        case OwnerChart() as chart:
            return folded_owners_view(chart)
        case tuple() as equations if equations:
            return equations_view(equations)
        case _:
            return None


def explained_view(diagnostic: Diagnostic) -> doc.Block:
    """Both in one view. A hole's goal is all that its warning has to say, so it goes inside the warning's card."""
    explanation = explanation_view(diagnostic)
    if isinstance(diagnostic, ExplainedDiagnostic) and isinstance(diagnostic.explanation, Goal):
        return diagnostic_view(diagnostic, instead_of_notes=explanation)
    card = diagnostic_view(diagnostic)
    return doc.Stack([card, explanation]) if explanation else card

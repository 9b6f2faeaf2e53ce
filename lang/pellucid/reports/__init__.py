"""The checker explains itself in data.

These records say what the checker did, with every type and term already written in the program's own syntax.
Views draw them, errors carry them, and tests assert on them.
"""

from pellucid.reports.classes import (
    Bridge,
    Candidate,
    ClassInstances,
    ClassRecord,
    Dictionary,
    RecordField,
    SearchTree,
    Slot,
)
from pellucid.reports.interfaces import Conformance, Safety, Verdict, Witness
from pellucid.reports.patterns import BranchRefinement, CaseRefinement, Coverage, Equation, Possibility, Refinements
from pellucid.reports.session import Declared, Goal, Info, Notice, Result, Standing
from pellucid.reports.terms import Binding, NormalForm, Reduction, Role, Stages, Step, Text
from pellucid.reports.totality import Descent, RecursiveCall, Relation, Totality, UniverseLevel, Universes

__all__ = [
    "Binding", "BranchRefinement", "Bridge", "Candidate", "CaseRefinement", "ClassInstances", "ClassRecord",
    "Conformance", "Coverage", "Declared", "Descent", "Dictionary", "Equation", "Goal", "Info", "NormalForm",
    "Notice", "Possibility", "RecordField", "RecursiveCall", "Reduction", "Refinements", "Relation", "Result", "Role",
    "Safety", "SearchTree", "Slot", "Stages", "Standing", "Step", "Text", "Totality",
    "UniverseLevel", "Universes", "Verdict", "Witness",
]  # fmt: skip

"""Equations between indices, as several views show them."""

from collections.abc import Sequence

from pellucid.reports import Equation
from pellucid_kernel.views import document as doc

_TONES: dict[str, doc.Tone] = {"stuck": "warning", "clash": "error"}


def equation_lines(equations: Sequence[Equation]) -> doc.Stack:
    return doc.Stack([_equation(each) for each in equations])


def equations_view(equations: Sequence[Equation]) -> doc.Block:
    return doc.Card("Equations", doc.line("in force where the types differ"), [equation_lines(equations)])


def _equation(equation: Equation) -> doc.Line:
    if equation.outcome == "solved":
        return doc.line(doc.Code(str(equation), "changed"))
    return doc.prose(equation.reason, doc.Code(str(equation)), doc.Badge(equation.outcome, _TONES[equation.outcome]))

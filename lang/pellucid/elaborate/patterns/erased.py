"""Matching what does not exist at run time. That can be done if the match has nothing to choose."""

from pellucid.core import terms as t
from pellucid.core.symbols import DataType
from pellucid.core.variables import Variable
from pellucid.source import Span


def erased_parts(subject: t.Term) -> frozenset[t.Term]:
    """The subject if it is erased, or, of a tuple that is written out, the items that are."""
    if isinstance(items := t.bare(subject), t.Tuple):
        return frozenset[t.Term]().union(*[erased_parts(item) for item in items.items])
    return frozenset([subject] if _uses_erased(subject) else ())


def _uses_erased(term: t.Term) -> bool:
    """Whether running the term would need an erased variable or field."""
    waiting = [term]
    for part in waiting:
        match part:
            case t.Var() | t.Free() if part.variable.erased:
                return True
            case t.Project(constructor=record) if record and record.parameters[part.position].erased:
                return True
            case t.App(function=t.Global(DataType())) | t.Pi() | t.TupleType() | t.Unevaluated():
                pass
            case t.App():
                given = zip(part.parameters, part.arguments, strict=True)
                waiting += [part.function, *[argument for parameter, argument in given if not parameter.erased]]
            case t.Ascribed() | t.Let(pattern=t.Bind(Variable(erased=False))):
                waiting.append(part.value)
            # Another match answers for its own subject.
            case t.Let():
                pass
            case t.Match():
                waiting += part.children()[1:]
            case _:
                waiting += part.children()
    return False


def unevaluated(subject: t.Term, erased: frozenset[t.Term], span: Span) -> t.Term:
    """The subject with its `erased` parts marked as not to be run."""
    inside = t.bare(subject)
    if isinstance(inside, t.Tuple):
        inside.items = [unevaluated(item, erased, span) for item in inside.items]
    return t.Unevaluated(subject, getattr(inside, "span", None) or span) if subject in erased else subject

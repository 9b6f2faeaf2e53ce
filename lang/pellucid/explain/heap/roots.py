"""Where a picture of the heap starts: the session's variables, or expressions that a learner names."""

from pellucid.core.variables import Variable
from pellucid.elaborate.showing import show
from pellucid.explain.asking import split_at
from pellucid.explain.heap.snapshots import GONE, Root
from pellucid.host import limits
from pellucid.python.runtime.owners import Ref
from pellucid.python.runtime.printing import Verbatim
from pellucid.session.session import Session
from pellucid.source import Span
from pellucid.syntax.parser import parse_expression


def roots_of(session: Session, span: Span) -> list[Root]:
    """The expressions between the span's commas, evaluated. If it is empty, every variable."""
    variables = session.variables.current
    if not span.text:
        return [variable_root(session, each) for each in variables.values()]
    written = [parse_expression(*each) for each in split_at(span, ",")]
    # A variable is read as it is, even when a program could no longer use it. The rest is checked before any is run.
    computed = [node for node in written if node.span.text not in variables]
    for node in computed:
        session.check([node], shows_result=True)
    roots = []
    for node in written:
        if node not in computed:
            roots.append(variable_root(session, variables[node.span.text]))
        # It is checked again, because an expression before it may have moved what it uses.
        elif result := session.run(session.check([node], shows_result=True), None):
            roots.append(Root(node.span.text, result.type, result.value))
        else:
            roots.append(Root(node.span.text, "Unit", None))
    return roots


def type_text(session: Session, variable: Variable) -> str:
    with limits.deep_recursion():
        return show(session.new_cell().job(is_statement=True).scope(), variable.type)


def variable_root(session: Session, variable: Variable, type: str = "") -> Root:
    type = type or type_text(session, variable)
    state = session.variables.state(variable)[0]
    if variable not in session.variables.held or state == "dropped":
        return Root(variable.name, type, GONE, state)
    value = session.program.value(variable.top.link) if variable.top.link else Verbatim("<erased>")
    return Root(variable.name, type, value.contents if isinstance(value, Ref) else value, state)

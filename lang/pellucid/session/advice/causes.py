"""A short name that was taken for a type variable is no error where it stands. It shows in a later one."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pellucid.core import values as v
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, Function
from pellucid.diagnostics import Diagnostic
from pellucid.elaborate.namespace import Namespace
from pellucid.syntax import tree
from pellucid.syntax.habits.words import NEEDS_TYPE
from pellucid.syntax.walking import descendants

_SHORT_NAME = re.compile(r"\b[^\W\d_]\d*\b")


def with_cause(error: Diagnostic, item: tree.Item, namespace: Namespace) -> Diagnostic:
    quoted = " ".join(error.message.split("`")[1::2])
    for name in dict.fromkeys(_SHORT_NAME.findall(quoted)) if not error.diagnosis else ():
        for cause in _fields_without_type(name, item, namespace):
            return replace(error, diagnosis=cause)
        for cause in _hidden_constant(name, item, namespace):
            return replace(error, diagnosis=f"{cause}. Or else {error.hint}" if error.hint else cause)
    return error


def _names_in(*nodes: tree.Node | None) -> set[str]:
    return {each.text for node in nodes if node for each in descendants(node) if isinstance(each, tree.Name)}


def _hidden_constant(name: str, item: tree.Item, namespace: Namespace) -> Iterator[str]:
    functions = [each.symbol for each in namespace.visible(name) if isinstance(each.symbol, Function)]
    if not (hidden := [each for each in functions if each.total or not each.parameters]):
        return
    what = "function" if hidden[0].parameters else "constant"
    for node in descendants(item) if name.islower() else ():
        if isinstance(node, tree.Def):
            parameters = node.parameters or []
            is_declared = name in _names_in(*[each.name for each in parameters])
            if not is_declared and name in _names_in(node.result, *[each.type for each in parameters]):
                yield (
                    f"in the signature of `{node.name.text}`, the one letter `{name}` is a new variable, which hides "
                    f"the {what} `{name}`; give the {what} a longer name"
                )


def _fields_without_type(name: str, item: tree.Item, namespace: Namespace) -> Iterator[str]:
    """`group(n)` holds a value of some type `n` that nothing tells of, so nothing can be done with it."""
    for each in (found.symbol for written in sorted(_names_in(item)) for found in namespace.visible(written)):
        if not isinstance(each, Constructor):
            continue
        for at, hidden in enumerate(each.parameters):
            if hidden.name == name and not hidden.span and at not in each.forced:
                uses = [field for field in each.parameters if hidden in contents(Reducer(), field.type).free]
                if len(uses) == 1 and isinstance(uses[0].type, v.Rigid) and not uses[0].name:
                    yield f"`{name}` in `{each.name}` is read as a type; {NEEDS_TYPE}: `{each.name}({name} : Int)`"

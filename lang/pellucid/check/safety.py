"""Object safety: which functions can still be called once a value's type is hidden.

A package knows its own hidden type and no other's. So a call needs exactly one package to find its code in, and
nothing else that would have to be of the same type.
"""

from dataclasses import dataclass

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import opened
from pellucid.core.readback import ReadBack, contents
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import DataType, Method
from pellucid.core.variables import Variable


@dataclass(frozen=True)
class ObjectSafety:
    """`receiver` is the position of the one parameter of the hidden type. `repacks` says the result has it too."""

    problem: str = ""
    receiver: int = 0
    repacks: bool = False

    @property
    def reason(self) -> str:
        again = "; the result is packed again with the same indices" if self.repacks else ""
        return self.problem or f"one parameter is the package, which says whose code to call{again}"


def object_safety(reducer: Reducer, requirement: Method) -> ObjectSafety:
    subject, type, types = requirement.parameters[0], requirement.result, []
    while isinstance(type, v.Pi):
        parameter, type = opened(type)
        types.append(parameter.type if not parameter.erased else v.Tuple((parameter.type,), is_type=True))
    name = subject.name
    receivers = [at for at, each in enumerate(types) if is_exactly(reducer, each, subject)]
    if len(receivers) > 1:
        return ObjectSafety(
            f"it takes {len(receivers)} values of type `{name}`, and two packages may hide different types"
        )
    if any(mentions(reducer, each, subject) for at, each in enumerate(types) if at not in receivers):
        return ObjectSafety(f"a parameter has `{name}` inside its type, and no caller can know what `{name}` is")
    if not receivers:
        return ObjectSafety(f"it takes no `{name}`, so there is no package to say whose code to call")
    repacks = is_exactly(reducer, type, subject)
    if not repacks and mentions(reducer, type, subject):
        return ObjectSafety(
            f"its result has `{name}` inside it, and only a result that is exactly `{name}` can be packed again"
        )
    return ObjectSafety("", receivers[0], repacks)


def is_exactly(reducer: Reducer, type: v.Value, variable: Variable) -> bool:
    type = reducer.resolve(type)
    return isinstance(type, v.Rigid) and type.variable is variable and not type.spine


def mentions(reducer: Reducer, type: v.Value, variable: Variable) -> bool:
    return variable in contents(reducer, type).free


def box_problem(reducer: Reducer, method: Method) -> str:
    """Why a protocol's method cannot be called through a box, or nothing."""
    implementer, type, types = method.parameters[-2], method.result, list[v.Value]()
    while isinstance(type, v.Pi):
        parameter, type = opened(type)
        if parameter.plicity != "explicit" or isinstance(parameter.type, v.Sort):
            return "it has type parameters of its own, and one table entry cannot stand for a whole family of methods"
        if parameter.name == "self" and parameter.mode == "value":
            return "it consumes `self`, which would move a value of unknown type out of its box"
        types += [] if parameter.name == "self" else [parameter.type]
    if any(mentions(reducer, each, implementer) for each in [*types, type]):
        return "it mentions `Self` outside its receiver, and no caller can know what type that is"
    if _reaches(reducer, [*types, type], method.owner):
        return f"it mentions `{method.owner.name}` itself, so the table's type would contain itself"
    return ""


def _reaches(reducer: Reducer, types: list[v.Value], target: DataType) -> bool:
    seen: set[DataType] = set()
    for type in types:
        for part in t.subterms(ReadBack(reducer).term(type)):
            if isinstance(part, t.Global) and isinstance(data := part.symbol, DataType) and data not in seen:
                seen.add(data)
                types += [field.type for constructor in data.constructors for field in constructor.parameters]
    return target in seen

"""What a group of types is like, judged from its constructors.

A type is strictly positive if its fields mention it only as a whole, never to the left of an arrow. A type such as
`knot(Knot -> Nat)` lets a function be applied to itself, which loops with no recursion for the termination check
to see.
"""

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import opened
from pellucid.core.functional import hides_proof, hides_type, mentions_code
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import DataType
from pellucid.core.variables import Variable

_Target = DataType | Variable


def classify(group: list[DataType], reducer: Reducer) -> None:
    """Work out the parameters, the positivity and the contents of types that may mention each other."""
    for data in group:
        positions = frozenset(range(len(data.parameters)))
        data.uniform = data.positive_in = positions.intersection(*[each.forced.values() for each in data.constructors])
    # Assume the best, and give up assumptions until the rest agree.
    while any([_drop_negative_parameters(data, reducer) for data in group]):  # noqa: C419
        pass
    fields = [field for data in group for each in data.constructors for field in each.parameters]
    positive = all(_only_positively(reducer, set(group), field.type) for field in fields)
    types = [field.type for field in fields if not field.erased]
    types += [each.result for data in group for each in data.constructors]
    holds_code = any(data.kind == "class" for data in group) or any(mentions_code(reducer, each) for each in types)
    holds_code |= any(hides_type(reducer, each) for data in group for each in data.constructors)
    holds_proofs = any(hides_proof(reducer, each) for data in group for each in data.constructors)
    for data in group:
        data.holds_proofs = holds_proofs
        data.positive, data.holds_code, data.complete = positive, holds_code or data.holds_code, True


def _drop_negative_parameters(data: DataType, reducer: Reducer) -> bool:
    before = data.positive_in
    for constructor in data.constructors:
        for own, position in constructor.forced.items():
            target: set[_Target] = {constructor.parameters[own]}
            indices = constructor.result.arguments if isinstance(constructor.result, v.Con) else ()
            elsewhere = [index for place, index in enumerate(indices) if place != position]
            if any(_mentions(reducer, target, index) for index in elsewhere) or not all(
                _only_positively(reducer, target, field.type) for field in constructor.parameters
            ):
                data.positive_in -= {position}
    return data.positive_in != before


def _only_positively(reducer: Reducer, targets: set[_Target], type: v.Value) -> bool:
    waiting = [type]
    while waiting:
        part = reducer.resolve(waiting.pop())
        if isinstance(part, v.Pi):
            forbidden = [part.domain]
            waiting.append(opened(part)[1])
        elif isinstance(part, v.Tuple):
            forbidden = []
            waiting += part.items
        elif isinstance(part, v.Con) and isinstance(part.symbol, DataType):
            allowed = part.symbol.positive_in
            forbidden = [each for position, each in enumerate(part.arguments) if position not in allowed]
            waiting += [each for position, each in enumerate(part.arguments) if position in allowed]
        elif isinstance(part, v.Rigid) and not part.spine:
            forbidden = []
        else:
            forbidden = [part]
        if any(_mentions(reducer, targets, each) for each in forbidden):
            return False
    return True


def _parts(reducer: Reducer, value: v.Value) -> list[t.Term]:
    return t.subterms(ReadBack(reducer).term(value))


def _mentions(reducer: Reducer, targets: set[_Target], value: v.Value) -> bool:
    return any(
        (isinstance(part, t.Global) and part.symbol in targets)
        or (isinstance(part, t.Free) and part.variable in targets)
        for part in _parts(reducer, value)
    )

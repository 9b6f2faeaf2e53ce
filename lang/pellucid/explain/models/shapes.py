"""Reading off a requirement's type the facts that other languages' rules ask about."""

from pellucid.check.safety import box_problem, is_exactly, mentions, object_safety
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.evaluation import opened
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Method, Protocol
from pellucid.core.variables import Variable
from pellucid.explain.models.records import Mention, Shape

_COVARIANT = (Known.OPTION, Known.LIST, Known.ARRAY, Known.DICT)


def shape_of(reducer: Reducer, method: Method) -> Shape:
    is_protocol = isinstance(method.owner, Protocol)
    hidden = method.parameters[-2]
    result, parameters = method.result, []
    while isinstance(result, v.Pi):
        parameter, result = opened(result)
        parameters.append(parameter)
    given = [each for each in parameters if each.plicity == "explicit"]
    receiver = next((each for each in given if is_exactly(reducer, each.type, hidden)), None)
    others = [each for each in given if each is not receiver and mentions(reducer, each.type, hidden)]
    takes_more = any(not _flows(reducer, each.type, hidden, outwards=False) for each in others)
    return Shape(
        method.name,
        has_receiver=receiver is not None,
        takes_more=takes_more,
        calls_back=bool(others) and not takes_more,
        result=_mention(reducer, result, hidden),
        is_generic=any(each.plicity != "explicit" or isinstance(each.type, v.Sort) for each in parameters),
        consumes=is_protocol and receiver is not None and receiver.mode == "value",
        problem=box_problem(reducer, method) if is_protocol else object_safety(reducer, method).problem,
    )


def _mention(reducer: Reducer, result: v.Value, hidden: Variable) -> Mention:
    if not mentions(reducer, result, hidden):
        return ""
    return "handed out" if _flows(reducer, result, hidden, outwards=True) else "taken in"


def _flows(reducer: Reducer, type: v.Value, hidden: Variable, *, outwards: bool) -> bool:
    """Whether the hidden type only ever goes to the caller, given which way a value of this type goes."""
    type = reducer.resolve(type)
    if is_exactly(reducer, type, hidden):
        return outwards
    if isinstance(type, v.Pi):
        parameter, result = opened(type)
        return _flows(reducer, parameter.type, hidden, outwards=not outwards) and _flows(
            reducer, result, hidden, outwards=outwards
        )
    if isinstance(type, v.Tuple):
        parts = [_flows(reducer, each, hidden, outwards=outwards) for each in type.items]
        return all(parts)
    if isinstance(type, v.Con) and type.symbol.known in _COVARIANT:
        # A dictionary is covariant in its values alone.
        *keys, item = type.arguments
        in_keys = any(mentions(reducer, each, hidden) for each in keys)
        return not in_keys and _flows(reducer, item, hidden, outwards=outwards)
    return not mentions(reducer, type, hidden)

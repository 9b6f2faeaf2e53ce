"""The outermost form of a type, which is all that overloading and the index of instances look at."""

from dataclasses import dataclass

from pellucid.core import values as v
from pellucid.core.evaluation import opened
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import DataType, Symbol

Form = DataType | str | None
"""A type's name, or one of the words below. `None` is a variable or a stuck computation, which could be anything."""

FUNCTION = "function"
SORT = "type"


def tuple_form(size: int) -> str:
    return f"tuple of {size}"


def form_of(reducer: Reducer, type: v.Value) -> Form:
    type = reducer.whnf(type)
    if isinstance(type, v.Tuple):
        return tuple_form(len(type.items))
    return FUNCTION if isinstance(type, v.Pi) else SORT if isinstance(type, v.Sort) else v.data_type(type)


def form_name(form: Form) -> str:
    return f"{form.module}.{form.name}" if isinstance(form, DataType) else form or "_"


@dataclass(frozen=True)
class Outline:
    """The forms of a symbol's explicit parameters, through every arrow of its type. It declares `arity` of them."""

    parameters: tuple[Form, ...]
    result: Form
    arity: int

    def result_after(self, count: int) -> Form:
        if count < len(self.parameters):
            return FUNCTION
        return self.result if count == len(self.parameters) else None


def outline_of(symbol: Symbol) -> Outline:
    if symbol.outline is None:
        reducer, forms = Reducer(), []
        type = reducer.whnf(symbol.type)
        while isinstance(type, v.Pi):
            if type.parameter.plicity == "explicit":
                forms.append(form_of(reducer, type.domain))
            type = reducer.whnf(opened(type)[1])
        declared = sum(parameter.plicity == "explicit" for parameter in symbol.parameters)
        symbol.outline = Outline(tuple(forms), form_of(reducer, type), declared or len(forms))
    return symbol.outline

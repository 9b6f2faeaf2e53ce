"""The types that a Python function may be given. Whatever crosses is checked at run time, so it must be checkable."""

from pellucid.core import values as v
from pellucid.core.evaluation import arrows_of, instantiate, opened
from pellucid.core.symbols import DataType, Function
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.errors.types import NotTotal
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show


class UncheckableExtern(Diagnostic):
    code = "bad-extern"
    says = "an `@extern` cannot mention `{type}`, which {problem}"
    advises = "values from Python are checked against their types as they arrive, so those have to be plain ones"
    type: str
    problem: str


def check_extern(scope: Scope, function: Function) -> None:
    if function.total:
        raise Failure(NotTotal(function.span, f"`{function.name}` is marked `@total`", "it calls Python", ""))
    waiting, seen = [function.type], set[DataType]()
    while waiting:
        type = scope.whnf(waiting.pop())
        data, problem = v.data_type(type), ""
        if isinstance(type, v.Pi):
            if type.parameter.plicity != "explicit" or type.parameter.erased:
                hidden = type.parameter.name or show(scope, type.domain)
                raise Failure(UncheckableExtern(function.span, hidden, "is a variable that Python cannot be told"))
            if type.parameter.mode != "value":
                raise Failure(UncheckableExtern(function.span, type.parameter.mode, "Python could keep hold of"))
            waiting += [opened(type)[1], type.domain]
        elif isinstance(type, v.Tuple):
            waiting += type.items
        elif not isinstance(type, v.Con) or not data:
            problem = "is not known until the program runs"
        elif data.owned:
            problem = "is owned, and Python would not keep track of it"
        elif data.indexed or not all(isinstance(each.type, v.Sort) for each in data.parameters):
            problem = "is an indexed type"
        elif any(each.erased for one in data.constructors for each in one.parameters[len(data.parameters) :]):
            problem = "hides a type"
        else:
            waiting += type.arguments
            if data not in seen:
                seen.add(data)
                waiting += [
                    field.type
                    for each in data.constructors
                    for field in arrows_of(instantiate(each.type, type.arguments))[0]
                ]
        if problem:
            raise Failure(UncheckableExtern(function.span, show(scope, type), problem))

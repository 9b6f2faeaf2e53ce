"""Calls through a dictionary that is known at compile time."""

from pellucid.core import terms as t
from pellucid.core.symbols import Class, Dispatch, Function, Instance, Method
from pellucid.core.variables import Variable


def method_call(term: t.Term) -> tuple[Method, t.Term, list[Variable], list[t.Term]] | None:
    """A use of a class's method, as `add(x, y)` or as `d.add(x, y)`: its dictionary, and its own arguments."""
    head, parameters, arguments = t.unapplied(term)
    if isinstance(head, t.Global) and isinstance(method := head.symbol, Method) and not isinstance(method, Dispatch):
        own = len(method.parameters)
        return (method, arguments[own - 1], parameters[own:], arguments[own:]) if len(arguments) >= own else None
    if isinstance(head, t.Project) and head.constructor and isinstance(owner := head.constructor.data, Class):
        for method in owner.methods:
            if method.position == head.position:
                return method, head.target, parameters, arguments
    return None


def known_instance(dictionary: t.Term) -> tuple[Instance, list[t.Term]] | None:
    """One that failed to check is not known: it may lack methods and superclasses."""
    head, _, arguments = t.unapplied(dictionary)
    if isinstance(head, t.Global) and isinstance(head.symbol, Instance) and not head.symbol.broken:
        return head.symbol, arguments
    return None


def implementation(instance: Instance, method: Method) -> Function:
    return instance.methods[method.owner.methods.index(method)]


def builtin_behind(function: Function) -> str | None:
    """The builtin that a function is, or that a library function only hands its parameters to."""
    if function.builtin or not function.body or not function.module:
        return function.builtin
    head, parameters, arguments = t.unapplied(function.body)
    passed = [
        t.bare(argument) for parameter, argument in zip(parameters, arguments, strict=True) if not parameter.erased
    ]
    own = [parameter for parameter in function.parameters if not parameter.erased]
    if [each.variable if isinstance(each, t.Var) else None for each in passed] != own:
        return None
    return head.symbol.builtin if isinstance(head, t.Global) and isinstance(head.symbol, Function) else None

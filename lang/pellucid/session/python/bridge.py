"""The Python side of a `@protocol` class.

Pellucid picks an instance from a type, while it checks. Python has only the value, so the bridge picks by the value's
class, with `functools.singledispatch`. The source that `%bridge` shows is the source that runs.
"""

import ast
from collections import Counter
from dataclasses import dataclass
from keyword import iskeyword
from types import ModuleType
from typing import Any

from pellucid import reports
from pellucid.core import values as v
from pellucid.core.symbols import Class, Function, Instance, Method
from pellucid.elaborate.classes.search import head_of
from pellucid.elaborate.scope import Job
from pellucid.elaborate.showing import signature
from pellucid.host.stack import call_python
from pellucid.python.runtime import boundary
from pellucid.python.runtime.arguments import unpacked
from pellucid.python.runtime.boundary import Shape
from pellucid.session.python.foreign import Boundary

_TAKEN = frozenset(
    {"Any", "NoneType", "Protocol", "runtime_checkable", "singledispatch", "isinstance", "type", "value"}
)
_TAKEN |= {"int", "float", "str", "bool", "list", "tuple", "object", "arguments"}


@dataclass(frozen=True)
class Bridged:
    instances: list[Instance]
    report: reports.Bridge
    module: ModuleType
    generated: set[object]


class Bridges:
    def __init__(self, crossing: Boundary) -> None:
        self.crossing = crossing
        self._built: dict[Class, Bridged] = {}

    def of(self, owner: Class) -> Bridged:
        """Built again when the instances have changed, keeping the types that Python code has added."""
        groups = [
            group for each in self.crossing.namespace.reachable() for group in each.instances.get(owner, {}).values()
        ]
        instances, old = [each for group in groups for each in group], self._built.get(owner)
        if old and old.instances == instances:
            return old
        self._built[owner] = new = self._build(owner, instances)
        for method in owner.methods if old else ():
            assert old
            for type, function in getattr(old.module, method.name).registry.items():
                if function not in old.generated:
                    getattr(new.module, method.name).register(type, function)
        return new

    def _build(self, owner: Class, instances: list[Instance]) -> Bridged:
        scope = Job(self.crossing.namespace).scope()
        types = {each: self._python_types(each) for each in instances}
        claims = Counter(type for each in instances if not _why_not(each) for type in types[each])
        names: dict[str, Any] = {each.__name__: each for classes in types.values() for each in classes}
        lines, covered, left_out = self._declarations(owner), [], []
        dispatching: list[object] = []
        for instance in instances:
            shared = [each.__name__ for each in types[instance] if claims[each] > 1]
            reason = _why_not(instance) or (
                shared and f"Python sees only `{shared[0]}`, and so it does for another instance"
            )
            if reason or not types[instance]:
                left_out.append(
                    (head_of(scope, instance), reason or "Python cannot tell values of this type from others")
                )
                continue
            covered.append((head_of(scope, instance), ", ".join(each.__name__ for each in types[instance])))
            for method, function in zip(owner.methods, instance.methods, strict=True):
                name = function.link.name + "_" * (function.link.name in names)
                names[name] = _Implementation(self.crossing, function, dispatching)
                lines += [f"{_identifier(method.name)}.register({each.__name__}, {name})" for each in types[instance]]
        source = "\n".join(lines).rstrip() + "\n"
        exec(compile(source, f"<bridge {owner.name}>", "exec"), names)
        module = ModuleType(owner.name, owner.documentation)
        dispatchers = {method.name: names[_identifier(method.name)] for method in owner.methods}
        vars(module).update(dispatchers, Protocol=names[_identifier(owner.name)])
        dispatching.append(self._dictionary(owner, dispatchers))
        generated = {function for each in dispatchers.values() for function in each.registry.values()}
        report = reports.Bridge(signature(scope.job.namespace, owner), source, tuple(covered), tuple(left_out))
        return Bridged(instances, report, module, generated)

    def _declarations(self, owner: Class) -> list[str]:
        protocol = _identifier(owner.name)
        lines = ["from functools import singledispatch", "from typing import Any, Protocol, runtime_checkable", "", ""]
        lines += ["@runtime_checkable", f"class {protocol}(Protocol):"]
        for method in owner.methods:
            parameters, result = self._shapes(method)
            others = "".join(f", x{at}: {_annotation(shape)}" for at, shape in enumerate(parameters[1:], 1))
            lines.append(f"    def {_identifier(method.name)}(self{others}) -> {_annotation(result)}: ...")
        lines += ["    pass"] * (not owner.methods)
        for method in owner.methods:
            name, missing = _identifier(method.name), ast.unparse(ast.Constant(f"no instance of {owner.name} for "))
            lines += ["", "", "@singledispatch", f"def {name}(value, *arguments):"]
            lines += [f"    if isinstance(value, {protocol}):", f"        return value.{name}(*arguments)"]
            lines.append(f"    raise TypeError({missing} + type(value).__name__)")
        return [*lines, "", ""]

    def _shapes(self, method: Method) -> tuple[list[Shape], Shape]:
        shape = self.crossing.shape(method.result)
        assert isinstance(shape, boundary.FunctionShape)
        return list(shape.parameters), shape.result

    def _dictionary(self, owner: Class, dispatchers: dict[str, Any]) -> object:
        """A dictionary for any type at all, whose methods ask Python. Instances with a context are given this one."""

        def entry(method: Method) -> object:
            (parameters, result), where = self._shapes(method), f"the result of `{method.name}`"
            return lambda *arguments: boundary.to_pellucid(
                call_python(dispatchers[method.name], unpacked(arguments, len(parameters))), result, where
            )

        record = self.crossing.program.constructor(owner.constructors[0].variant)
        return record(*[None for _ in owner.superclass_positions], *map(entry, owner.methods))

    def _python_types(self, instance: Instance) -> list[type]:
        assert isinstance(instance.result, v.Con)
        match shape := self.crossing.shape(instance.result.arguments[0]):
            case boundary.PrimitiveShape():
                return [shape.python]
            case boundary.TupleShape():
                return [tuple]
            case boundary.ListShape():
                return [list, shape.nil, shape.cons]
            case boundary.DataShape():
                return list(shape.constructors)
        return []


class _Implementation:
    """One instance's method. A method may be written with fewer parameters than its type has arrows."""

    def __init__(self, crossing: Boundary, function: Function, dictionary: list[object]) -> None:
        self.crossing, self.function, self.dictionary = crossing, function, dictionary

    def __call__(self, *arguments: object) -> object:
        exported = self.crossing.exported(self.function, self.dictionary * len(self.function.parameters))
        count = len(exported.parameters)
        if count < len(arguments) and isinstance(exported.result, boundary.FunctionShape):
            rest: Any = exported(*arguments[:count])
            return rest(*arguments[count:])
        return exported(*arguments)


def _why_not(instance: Instance) -> str:
    context = [each for each in instance.parameters if each.plicity == "instance"]
    if any(v.data_type(each.type) is not instance.owner for each in context) or (context and instance.superclasses):
        return "it needs a dictionary of another class, which Python cannot supply"
    return ""


def _identifier(name: str) -> str:
    return f"{name}_" if iskeyword(name) or name in _TAKEN else name


def _annotation(shape: Shape) -> str:
    if isinstance(shape, boundary.PrimitiveShape):
        return "None" if shape is boundary.UNIT else shape.python.__name__
    return f"list[{_annotation(shape.item)}]" if isinstance(shape, boundary.ListShape) else "Any"

"""The running half of a session: every function, constructor and top-level variable that exists so far."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from pellucid import ir
from pellucid.host import limits
from pellucid.host.interrupts import uninterrupted
from pellucid.python import observing
from pellucid.python.emit.definitions import defined_by, translate_group, translate_top_level
from pellucid.python.emit.names import HELPERS
from pellucid.python.emit.sites import HEAP, SITES, UNIT
from pellucid.python.emit.survey import Outer
from pellucid.python.emit.unit import Unit
from pellucid.python.guard import guarded
from pellucid.python.runtime.builtins import BUILTINS
from pellucid.python.runtime.events import ObservedDrops, Observer
from pellucid.python.runtime.owners import OPERATIONS, Heap
from pellucid.python.runtime.packages import CodeTable, Package, Witnesses, repacked

T = TypeVar("T")


class Program:
    """`write` receives what the program prints. `supply` gives the group of a name that is needed but not defined."""

    def __init__(self, write: Callable[[str], None], supply: Callable[[ir.Global | ir.Variant], ir.Group]) -> None:
        self.write = write
        self._supply = supply
        self.observer: Observer | None = None
        self._values: dict[Outer, Any] = {
            name: partial(builtin.function, lambda text: self.write(text)) if builtin.writes else builtin.function
            for name, builtin in BUILTINS.items()
        }
        self.code, self.heap = CodeTable(), Heap()
        self._values |= {name: getattr(self.heap, name) for name in vars(Heap) if not name.startswith("_")}
        self._values.update(OPERATIONS.items())
        self._values |= {"CODE": self.code.functions, "Package": Package, "Witnesses": Witnesses, "repacked": repacked}

    def define(self, group: ir.Group) -> None:
        """Compile a group and whatever it needs. If that fails, none of it is defined."""
        self._load([group], [])

    def run(self, statements: list[ir.Statement], result: ir.Expr | None) -> object:
        """Run top-level code. The variables that it binds are set only if it finishes."""
        with limits.deep_recursion():
            unit, entry, bound, _ = translate_top_level(statements, result, self.code)
            namespace = self._executed(unit)
        self._load([], unit.outers)
        namespace.update({name: self._values[outer] for outer, name in unit.outers.items()})

        def run_and_bind() -> object:
            value, *values = namespace.pop(entry)()
            self._values.update(zip(bound, values, strict=True))
            return value

        return self.guarded(run_and_bind)

    def has(self, name: ir.Global) -> bool:
        return name in self._values

    def provide(self, name: ir.Global, value: object) -> None:
        """Give a name a meaning that was not compiled."""
        self._values[name] = value

    def release(self, name: ir.Global | ir.Variant) -> None:
        """Forget a name. Code that was compiled against it keeps the old meaning."""
        self._values.pop(name, None)

    def value(self, name: ir.Global) -> object:
        self._load([], [name])
        return self._values[name]

    def constructor(self, variant: ir.Variant) -> type:
        self._load([], [variant])
        return _class_of(variant, self._values[variant])

    def source_of(self, group: ir.Group) -> str:
        with limits.deep_recursion():
            unit = translate_group(group, self.code)
            return unit.text(unit.body)

    def source_of_statements(self, statements: list[ir.Statement], result: ir.Expr | None) -> str:
        with limits.deep_recursion():
            top_level = translate_top_level(statements, result, self.code)
            return top_level.unit.text(top_level.shown)

    def guarded(self, action: Callable[[], T]) -> T:
        """Call compiled code with room to recurse, and turn its faults into a `Failure`."""
        return guarded(action)

    def observe(self, observer: Observer | None) -> None:
        """Tell this observer, or nobody, what the program does from now on."""
        with uninterrupted(), limits.deep_recursion():
            self.observer = observer
            self.heap.worklist = partial(ObservedDrops, observer) if observer else list
            observing.switch(self.heap, observer)

    def _load(self, groups: list[ir.Group], needed: Iterable[Outer]) -> None:
        """Units may mention each other, so all of them are executed before any is linked."""
        fresh: dict[Outer, Any] = {}
        loaded = []
        wanted = list(needed)
        with limits.deep_recursion():
            while groups or wanted:
                if not groups:
                    outer = wanted.pop()
                    if isinstance(outer, ir.Descriptor | ir.Interface):
                        fresh[outer] = self._values.get(outer, outer)
                    elif not isinstance(outer, str) and outer not in self._values and outer not in fresh:
                        groups.append(getattr(outer, "definition", None) or self._supply(outer))
                    continue
                group = groups.pop()
                unit = translate_group(group, self.code)
                namespace = self._executed(unit)
                for variant in group.variants:
                    _class_of(variant, namespace[unit.outers[variant]]).__variant__ = variant
                for name in defined_by(group):
                    # A second class for one constructor would match none of the values that exist.
                    if isinstance(name, ir.Global) or name not in self._values:
                        fresh[name] = namespace[unit.outers[name]]
                loaded.append((unit, namespace))
                wanted += unit.outers
        for unit, namespace in loaded:
            for outer, python_name in unit.outers.items():
                namespace[python_name] = fresh[outer] if outer in fresh else self._values[outer]
        self._values |= fresh
        for outer, value in fresh.items():
            if isinstance(outer, ir.Variant) and outer.drop:
                _class_of(outer, value).__drop__ = staticmethod(self._values[outer.drop])
        for outer in [*needed, *[each for unit, _ in loaded for each in unit.outers]]:
            if isinstance(outer, ir.Global) and outer in self.code.indices:
                self.code.functions[self.code.indices[outer]] = self._values[outer]

    def _executed(self, unit: Unit) -> dict[str, Any]:
        namespace: dict[str, Any] = {**HELPERS, "__name__": "pellucid", UNIT: unit, HEAP: self.heap}
        compiled = observing.edition(namespace, self.observer)
        namespace[SITES] = compiled.sites
        exec(compiled.code, namespace)
        return namespace


def _class_of(variant: ir.Variant, value: Any) -> type[Any]:
    return value if variant.fields else type(value)

"""A session as Python sees it: the `session` of `%%python`, and what `pellucid.load` returns."""

from collections.abc import Callable
from dataclasses import replace
from types import ModuleType

from pellucid.core.builtin.primitives import BOOL_TYPE
from pellucid.core.symbols import Class, Constructor, DataType, Function, Method, Symbol
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.names import similar
from pellucid.lower.calling import is_constant
from pellucid.python.runtime.boundary import to_python
from pellucid.python.runtime.owners import Ref
from pellucid.session.entries import Entries
from pellucid.session.python.bridge import Bridges
from pellucid.session.python.foreign import Boundary, Exported, OwnerForPython
from pellucid.session.variables import Variables


class PythonView(ModuleType):
    """Each attribute is looked up when it is asked for, so it follows later edits."""

    def __init__(self, boundary: Boundary, bridges: Bridges, entries: Entries, variables: Variables) -> None:
        super().__init__("session")
        self._boundary, self._entries, self._variables = boundary, entries, variables
        self._bridges = bridges

    def __dir__(self) -> list[str]:
        own = [name for name, symbols in self._entries.namespace.symbols.items() if symbols]
        return sorted({*self._variables.current, *[name for name in own if self._callable(name)]})

    def __getattr__(self, name: str) -> object:
        boundary = self._boundary
        variable = self._variables.current.get(name)
        if error := self._variables.problem(variable) if variable else self._entries.unusable().get(name):
            raise Failure(replace(error, span=None))
        if variable and variable.owned:
            raise Failure(OwnerForPython(None, name))
        if variable and variable.top.link:
            value = boundary.program.value(variable.top.link)
            return to_python(value.contents if isinstance(value, Ref) else value, boundary.shape(variable.type))
        symbols = self._callable(name)
        if not symbols:
            close = similar(name, dir(self))
            raise AttributeError(
                f"Pellucid has nothing called {name!r} for Python" + (f"; did you mean {close[0]!r}?" if close else "")
            )
        if isinstance(symbols[0], Class):
            return self._bridges.of(symbols[0]).module
        exported = [boundary.exported(each) for each in symbols if isinstance(each, Function | Constructor)]
        if isinstance(symbols[0], Function) and is_constant(symbols[0]) and len(symbols) == 1:
            return exported[0]()
        return exported[0] if len(exported) == 1 else _overloaded(exported)

    def _callable(self, name: str) -> list[Symbol]:
        visible = self._entries.namespace.visible(name)
        symbols = [each.symbol for each in visible if each.origin == visible[0].origin and not each.symbol.private]
        return [found for symbol in symbols if (found := _for_python(symbol))]


def _for_python(symbol: Symbol) -> Symbol | None:
    if isinstance(symbol, Class):
        return symbol if symbol.bridged else None
    if isinstance(symbol, DataType):
        return symbol.record
    if isinstance(symbol, Constructor):
        return None if symbol.data is BOOL_TYPE else symbol
    return symbol if isinstance(symbol, Function) and not isinstance(symbol, Method) and not symbol.builtin else None


def _overloaded(overloads: list[Exported]) -> Callable[..., object]:
    """Picks the first whose types the arguments have, trying concrete parameters before generic ones."""
    overloads = sorted(overloads, key=lambda each: each.symbol.key.count("_"))

    def call(*arguments: object) -> object:
        refusals: list[Diagnostic] = []
        for overload in overloads:
            try:
                converted = overload.converted(arguments)
            except Failure as refusal:
                refusals += refusal.diagnostics
            else:
                return overload.call(converted)
        raise Failure(*refusals)

    return call

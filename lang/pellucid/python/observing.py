"""Switching a program's functions between their plain and their observed edition.

Closures that exist already have to be followed too. Keeping a list of them would slow every program, so they are
found through the garbage collector.
"""

import gc
from types import FunctionType
from typing import Any

from pellucid.python.emit.hooks import FACTS, OBSERVER
from pellucid.python.emit.sites import HEAP, UNIT
from pellucid.python.emit.unit import Compiled, Unit
from pellucid.python.runtime.events import Observer
from pellucid.python.runtime.owners import Heap


def edition(namespace: dict[str, Any], observer: Observer | None) -> Compiled:
    """The code for a unit's namespace to run from now on. A call under way keeps its hooks, but falls silent."""
    unit: Unit = namespace[UNIT]
    if observer and unit.has_marks:
        namespace.update({OBSERVER: observer, FACTS: unit.observed.facts})
        return unit.observed
    if OBSERVER in namespace:
        namespace[OBSERVER] = Observer()
    return unit.plain


def switch(heap: Heap, observer: Observer | None) -> None:
    """Give every function of the program that has this heap its edition."""
    for each in gc.get_objects():
        if type(each) is FunctionType and each.__globals__.get(HEAP) is heap and each.__globals__[UNIT].has_marks:
            each.__code__ = edition(each.__globals__, observer).functions[each.__code__.co_firstlineno]

"""What has to be known about code before any of it is written: the names it mentions, and where it loops."""

from collections.abc import Iterable, Iterator

from pellucid import ir
from pellucid.python.emit.python import OPERATORS

# Something defined outside a function's body. A string is the name of a primitive.
Outer = ir.Global | ir.Variant | ir.Descriptor | ir.Interface | str


_NEEDS: dict[type, tuple[str, ...]] = {
    ir.Pack: ("Package",),
    ir.Witnesses: ("Witnesses",),
    ir.Dispatch: ("CODE", "repacked"),
    ir.Index: ("item", "lookup"),
    ir.Try: ("unhandled",),
    ir.Rescue: ("drop",),
}
INDEXING = {"Array": "item", "Dict": "lookup"}


def _nodes(roots: Iterable[object]) -> Iterator[object]:
    pending = list(roots)
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
            continue
        yield node
        if isinstance(node, ir.Field):
            pending.append(node.target)
        elif isinstance(node, (ir.Node, ir.IsVariant, ir.IsTuple)) and not isinstance(node, ir.Constant):
            slots: tuple[str, ...] = node.__slots__
            pending += [getattr(node, slot) for slot in slots]


def mentions(roots: Iterable[object]) -> list[Outer]:
    """What the code reads, calls, builds or tests for."""
    found: list[Outer] = []
    for node in _nodes(roots):
        if isinstance(node, (ir.Global, ir.Variant, ir.Descriptor, ir.Interface)):
            found.append(node)
        elif isinstance(node, ir.Builtin) and node.name not in OPERATORS:
            found.append(node.name)
        else:
            found += _NEEDS.get(type(node), ())
    return list(dict.fromkeys(found))


def globals_bound(roots: Iterable[object]) -> list[ir.Global]:
    """The top-level variables that the code binds."""
    return [node.name for node in _nodes(roots) if isinstance(node, ir.Bind) and isinstance(node.name, ir.Global)]


def appending(expr: ir.Block | ir.Set) -> list[ir.Expr] | None:
    """If this is `s = s ++ more`, where `s` is in a cell and `more` leaves it alone: the cell, and `more`."""
    match expr:
        case ir.Block([ir.Let(ir.Bind(saved), value)], ir.Set(place, ir.Read(stored))) if saved is stored:
            pass
        case ir.Set(place, value):
            pass
        case _:
            return None
    match place, value:
        case ir.Slot(ir.Read(name) as cell), ir.Builtin("concat", [ir.Slot(ir.Read(old)), more]):
            return [cell, more] if old is name and not any(node is name for node in _nodes([more])) else None
    return None


def tail_callees(body: ir.Expr) -> set[ir.Global]:
    callees, pending = set(), [body]
    while pending:
        match pending.pop():
            case ir.Finally(body=inner) | ir.Rescue(body=inner):
                pending.append(inner)
            case ir.Call(function=function, keeps_frame=False):
                callees.add(function)
            case ir.If(then=then, otherwise=otherwise):
                pending += [then, otherwise]
            case ir.Match(arms=arms):
                pending += [arm.body for arm in arms]
            case ir.Block(result=result):
                pending.append(result)
    return callees


def tail_cycles(functions: list[ir.Function]) -> dict[ir.Global, list[ir.Function]]:
    """For each function that can come back to itself by tail calls alone, all the functions it may pass on the way.

    These are the strongly connected components of the graph of tail calls, found by Kosaraju's two searches.
    """
    named = {each.name: each for each in functions if not each.constant}
    callees = {name: tail_callees(each.body) & named.keys() for name, each in named.items()}
    callers: dict[ir.Global, set[ir.Global]] = {name: set() for name in named}
    for name, called in callees.items():
        for callee in called:
            callers[callee].add(name)

    finished: list[ir.Global] = []
    seen: set[ir.Global] = set()
    for name in named:
        _search(name, callees, seen, finished)

    order = {name: position for position, name in enumerate(named)}
    cycles: dict[ir.Global, list[ir.Function]] = {}
    seen = set()
    for name in reversed(finished):
        component: list[ir.Global] = []
        _search(name, callers, seen, component)
        if len(component) > 1 or (component and name in callees[name]):
            cycles |= dict.fromkeys(component, [named[each] for each in sorted(component, key=order.__getitem__)])
    return cycles


def _search(
    name: ir.Global, edges: dict[ir.Global, set[ir.Global]], seen: set[ir.Global], finished: list[ir.Global]
) -> None:
    if name not in seen:
        seen.add(name)
        for neighbour in edges[name]:
            _search(neighbour, edges, seen, finished)
        finished.append(name)

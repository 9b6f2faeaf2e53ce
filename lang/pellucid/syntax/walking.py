"""Going through a syntax tree without regard to the kinds of its nodes."""

from collections.abc import Iterator

from pellucid.source import Span
from pellucid.syntax import tree


def children(node: tree.Node) -> list[tree.Node]:
    found, values = [], [getattr(node, name) for name in node.__dataclass_fields__]
    for value in values:
        if isinstance(value, tree.Node):
            found.append(value)
        elif type(value) in (list, tuple):
            values += value
    return found


def descendants(node: tree.Node) -> Iterator[tree.Node]:
    """The node, and all that is inside it."""
    waiting = [node]
    while waiting:
        yield (each := waiting.pop())
        waiting += children(each)


def enclosing(root: tree.Node, span: Span) -> list[tree.Node]:
    """The nodes around a place, innermost first."""
    path, inner = [], [root]
    while node := next((each for each in inner if each.span.start <= span.start and span.end <= each.span.end), None):
        path.append(node)
        inner = children(node)
    return path[::-1]

"""Where in the text each scope and each branch ends. Erased code has forgotten, so the syntax tree is asked."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import fields

from pellucid.syntax import tree


def nodes_in(roots: Sequence[tree.Node]) -> Iterator[tree.Node]:
    """Each node comes before those inside it."""
    waiting: list[object] = list(roots)
    while waiting:
        if isinstance(part := waiting.pop(), tree.Node):
            yield part
            waiting += [getattr(part, each.name) for each in fields(part)]
        elif isinstance(part, list):
            waiting += part


class Extents:
    """A branch is code that may not run: a side of an `if`, an arm of a `case`, or the body of a loop or a `fn`."""

    def __init__(self, written: Sequence[tree.Node]) -> None:
        self._end = written[-1].span.now.end
        scopes: dict[tree.Node, range] = {}
        branches: list[range] = []
        for node in nodes_in(written):
            if isinstance(node, tree.Block | tree.Branch):
                scopes.setdefault(node, _extent(node, node))
            # The scope of a construct's last block is taken to reach its `end`, where the drops are shown.
            if isinstance(node, tree.Def | tree.Lambda | tree.For) and node.body:
                scopes[node.body] = _extent(node, node)
            elif isinstance(node, tree.While | tree.If):
                last = node.body if isinstance(node, tree.While) else node.otherwise or node.then
                scopes[last] = _extent(last, node)
            branches += [_extent(each, each) for each in _branches(node)]
        self._scopes, self._branches = (
            sorted(extents, key=lambda each: (each.start, -each.stop)) for extents in (scopes.values(), branches)
        )

    def end_of_scope(self, offset: int) -> int:
        return self._innermost_end(self._scopes, offset)

    def end_of_branch(self, offset: int) -> int:
        return self._innermost_end(self._branches, offset)

    def _innermost_end(self, extents: list[range], offset: int) -> int:
        begun = range(bisect_right(extents, offset, key=lambda each: each.start))
        return next((extents[at].stop for at in reversed(begun) if offset in extents[at]), self._end)


def _branches(node: tree.Node) -> list[tree.Node]:
    """An empty block has the place of the words around it, and nothing happens in it."""
    if isinstance(node, tree.If):
        return [each for each in (node.then, node.otherwise) if each and each.statements]
    if isinstance(node, tree.While | tree.For | tree.Lambda):
        return [node.body] if node.body.statements else []
    return [node] if isinstance(node, tree.Branch) else []


def _extent(first: tree.Node, last: tree.Node) -> range:
    return range(first.span.now.start, last.span.now.end)

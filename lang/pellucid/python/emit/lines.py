"""Giving generated code its line numbers, and building the table of sites that they index.

A node has a line of its own if it has a site or is a function. Any other has its parent's.
"""

import ast
from typing import Any

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.python.emit import tuning
from pellucid.python.emit.marks import MARKS, Mark
from pellucid.python.emit.outlining import IS_PART
from pellucid.python.emit.sites import Pause, Site

# Set on a node that has a site, and on a loop that pauses at each turn.
SITE, TURN = "site", "turn"

# Python's compiler recurses in C, so a deeper tree could overflow the machine's stack.
_DEEPEST_TREE = 2_500
_IN_ORDER_OF_EVALUATION: dict[type, tuple[str, ...]] = {
    ast.Assign: ("value", "targets"),
    ast.Name: (),
    ast.Constant: (),
}


class TooDeepToCompile(Diagnostic):
    code = "limit"
    says = "this code is nested too deeply for Python to compile"
    advises = "move some of the inner parts into functions of their own"


class Lines:
    """`module` is a numbered copy of `body`. Code that is only read needs no `pauses`, and is not `tuned`."""

    def __init__(self, body: list[ast.stmt], *, pauses: bool, tuned: bool = False) -> None:
        self.sites = [Site(None, None)] * 2
        self._pauses, self._tuned = pauses, tuned
        self._marks_met: set[Mark] = set()
        self.module = ast.Module(self._copied(body, 1, 0), [])

    def too_deep(self) -> Failure:
        return Failure(TooDeepToCompile(next((site.span for site in reversed(self.sites) if site.span), None)))

    def _line(self, site: Site) -> int:
        self.sites.append(site)
        return len(self.sites) - 1

    def _copied(self, node: Any, line: int, depth: int) -> Any:
        if type(node) is list:
            copies: list[Any] = []
            for each in node:
                copy = self._copied(each, line, depth)
                if self._tuned and hasattr(copy, tuning.SPARE):
                    continue
                copies += self._pausing(copy) if self._pauses and hasattr(copy, TURN) else [copy]
            return copies
        if not isinstance(node, ast.AST) or not (node._fields or node._attributes):
            return node
        if depth > _DEEPEST_TREE:
            raise self.too_deep()
        # A part shares the variables of its host, and both of its editions have to share the same ones.
        self._tuned &= not hasattr(node, IS_PART)
        node = tuning.tuned(node) if self._tuned else node
        copy = ast.AST.__new__(type(node))
        parts = vars(copy)
        parts.update(vars(node))
        if node._attributes:
            site = self._site(copy, line)
            line = self._line(site) if site else line
            _put(copy, line)
            if site and (site.pause or site.starts_part):
                line = self._line(Site(site.span, site.owner, site.scope))
        for name in _IN_ORDER_OF_EVALUATION.get(type(node), node._fields):
            if name in parts:
                parts[name] = self._copied(parts[name], line, depth + 1)
        return copy

    def _site(self, node: ast.AST, line: int) -> Site | None:
        parts = vars(node)
        if MARKS in parts:
            # A node may be used twice, and only its first use is marked.
            parts[MARKS] = [each for each in parts[MARKS] if each not in self._marks_met]
            self._marks_met.update(parts[MARKS])
        if SITE not in parts and isinstance(node, ast.FunctionDef | ast.Lambda):
            return self.sites[line]._replace(starts_part=IS_PART in parts)
        site: Site | None = parts.get(SITE)
        return site._replace(span=self.sites[line].span) if site and not site.span else site

    def _pausing(self, loop: ast.For | ast.While) -> list[ast.stmt]:
        """Python looks for signals as it jumps back, so every such jump is put on the line of the pause."""
        pause: Pause = vars(loop)[TURN]
        line = self._line(self.sites[loop.lineno]._replace(pause=pause))
        loop.body.append(ast.Continue())
        _put_jumps(loop.body, line)
        # Python 3.11 raises as if from the step before the loop, so that has to be inside the same `try`.
        return [_put(ast.Pass(), line), loop]


def _put(node: Any, line: int) -> Any:
    vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return node


def _put_jumps(body: list[ast.stmt], line: int) -> bool:
    """Says whether the statements can `continue`. A jump out of a `try` has the line on which its `finally` ends."""
    found = False
    for statement in body:
        match statement:
            case ast.Continue():
                found = True
                _put(statement, line)
            case ast.If():
                found |= _put_jumps(statement.body, line) | _put_jumps(statement.orelse, line)
            case ast.Try() if _put_jumps(statement.body, line):
                found = True
                statement.finalbody += [_put(ast.Pass(), line)] if statement.finalbody else []
    return found

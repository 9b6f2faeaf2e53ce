"""Moving statements that are nested too deeply for Python into functions of their own.

Python compiles only 20 loops and `try` blocks inside each other. A statement that would pass that becomes a *part*: a
local function that shares the variables of its host. All parts stand side by side at the top of the host, so the
tree stays shallow. A part returns `UNSET` if it ran to its end, `AGAIN` or `LEAVE` for a `continue` or a `break` of a
loop outside it, and otherwise what the host is to return.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from pellucid.python.emit import python as py
from pellucid.python.emit.names import Names

# Set on the definition of a part.
IS_PART = "is_part"

# An exception handler counts as two blocks, though it holds no others.
_MOST_BLOCKS = 18
_MOST_LEVELS = 90
_LOOPS = (ast.For, ast.While)
_BLOCKS = (*_LOOPS, ast.Try)
_JUMPS: dict[type[ast.stmt], str] = {ast.Continue: "AGAIN", ast.Break: "LEAVE"}


def outlined(parameters: list[str], body: list[ast.stmt], names: Names) -> list[ast.stmt]:
    host = _Host(names)
    host.visit(body, 0, 0)
    if not host.parts:
        return body
    shared = [py.store(name) for name in host.shared if name not in parameters]
    declared: list[ast.stmt] = [ast.Assign([*shared], ast.Constant(None))] if shared else []
    return [*declared, *host.parts, *body]


@dataclass
class _Host:
    names: Names
    parts: list[ast.stmt] = field(default_factory=list)
    shared: dict[str, None] = field(default_factory=dict)

    def visit(self, body: list[ast.stmt], blocks: int, levels: int) -> None:
        for position in reversed(range(len(body))):
            statement = body[position]
            is_block = isinstance(statement, _BLOCKS)
            nests = is_block or isinstance(statement, ast.If)
            if (is_block and blocks >= _MOST_BLOCKS) or (nests and levels >= _MOST_LEVELS):
                body[position : position + 1] = self._part(statement)
            else:
                for inner in _bodies(statement):
                    self.visit(inner, blocks + is_block, levels + 1)

    def _part(self, statement: ast.stmt) -> list[ast.stmt]:
        """The statements that take the place of this one."""
        name, body = self.names.fresh("inner"), [statement]
        self.visit(body, 0, 0)
        returns = any(isinstance(each, ast.Return) for each in _statements(body))
        jumps = _returning_jumps(body)
        assigned = dict.fromkeys([each for inner in _statements(body) for each in _assigned_by(inner)])
        self.shared |= assigned
        sharing: list[ast.stmt] = [ast.Nonlocal(list(assigned))] if assigned else []
        ending: list[ast.stmt] = [ast.Return(py.load("UNSET"))] if returns or jumps else []
        self.parts.append(part := py.function(name, py.parameters([]), [*sharing, *body, *ending]))
        vars(part)[IS_PART] = True
        if not ending:
            return [ast.Expr(py.call(name))]
        outcome = py.load(self.names.fresh("outcome"))
        calling = [py.assign(outcome.id, py.call(name))]
        for jump in dict.fromkeys(jumps):
            calling.append(py.when(py.compare(outcome, ast.Is(), py.load(_JUMPS[jump])), [jump()], []))
        if returns:
            calling.append(py.when(py.compare(outcome, ast.IsNot(), py.load("UNSET")), [ast.Return(outcome)], []))
        return calling


def _bodies(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The statements directly inside this one that belong to the same function."""
    match statement:
        case ast.If():
            return [statement.body, statement.orelse]
        case ast.For() | ast.While():
            return [statement.body]
        case ast.Try():
            return [statement.body, statement.finalbody]
    return []


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    pending = body[::-1]
    while pending:
        yield (statement := pending.pop())
        pending += [each for inner in _bodies(statement) for each in inner][::-1]


def _returning_jumps(body: list[ast.stmt]) -> list[type[ast.stmt]]:
    """Replaces each `continue` and `break` of a loop that stays outside the part, and gives their kinds."""
    found = []
    for position, statement in enumerate(body):
        if type(statement) in _JUMPS:
            found.append(type(statement))
            body[position] = ast.Return(py.load(_JUMPS[type(statement)]))
        elif not isinstance(statement, _LOOPS):
            for inner in _bodies(statement):
                found += _returning_jumps(inner)
    return found


def _assigned_by(statement: ast.stmt) -> list[str]:
    """A name that `:=` binds in a test counts too, since a branch may use it."""
    if isinstance(statement, ast.FunctionDef):
        return [statement.name]
    names = []
    pending = [each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.expr)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif not isinstance(node, ast.Lambda):
            pending += [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    return names

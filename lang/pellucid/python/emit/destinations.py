"""Where the value of an expression goes.

Pellucid's `if` and `case` are expressions and Python's are statements. So code is written towards a destination, and
each branch ends by delivering its value there.
"""

import ast
from dataclasses import dataclass

from pellucid.python.emit import python as py


class Destination:
    def deliver(self, value: ast.expr) -> list[ast.stmt]:
        raise NotImplementedError

    def delivered(self, statements: list[ast.stmt]) -> ast.expr | None:
        """The value that the statements deliver, if that is all they do."""
        return None


class Return(Destination):
    """Control does not come back, so what follows a branch needs no `else`."""

    def deliver(self, value: ast.expr) -> list[ast.stmt]:
        return [ast.Return(value)]

    def delivered(self, statements: list[ast.stmt]) -> ast.expr | None:
        match statements:
            case [ast.Return(value=value)]:
                return value
        return None


@dataclass
class Assign(Destination):
    target: ast.Name

    def deliver(self, value: ast.expr) -> list[ast.stmt]:
        return [ast.Assign([self.target], value)]

    def delivered(self, statements: list[ast.stmt]) -> ast.expr | None:
        match statements:
            case [ast.Assign(targets=[target], value=value)] if target is self.target:
                return value
        return None


class Discard(Destination):
    def deliver(self, value: ast.expr) -> list[ast.stmt]:
        return [] if py.is_atom(value) else [ast.Expr(value)]

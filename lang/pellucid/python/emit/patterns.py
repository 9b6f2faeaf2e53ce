"""A pattern as Python: a flat run of tests, and then the parts that its variables name."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field

from pellucid import ir
from pellucid.python.emit import python as py
from pellucid.python.emit.unit import Unit
from pellucid.syntax.characters import Char

# A part further in than this is given a name, so that the code for a deep pattern stays linear in size.
_LONGEST_PATH = 4


@dataclass
class Fitting:
    """`shortcuts` are the assignments inside `tests`, for a pattern that is known to fit and is not tested."""

    tests: list[ast.expr] = field(default_factory=list)
    shortcuts: list[ast.stmt] = field(default_factory=list)
    bindings: list[tuple[ir.Local | ir.Global, ast.expr]] = field(default_factory=list)


def part(unit: Unit, whole: ast.expr, variant: ir.Variant | None, position: int) -> ast.expr:
    if variant is None:
        return ast.Subscript(whole, ast.Constant(position), py.LOAD)
    return ast.Attribute(whole, unit.attributes(variant)[position], py.LOAD)


def fit(unit: Unit, pattern: ir.Pattern, subject: ast.expr, claim: Callable[[str], str]) -> Fitting:
    """The subject is an atom, or a tuple of atoms, which is taken apart without being built."""
    fitting = Fitting()
    pending = [(pattern, subject, 0)]
    while pending:
        pattern, path, length = pending.pop()
        if length > _LONGEST_PATH and isinstance(pattern, (ir.IsVariant, ir.IsTuple)):
            name = claim("part")
            fitting.shortcuts.append(py.assign(name, path))
            fitting.tests.append(py.compare(ast.NamedExpr(py.store(name), path), ast.IsNot(), py.load("UNSET")))
            path, length = py.load(name), 0
        parts: list[tuple[ir.Pattern, ast.expr]] = []
        match pattern:
            case ir.Bind(name=bound) if bound is not None:
                fitting.bindings.append((bound, path))
            case ir.IsConstant(value=bool(truth)):
                fitting.tests.append(path if truth else py.negation(path))
            case ir.IsConstant(value=value):
                fitting.tests.append(
                    py.compare(path, ast.Eq(), ast.Constant(str(value) if type(value) is Char else value))
                )
            case ir.IsTuple(items=items) if isinstance(path, ast.Tuple):
                parts = list(zip(items, path.elts, strict=True))
            case ir.IsTuple(items=items):
                parts = [(item, part(unit, path, None, position)) for position, item in enumerate(items)]
            case ir.IsVariant(variant=variant, fields=fields, only=only):
                if not only:
                    identity = py.call("type", path) if variant.fields else path
                    fitting.tests.append(py.compare(identity, ast.Is(), py.load(unit.outers[variant])))
                parts = [(item, part(unit, path, variant, position)) for position, item in enumerate(fields)]
        if isinstance(pattern, (ir.IsVariant, ir.IsTuple)) and pattern.order:
            parts = [parts[position] for position in pattern.order]
        pending += [(inner, inner_path, length + 1) for inner, inner_path in reversed(parts)]
    return fitting

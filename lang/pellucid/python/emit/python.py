"""Small builders for Python's syntax tree, including the operators that primitives become."""

import ast
from collections.abc import Sequence
from copy import copy

LOAD, STORE = ast.Load(), ast.Store()

_ARITHMETIC: dict[str, ast.operator] = {
    **dict.fromkeys(("add", "fadd", "concat"), ast.Add()),
    **dict.fromkeys(("sub", "fsub"), ast.Sub()),
    **dict.fromkeys(("mul", "fmul"), ast.Mult()),
    "div": ast.FloorDiv(),
    "fdiv": ast.Div(),
    "mod": ast.Mod(),
}
_COMPARISONS: dict[str, ast.cmpop] = {
    **dict.fromkeys(("eq", "feq", "seq"), ast.Eq()),
    **dict.fromkeys(("ne", "fne", "sne"), ast.NotEq()),
    **dict.fromkeys(("lt", "flt", "slt"), ast.Lt()),
    **dict.fromkeys(("gt", "fgt", "sgt"), ast.Gt()),
    **dict.fromkeys(("le", "fle", "sle"), ast.LtE()),
    **dict.fromkeys(("ge", "fge", "sge"), ast.GtE()),
}
_PREFIXES: dict[str, ast.unaryop] = {"neg": ast.USub(), "fneg": ast.USub(), "bnot": ast.Not()}
OPERATORS = frozenset([*_ARITHMETIC, *_COMPARISONS, *_PREFIXES])


def operation(builtin: str, operands: list[ast.expr]) -> ast.expr:
    if builtin in _ARITHMETIC:
        return ast.BinOp(operands[0], _ARITHMETIC[builtin], operands[1])
    if builtin in _COMPARISONS:
        return compare(operands[0], _COMPARISONS[builtin], operands[1])
    return ast.UnaryOp(_PREFIXES[builtin], operands[0])


def load(name: str) -> ast.Name:
    return ast.Name(name, LOAD)


def changing(name: str) -> ast.Name:
    """A read of a variable that may be assigned, and so is no atom."""
    node = load(name)
    vars(node)["changes"] = True
    return node


def as_target(place: ast.expr) -> ast.expr:
    target = copy(place)
    vars(target)["ctx"] = STORE
    return target


def store(name: str) -> ast.Name:
    return ast.Name(name, STORE)


def attribute(target: ast.expr, name: str) -> ast.expr:
    return ast.Attribute(target, name, LOAD)


def call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(load(function), list(arguments), [])


def compare(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [operator], [right])


def negation(operand: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), operand)


def conjunction(tests: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(ast.And(), tests) if len(tests) > 1 else tests[0]


def is_constant(node: ast.expr, value: bool | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is value


def is_atom(node: ast.expr) -> bool:
    """Whether it is free to evaluate, and gives the same value later in the statement."""
    return isinstance(node, (ast.Name, ast.Constant)) and not hasattr(node, "changes")


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([store(name)], value)


def when(test: ast.expr, then: list[ast.stmt], otherwise: list[ast.stmt]) -> ast.stmt:
    return ast.If(test, then or [ast.Pass()], otherwise)


def parameters(positional: Sequence[str], optional: dict[str, ast.expr] | None = None) -> ast.arguments:
    """The `optional` ones are keyword-only, and are given with their defaults."""
    optional = optional or {}
    keywords = [ast.arg(name) for name in optional]
    return ast.arguments([], [ast.arg(name) for name in positional], None, keywords, list(optional.values()), None, [])


def function(name: str, signature: ast.arguments, body: list[ast.stmt]) -> ast.stmt:
    # Parsing supplies whichever further fields this version of Python requires.
    node = ast.parse("def f(): pass").body[0]
    assert isinstance(node, ast.FunctionDef)
    node.name, node.args, node.body = name, signature, body
    del node.lineno
    return node


def data_class(name: str, attributes: list[str]) -> ast.stmt:
    lines = [f"class {name}(Data):", f"    __slots__ = {tuple(attributes)!r}"]
    if attributes:
        lines.append(f"    def __init__(self, {', '.join(attributes)}):")
        lines += [f"        self.{each} = {each}" for each in attributes]
    else:
        lines.insert(0, "@singleton")
    node = ast.parse("\n".join(lines)).body[0]
    for part in ast.walk(node):
        vars(part).pop("lineno", None)
    return node

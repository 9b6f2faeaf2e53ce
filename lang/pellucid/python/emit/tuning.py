"""Two savings that Python's own compiler does not make. Neither changes what the code does.

They are made only in the edition that runs untraced. What is read, and what is traced, keeps every name.
"""

import ast
from collections import defaultdict
from collections.abc import Sequence

# Set on an assignment that can go, and on the one use of its variable, to the expression that takes its place.
SPARE, INSTEAD = "spare", "instead"


def read_in_place(bindings: Sequence[ast.stmt], body: Sequence[ast.stmt]) -> None:
    """An arm that only chooses how to leave need not store a field that it uses once. Data never changes."""
    if not bindings or not _only_leaves(body):
        return
    uses: dict[str, list[ast.Name]] = defaultdict(list)
    for node in [node for statement in body for node in ast.walk(statement)]:
        # Both editions of a closure have to capture the same variables.
        if isinstance(node, ast.Lambda):
            return
        if isinstance(node, ast.Name):
            uses[node.id].append(node)
    for binding in bindings:
        assert isinstance(binding, ast.Assign) and isinstance(target := binding.targets[0], ast.Name)
        if len(uses[target.id]) == 1:
            vars(binding)[SPARE], vars(uses[target.id][0])[INSTEAD] = True, binding.value


def _only_leaves(body: Sequence[ast.stmt]) -> bool:
    """Every path returns or starts a loop's next turn, and assigns nothing until its last step."""
    match body:
        case [ast.Return()] | [ast.Assign(), ast.Continue()]:
            return True
        case [ast.If(body=then, orelse=[]), *rest]:
            return _only_leaves(then) and _only_leaves(rest)
    return False


def tuned(node: ast.AST) -> ast.AST:
    """Python 3.11 takes `table.read(x)` for a method call, which is slow when `read` is a field.

    Behind a test that the compiler folds away, it is read as the field that it is.
    """
    if type(node) is ast.Call and type(node.func) is ast.Attribute:
        field = ast.IfExp(ast.Constant(True), node.func, ast.Constant(None))
        call = ast.Call(field, node.args, node.keywords)
        vars(call).update(vars(node) | {"func": field})
        return call
    return getattr(node, INSTEAD, node)

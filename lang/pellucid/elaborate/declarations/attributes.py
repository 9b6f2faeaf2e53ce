"""The `@` words above a declaration."""

from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import AttributeArguments, BadAttribute
from pellucid.elaborate.names import require_distinct
from pellucid.syntax import tree

_TAKES = {"derive": "the classes to derive", "extern": "one Python name, such as `math.sqrt`", "builtin": "one name"}


def attributes_of(node: tree.Declaration, what: str, *allowed: str) -> dict[str, tree.Attribute]:
    """By name. `what` says what kind of declaration the node is."""
    require_distinct(tree.Name(each.span, f"@{each.name}") for each in node.attributes)
    for each in node.attributes:
        if each.name not in allowed:
            raise Failure(BadAttribute(each.span, each.name, what, tuple(f"@{name}" for name in allowed)))
        count = len(each.arguments)
        if bool(count) != (each.name in _TAKES) or (count > 1 and each.name != "derive"):
            raise Failure(AttributeArguments(each.span, each.name, _TAKES.get(each.name, "no arguments")))
    return {each.name: each for each in node.attributes}

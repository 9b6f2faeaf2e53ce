"""What a text declares, told from its syntax alone."""

from pellucid.ide.answers import Heading
from pellucid.session.entries import introduced_by
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_tolerantly
from pellucid.syntax.walking import children

_KINDS: dict[type, str] = {
    tree.TypeDeclaration: "type",
    tree.RecordDeclaration: "record",
    tree.Class: "class",
    tree.Constraint: "constraint",
    tree.Protocol: "protocol",
    tree.Constructor: "constructor",
    tree.Def: "function",
    tree.Parameter: "field",
}


def outline(source: Source) -> list[Heading]:
    return [heading for item in parse_tolerantly(source).items for heading in _headings(item)]


def _headings(node: tree.Node, *, is_member: bool = False) -> list[Heading]:
    if isinstance(node, tree.Mutual):
        return [heading for member in node.members for heading in _headings(member)]
    if isinstance(node, tree.Let):
        return [Heading(name.text, "variable", name.span, node.span) for name in introduced_by([node])]
    parts = [each for each in children(node) if isinstance(each, tree.Declaration)]
    fields = node.fields if isinstance(node, tree.RecordDeclaration) else []
    members = tuple(heading for part in [*fields, *parts] for heading in _headings(part, is_member=True))
    if isinstance(node, tree.Instance):
        return [Heading(node.head.span.text, "instance", node.head.span, node.span, members)]
    name, kind = getattr(node, "name", None), _KINDS.get(type(node))
    if not (kind and name and name.text):
        return []
    if isinstance(node, tree.Def):
        kind = "method" if is_member else "constant" if node.parameters is None else kind
    return [Heading(name.text, kind, name.span, node.span, members)]

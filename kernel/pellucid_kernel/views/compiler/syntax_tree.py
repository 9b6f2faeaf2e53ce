"""A program as the parser read it. The view walks the nodes' own fields, so it follows the tree as that grows."""

import json
from collections.abc import Sequence
from dataclasses import fields

from pellucid.diagnostics import counted
from pellucid.syntax import tree
from pellucid_kernel.views import document as doc

_DEEPEST = 24
_NOT_SYNTAX = ("span", "fingerprint", "taken")
_UNREMARKABLE: tuple[object, ...] = (None, False, "", [], "explicit", "value")
_SHOWN_SOURCE = 48


def syntax_tree_view(items: Sequence[tree.Item]) -> doc.Block:
    nodes = [_node("", item, 0, isinstance(item, tree.Declaration)) for item in items]
    return doc.Card("Syntax tree", doc.line(doc.Quiet(counted(len(items), "item"))), nodes)


def _node(label: str, node: tree.Node, depth: int, in_declaration: bool) -> doc.Block:
    head: list[doc.Inline] = [doc.Quiet(label and f"{label}:"), doc.Badge(type(node).__name__, _tone(node))]
    if isinstance(node, tree.Constant | tree.ConstantPattern):
        return doc.line(*head, doc.Code(node.span.text))
    if depth == _DEEPEST:
        return doc.line(*head, doc.Quiet(f"… the tree of {counted(len(node.span.text), 'character')} is left out"))
    if isinstance(node, tree.Def) and node.parameters is None and node.result and not (node.body or node.attributes):
        # `eq : a -> a -> Bool` defines nothing, and what follows its colon is its whole type.
        head = [head[0], doc.Badge("Signature", "info"), doc.Code(node.name.text, "keyword")]
        return doc.Tree(doc.line(*head), [_node("type", node.result, depth + 1, in_declaration)])
    if isinstance(node, tree.Parameter) and node.type and node.span == node.type.span and node.mode == "value":
        # The left of `a -> Bool` names nothing: it is only a type.
        return _node(label, node.type, depth, in_declaration)
    children: list[doc.Block] = []
    for field in fields(node):
        value = getattr(node, field.name)
        if field.name in _NOT_SYNTAX or (field.name not in ("text", "name") and value in _UNREMARKABLE):
            continue
        if field.name in ("text", "name", "operator"):
            head.append(doc.Code(value.text if isinstance(value, tree.Name) else value or "", "keyword"))
        else:
            children.append(_value(field.name, value, depth + 1, in_declaration))
    if children and in_declaration and _fits(node):
        # Within a declaration a small part reads best as its source, with its own tree a click away.
        return doc.Folded(doc.line(*head[:2], doc.Code(node.span.text)), doc.Stack(children))
    return doc.Tree(doc.line(*head), children)


def _value(label: str, value: object, depth: int, in_declaration: bool) -> doc.Block:
    match value:
        case tree.Node():
            return _node(label, value, depth, in_declaration)
        case (tree.Name(text=name), tree.Node() as named) if isinstance(value, tuple):
            return _node(name, named, depth, in_declaration)
        case [tree.Node() as only]:
            return _node(label, only, depth, in_declaration)
        case [*items]:
            return doc.Tree(
                doc.line(doc.Quiet(f"{label or 'pair'}:")), [_value("", item, depth, in_declaration) for item in items]
            )
        case _:
            return doc.line(doc.Quiet(f"{label}:"), doc.Code(json.dumps(value, ensure_ascii=False)))


def _fits(node: tree.Node) -> bool:
    if isinstance(node, tree.Declaration | tree.Block):
        return False
    return node.span.end - node.span.start <= _SHOWN_SOURCE and "\n" not in node.span.text


def _tone(node: tree.Node) -> doc.Tone:
    return "info" if isinstance(node, tree.Declaration) else "neutral"

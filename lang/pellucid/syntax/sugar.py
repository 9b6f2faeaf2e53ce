"""What the parser rearranges: patterns in place of parameters, and statements that govern the rest of a block."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pellucid.source import Span
from pellucid.syntax import cover, errors, tree
from pellucid.syntax.cover import Cover, Group, Typed
from pellucid.syntax.mistakes import refuse
from pellucid.syntax.walking import descendants


@dataclass(slots=True)
class Binding:
    """`pattern <- action`, before the rest of its block has been read."""

    span: Span
    pattern: Cover
    action: tree.Expr


def function(header: Group, body: tree.Block) -> tuple[list[tree.Parameter], tree.Block]:
    """A pattern becomes a parameter with the pattern's text for a name, which no program can mention or hide."""
    entries, patterns = list[Cover](), dict[tree.Name, tree.Pattern]()
    for entry in header.entries:
        if _is_pattern(binder := entry.subject if isinstance(entry, Typed) else entry):
            text = " ".join(binder.span.text.split())
            text = f"({text})" if text[0].isupper() else text
            name = tree.Name(binder.span, text + "'" * sum(each.text.startswith(text) for each in patterns))
            patterns[name] = cover.pattern(binder)
            entry = replace(entry, subject=name) if isinstance(entry, Typed) else name
        entries.append(entry)
    parameters = cover.parameters(replace(header, entries=entries))
    for name, pattern in reversed(patterns.items()):
        earlier = [part for each in patterns.values() if each.span.end <= name.span.start for part in descendants(each)]
        taken = {each.name: each.span for each in earlier if isinstance(each, tree.NamePattern)}
        taken |= {each.name.text: each.name.span for each in parameters if each.name}
        span = pattern.span.to(body.span)
        body = tree.Block(span, [tree.Unpacking(span, name, tree.Branch(span, pattern, None, body), taken)])
    return parameters, body


def _is_pattern(binder: Cover) -> bool:
    """`List(Int)` is a type whose parameter has no name, and a literal could always fail."""
    if isinstance(binder, tree.Call):
        constructor = binder.function.name if isinstance(binder.function, tree.Field) else binder.function
        return isinstance(constructor, tree.Name) and not constructor.text[:1].isupper()
    return isinstance(binder, tree.Record) or (isinstance(binder, Group) and binder.opener == "(")


Step = tree.Statement | tree.Declaration | Binding


def block(span: Span, steps: Sequence[Step]) -> tree.Block:
    """A `<-` and a `def` each take the statements after them, and so end their block."""
    later: list[tree.Statement] = []
    for step in reversed(steps):
        if isinstance(step, Binding | tree.Declaration):
            extent = later[-1].span.to(span) if later else step.span._replace(start=step.span.end)
            later = [_governing(step, tree.Block(extent, later[::-1]))]
        else:
            later.append(_as_jump(step))
    return tree.Block(span, later[::-1])


def _governing(step: Binding | tree.Declaration, rest: tree.Block) -> tree.Expr:
    span = step.span.to(rest.span)
    if not isinstance(step, Binding):
        assert isinstance(step, tree.Def)
        return tree.LocalDef(span, step, rest)
    binder = step.pattern
    if isinstance(binder, Group) and len(binder.entries) == 1 and isinstance(binder.entries[0], Typed):
        binder = binder.entries[0]
    elif not isinstance(binder, tree.Name | tree.Wildcard) and not _is_pattern(binder):
        if isinstance(binder, tree.Expr) and not isinstance(binder, tree.Constant | tree.Field):
            return refuse(errors.NotAPattern(binder.span), span)
        binder = Group(binder.span, "(", [binder])
    parameters, body = function(Group(binder.span, "(", [binder]), rest)
    return tree.Bind(span, step.action, tree.Lambda(span, None, parameters, body))


def _as_jump(statement: tree.Statement) -> tree.Statement:
    first = statement
    while isinstance(first, tree.Binary | tree.Call | tree.Field | tree.Index | tree.Try):
        first = _leftmost(first)
    if not isinstance(first, tree.Name) or first.span.start != statement.span.start:
        return statement
    assert isinstance(statement, tree.Expr)
    match first.text:
        case "return":
            return tree.Jump(statement.span, "return", None, statement)
        case "break" | "continue" as kind if first is statement:
            return tree.Jump(statement.span, kind, None, statement)
    return statement


def _leftmost(node: tree.Binary | tree.Call | tree.Field | tree.Index | tree.Try) -> tree.Expr:
    match node:
        case tree.Binary(left=part) | tree.Call(function=part) | tree.Try(operand=part):
            return part
    return node.target

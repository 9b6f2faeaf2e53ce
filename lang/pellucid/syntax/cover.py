"""Deciding what bracketed text means.

`(x : Int)` is an ascription until a `->` turns out to follow it, and `pair(a, b)` is a call until a `=` does. So
the grammar reads all such text in one form that covers every meaning, and the rule that uses the text picks the
meaning here: an expression, arguments, parameters or a pattern.
"""

from dataclasses import dataclass

from pellucid.source import Span
from pellucid.syntax import errors, tree
from pellucid.syntax.mistakes import note, refuse


@dataclass(slots=True)
class Group:
    """Entries between brackets, of which `opener` is the first."""

    span: Span
    opener: str
    entries: list["Cover"]


@dataclass(slots=True)
class Adjacent:
    """`[a] [b]`: several constraints, or an element of a list."""

    span: Span
    groups: list[Group]


@dataclass(slots=True)
class Annotation:
    """`: T`. Its span includes any parentheses around the type, which the type's own does not."""

    span: Span
    type: tree.Expr


@dataclass(slots=True)
class Typed:
    """`x : T`, or `0 x : T`."""

    span: Span
    subject: "Cover"
    type: tree.Expr | None
    erased: bool = False


@dataclass(slots=True)
class Named:
    """`a = T`."""

    span: Span
    name: "Cover"
    value: "Cover"


Cover = tree.Expr | Group | Adjacent | Typed | Named

_PLICITY: dict[str, tree.Plicity] = {"(": "explicit", "{": "implicit", "[": "instance"}
_BY_NAME = "arguments go in order, and only an implicit one is given by name, as in `f({a = Int}, x)`"


def expression(cover: Cover) -> tree.Expr:
    if isinstance(cover, tree.Expr):
        return cover
    match cover:
        case Group(opener="("):
            items = [_ascription(entry) for entry in cover.entries]
            if len(items) == 1 and isinstance(items[0], tree.Ascription) and isinstance(cover.entries[0], Typed):
                items[0].span = cover.span
            return items[0] if len(items) == 1 else tree.Tuple(cover.span, items)
        case Group(opener="["):
            return tree.List(cover.span, [expression(entry) for entry in cover.entries])
        case Adjacent(groups=[first, *subscripts]):
            target = expression(first)
            for subscript in subscripts:
                target = index(target, subscript)
            return target
        case Typed(erased=True):
            form, advice = "an erased parameter", "if these are two values, put a comma between them"
        case Typed():
            form, advice = "a type after `:`", "to state the type of a value, put both in parentheses: `(x : Int)`"
        case Named():
            form, advice = "`=`", f"`==` compares; {_BY_NAME}"
        case _:
            form = "`{ … }`"
            advice = "braces hold implicit arguments; a record is `%Point{x: 1}`, and a block is `do … end`"
    return refuse(errors.Misplaced(cover.span, form, advice))


def _ascription(entry: Cover) -> tree.Expr:
    if isinstance(entry, Typed) and entry.type and not entry.erased:
        return tree.Ascription(entry.span, expression(entry.subject), entry.type)
    return expression(entry)


def index(target: Cover, subscript: Group) -> tree.Expr:
    span = target.span.to(subscript.span)
    if len(subscript.entries) != 1:
        return refuse(errors.Unexpected(subscript.span, "one index", str(len(subscript.entries) or "none")), span)
    return tree.Index(span, expression(target), expression(subscript.entries[0]))


def call(function: Cover, arguments: Group) -> tree.Call:
    result = tree.Call(function.span.to(arguments.span), expression(function), [])
    for entry in arguments.entries:
        if isinstance(entry, Group) and entry.opener == "{":
            for each in entry.entries:
                if not isinstance(each, Named):
                    mistake = errors.Unexpected(each.span, "`name = value`", "something else", _BY_NAME)
                    result.arguments.append(refuse(mistake))
                elif label := name(each.name):
                    result.named.append((label, expression(each.value)))
        else:
            result.arguments.append(expression(entry))
    return result


def name(cover: Cover) -> tree.Name | None:
    if isinstance(cover, tree.Name):
        return cover
    note(errors.Unexpected(cover.span, "a name", "something else"))
    return None


def names(group: Group) -> list[tree.Name]:
    return [found for entry in group.entries if (found := name(entry))]


def parameters(cover: Cover, *, bare_is_type: bool = False) -> list[tree.Parameter]:
    """The parameters in a pair of brackets. A bare `a` is a name in `fn(a)`, but a type in `(a) -> b`."""
    found: list[tree.Parameter] = []
    for entry in cover.entries if isinstance(cover, Group) and cover.opener == "(" else [cover]:
        if isinstance(entry, Adjacent) or (isinstance(entry, Group) and entry.opener != "("):
            for group in entry.groups if isinstance(entry, Adjacent) else [entry]:
                if not group.entries:
                    found.append(tree.Parameter(group.span, None, refuse(errors.NotAParameter(group.span))))
                for each in group.entries:
                    found.append(parameter(each, _PLICITY[group.opener], bare_is_type=group.opener == "["))
                if len(group.entries) == 1:
                    found[-1].span = group.span
        else:
            found.append(parameter(entry, bare_is_type=bare_is_type))
    return found


def parameter(entry: Cover, plicity: tree.Plicity = "explicit", *, bare_is_type: bool = False) -> tree.Parameter:
    result = tree.Parameter(entry.span, None, None, plicity)
    binder: Cover | None = entry
    if isinstance(entry, Typed):
        binder, result.type, result.erased = entry.subject, entry.type, entry.erased
    elif bare_is_type:
        binder, result.type = None, expression(entry)
    elif isinstance(entry, tree.Borrow):
        binder, result.mode = entry.operand, entry.mode
    if isinstance(result.type, tree.Borrow):
        result.mode, result.type = result.type.mode, result.type.operand
    if isinstance(binder, tree.Name):
        result.name = binder
    elif isinstance(binder, tree.Borrow):
        advice = f"it belongs with the type, as in `x : {binder.mode}{'T' if binder.mode == '&' else ' T'}`"
        result.type = refuse(errors.Misplaced(binder.span, f"`{binder.mode}`", advice))
    elif binder is not None and not isinstance(binder, tree.Wildcard):
        result.type = refuse(errors.NotAParameter(entry.span))
    return result


def pattern(cover: Cover) -> tree.Pattern:
    found = expression(cover)
    span = found.span
    match found:
        case tree.Error():
            return tree.ErrorPattern(span)
        case tree.Wildcard():
            return tree.WildcardPattern(span)
        case tree.Name():
            return tree.NamePattern(span, found.text)
        case tree.Constant():
            return tree.ConstantPattern(span, found.value)
        case tree.Tuple():
            return tree.TuplePattern(span, [pattern(item) for item in found.items])
        case tree.List():
            return tree.ListPattern(span, [pattern(item) for item in found.items])
        case tree.Alternatives():
            return tree.AlternativesPattern(span, [pattern(item) for item in found.items])
        case tree.Record():
            return tree.RecordPattern(span, found.type, _field_patterns(found.fields))
        case tree.Field() if _is_path(found):
            return tree.ConstructorPattern(span, found, [], [])
        case tree.Call(function=tree.Name() | tree.Field() as constructor) if _is_path(constructor):
            arguments = [pattern(argument) for argument in found.arguments]
            return tree.ConstructorPattern(span, constructor, arguments, _field_patterns(found.named))
    note(errors.NotAPattern(span))
    return tree.ErrorPattern(span)


def _field_patterns(fields: list[tuple[tree.Name, tree.Expr]]) -> list[tuple[tree.Name, tree.Pattern]]:
    return [(label, pattern(value)) for label, value in fields]


def _is_path(found: tree.Expr) -> bool:
    while isinstance(found, tree.Field):
        found = found.target
    return isinstance(found, tree.Name)

"""Building the tree of declarations: the rest of the rules of `grammar.lark`, in the manner of `expressions`."""

import re
from dataclasses import dataclass
from itertools import pairwise

from pellucid.diagnostics import Failure
from pellucid.source import Span
from pellucid.syntax import cover, errors, tree
from pellucid.syntax.expressions import ExpressionBuilder, Parts, extent, name_of, nodes, qualified, statement
from pellucid.syntax.lexer import Token

_BEFORE_DECLARATION = re.compile(r"[\s\ufeff=|]*")
_COMMENT_LINE = re.compile(r"[\s\ufeff]*# ?(.*)")


@dataclass(slots=True)
class _Constructors:
    span: Span
    items: list[tree.Constructor]


@dataclass(slots=True)
class _Members:
    """The body of a declaration, where `x : T` may be a field or the signature of a method."""

    span: Span
    items: list[tree.Def | cover.Typed]

    def definitions(self) -> list[tree.Def]:
        return [item for item in self.items if isinstance(item, tree.Def)]

    def fields(self) -> list[tree.Parameter]:
        return [_field(item) for item in self.items if isinstance(item, cover.Typed)]

    def methods(self) -> list[tree.Def]:
        """For a body in which every method is written with `def`."""
        for item in self.items:
            if isinstance(item, cover.Typed):
                raise Failure(errors.Misplaced(item.span, "a field or signature", "define a method with `def`"))
        return self.definitions()

    def signatures(self) -> list[tree.Def]:
        return [item if isinstance(item, tree.Def) else _signature(item) for item in self.items]


def _field(item: cover.Typed) -> tree.Parameter:
    if item.type is None:
        raise Failure(errors.Unexpected(item.span, "a field with its type", "only a name"))
    return tree.Parameter(item.span, cover.name(item.subject), item.type, erased=item.erased)


def _signature(item: cover.Typed) -> tree.Def:
    if item.erased:
        raise Failure(errors.Misplaced(item.span, "`0`", "only a parameter or a field can be erased"))
    return tree.Def(item.span, cover.name(item.subject), None, item.type, None, documentation=_documentation(item.span))


def _documentation(span: Span) -> str:
    """The comment lines directly above something that starts its line."""
    line, column = span.source.position(span.start)
    lines = span.source.lines
    comments: list[str] = []
    if _BEFORE_DECLARATION.fullmatch(lines[line - 1], 0, column - 1):
        while (line := line - 1) and (comment := _COMMENT_LINE.match(lines[line - 1])):
            comments.append(comment[1].rstrip())
    return "\n".join(reversed(comments))


def _capitalised(name: tree.Name, what: str) -> tree.Name:
    """A script without capitals may name anything."""
    if name.text[0].islower():
        raise Failure(errors.WrongCase(name.span, what, name.text))
    return name


def _heading(parts: Parts) -> tuple[tree.Name, list[tree.Parameter]]:
    keyword, name, header = parts[:3]
    return _capitalised(name_of(name), keyword.text), cover.parameters(header) if header else []


def _dotted(path: list[tree.Name]) -> tree.Name:
    return tree.Name(extent(path), ".".join([name.text for name in path]))


def _opened(option: Token, value: cover.Cover) -> bool | list[tree.Name]:
    match option.text, value:
        case "open", tree.Name(text="true" | "false" as flag):
            return flag == "true"
        case "open", cover.Group(opener="[", entries=entries):
            return [cover.name(entry) for entry in entries]
    raise Failure(errors.BadImportOption(option.span.to(value.span)))


class Builder(ExpressionBuilder):
    def program(self, parts: Parts) -> list[tree.Item]:
        items = [part if isinstance(part, tree.Declaration) else statement(part) for part in parts[::2]]
        for item, following in pairwise(items):
            if isinstance(following, tree.Block) and isinstance(item, tree.Def) and not (item.body or item.attributes):
                raise Failure(errors.DetachedDo(following.span._replace(end=following.span.start + len("do"))))
        return items

    def declaration(self, parts: Parts) -> tree.Declaration:
        declaration: tree.Declaration = parts[-1]
        declaration.attributes = parts[:-1]
        comments = dict.fromkeys([_documentation(part.span) for part in parts])
        declaration.documentation = "\n".join(filter(None, comments))
        declaration.span = extent(parts)
        return declaration

    def attribute(self, parts: Parts) -> tree.Attribute:
        arguments = [_dotted(path) for path in nodes(parts)]
        return tree.Attribute(extent([parts[0], *arguments]), parts[0].text[1:], arguments)

    def definition(self, parts: Parts) -> tree.Def:
        _, name, header, result, body = parts
        return tree.Def(extent(parts), name_of(name), header and cover.parameters(header), result and result.type, body)

    def data_type(self, parts: Parts) -> tree.TypeDeclaration:
        constructors = parts[3].items if parts[3] else []
        return tree.TypeDeclaration(
            extent(parts), *_heading(parts), constructors, parts[4].methods() if parts[4] else []
        )

    def constructors(self, parts: Parts) -> _Constructors:
        return _Constructors(extent(parts), nodes(parts))

    def constructor(self, parts: Parts) -> tree.Constructor:
        name, fields, result = parts
        if name.text[0].isupper():
            raise Failure(errors.WrongCase(name.span, "constructor", name.text))
        fields = cover.parameters(fields, bare_is_type=True) if fields else []
        documentation = _documentation(name.span)
        return tree.Constructor(
            extent(parts), name_of(name), fields, result and result.type, documentation=documentation
        )

    def record(self, parts: Parts) -> tree.RecordDeclaration:
        return tree.RecordDeclaration(extent(parts), *_heading(parts), parts[3].fields(), parts[3].definitions())

    def type_class(self, parts: Parts) -> tree.Class:
        superclasses = [cover.expression(entry) for group in parts[3] for entry in group.entries]
        return tree.Class(extent(parts), *_heading(parts), superclasses, parts[4].signatures())

    def instance(self, parts: Parts) -> tree.Instance:
        _, path, arguments, groups, members = parts
        context = [parameter for group in groups for parameter in cover.parameters(group)]
        return tree.Instance(extent(parts), cover.call(qualified(path), arguments), context, members.methods())

    def context(self, parts: Parts) -> list[cover.Group]:
        return parts

    def protocol(self, parts: Parts) -> tree.Protocol:
        return tree.Protocol(extent(parts), *_heading(parts), parts[3].signatures())

    def constraint(self, parts: Parts) -> tree.Constraint:
        return tree.Constraint(extent(parts), *_heading(parts), parts[3].signatures(), [])

    def composition(self, parts: Parts) -> tree.Constraint:
        return tree.Constraint(extent(parts), *_heading(parts), [], nodes(parts[3:]))

    def component(self, parts: Parts) -> tree.Expr:
        path, arguments = parts
        return cover.call(qualified(path), arguments) if arguments else qualified(path)

    def members(self, parts: Parts) -> _Members:
        return _Members(extent(parts), nodes(parts))

    def signature(self, parts: Parts) -> cover.Typed:
        return cover.Typed(extent(parts), name_of(parts[0]), parts[1].type)

    def mutual(self, parts: Parts) -> tree.Mutual:
        return tree.Mutual(extent(parts), nodes(parts))

    def module_import(self, parts: Parts) -> tree.Import:
        keyword, path, _, option, _, value = parts
        module = _dotted([_capitalised(name, "module") for name in path])
        return tree.Import(extent([keyword, module, value]), module, _opened(option, value) if option else False)

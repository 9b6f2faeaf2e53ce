"""Building the tree of declarations: the rest of the rules of `grammar.lark`, in the manner of `expressions`."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise

from pellucid.source import Span
from pellucid.syntax import cover, errors, sugar, tree
from pellucid.syntax.expressions import Parts, extent, name_of, nodes, qualified, statement
from pellucid.syntax.lexer import DECLARATION_KEYWORDS, STARTS_DECLARATION, Token, tokenize
from pellucid.syntax.mistakes import note, refuse

_BEFORE_DECLARATION = re.compile(r"[\s\ufeff=|]*")
_COMMENT_LINE = re.compile(r"[\s\ufeff]*# ?(.*)")
_TOKENS_BEFORE_A_NAME = 40


@dataclass(slots=True)
class _Constructors:
    span: Span
    items: list[tree.Constructor]


@dataclass(slots=True)
class _Members:
    """The body of a declaration, where `x : T` may be a field or the signature of a method."""

    span: Span
    items: list[tree.Def | cover.Typed | tree.Error]

    def definitions(self) -> list[tree.Def]:
        return [item for item in self.items if isinstance(item, tree.Def)]

    def fields(self) -> list[tree.Parameter]:
        return [_field(item) for item in self.items if isinstance(item, cover.Typed)]

    def methods(self) -> list[tree.Def]:
        """For a body in which every method is written with `def`."""
        for item in self.items:
            if isinstance(item, cover.Typed):
                note(errors.Misplaced(item.span, "a field or signature", "define a method with `def`"))
        return self.definitions()

    def signatures(self) -> list[tree.Def]:
        readable = [item for item in self.items if not isinstance(item, tree.Error)]
        return [item if isinstance(item, tree.Def) else _signature(item) for item in readable]

    def within(self, whole: tree.Declaration) -> tree.Declaration:
        """Without a member that could not be read, the declaration would seem to lack it."""
        return _unread(whole.span) if any(isinstance(item, tree.Error) for item in self.items) else whole


def _field(item: cover.Typed) -> tree.Parameter:
    type = item.type or refuse(errors.Unexpected(item.span, "a field with its type", "only a name"))
    return tree.Parameter(item.span, cover.name(item.subject), type, erased=item.erased)


def _signature(item: cover.Typed) -> tree.Def:
    if item.erased:
        note(errors.Misplaced(item.span, "`0`", "only a parameter or a field can be erased"))
    assert isinstance(item.subject, tree.Name)
    return tree.Def(item.span, item.subject, None, item.type, None, documentation=_documentation(item.span))


def _unread(span: Span) -> tree.ErrorDeclaration:
    """The name after an instance's keyword is its class's, and not its own."""
    pairs = pairwise(islice(tokenize(*span), _TOKENS_BEFORE_A_NAME))
    keyword, name = next(((one, other) for one, other in pairs if one.kind in DECLARATION_KEYWORDS), (None, None))
    if keyword and name and name.kind == "NAME" and keyword.kind != "instance":
        return tree.ErrorDeclaration(span, name_of(name))
    return tree.ErrorDeclaration(span, tree.Name(span._replace(end=span.start), ""))


def _item(part: tree.Item | cover.Cover) -> tree.Item:
    if isinstance(part, tree.Error) and (first := next(tokenize(*part.span), None)):
        return _unread(part.span) if first.kind in STARTS_DECLARATION else part
    return part if isinstance(part, tree.Declaration) else statement(part)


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
        note(errors.WrongCase(name.span, what, name.text))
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
        case "open", cover.Group(opener="[") as listed:
            return cover.names(listed)
    note(errors.BadImportOption(option.span.to(value.span)))
    return True


class DeclarationBuilder:
    def program(self, parts: Parts) -> list[tree.Item]:
        items = [_item(part) for part in parts[::2]]
        for item, following in list(pairwise(items)):
            if isinstance(following, tree.Block) and isinstance(item, tree.Def) and not (item.body or item.attributes):
                note(errors.DetachedDo(following.span._replace(end=following.span.start + len("do"))))
                item.body, item.span = following, item.span.to(following.span)
                items.remove(following)
        return items

    def declaration(self, parts: Parts) -> tree.Declaration:
        declaration: tree.Declaration = parts[-1]
        declaration.attributes = [] if isinstance(declaration, tree.ErrorDeclaration) else parts[:-1]
        comments = dict.fromkeys([_documentation(part.span) for part in parts])
        declaration.documentation = "\n".join(filter(None, comments))
        declaration.span = extent(parts)
        return declaration

    def attribute(self, parts: Parts) -> tree.Attribute:
        arguments = [_dotted(path) for path in nodes(parts)]
        return tree.Attribute(extent([parts[0], *arguments]), parts[0].text[1:], arguments)

    def definition(self, parts: Parts) -> tree.Def:
        _, name, header, result, body = parts
        if header and body:
            parameters, body = sugar.function(header, body)
        else:
            parameters = header and cover.parameters(header)
        return tree.Def(extent(parts), name_of(name), parameters, result and result.type, body)

    def alias(self, parts: Parts) -> tree.Alias:
        (name, header), type = _heading(parts), cover.expression(parts[4])
        return tree.Alias(extent(parts), name, header or None, None, tree.Block(type.span, [type]))

    def data_type(self, parts: Parts) -> tree.Declaration:
        constructors, members = parts[3].items if parts[3] else [], parts[4] or _Members(parts[0].span, [])
        return members.within(tree.TypeDeclaration(extent(parts), *_heading(parts), constructors, members.methods()))

    def constructors(self, parts: Parts) -> _Constructors:
        return _Constructors(extent(parts), nodes(parts))

    def constructor(self, parts: Parts) -> tree.Constructor:
        name, fields, result = parts
        if name.text[0].isupper():
            note(errors.WrongCase(name.span, "constructor", name.text))
        fields = cover.parameters(fields, bare_is_type=True) if fields else []
        documentation = _documentation(name.span)
        return tree.Constructor(
            extent(parts), name_of(name), fields, result and result.type, documentation=documentation
        )

    def record(self, parts: Parts) -> tree.Declaration:
        members: _Members = parts[3]
        heading = _heading(parts)
        return members.within(tree.RecordDeclaration(extent(parts), *heading, members.fields(), members.definitions()))

    def type_class(self, parts: Parts) -> tree.Declaration:
        members: _Members = parts[5]
        superclasses = [cover.expression(entry) for group in parts[3] for entry in group.entries]
        methods, dependencies = members.signatures(), parts[4] or []
        return members.within(tree.Class(extent(parts), *_heading(parts), superclasses, methods, dependencies))

    def dependencies(self, parts: Parts) -> list[tree.Dependency]:
        return nodes(parts)

    def dependency(self, parts: Parts) -> tree.Dependency:
        return tree.Dependency(extent(parts), cover.names(parts[0]), cover.names(parts[2]))

    def names(self, parts: Parts) -> cover.Group:
        if isinstance(parts[0], cover.Group):
            return parts[0]
        return cover.Group(extent(parts), "(", [name_of(token) for token in parts])

    def instance(self, parts: Parts) -> tree.Declaration:
        members: _Members = parts[4]
        context = [parameter for group in parts[3] for parameter in cover.parameters(group)]
        head = cover.call(qualified(parts[1]), parts[2])
        return members.within(tree.Instance(extent(parts), head, context, members.methods()))

    def context(self, parts: Parts) -> list[cover.Group]:
        return parts

    def protocol(self, parts: Parts) -> tree.Declaration:
        members: _Members = parts[3]
        return members.within(tree.Protocol(extent(parts), *_heading(parts), members.signatures()))

    def constraint(self, parts: Parts) -> tree.Declaration:
        members: _Members = parts[3]
        return members.within(tree.Constraint(extent(parts), *_heading(parts), members.signatures(), []))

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
        members = [_unread(each.span) if isinstance(each, tree.Error) else each for each in nodes(parts)]
        return tree.Mutual(extent(parts), members)

    def module_import(self, parts: Parts) -> tree.Import:
        keyword, path, _, option, _, value = parts
        module = _dotted([_capitalised(name, "module") for name in path])
        return tree.Import(extent([keyword, module, value]), module, _opened(option, value) if option else False)

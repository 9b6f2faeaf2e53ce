"""Building the tree of expressions and statements.

Each public method is named after a rule of `grammar.lark`, and lark calls it with the parts of that rule as soon
as it has read them. So the tree is built bottom-up, with no recursion, however long a chain of operators is.
"""

from dataclasses import dataclass
from typing import Any

from pellucid.diagnostics import Failure
from pellucid.source import Span
from pellucid.syntax import cover, errors, literals, operators, sugar, tree
from pellucid.syntax.characters import Char
from pellucid.syntax.cover import Cover, expression
from pellucid.syntax.lexer import Token
from pellucid.syntax.mistakes import refuse

Parts = list[Any]
"""Tokens and finished nodes in the order of the rule, with `None` for an optional part that is absent."""


@dataclass(slots=True)
class _Elif:
    span: Span
    parts: Parts


def extent(parts: Parts) -> Span:
    """From the first part to the last that is present."""
    last = len(parts) - 1
    while parts[last] is None:
        last -= 1
    span: Span = parts[0].span.to(parts[last].span)
    return span


def nodes(parts: Parts) -> Parts:
    """The parts without their keywords and punctuation."""
    return [part for part in parts if type(part) is not Token]


def name_of(token: Token) -> tree.Name:
    return tree.Name(token.span, token.text)


def qualified(path: list[tree.Name]) -> tree.Expr:
    result: tree.Expr = path[0]
    for name in path[1:]:
        result = tree.Field(result.span.to(name.span), result, name)
    return result


def statement(part: tree.Statement | Cover) -> tree.Statement:
    return part if isinstance(part, tree.Let | tree.Assign | tree.Assert | tree.Rewrite) else expression(part)


def _block(block: tree.Block | None, opener: Token, closer: Token) -> tree.Block:
    """An empty block has no text of its own, so it takes the place of the words around it."""
    return block or tree.Block(opener.span.to(closer.span), [])


def _unread_block(error: Token) -> tree.Block:
    return tree.Block(error.span, [tree.Error(error.span)])


def _unread_branch(error: Token) -> tree.Branch:
    return tree.Branch(error.span, tree.ErrorPattern(error.span), None, _unread_block(error))


class ExpressionBuilder:
    def lone_expression(self, parts: Parts) -> tree.Expr:
        return expression(parts[0])

    def path(self, parts: Parts) -> list[tree.Name]:
        return [name_of(token) for token in parts[::2]]

    def annotation(self, parts: Parts) -> cover.Annotation:
        return cover.Annotation(extent(parts), expression(parts[1]))

    # Statements

    def block(self, parts: Parts) -> tree.Block | None:
        steps = [part if isinstance(part, sugar.Binding | tree.Def) else statement(part) for part in parts[::2]]
        return sugar.block(extent(parts), steps) if parts else None

    def binding(self, parts: Parts) -> sugar.Binding:
        return sugar.Binding(extent(parts), parts[0], expression(parts[3]))

    def returning(self, parts: Parts) -> tree.Jump:
        return tree.Jump(extent(parts), "return", expression(parts[1]), None)

    def do_block(self, parts: Parts) -> tree.Block:
        return tree.Block(extent(parts), parts[1].statements if parts[1] else [])

    def let(self, parts: Parts) -> tree.Let:
        keyword, target, annotation, *_, last = parts
        mutable = keyword.kind == "mut"
        pattern = tree.ErrorPattern(target.span) if mutable and not cover.name(target) else cover.pattern(target)
        value = tree.Error(last.span) if type(last) is Token else expression(last)
        return tree.Let(extent(parts), pattern, annotation and annotation.type, value, mutable)

    def assign(self, parts: Parts) -> tree.Assign | tree.Error:
        target = expression(parts[0])
        if not isinstance(target, tree.Name | tree.Field | tree.Index):
            return refuse(errors.NotAssignable(target.span), extent(parts))
        return tree.Assign(extent(parts), target, expression(parts[2]))

    def assertion(self, parts: Parts) -> tree.Assert:
        return tree.Assert(extent(parts), expression(parts[1]))

    def rewrite(self, parts: Parts) -> tree.Rewrite:
        return tree.Rewrite(extent(parts), expression(parts[1]))

    # Operators

    def arrow(self, parts: Parts) -> tree.Arrow:
        return tree.Arrow(extent(parts), cover.parameters(parts[0], bare_is_type=True), expression(parts[2]))

    def operation(self, parts: Parts) -> Cover:
        return operators.grouped(parts[0], zip(map(name_of, parts[1::2]), parts[2::2], strict=True))

    def unary(self, parts: Parts) -> tree.Expr:
        operator, operand = parts
        is_number = isinstance(operand, tree.Constant) and operand.span.source.text[operand.span.start].isdigit()
        if operator.kind == "-" and is_number:
            return tree.Constant(extent(parts), -operand.value)
        return tree.Unary(extent(parts), operator.kind, expression(operand))

    def borrow(self, parts: Parts) -> tree.Borrow:
        return tree.Borrow(extent(parts), parts[0].kind, expression(parts[1]))

    def some(self, parts: Parts) -> tree.Some:
        return tree.Some(extent(parts), expression(parts[1]))

    def call(self, parts: Parts) -> tree.Call:
        return cover.call(parts[0], parts[1])

    def field(self, parts: Parts) -> tree.Field:
        return tree.Field(extent(parts), expression(parts[0]), name_of(parts[2]))

    def index(self, parts: Parts) -> Cover:
        target, subscript = parts
        if isinstance(target, cover.Group) and target.opener == "[":
            return cover.Adjacent(extent(parts), parts)
        if isinstance(target, cover.Adjacent):
            target.groups.append(subscript)
            return cover.Adjacent(extent(parts), target.groups)
        return cover.index(target, subscript)

    def attempt(self, parts: Parts) -> tree.Try:
        return tree.Try(extent(parts), expression(parts[0]))

    # Operands

    def name(self, parts: Parts) -> tree.Name:
        return name_of(parts[0])

    def constant(self, parts: Parts) -> tree.Expr:
        (token,) = parts
        try:
            value = literals.number(token) if token.kind == "NUMBER" else literals.string(token)
        except Failure as failure:
            return refuse(failure.diagnostics[0], token.span)
        return tree.Constant(token.span, Char(value) if token.kind == "CHARACTER" else value)

    def hole(self, parts: Parts) -> tree.Hole:
        return tree.Hole(parts[0].span, parts[0].text[1:])

    def wildcard(self, parts: Parts) -> tree.Wildcard:
        return tree.Wildcard(parts[0].span)

    def record_value(self, parts: Parts) -> tree.Record:
        return tree.Record(extent(parts), qualified(parts[1]), nodes(parts[2:]))

    def update(self, parts: Parts) -> tree.Update:
        return tree.Update(extent(parts), expression(parts[2]), nodes(parts[3:]))

    def field_value(self, parts: Parts) -> tuple[tree.Name, tree.Expr]:
        return name_of(parts[0]), expression(parts[2])

    def dictionary(self, parts: Parts) -> tree.Dict:
        return tree.Dict(extent(parts), nodes(parts))

    def pair(self, parts: Parts) -> tuple[tree.Expr, tree.Expr]:
        return expression(parts[0]), expression(parts[2])

    def function(self, parts: Parts) -> tree.Lambda:
        _, captures, parameters, arrow, body, end = parts
        names = captures and cover.names(captures)
        return tree.Lambda(extent(parts), names, *sugar.function(parameters, _block(body, arrow, end)))

    def conditional(self, parts: Parts) -> tree.If:
        """Each `elif` is an `if` in the `else` of the one before."""
        *further, else_, otherwise, end = parts[4:]
        otherwise, following = else_ and _block(otherwise, else_, end), else_ or end
        for keyword, condition, do, then in reversed([parts[:4], *[each.parts for each in further]]):
            test = tree.If(keyword.span.to(end.span), expression(condition), _block(then, do, following), otherwise)
            otherwise, following = tree.Block(test.span, [test]), keyword
        return test

    def further_test(self, parts: Parts) -> _Elif:
        return _Elif(extent(parts), parts)

    def alternatives(self, parts: Parts) -> tree.Alternatives:
        return tree.Alternatives(extent(parts), [expression(part) for part in parts[::2]])

    def case(self, parts: Parts) -> tree.Case:
        return tree.Case(extent(parts), expression(parts[1]), nodes(parts[2:]))

    def branch(self, parts: Parts) -> tree.Branch:
        pattern, _, guard, _, *statements = parts
        body = self.block(statements)
        assert body
        return tree.Branch(extent(parts), cover.pattern(pattern), guard and expression(guard), body)

    def while_loop(self, parts: Parts) -> tree.While:
        return tree.While(extent(parts), expression(parts[1]), parts[2])

    def for_loop(self, parts: Parts) -> tree.For:
        _, pattern, _, subject, body = parts
        return tree.For(extent(parts), cover.pattern(pattern), expression(subject), body)

    # What could not be read

    def error(self, parts: Parts) -> tree.Error:
        return tree.Error(parts[0].span)

    def unread_annotation(self, parts: Parts) -> cover.Annotation:
        return cover.Annotation(parts[0].span, self.error(parts))

    def unread_field(self, parts: Parts) -> tuple[tree.Name, tree.Expr]:
        return name_of(parts[0]), self.error(parts[-1:])

    def unread_branch(self, parts: Parts) -> tree.Branch:
        return _unread_branch(parts[0])

    def header_alone(self, parts: Parts) -> tree.Expr:
        span, subject, body = extent(parts), expression(parts[-2]), _unread_block(parts[-1])
        match parts[0].kind:
            case "if":
                return tree.If(span, subject, body, body)
            case "case":
                return tree.Case(span, subject, [_unread_branch(parts[-1])])
            case "while":
                return tree.While(span, subject, body)
        return tree.For(span, cover.pattern(parts[1]), subject, body)

    # The cover grammar

    def group(self, parts: Parts) -> cover.Group:
        return cover.Group(parts[0].span.to(parts[-1].span), parts[0].kind, parts[1:-1:2])

    def typed(self, parts: Parts) -> cover.Typed:
        return cover.Typed(extent(parts), parts[0], parts[1].type)

    def named(self, parts: Parts) -> cover.Named:
        return cover.Named(extent(parts), parts[0], parts[2])

    def erased(self, parts: Parts) -> cover.Typed | tree.Error:
        quantity, name, annotation = parts
        if quantity.text != "0":
            advice = "only `0` may stand before a parameter, to erase it" if annotation else ""
            return refuse(errors.Unexpected(name.span, "`,` or an operator", f"`{name.text}`", advice), extent(parts))
        return cover.Typed(extent(parts), name_of(name), annotation and annotation.type, erased=True)

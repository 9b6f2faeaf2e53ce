"""The text of a check, as a list of items.

An item is ordinary Pellucid behind a short lead, such as `total` or `rejects no-instance:`. The leads are blanked
and the language's own parser reads the rest, so an item goes on for as long as any statement would.
"""

import re
from dataclasses import dataclass
from typing import Literal

from pellucid.diagnostics import Failure
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import tokenize
from pellucid.syntax.parser import parse_expression, parse_program
from pellucid_tiers.checks.errors import BadCheck

Kind = Literal["assert", "setup", "type", "total", "rejects", "prints"]

# The key, in a cell's metadata, of the check's text without its hidden tests.
PUBLIC_CHECK = "pellucid_public_check"
HIDDEN_TESTS = re.compile(r"^[ \t]*### BEGIN HIDDEN TESTS.*\n((?s:.*?))^[ \t]*### END HIDDEN TESTS.*\n?", re.MULTILINE)

_LEAD = re.compile(
    r"""^(?: (?P<total> total ) (?= [ \t]+ [^\W\d] )
           | rejects [ \t]+ (?P<rejects> [\w-]+ ) [ \t]* :
           | prints [ \t]+ (?P<prints> " (?: [^"\\\n] | \\. )* " ) [ \t]* :
           | (?P<type> [^\W\d] [\w.]* ) [ \t]* : )""",
    re.MULTILINE | re.VERBOSE,
)
_KINDS: tuple[Kind, ...] = ("total", "rejects", "prints", "type")


@dataclass(frozen=True)
class Item:
    """`subject` is the part of the lead that varies: the name that has a type, the error code, or the text."""

    kind: Kind
    span: Span
    subject: Span
    node: tree.Item
    hidden: bool

    @property
    def is_test(self) -> bool:
        """A loop or a block tests something if it asserts. A declaration does not, until it is called."""
        if self.kind != "setup":
            return True
        asserts = any(token.kind == "assert" for token in tokenize(*self.span))
        return asserts and not isinstance(self.node, tree.Declaration)

    @property
    def subject_node(self) -> tree.Expr:
        return parse_expression(*self.subject)


def read_items(body: Span) -> list[Item]:
    source = body.source
    leads = list(_LEAD.finditer(source.text, body.start))
    blanked = source.text[: body.start] + _LEAD.sub(lambda lead: " " * len(lead[0]), body.text)
    hidden = [region.span() for region in HIDDEN_TESTS.finditer(source.text, body.start)]
    items = []
    for node in parse_program(Source(source.name, blanked), body.start):
        kind: Kind = "assert" if isinstance(node, tree.Assert) else "setup"
        start, subject = node.span.start, node.span
        if leads and leads[0].start() < node.span.end:
            lead = leads.pop(0)
            kind = next(each for each in _KINDS if lead[each])
            start, subject = lead.start(), Span(source, *lead.span(kind))
        span = Span(source, start, node.span.end)
        if start > node.span.start or (kind in ("type", "total") and not isinstance(node, tree.Expr)):
            raise Failure(BadCheck(subject, "this starts an item of the check, but no whole item follows"))
        if isinstance(node, tree.Import):
            raise Failure(BadCheck(span, "a check cannot import; it sees what the cells above it import"))
        # An item is shown whole, with the values that it met. So one hidden line, as in a loop, hides all of it.
        is_hidden = any(start < end and begin < span.end for begin, end in hidden)
        items.append(Item(kind, span, subject, node, is_hidden))
    if leads:
        raise Failure(BadCheck(Span(source, *leads[0].span()), "something must follow this"))
    if not any(item.is_test for item in items):
        raise Failure(BadCheck(None, "this check tests nothing"))
    return items

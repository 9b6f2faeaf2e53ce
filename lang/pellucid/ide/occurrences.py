"""Each name in an item, with what it stands for. This joins the item's tree to its span table."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from pellucid.core.symbols import Class, DataType, Instance, Interface, Symbol
from pellucid.core.variables import Variable
from pellucid.elaborate.names import qualifier
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.spans import SpanTable
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import tokenize
from pellucid.syntax.walking import children, descendants

Target = Variable | Symbol | Namespace

_NEAREST = 4
"""A name may be the field of a function that is called by a pipe."""


@dataclass(frozen=True)
class Occurrence:
    """There are several `targets` where overloading has not chosen. `definition` is the first one's own name."""

    span: Span
    name: str
    targets: tuple[Target, ...]
    scope: Scope
    definition: Span | None
    is_field: bool = False


def occurrences(item: tree.Item, table: SpanTable, top: Scope) -> Iterator[Occurrence]:
    reader = _Reader(item, table, top)
    waiting: list[tuple[tree.Node, tuple[tree.Node, ...], tuple[tree.Declaration, ...]]] = [(item, (), ())]
    while waiting:
        node, parents, declarations = waiting.pop()
        name = node.text if isinstance(node, tree.Name) else node.name if isinstance(node, tree.NamePattern) else ""
        if name.replace(".", "").isidentifier() and (found := reader.read(node, name, parents, declarations)):
            yield found
        declarations += (node,) if isinstance(node, tree.Declaration) else ()
        waiting += [(each, (node, *parents[: _NEAREST - 1]), declarations) for each in children(node)]


def name_in(span: Span | None, name: str) -> Span | None:
    """A parameter's span has its type in it too."""
    return next((each.span for each in tokenize(*span.now) if each.text == name), None) if span else None


class _Reader:
    def __init__(self, item: tree.Item, table: SpanTable, top: Scope) -> None:
        self.table, self.top = table, top
        self.chosen = defaultdict[Span, list[Symbol]](list)
        for span, symbol in table.chosen:
            self.chosen[span].append(symbol)
        self.declared = {each.span: each for symbol in table.declared for each in (*_members(symbol), symbol)}
        self.captures: dict[Span | None, Scope] = {
            name.span: table.scopes[name]
            for node in descendants(item)
            if isinstance(node, tree.Lambda)
            for name in node.captures or ()
            if name in table.scopes
        }

    def read(
        self, node: tree.Node, name: str, parents: tuple[tree.Node, ...], declarations: tuple[tree.Declaration, ...]
    ) -> Occurrence | None:
        parent = parents[0] if parents else node
        is_binder = isinstance(parent, tree.Parameter) and parent.name is node
        scope, meanings = self.table.names.get(parent.span if is_binder else node.span, (self.top, []))
        targets: list[Target] = [each for each in meanings if name in (each.name, _record_name(each))]
        if symbols := self._symbols(node, name, parents, declarations, targets):
            targets = symbols
        if not targets:
            return None
        first, definition = self._uncaptured(targets[0]), None
        if not isinstance(first, Namespace):
            definition = name_in(first.span, first.name)
        if isinstance(first, Variable) and not definition:
            definition = _first_mention(name, declarations)
        branch = next((each for each in parents if isinstance(each, tree.Branch)), None)
        if branch and node.span.end <= branch.pattern.span.end:
            scope = self.table.scopes.get(branch.body, scope)
        return Occurrence(node.span, name, tuple(targets), scope, definition, _is_label(node, parents))

    def _uncaptured(self, target: Target) -> Target:
        """A name in a capture list both uses a variable and binds it for the body, so the two are one name."""
        while isinstance(target, Variable) and (around := self.captures.get(target.span)):
            outer = around.find(target.name) or around.job.around.variables.get(target.name)
            if not outer or outer is target:
                break
            target = outer
        return target

    def _symbols(
        self,
        node: tree.Node,
        name: str,
        parents: tuple[tree.Node, ...],
        declarations: tuple[tree.Declaration, ...],
        candidates: list[Target],
    ) -> list[Target]:
        """What the name was found to mean only later, or means without having been looked up."""
        namespace, parent = self.top.job.namespace, parents[0] if parents else node
        if isinstance(parent, tree.Import):
            modules = namespace.modules_called(parent.path.text)
            return [*modules] if node is parent.path else [each for one in modules for each in one.exported(name)]
        if isinstance(parent, tree.Declaration) and getattr(parent, "name", None) is node:
            return self._declared(node, name, declarations)
        if any(isinstance(each, Variable) for each in candidates):
            return []
        path = parent if isinstance(parent, tree.Field) and parent.name is node else node
        if (
            not candidates
            and isinstance(path, tree.Expr)
            and (modules := namespace.modules_called(qualifier(path) or ""))
        ):
            return [*modules]
        for around in (node, *parents):
            if chosen := [each for each in self.chosen.get(around.span, ()) if each.name == name]:
                return [chosen[-1]] if not candidates or chosen[-1] in candidates else []
        return []

    def _declared(self, node: tree.Node, name: str, declarations: tuple[tree.Declaration, ...]) -> list[Target]:
        """An instance's method is one of its class's."""
        outer = declarations[-2:][0]
        if isinstance(outer, tree.Instance):
            owners = [each.owner for each in self.table.declared if isinstance(each, Instance) and _holds(outer, each)]
            return [method for owner in owners[:1] for method in owner.methods if method.name == name]
        return [self.declared[node.span]] if node.span in self.declared else []


def _holds(declaration: tree.Declaration, symbol: Symbol) -> bool:
    return symbol.span is not None and declaration.span.start <= symbol.span.start < declaration.span.end


def _members(symbol: Symbol) -> list[Symbol]:
    if isinstance(symbol, Interface):
        return [*symbol.methods]
    return [*symbol.own_methods.values()] if isinstance(symbol, DataType) else []


def _record_name(meaning: Variable | Symbol) -> str | None:
    return meaning.record_name if isinstance(meaning, Class) else None


def _is_label(node: tree.Node, parents: tuple[tree.Node, ...]) -> bool:
    match parents:
        case (tree.Field(name=name), *_) | (tree.Parameter(name=name), tree.RecordDeclaration(), *_) if name is node:
            return not isinstance(parents[-1], tree.RecordDeclaration) or parents[0] not in parents[-1].header
        case (tree.Record(fields=fields) | tree.Update(fields=fields) | tree.RecordPattern(fields=fields), *_):
            return any(label is node for label, _ in fields)
    return False


def _first_mention(name: str, declarations: tuple[tree.Declaration, ...]) -> Span | None:
    """A type variable that nothing binds belongs to the outermost header or signature that has it."""
    for declaration in declarations:
        parts = [each for each in children(declaration) if not isinstance(each, tree.Declaration | tree.Block)]
        spans = [
            each.span
            for part in parts
            for each in descendants(part)
            if isinstance(each, tree.Name) and each.text == name and each is not getattr(declaration, "name", None)
        ]
        if spans:
            return min(spans, key=lambda span: span.start)
    return None

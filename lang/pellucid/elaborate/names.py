"""Finding what a name means: a variable, or else every symbol that it could stand for."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin import primitives
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import PRELUDE, Alias, Class, Constructor, DataType, Function, Interface, Protocol, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.errors.habits import as_habit, unknown_type
from pellucid.elaborate.errors.interfaces import NotAValueType
from pellucid.elaborate.errors.names import (
    Capitalisation,
    DeclaredLater,
    InLibrary,
    NotOpened,
    PrivateName,
    Repeated,
    UnknownMember,
    UnknownName,
    VariableInDeclaration,
)
from pellucid.elaborate.errors.owners import MisplacedOwned
from pellucid.elaborate.library_names import import_for, import_line, library_names
from pellucid.elaborate.namespace import Origin, Visible
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.habits.spellings import SPELLINGS

ANY_NAME = "*"
"""Is unusable after an open import has failed, since any unknown name may have been one of its."""


def resolve(scope: Scope, node: tree.Expr) -> Variable | list[Visible] | None:
    """`None` if the expression is not a name, plain or qualified."""
    if isinstance(node, tree.Name):
        found, span = _plain(scope, node), node.span
    elif isinstance(node, tree.Field) and not node.name.text:
        raise Failure()
    elif isinstance(node, tree.Field) and (path := qualifier(node.target)):
        found, span = _qualified(scope, path, node), node.name.span
    else:
        return None
    scope.job.spans.names[span] = scope, [found] if isinstance(found, Variable) else [each.symbol for each in found]
    if isinstance(found, Variable) and found.type is v.ANYTHING:
        raise Failure()
    return found


def qualifier(node: tree.Expr) -> str | None:
    """`Geo.Shapes`, if the expression is only capitalised names and dots."""
    if isinstance(node, tree.Name):
        return node.text if is_capitalised(node.text) else None
    if isinstance(node, tree.Field) and is_capitalised(node.name.text) and (outer := qualifier(node.target)):
        return f"{outer}.{node.name.text}"
    return None


def is_capitalised(name: str) -> bool:
    return name[:1].isupper()


def _plain(scope: Scope, node: tree.Name) -> Variable | list[Visible]:
    job, name = scope.job, node.text
    if variable := scope.find(name):
        return variable
    if job.around.sees_variables and name in job.around.variables:
        if job.around.variables[name] in job.around.unusable:
            raise unusable(job, job.around.variables[name], node.span)
        job.findings.used.add(job.around.variables[name])
        return job.around.variables[name]
    if job.inside.implicit_parameter and (variable := job.inside.implicit_parameter(name, node.span)):
        return variable
    found = job.visible(name)
    if name in job.around.unusable and not any(each.origin == Origin.OWN for each in found):
        raise unusable(job, name, node.span)
    if not found and ANY_NAME in job.around.unusable:
        raise Failure()
    if not found:
        raise Failure(unknown_name(scope, name, node.span))
    return [each for each in found if each.origin == found[0].origin] if is_capitalised(name) else found


def unusable(job: Job, name: str | Variable, span: Span) -> Failure:
    error = job.around.unusable[name]
    return Failure(replace(error, span=span)) if error else Failure()


def _qualified(scope: Scope, path: str, node: tree.Field) -> list[Visible]:
    job, name = scope.job, node.name.text
    job.findings.sought.add(path)
    modules = job.namespace.modules_called(path)
    if found := [Visible(symbol, Origin.IMPORT) for module in modules for symbol in module.exported(name)]:
        return found
    for module in modules:
        if module.symbols.get(name) and job.namespace.library:
            # The library proves laws about its own helpers.
            return [Visible(symbol, Origin.IMPORT) for symbol in module.symbols[name]]
        if module.symbols.get(name):
            raise Failure(PrivateName(node.name.span, name, module.module))
    is_also_a_name = isinstance(node.target, tree.Name) and job.visible(path)
    owners = resolve(scope, node.target) if is_also_a_name or not modules else []
    members = [
        member
        for each in (owners if isinstance(owners, list) else [])
        for member in members_of(each.symbol)
        if not member.private or member.module == job.namespace.module
    ]
    if found := [Visible(member, Origin.OWN) for member in members if member.name == name]:
        return found
    for each in owners if isinstance(owners, list) else []:
        refuse_private_member(job, each.symbol, node.name)
    names = [member.name for member in members] + [n for m in modules for n in m.symbols if m.exported(n)]
    what = "declaration" if modules else "constructor or method"
    raise Failure(UnknownMember(node.name.span, name, similar(name, names), path, what))


def refuse_private_member(job: Job, owner: Symbol, name: tree.Name) -> None:
    """What the prelude keeps private is no business of a program's, and stays unknown to it."""
    is_foreign = owner.module not in (job.namespace.module, PRELUDE)
    if is_foreign and any(each.private and each.name == name.text for each in members_of(owner)):
        raise Failure(PrivateName(name.span, name.text, owner.module))


def renamed(symbol: Symbol) -> Symbol:
    """The type that an alias is another name for, if it fixes none of its arguments. Any other symbol is itself."""
    if not isinstance(symbol, Function) or not symbol.is_alias:
        return symbol
    reducer = Reducer()
    type = reducer.whnf(v.Call(symbol, tuple(map(v.Rigid, symbol.parameters))))
    if not isinstance(type, v.Con):
        return symbol
    passed = {
        each.variable for each in map(reducer.whnf, type.arguments) if isinstance(each, v.Rigid) and not each.spine
    }
    return type.symbol if len(passed) == len(type.arguments) else symbol


def members_of(symbol: Symbol) -> list[Symbol]:
    symbol = renamed(symbol)
    if isinstance(symbol, Class):
        return list(symbol.methods)
    if not isinstance(symbol, DataType) or isinstance(symbol, Interface):
        return []
    methods = [each for each in symbol.own_methods.values() if each.name != "drop"]
    return [*([] if symbol.record else symbol.constructors), *methods]


def mention(job: Job, symbol: Symbol, span: Span | None) -> Typed:
    """A symbol as a term. The job notes that it depends on it."""
    job.findings.used.add(symbol)
    if span:
        job.spans.chosen.append((span, symbol))
    if isinstance(symbol, Protocol):
        raise Failure(NotAValueType(span, span.text if span else symbol.name))
    if symbol is primitives.OWNED:
        raise Failure(MisplacedOwned(span, "here"))
    if isinstance(symbol, Alias):
        return Typed(symbol.term, symbol.type)
    assert isinstance(symbol, Function | Constructor | DataType)
    return Typed(t.Global(symbol, span), symbol.type)


def unknown_name(scope: Scope, name: str, span: Span) -> Diagnostic:
    job = scope.job
    if name in job.around.variables:
        return VariableInDeclaration(span, name, show(scope, job.around.variables[name].type))
    if name in job.around.later:
        return DeclaredLater(span, name, job.around.later[name])
    for each in job.namespace.imports:
        module = each.module
        if module.exported(name):
            return NotOpened(span, name, module.module, f"{module.module.rpartition('.')[2]}.{name}")
        if module.symbols.get(name) and each.opens(name):
            return PrivateName(span, name, module.module)
    names = [entry.name for entry in scope.entries() if entry.name] + [each.name for each in job.declared.symbols]
    names += [*job.namespace.visible_names(), *(job.around.variables if job.around.sees_variables else ())]
    unknown = UnknownName(span, name, similar(name, names))
    is_type = job.inside.implicit_parameter and not is_capitalised(name)
    unknown = unknown_type(unknown, span) if is_type else as_habit(unknown, span)
    if not (modules := library_names().get(name)):
        return unknown
    imports, offered = tuple(map(import_line, modules)), (import_for(modules[0], span),) * (len(modules) == 1)
    return InLibrary(span, name, unknown.similar, imports, unknown.hint, replacements=offered)


def similar(name: str, names: Iterable[str]) -> tuple[str, ...]:
    """The closest spellings, whatever their case, or else what Pellucid calls a name from another language."""
    by_lower = {each.lower(): each for each in names if each != name}
    if (own := SPELLINGS.get(name)) and own in by_lower.values() and by_lower.get(name.lower(), own) == own:
        return (own,)
    # A capital makes another kind of name, so only a very close one is likely to have been meant.
    very_close = get_close_matches(name.lower(), by_lower, n=2, cutoff=0.8)
    alike = [lower for lower, each in by_lower.items() if is_capitalised(each) == is_capitalised(name)]
    close = dict.fromkeys([*very_close, *get_close_matches(name.lower(), alike, n=2, cutoff=0.75)])
    return tuple(by_lower[each] for each in close)[:2]


def names_proof(scope: Scope, name: str, type: v.Value) -> bool:
    """Whether a binder such as `refl` is a pattern: its type's one constructor, which teaches and holds nothing."""
    data = v.data_type(scope.reducer.resolve(type))
    if not data or not data.indexed or data.owned or len(data.constructors) != 1:
        return False
    (only,) = data.constructors
    return only.name == name and not only.fields


def require_case(name: tree.Name, what: str, *, capital: bool) -> None:
    if is_capitalised(name.text) != capital and name.text[0].upper() != name.text[0].lower():
        better = name.text[0].swapcase() + name.text[1:]
        raise Failure(Capitalisation(name.span, what, "capital" if capital else "small", better))


def require_distinct(names: Iterable[tree.Name | None]) -> None:
    seen: dict[str, Span] = {}
    for name in filter(None, names):
        if name.text and name.text in seen:
            raise Failure(Repeated(name.span, name.text, seen[name.text]))
        seen[name.text] = name.span


def is_bound(scope: Scope, name: str) -> bool:
    """Whether the program has given a meaning to a word that is otherwise a keyword."""
    job = scope.job
    is_variable = job.around.sees_variables and name in job.around.variables
    return bool(scope.find(name) or job.visible(name)) or is_variable or name in job.around.unusable

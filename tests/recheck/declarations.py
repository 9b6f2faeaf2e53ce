"""What must hold of a declaration or a statement that the elaborator has accepted."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pellucid.check.universes.schemes import scheme_of
from pellucid.core import symbols
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.definitions import Definition, Statement, Typing
from recheck import syntax as s
from recheck.computation import CALLS, LEVELS, UNREDUCED
from recheck.context import Context
from recheck.rules import check, check_type, takes_header, type_of
from recheck.syntax import Rejected, Term, lambdas, sequence
from recheck.translation import BOXED, Translator, declared
from recheck.universes import Frame, Levels

VERIFIES_PLAIN_LEVELS = False


def recheck_declaration(declares: Iterable[symbols.Symbol], definitions: Sequence[Definition], typing: Typing) -> None:
    bodies = {each.symbol: _zonked(each.body) for each in definitions}
    types, unfinished = typing.types.items(), typing.is_unfinished
    context, translator = Context(unfinished=unfinished), Translator(types, unfinished=unfinished)
    for symbol in dict.fromkeys(part for each in [*declares, *bodies] for part in _with_members(each)):
        try:
            _holds(partial(_signature, symbol=symbol), context)
            if isinstance(symbol, symbols.Function) and symbol in bodies:
                body = _settled(translator, partial(translator.function, symbol.parameters, bodies[symbol]))
                _holds(
                    partial(check, term=body, expected=declared(symbol).type),
                    replace(context.erased if _never_runs(context, symbol) else context, returns=declared(symbol).type),
                )
            if _needs_levels(symbol, bodies) and not unfinished:
                _levels(symbol, bodies.get(symbol), types)
        except Rejected as reason:
            raise Rejected(f"in {symbol.name}: {reason}") from reason


def _never_runs(context: Context, function: symbols.Function) -> bool:
    """Whether it is an alias or a class's member that gives a type, which no running code can look at."""
    if not (function.is_alias or function.is_default or isinstance(function, symbols.Implementation)):
        return False
    result = declared(function).type
    while isinstance(result := context.head(result), s.Pi):
        result = result.codomain.body
    return isinstance(result, s.Sort)


def _needs_levels(symbol: symbols.Symbol, bodies: dict[symbols.Function, t.Term]) -> bool:
    """One test verifies the plain ones too, of which there are a great many."""
    is_total = isinstance(symbol, symbols.Function) and symbol.total and symbol in bodies
    if not is_total and not isinstance(symbol, symbols.Constructor):
        return False
    scheme = scheme_of(symbol)
    return not scheme.cycle and (VERIFIES_PLAIN_LEVELS or not scheme.plain)


def _levels(symbol: symbols.Symbol, body: t.Term | None, types: Iterable[tuple[t.Term, v.Value]]) -> None:
    scheme = scheme_of(symbol)

    def verify(context: Context) -> None:
        levels = Levels()
        frame = Frame(levels, scheme, scheme.levels or (object(),), invents=True)
        levels.own.update({declared(each): frame.type_of(each) for each in scheme.types})
        context, type = replace(context, known={**context.known, LEVELS: levels}), levels.own[declared(symbol)]
        check_type(context, type)
        if isinstance(symbol, symbols.Constructor):
            _fields_fit(context, symbol, type)
        else:
            translator = Translator(types, frame=frame)
            own = _settled(translator, partial(translator.function, symbol.parameters, body))
            check(replace(context.erased if _never_runs(Context(), symbol) else context, returns=type), own, type)
        levels.require_implied_by(scheme)

    _holds(verify, Context())


def _fields_fit(context: Context, constructor: symbols.Constructor, type: Term) -> None:
    sort = context.levels.own[declared(constructor.data)]
    while isinstance(sort, s.Pi):
        sort = sort.codomain.body
    for at in range(len(constructor.parameters)):
        if at not in constructor.forced:
            check_type(context, type.domain, sort)
        context, type = context.bind(type.codomain.names[0], type.domain), type.codomain.body


def _zonked(term: t.Term) -> t.Term:
    if any(isinstance(part, t.Meta | t.Pending) for part in t.subterms(term)):
        raise Rejected("an unknown is left in it")
    return term


def recheck_statement(statement: Statement) -> None:
    term, type, unfinished = _zonked(statement.term), statement.type, statement.typing.is_unfinished
    translator = Translator(statement.typing.types.items(), unfinished=unfinished)

    def translate() -> Term:
        if not isinstance(term, t.Let):
            # The term goes first: if it uses a rejected declaration, its type may be unfinished.
            own = translator.term(term, v.EMPTY, True)
            return s.The(translator.value(type), own)
        steps, _ = translator.steps([term], v.EMPTY, True)
        # Later statements rely on the types that are recorded for its variables.
        recorded = [
            s.The(translator.value(each.type), s.Var(translator.bound[each])) for each in t.bound_by(term.pattern)
        ]
        return s.The(s.UNIT_TYPE, sequence(steps, s.The(_unit_after(recorded), s.UNIT)))

    own = _settled(translator, translate)
    _holds(partial(type_of, term=own), Context(translator.outer_types, translator.outer_values, unfinished=unfinished))


def _holds(judgement: Callable[[Context], object], context: Context) -> None:
    """Most terms need nothing that a branch knows about a call, and are checked much sooner without.

    Equations that overlap can be applied in two orders. Both are sound, and each misses what the other finds.
    """
    for ways in ({}, {CALLS: s.UNIT}):
        with suppress(Rejected):
            judgement(replace(context, known={**context.known, **ways}))
            return
    judgement(replace(context, known={**context.known, CALLS: s.UNIT, UNREDUCED: s.UNIT}))


def _unit_after(terms: list[s.The]) -> Term:
    """The type `Unit`, written so that checking it checks these terms, erased or not."""
    return sequence([(s.Tuple([*terms]), (s.Name(""),), s.Whole())], s.UNIT_TYPE)


def _settled(translator: Translator, translate: Callable[[], Term]) -> Term:
    """That an expression is opaque may come out only after it has been passed, and then it is translated again."""
    while True:
        before, term = len(translator.opaque), translate()
        if len(translator.opaque) == before:
            return term


def _with_members(symbol: symbols.Symbol) -> list[symbols.Symbol]:
    members = [symbol]
    if isinstance(symbol, symbols.DataType):
        members += [*symbol.constructors, *symbol.own_methods.values()]
    if isinstance(symbol, symbols.Interface):
        members += symbol.methods
    if isinstance(symbol, symbols.Protocol):
        members += symbol.boxed
    if isinstance(symbol, symbols.Constraint) and symbol.package and symbol.packer:
        members += [symbol.package, symbol.packer]
    return members


def _signature(context: Context, symbol: symbols.Symbol) -> None:
    own = declared(symbol)
    check_type(context, own.type)
    result = own.type
    for _ in range(own.arity):
        result = context.arrow(result).codomain.body
    if isinstance(symbol, symbols.DataType):
        context.require_equal(result, s.TYPE)
    elif own.builds:
        context.header(result, own.builds)
        if own.builds.kind == "record" and not (takes_header(own) and own.builds.constructors == [own]):
            raise Rejected("a record has one constructor, which starts with its header")
    elif isinstance(symbol, symbols.Dispatch):
        check(context.erased, _dispatching(symbol), own.type)
    elif isinstance(symbol, symbols.Method) and own.body:
        check(context, own.body, own.type)


def _dispatching(method: symbols.Dispatch) -> Term:
    """A call on a package or a box is typed as if it read a table for the type `some C` or `Box(P)` itself."""
    owner, names = method.owner, [s.Name(each.name) for each in method.parameters]
    interface = s.applied(declared(owner), [s.Var(each) for each in names])
    package = owner.package if isinstance(owner, symbols.Constraint) else None
    subject = declared(package) if package else s.applied(BOXED, [interface])
    table = s.The(s.applied(interface, [subject]), s.Hole(s.Name("table")))
    return lambdas(names, s.Project(table, declared(owner.constructors[0]), method.position))

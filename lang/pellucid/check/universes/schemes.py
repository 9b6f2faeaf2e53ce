"""The levels of whole declarations. A scheme is worked out when it is first needed, and kept on its symbols."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pellucid.check.universes import values as u
from pellucid.check.universes.checking import Context, check, check_type, infer
from pellucid.check.universes.conversion import Knowledge
from pellucid.check.universes.levels import Bounds
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.levels import Bound, Level, Scheme
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Function, Method, Symbol
from pellucid.core.variables import Variable
from pellucid.core.work import OutOfSteps

Bodies = Mapping[Function, t.Term]


def scheme_of(symbol: Symbol) -> Scheme:
    owner = symbol.data if isinstance(symbol, Constructor) else symbol
    if owner.universes is None:
        group, used = _recursive_with(owner)
        for each in reversed(used):
            scheme_of(each)
        bodies = {each: body for each in group if isinstance(each, Function) and (body := _body_of(each))}
        scheme = infer_scheme(group, bodies)
        for member in group:
            member.universes = scheme
    assert owner.universes
    return owner.universes


def infer_scheme(group: Collection[Symbol], bodies: Bodies, *, in_full: bool = False) -> Scheme:
    """For declarations that may mention each other, and then do so at one choice of levels.

    A plain one needs no inference, unless it is wanted `in_full`, with a level for each `Type`.
    """
    types = {symbol: _type_term(symbol) for member in group for symbol in _with_constructors(member)}
    if not in_full and _is_plain(types, bodies.values()):
        return Scheme(types, plain=True)
    inference = _Inference(types, bodies)
    inference.run()
    return inference.generalised()


def scheme_in_full(symbol: Symbol) -> Scheme:
    """For a view. A function that is not total is judged as if it were."""
    owner = symbol.data if isinstance(symbol, Constructor) else symbol
    scheme = scheme_of(owner)
    group = [each for each in scheme.types if not isinstance(each, Constructor)]
    bodies = {each: body for each in group if isinstance(each, Function) and (body := _body_of(each) or each.body)}
    return infer_scheme(group, bodies, in_full=True)


def cycle_in(bodies: Bodies, statements: Sequence[t.Term] = ()) -> tuple[Bound, ...]:
    """Gives levels to functions and statements together, and to the statements that bound their variables."""
    if not statements:
        return infer_scheme(bodies, bodies).cycle
    inference = _Inference({function: _type_term(function) for function in bodies}, bodies)
    inference.run(statements)
    return inference.cycle or inference.bounds.cycle()


def is_plain(bodies: Bodies, statements: Sequence[t.Term]) -> bool:
    """Whether some code can put no bound on any level."""
    return _is_plain({function: _type_term(function) for function in bodies}, [*bodies.values(), *statements])


def has_levels(type: v.Value) -> bool:
    """Whether a use of something of this type could choose a level. A top-level variable may stand for any type."""
    parts = list(_parts([ReadBack(Reducer()).term(type)]))
    symbols = [each for part in parts for each in _symbols_in(part)]
    return any(isinstance(part, t.Sort | t.Free) for part in parts) or not all(scheme_of(s).plain for s in symbols)


def _with_constructors(symbol: Symbol) -> list[Symbol]:
    return [symbol, *symbol.constructors] if isinstance(symbol, DataType) else [symbol]


def _type_term(symbol: Symbol) -> t.Term:
    return ReadBack(Reducer()).term(symbol.type)


def _body_of(function: Function) -> t.Term | None:
    """Only the signature counts of a function that is not total."""
    if isinstance(function, Method) and function.total:
        return t.Project(t.Var(0, function.parameters[-1]), function.owner.constructors[0], function.position)
    return function.body if function.total and not function.broken else None


def _parts(terms: Iterable[t.Term]) -> Iterator[t.Term]:
    """With the solutions of metavariables, without the bound variables, and each shared part once."""
    waiting, seen, frame = list(terms), set[object](), _Plain(Level())
    for term in waiting:
        key = term.value if type(term) is t.Closed else term
        if type(term) is not t.Var and key not in seen:
            seen.add(key)
            yield term
            waiting += _inside(term, frame)


def _inside(term: t.Term, frame: u.Frame) -> list[t.Term]:
    if type(term) is t.App:
        return term.children()
    behind = u.behind(term, u.EMPTY, frame)
    given = term.substitution or [] if isinstance(term, t.Meta | t.Solved) else []
    return [behind[0], *given] if behind else term.children()


def _symbols_in(term: t.Term) -> list[Symbol]:
    match term:
        case t.Global():
            return [term.symbol]
        case t.Project(constructor=Constructor() as constructor):
            return [constructor]
        case t.Evidence():
            return [term.owner]
        case t.Match():
            return [each for branch in term.branches for each in _constructors_in(branch.pattern)]
        case t.Let() | effects.For():
            return _constructors_in(term.pattern)
    return []


def _constructors_in(pattern: t.Pattern) -> list[Symbol]:
    if not isinstance(pattern, t.Split):
        return []
    own: list[Symbol] = [pattern.constructor] if pattern.constructor else []
    return own + [each for _, inner in pattern.nested() for each in _constructors_in(inner)]


def _recursive_with(symbol: Symbol) -> tuple[list[Symbol], list[Symbol]]:
    """Of the declarations that it leads to and that have no scheme yet: those that lead back to it, and the rest."""
    uses: dict[Symbol, set[Symbol]] = {}
    waiting = [symbol]
    for user in waiting:
        if user not in uses:
            body = _body_of(user) if isinstance(user, Function) else None
            terms = [*map(_type_term, _with_constructors(user)), *filter(None, [body])]
            used = [
                each.data if isinstance(each, Constructor) else each
                for part in _parts(terms)
                for each in _symbols_in(part)
            ]
            uses[user] = {each for each in used if each.universes is None}
            waiting += dict.fromkeys(each for each in used if each.universes is None)
    group = [symbol]
    for member in group:
        group += [user for user in uses if member in uses[user] and user not in group]
    return group, [each for each in uses if each not in group]


def _is_plain(types: Mapping[Symbol, t.Term], bodies: Iterable[t.Term]) -> bool:
    """Whether `Type` only ends the kinds of parameters and results. Then no type here is larger than those."""
    rest = list(bodies)
    for symbol, type in types.items():
        position = 0
        while isinstance(type, t.Pi):
            is_hidden = isinstance(symbol, Constructor) and position not in symbol.forced
            rest += [type.domain] if is_hidden else _outside_kind(type.domain)
            type, position = type.codomain, position + 1
        rest += _outside_kind(type)
    return all(
        not isinstance(part, t.Sort) and all(each in types or scheme_of(each).plain for each in _symbols_in(part))
        for part in _parts(rest)
    )


def _outside_kind(type: t.Term) -> list[t.Term]:
    """Of a kind such as `a -> Type`, all but that last `Type`. Of any other type, all of it."""
    domains, result = list[t.Term](), type
    while isinstance(result, t.Pi):
        domains, result = [*domains, result.domain], result.codomain
    return domains if isinstance(result, t.Sort) else [type]


@dataclass(frozen=True)
class _Plain:
    """One use of something plain."""

    level: Level

    def levels_at(self, term: t.Sort | t.Global) -> tuple[Level, ...]:
        return (self.level,) if isinstance(term, t.Sort) else ()

    def spelt_out(self, term: t.Closed) -> t.Term:
        return u.spelt_out(term)


class _Use:
    """One use of something that has levels."""

    def __init__(self, scheme: Scheme, levels: tuple[Level, ...]) -> None:
        self.scheme, self.levels = scheme, levels
        self.chosen = dict(zip(scheme.levels, levels, strict=True))

    def levels_at(self, term: t.Sort | t.Global) -> tuple[Level, ...]:
        if isinstance(term, t.Global) and term.symbol in self.scheme.types:
            return self.levels if _shows_levels(term.symbol, self.scheme) else ()
        return tuple([self.chosen[level] for level in self.scheme.at.get(term, ())])

    def spelt_out(self, term: t.Closed) -> t.Term:
        return self.scheme.spelt_out.get(term) or u.spelt_out(term)


def _shows_levels(symbol: Symbol, scheme: Scheme) -> bool:
    """Whether two uses of it can differ by their levels alone."""
    return not scheme.plain and (isinstance(symbol, DataType) or symbol in scheme.making_types)


class _Inference:
    """The frame of the declarations that are being checked."""

    def __init__(self, types: Mapping[Symbol, t.Term], bodies: Bodies) -> None:
        self.types, self.bodies = types, bodies
        self.bounds = Bounds()
        self.context = Context(self, Knowledge(self.bounds, self._unfolding))
        self.at: dict[t.Term, tuple[Level, ...]] = {}
        self.closed: dict[t.Term, t.Term] = {}
        self.variables: dict[t.Term, u.Value] = {}
        self.title = ""
        # That of something which is used, and allows no levels.
        self.cycle: tuple[Bound, ...] = ()

    def run(self, statements: Sequence[t.Term] = ()) -> None:
        try:
            for symbol in self.types:
                self.declaration(symbol)
            self.title = ""
            for statement in statements:
                infer(self.context, statement)
        except u.TooLong:
            raise OutOfSteps from None

    def type_of_variable(self, origin: t.Term) -> u.Value:
        if origin not in self.variables:
            self.variables[origin] = infer(self.context, origin)
        return self.variables[origin]

    def levels_at(self, term: t.Sort | t.Global) -> tuple[Level, ...]:
        if term not in self.at:
            if isinstance(term, t.Sort):
                self.at[term] = (Level(f"a `Type` in `{self.title}`" if self.title else ""),)
            elif term.symbol not in self.types and _shows_levels(term.symbol, scheme := scheme_of(term.symbol)):
                self.at[term] = self.bounds.instantiate(scheme)
        return self.at.get(term, ())

    def spelt_out(self, term: t.Closed) -> t.Term:
        if term not in self.closed:
            self.closed[term] = u.spelt_out(term)
        return self.closed[term]

    def name(self, kind: t.Term, parameter: Variable) -> None:
        if parameter.name:
            self._name(kind, f"`{parameter.name}`" + f" in `{self.title}`" * bool(self.title))

    def _name(self, kind: t.Term, name: str) -> None:
        while isinstance(kind, t.Pi):
            kind = kind.codomain
        if isinstance(kind, t.Sort):
            self.levels_at(kind)[0].name = name

    def type_of(self, symbol: Symbol, levels: tuple[Level, ...] | None) -> u.Value:
        if symbol in self.types:
            return u.Delayed(self.types[symbol], u.EMPTY, self)
        scheme = scheme_of(symbol)
        if scheme.cycle:
            self.cycle = self.cycle or tuple([bound._replace(span=self.bounds.span) for bound in scheme.cycle])
            return u.UNFOLLOWED
        if scheme.plain:
            return u.Delayed(scheme.types[symbol], u.EMPTY, _Plain(Level()))
        return u.Delayed(scheme.types[symbol], u.EMPTY, _Use(scheme, levels or self.bounds.instantiate(scheme)))

    def _unfolding(self, call: u.Named) -> tuple[t.Term, u.Frame] | None:
        function = call.symbol
        assert isinstance(function, Function)
        if function in self.types:
            return (self.bodies[function], self) if function in self.bodies else None
        scheme, body = scheme_of(function), _body_of(function)
        if body is None or not (scheme.plain or function in scheme.making_types):
            return None
        return body, _Plain(Level()) if scheme.plain else _Use(scheme, call.levels)

    def declaration(self, symbol: Symbol) -> None:
        owner = symbol.data if isinstance(symbol, Constructor) else symbol
        self.title = owner.link.title if isinstance(owner, Function) else owner.name
        self.bounds.span = symbol.span
        self._name(self.types[symbol], f"`{self.title}`")
        if isinstance(symbol, Constructor):
            return self._constructor(symbol)
        context, type = self.context, check_type(self.context, self.types[symbol])
        if isinstance(symbol, Function) and symbol in self.bodies:
            for _ in symbol.parameters:
                arrow = context.facts.whnf(type)
                context, given = context.bind(arrow.domain if isinstance(arrow, u.Pi) else u.UNFOLLOWED)
                type = arrow.result(given) if isinstance(arrow, u.Pi) else u.UNFOLLOWED
            check(context, self.bodies[symbol], type)
        return None

    def _constructor(self, constructor: Constructor) -> None:
        """A type is at least as large as its fields, apart from those that its own arguments determine."""
        context, type, sort = self.context, self.types[constructor], self.types[constructor.data]
        while isinstance(sort, t.Pi):
            sort = sort.codomain
        (size,) = self.levels_at(sort) if isinstance(sort, t.Sort) else (Level(),)
        domains: list[u.Value] = []
        while isinstance(type, t.Pi):
            self.name(type.domain, type.parameter)
            domains.append(check_type(context, type.domain, None if len(domains) in constructor.forced else size))
            context, type = context.bind(domains[-1])[0], type.codomain
        result = context.facts.whnf(check_type(context, type))
        header, shown = self.type_of(constructor.data, None), {at: own for own, at in constructor.forced.items()}
        for at, argument in enumerate(u.is_built_by(result, constructor.data) or ()):
            if isinstance(header := context.facts.whnf(header), u.Pi):
                if at in shown:
                    context.facts.relate(domains[shown[at]], header.domain, exactly=True)
                header = header.result(argument)

    def generalised(self) -> Scheme:
        if cycle := self.cycle or self.bounds.cycle():
            return Scheme(self.types, cycle=cycle)
        making_types = frozenset(each for each in self.bodies if _may_give_type(each))
        shown = [*self.types.values(), *[self.bodies[each] for each in self.bodies if making_types]]
        at = {part: self.at[part] for part in self._own_parts(shown) if part in self.at}
        stands_for, bounds = self.bounds.among(list(dict.fromkeys(level for each in at.values() for level in each)))
        at = {part: tuple([stands_for[level] for level in levels]) for part, levels in at.items()}
        levels = tuple(dict.fromkeys(level for each in at.values() for level in each))
        return Scheme(self.types, False, levels, bounds, (), at, self.closed, making_types)

    def _own_parts(self, terms: list[t.Term]) -> list[t.Term]:
        parts = list(dict.fromkeys(terms))
        seen = set(parts)
        for part in parts:
            new = [each for each in _inside(part, self) if each not in seen]
            parts += new
            seen.update(new)
        return parts


def _may_give_type(function: Function) -> bool:
    """Whether a result could be or hold a type: any but plain data whose arguments are such data too."""
    waiting = [function.result]
    for type in map(Reducer().resolve, waiting):
        if isinstance(type, v.Tuple):
            waiting += type.items
        elif isinstance(type, v.Con) and isinstance(type.symbol, DataType) and scheme_of(type.symbol).plain:
            given = zip(type.symbol.parameters, type.arguments, strict=False)
            waiting += [each for parameter, each in given if isinstance(parameter.type, v.Sort | v.Pi)]
        else:
            return True
    return False

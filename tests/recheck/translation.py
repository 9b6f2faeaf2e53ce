"""From Pellucid's terms and values to the second checker's, with every unknown replaced by its solution.

This only copies what the elaborator has recorded, and reduces nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, cast
from weakref import WeakKeyDictionary, WeakValueDictionary, ref

from pellucid.core import effects, symbols
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin import primitives
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.variables import Metavariable, Variable
from recheck import syntax as s
from recheck.opacity import has_effect, is_opaque
from recheck.syntax import Rejected, Step, Term, lambdas, sequence

Env = Any
"""Pellucid's linked pairs, in which a variable's entry is either its value or a term of ours."""


class FollowsError(Exception):
    """The term uses a declaration that was rejected, and so will never run."""


def _arrow(domain: Term, result: Term) -> s.Pi:
    return s.Pi(s.Passing("explicit", False, "value"), domain, s.Lam((s.Name(""),), result))


BOXED = s.Global("Box of a protocol", "primitive", True, 1)
BOXED.type = _arrow(_arrow(s.TYPE, s.TYPE), s.TYPE)
_GLOBALS = WeakKeyDictionary[object, s.Global]()
_GLOBALS.update(
    {
        primitives.INT.symbol: s.INT,
        primitives.FLOAT.symbol: s.FLOAT,
        primitives.STRING.symbol: s.STRING,
        primitives.CHAR.symbol: s.CHAR,
        primitives.BOOL_TYPE: s.BOOL,
        primitives.FALSE: s.FALSE,
        primitives.TRUE: s.TRUE,
        primitives.BOXED: BOXED,
    }
)
_PLACES = WeakValueDictionary[object, s.Name]()
_KINDS: dict[str, Any] = {"type": "type", "primitive": "primitive"}
_NEEDS_TYPE = (t.Match, t.Lam, t.Hole, t.Block, effects.Collection, effects.Jump)


def declared(symbol: symbols.Symbol) -> s.Global:
    if getattr(symbol, "broken", False):
        raise FollowsError
    if symbol in _GLOBALS:
        return _GLOBALS[symbol]
    own = s.Global(symbol.name, "function", symbol.module == symbols.PRELUDE, len(symbol.parameters))
    _GLOBALS[symbol], own.symbol = own, ref(symbol)
    try:
        own.type = Translator().value(symbol.type)
        if isinstance(symbol, symbols.DataType):
            own.kind = _KINDS.get(symbol.kind, "record")
            own.constructors = [declared(each) for each in symbol.constructors]
        elif isinstance(symbol, symbols.Constructor):
            own.kind, own.builds = "constructor", declared(symbol.data)
        elif isinstance(symbol, symbols.Method) and symbol.total:
            names = [s.Name(each.name, each.erased) for each in symbol.parameters]
            record = declared(symbol.owner.constructors[0])
            own.body = lambdas(names, s.Project(s.Var(names[-1]), record, symbol.position))
        elif isinstance(symbol, symbols.Function) and symbol.total and not symbol.opaque:
            own.builtin = symbol.builtin
            if symbol.body:
                own.body = Translator().function(symbol.parameters, symbol.body, written=False)
    except FollowsError:
        del _GLOBALS[symbol]
        raise
    return own


class Translator:
    """Translates the parts of one declaration or statement. `types` has what the elaborator found for its terms.

    A term is `written` if it stands where it was elaborated, and so its recorded types make sense. The solution of an
    unknown and the inside of a value are not.
    """

    def __init__(
        self, types: Iterable[tuple[t.Term, v.Value]] = (), *, unfinished: bool = False, frame: Any = None
    ) -> None:
        # Where the levels come from, if there are to be any.
        self.frame = frame
        self.types = dict(types)
        self.unfinished = unfinished
        self.bound: dict[Variable, s.Name] = {}
        # The expressions that the elaborator would not compute. Taking its word can only make fewer things equal.
        self.opaque: set[t.Term] = set()
        # The top-level variables that were met.
        self.outer_types: dict[s.Name, Term] = {}
        self.outer_values: dict[s.Name, Term] = {}
        self._closed: dict[v.Value, Term] = {}

    def function(self, parameters: Sequence[Variable], body: t.Term, *, written: bool = True) -> Term:
        names, env = self.bind(parameters, v.EMPTY, written)
        return lambdas(names, self.term(body, env, written))

    def bind(self, variables: Sequence[Variable], env: Env, written: bool) -> tuple[tuple[s.Name, ...], Env]:
        names = tuple(s.Name(each.name, each.erased) for each in variables)
        for variable, name in zip(variables, names, strict=True):
            env = (s.Var(name), env)
            if written:
                self.bound[variable] = name
        return names, env

    def stated(self, term: t.Term, env: Env, written: bool) -> Term:
        """A term in a place that does not say what its type is."""
        if isinstance(term, t.Pending) and term.term and term not in self.types:
            return self.stated(term.term, env, written)
        if isinstance(term, t.Borrow):
            return self.stated(term.target, env, written)
        if isinstance(term, t.Tuple):
            return s.Tuple([self.stated(item, env, written) for item in term.items])
        if isinstance(term, t.Hole) and term in self.types and self._is_from_signature(self.types[term]):
            return self.term(term, env, written)
        if written and isinstance(term, (*_NEEDS_TYPE, t.Pending, t.Meta, t.Solved)) and term in self.types:
            return s.The(self.value(self.types[term]), self.term(term, env, written))
        return self.term(term, env, written)

    def _is_from_signature(self, type: v.Value) -> bool:
        """An instance's dictionary repeats its head, which was checked before its variables were bound anew."""
        return any(each.plicity == "implicit" and each not in self.bound for each in contents(Reducer(), type).free)

    def term(self, term: t.Term, env: Env, written: bool) -> Term:
        own = self._plain(term := _filled(term), env, written)
        return s.Once(_place(term), own) if term in self.opaque or has_effect(term, written) else own

    def _plain(self, term: t.Term, env: Env, written: bool) -> Term:
        match term:
            case t.Global():
                return self._global(term.symbol, term)
            case t.Var():
                return self._variable(term, _outwards(env, term.index), written)
            case t.App():
                return self._call(term, env, written)
            case t.Meta() | t.Solved():
                inner: Env = _outwards(env, term.distance) if term.substitution is None else v.EMPTY
                for each in term.substitution or ():
                    # An entry that the solution ignores may stand for an argument that had yet to be checked.
                    inner = (partial(self.term, each, env, False), inner)
                if isinstance(term, t.Solved):
                    return self.term(term.solution, inner, False)
                return self._solution(term.meta, inner)
            case t.Closed() if self.frame:
                spelt_out = self.frame.scheme.spelt_out.get(term)
                is_compound = isinstance(term.value, v.Con | v.Tuple)
                return self.term(spelt_out, env, False) if spelt_out and is_compound else self.value(term.value)
            case t.Closed():
                if term.value not in self._closed:
                    self._closed[term.value] = self.value(term.value)
                return self._closed[term.value]
            case t.Constant():
                return s.Constant(term.value)
            case t.Pending():
                return self.term(term.term, env, written) if term.term else self._solution(term.placeholder, env)
            case t.Free():
                return self._free(term.variable, _outwards(env, term.distance))
            case t.Sort():
                return self.frame.sort(term) if self.frame else s.TYPE
            case t.Numeral():
                return s.Numeral(term.count, declared(term.zero), declared(term.succ))
            case t.Lam():
                return self._lambda(term.parameter, term.body, env, written)
            case t.Pi():
                domain = self.term(term.domain, env, written)
                return s.Pi(_passing(term.parameter), domain, self._lambda(term.parameter, term.codomain, env, written))
            case t.Tuple():
                return s.Tuple([self.term(item, env, written) for item in term.items])
            case t.TupleType():
                return s.TupleType([self.term(item, env, written) for item in term.items])
            case t.Project(target, constructor, position):
                return s.Project(self.stated(target, env, written), _builder(constructor), position)
            case t.Ascribed():
                return s.The(self.term(term.type, env, written), self.term(term.value, env, written))
            case t.Borrow():
                return self.term(term.target, env, written)
            case t.Unevaluated():
                return s.Unevaluated(self.stated(term.term, env, written), term.stops_at is not None)
            case t.Match():
                branches = [self._branch(each.pattern, each.guard, each.body, env, written) for each in term.branches]
                return s.Match(self.stated(term.subject, env, written), branches)
            case t.Block():
                steps, env = self.steps(term.steps, env, written)
                return sequence(steps, self.term(term.result, env, written))
            case t.Hole():
                return s.Hole(_place(term))
            case t.Evidence(owner, header, _, witnesses):
                record = owner.constructors[0]
                parts = [*header, *[t.UNIT] * (owner.kind == "protocol"), *[each.function for each in witnesses]]
                return self._call(t.App(t.Global(record), record.parameters, parts), env, written)
        return self._effect(term, env, written)

    def _global(self, symbol: symbols.Symbol, term: t.Global | None = None) -> s.Global:
        return self.frame.use(symbol, term) if self.frame else declared(symbol)

    def _effect(self, term: t.Term, env: Env, written: bool) -> Term:
        if isinstance(term, effects.For):
            names, inner = self.bind(t.bound_by(term.pattern), env, written)
            loop = s.Branch(names, _pattern(term.pattern), None, self.stated(term.body, inner, written))
            return s.Effect("for", [self.stated(term.subject, env, written), loop])
        if isinstance(term, effects.Collection):
            return s.Effect(term.kind, [self.term(each, env, written) for each in term.items])
        if isinstance(term, effects.Jump):
            return s.Effect(term.kind, [self.term(term.operand, env, written)])
        operands = [self.stated(each, env, written) for each in term.children()]
        if isinstance(term, effects.Inside):
            return s.Effect(term.part, operands)
        if isinstance(term, effects.Try):
            return s.Effect("try" if term.returns else "fail", operands)
        kinds: dict[type, Any] = {
            effects.Assign: "assign",
            effects.Index: "index",
            effects.While: "while",
            t.Assert: "assert",
        }
        return s.Effect(kinds[type(term)], operands)

    def _variable(self, term: t.Var, env: Env, written: bool) -> Term:
        if not env:
            raise Rejected(f"{term.variable.name} is not in scope")
        if isinstance(env[0], v.Value):
            return self.value(env[0])
        if isinstance(env[0], partial):
            return env[0]()
        # Types go by the index and the compiler by the binder, so the two must agree.
        if written and self.bound.get(term.variable) is not env[0].name:
            raise Rejected(f"the index of {term.variable.name} leads to {s.show(env[0])}")
        return cast(Term, env[0])

    def _call(self, call: t.App, env: Env, written: bool) -> Term:
        function, arguments = call.function, call.arguments
        if written and isinstance(function, t.Lam) and function not in self.types:
            return self._with_given(function, arguments, env)
        own = []
        for at, argument in enumerate(arguments):
            lends = written and at == len(arguments) - 2 and _is_prelude(function, "boxed_callable")
            # A callable's captured variables are lent to it as its first parameters.
            own.append(
                self._with_given(argument, arguments[-1].children(), env)
                if lends
                else self.term(argument, env, written)
            )
        head = (
            self._global(function.symbol, function)
            if isinstance(function, t.Global)
            else self.stated(function, env, written)
        )
        return s.App(head, own, tuple([each.erased for each in call.parameters]))

    def _with_given(self, function: t.Term, arguments: list[t.Term], env: Env) -> Term:
        """A function that the elaborator wrote, with a `let` in place of each parameter."""
        steps, inner = [], env
        for argument in arguments:
            if not isinstance(function, t.Lam):
                raise Rejected("a function has too few parameters")
            value = s.The(self.value(function.parameter.type), self.term(argument, env, True))
            names, inner = self.bind([function.parameter], inner, True)
            steps.append((value, names, s.Whole()))
            function = function.body
        return sequence(steps, self.term(function, inner, True))

    def _lambda(self, parameter: Variable, body: t.Term, env: Env, written: bool) -> s.Lam:
        (name,), env = self.bind([parameter], env, written)
        return s.Lam((name,), self.term(body, env, written))

    def _branch(self, pattern: t.Pattern, guard: t.Term | None, body: t.Term, env: Env, written: bool) -> s.Branch:
        names, env = self.bind(t.bound_by(pattern), env, written)
        return s.Branch(
            names, _pattern(pattern), self.term(guard, env, written) if guard else None, self.term(body, env, written)
        )

    def steps(self, steps: Sequence[t.Term], env: Env, written: bool) -> tuple[list[Step], Env]:
        own: list[Step] = []
        for step in steps:
            if not isinstance(step, t.Let):
                own.append((self.stated(step, env, written), (s.Name(""),), s.Whole()))
                continue
            value = self.stated(t.Ascribed(step.value, step.type) if step.type else step.value, env, written)
            if isinstance(step.pattern, t.Bind) and is_opaque(step.pattern.variable):
                value = s.Once(_place(step.pattern.variable), value)
            names, env = self.bind(t.bound_by(step.pattern), env, written)
            own.append((value, names, _pattern(step.pattern)))
        return own, env

    def _solution(self, meta: Metavariable, env: Env) -> Term:
        if meta.solution:
            return self.term(meta.solution, env, False)
        if not self.unfinished:
            raise Rejected(f"the unknown {meta.name} has no solution")
        return s.Hole(_place(meta))

    def _free(self, variable: Variable, env: Env) -> Term:
        if variable.provenance.skolem_of and variable.place.level:
            expression, home = variable.provenance.skolem_of
            # In a function that is being unfolded, a skolem is its expression for that call's arguments.
            if env is not home and (not self.bound or isinstance(env[0], v.Value)):
                return self.term(expression, env, False)
        return self._named(variable)

    def _named(self, variable: Variable) -> Term:
        """A variable that is found by its binder, and not by an index."""
        if variable in self.bound:
            return s.Var(self.bound[variable])
        if variable.provenance.skolem_of:
            if not variable.definition:
                self.opaque.add(_filled(variable.provenance.skolem_of[0]))
            return self._expression(*variable.provenance.skolem_of, variable.type)
        if variable.place.positional or variable.place.level:
            raise Rejected(f"{variable.name} has escaped its scope")
        if variable.erased and variable.plicity == "explicit" and not variable.span and not variable.provenance.part_of:
            return s.Arbitrary(_place(variable), self.value(variable.type))
        name = self.bound[variable] = s.Name(variable.name, variable.erased)
        self.outer_types[name] = self.value(variable.type)
        if variable.definition and not is_opaque(variable):
            self.outer_values[name] = self.value(variable.definition)
        return s.Var(name)

    def _expression(self, term: t.Term, env: Env, type: v.Value) -> Term:
        own = self.term(term, env, True)
        return s.The(self.value(type), own) if isinstance(t.bare(term), _NEEDS_TYPE) else own

    def value(self, value: v.Value) -> Term:
        match value:
            case v.Con():
                return s.applied(self._global(value.symbol), [self.value(each) for each in value.arguments])
            case v.Rigid():
                return self._spine(self._named(value.variable), value.spine)
            case v.Pi():
                codomain = self._lambda(value.parameter, value.codomain, value.env, False)
                return s.Pi(_passing(value.parameter), self.value(value.domain), codomain)
            case v.Sort():
                return self.frame.sort(None) if self.frame else s.TYPE
            case v.Flex():
                return self._spine(self._solution(value.meta, value.env), value.spine)
            case v.Call():
                call = s.applied(self._global(value.function), [self.value(each) for each in value.arguments])
                return self._spine(call, value.spine)
            case v.Suspended():
                return self._spine(self.term(value.term, value.env, False), value.spine)
            case v.Lam():
                return self._lambda(value.parameter, value.body, value.env, False)
            case v.Tuple():
                return (s.TupleType if value.is_type else s.Tuple)([self.value(each) for each in value.items])
            case v.Constant():
                return s.Constant(value.value)
            case v.Numeral():
                return s.Numeral(value.count, declared(value.zero), declared(value.succ))
            case v.Later():
                return self.value(value.make())
            case v.Lazy():
                delayed: Any = value
                return self._expression(delayed.term, delayed.env, delayed.type)
        raise Rejected("the mark of an error is in an accepted term")

    def _spine(self, term: Term, spine: v.Spine) -> Term:
        for step in spine:
            if isinstance(step, v.Applied):
                term = s.applied(term, [self.value(step.argument)])
            else:
                term = s.Project(term, _builder(step.constructor), step.position)
        return term


def _place(origin: object) -> s.Name:
    """The one name for a hole, an unknown or an expression, in whichever declaration it is met."""
    return _PLACES.setdefault(origin, s.Name("this"))


def _builder(constructor: symbols.Constructor | None) -> s.Global | None:
    return declared(constructor) if constructor else None


def _filled(term: t.Term) -> t.Term:
    """A value may hold a term as it was before zonking."""
    while isinstance(term, t.Pending) and term.term:
        term = term.term
    return term


def _outwards(env: Env, distance: int) -> Env:
    for _ in range(distance):
        env = env and env[1]
    return env


def _passing(parameter: Variable) -> s.Passing:
    return s.Passing(parameter.plicity, parameter.erased, parameter.mode)


def _pattern(pattern: t.Pattern) -> s.Pattern:
    if isinstance(pattern, t.Split):
        inner = tuple([_pattern(each) if each else None for each in pattern.inner])
        return s.Split(_builder(pattern.constructor), inner, tuple(pattern.order or ()))
    return s.Equals(pattern.value) if isinstance(pattern, t.Equals) else s.Whole()


def _is_prelude(term: t.Term, name: str) -> bool:
    return isinstance(term, t.Global) and (term.symbol.module, term.symbol.name) == (symbols.PRELUDE, name)

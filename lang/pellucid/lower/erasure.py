"""Erasure: from core terms to what has to exist at run time.

Types, implicit arguments and parameters marked `0` disappear. What the types said about ownership is kept, as marks,
just long enough to check it and to place the drops. Code with no such marks skips both steps.
"""

from collections.abc import Container
from typing import assert_never, cast

from pellucid import ir
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import BOOL_TYPE, TRUE
from pellucid.core.definitions import Definition, Statement
from pellucid.core.evaluation import opened
from pellucid.core.symbols import Constructor, Function, Implementation
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.lower import witnesses
from pellucid.lower.assertions import assertion
from pellucid.lower.calling import Argument, Calls, is_constant, is_passed, is_unit, kept, looked_at, slot_of
from pellucid.lower.errors import ErasedUse, NoLoop
from pellucid.lower.lifting import Lifted, is_fixed_point, lift
from pellucid.lower.ownership.drops import Drops
from pellucid.lower.ownership.errors import MoveOutOfDropped
from pellucid.lower.ownership.ledger import Ledger
from pellucid.lower.ownership.moves import Ownership
from pellucid.lower.ownership.places import is_place, plain, unrolled
from pellucid.lower.patterns import slots_in_order, without_names
from pellucid.lower.simplify import without_last_returns
from pellucid.source import Span

_EVIDENCE = {"class": "dict", "constraint": "witnesses", "protocol": "table"}


def erase_function(definition: Definition, group: Container[ir.Global], ledger: Ledger) -> tuple[ir.Function, bool]:
    """The code, and whether it may drop an owner."""
    function, eraser = definition.symbol, Eraser(definition.typing.owned, ledger)
    assert function.span
    parameters = [eraser.bind(parameter) for parameter in function.parameters if is_passed(parameter)]
    for parameter, arity in function.uncurried.items():
        eraser.locals[parameter].arity = arity
    code = ir.ErasedType() if _is_only_a_type(function) else eraser.body(definition.body)
    if eraser.leaves_early and is_constant(function):
        code = ir.Apply(ir.Lambda([], code), [], function.span)
    lowered, drops = eraser.lowered(parameters, code, group)
    return ir.Function(function.link, parameters, lowered, is_constant(function), function.span, eraser.marked), drops


def _is_only_a_type(function: Function) -> bool:
    """Nothing can look at a type when the program runs, so an alias or a class's member need not say which it is."""
    result = function.result
    while isinstance(result, v.Pi):
        result = opened(result)[1]
    is_member = isinstance(function, Implementation) or function.is_default
    return isinstance(result, v.Sort) and (is_member or function.is_alias)


def erase_statement(statement: Statement, ownership: Ownership, *, shown: bool) -> tuple[ir.Statement, bool]:
    """The code of a top-level statement, and whether its value is an owner that the caller has to drop."""
    eraser = Eraser(statement.typing.owned)
    code = eraser.statement(statement.term)
    if not eraser.marked:
        return cast(ir.Statement, code), False
    if isinstance(code, ir.Owning) and not shown:
        code = ir.Block([code], ir.UNIT)
    elif isinstance(code, ir.Owning) and is_place(code) and isinstance(plain(unrolled(code)[0]), ir.Read):
        code = ir.Builtin("as_it_is", [looked_at(code, None)], None)
    with ownership.accounting():
        ownership.statement(code)
    lowered = Drops(ownership).top_level(code)
    if isinstance(code, ir.Let) and not isinstance(lowered, ir.Let):
        return ir.Let(ir.Bind(None), lowered), False
    return lowered, isinstance(code, ir.Owning)


class Eraser:
    def __init__(self, owned: Container[t.Term], ledger: Ledger | None = None) -> None:
        self.owned, self.ledger = owned, ledger
        self.calls = Calls(self.term, self._head)
        self.locals: dict[Variable, ir.Local] = {}
        # Whether anything so far owns, borrows or changes. If not, the code has no marks, and is an `Expr` already.
        self.marked = self.leaves_early = False
        self.in_loop = self.lifted_drops = False
        self.lifted: dict[Variable, Lifted] = {}

    def body(self, term: t.Term) -> ir.Erased:
        """The body of a function, from which no loop around that function can be left."""
        code = self._within(term, in_loop=False)
        return without_last_returns(code) if self.leaves_early else code

    def _within(self, term: t.Term, *, in_loop: bool) -> ir.Erased:
        outer, self.in_loop = self.in_loop, in_loop
        code = self.term(term)
        self.in_loop = outer
        return code

    def lowered(self, parameters: list[ir.Local], body: ir.Erased, group: Container[ir.Global]) -> tuple[ir.Expr, bool]:
        if not self.marked:
            return cast(ir.Expr, body), self.lifted_drops
        ownership = Ownership(ledger=self.ledger)
        with ownership.accounting():
            ownership.function(parameters, body)
        return Drops(ownership).function(parameters, body, group), ownership.drops or self.lifted_drops

    def bind(self, variable: Variable) -> ir.Local:
        data = v.data_type(variable.type) if variable.plicity == "instance" else None
        name = variable.name or (f"{data.name.lower()}_{_EVIDENCE[data.kind]}" if data else "_")
        self.locals[variable] = local = ir.Local(name, variable.span, variable.owned, variable.mutable, variable.mode)
        self.marked |= variable.owned or variable.mutable or variable.mode != "value"
        return local

    def term(self, term: t.Term) -> ir.Erased:
        term = t.bare(term)
        if term not in self.owned:
            return self._term(term)
        self.marked = True
        return ir.Owning(plain(self._term(term)))

    def _term(self, term: t.Term) -> ir.Erased:
        match term:
            case t.Var() | t.Free():
                return self._read(term.variable, term.span)
            case t.App() if is_fixed_point(term):
                return self._local_function(term)
            case t.App(order=[_, _, *_] as order):
                return self._in_order(term, order)
            case t.App() | t.Global() | t.Project():
                return self.calls.application(term, [])
            case t.Constant():
                return ir.Constant(term.value)
            case t.Numeral():
                return ir.Numeral(term.count, term.zero.variant, term.succ.variant, term.span)
            case t.Tuple():
                return ir.Tuple([self.term(item) for item in term.items]) if term.items else ir.UNIT
            case t.Lam():
                return self._lambda(term, term.parameter.continues)
            case t.Match():
                return self._match(term)
            case t.Block(update=True) if term in self.owned:
                return self._update_owner(term)
            case t.Block():
                steps = [self.statement(step) for step in term.steps if not _is_only_proof(step)]
                return ir.Block(steps, self.term(term.result))
            case t.Assert():
                return assertion(self.calls, term)
            case t.Evidence():
                return witnesses.evidence(
                    term, self.term, lambda witness: self._witness(witness, term.span), self._closure
                )
            case t.Hole():
                return ir.Hole(term.name, term.span)
            case t.Unevaluated():
                return self._term(term.stops_at) if term.stops_at else ir.UNIT
            case t.Borrow():
                self.marked = True
                return ir.Borrow(term.mode, self.term(term.target), term.span, term.kind)
            case effects.Effect():
                return self._effect(term)
            case t.Pi() | t.Sort() | t.TupleType() | t.Solved() | t.Closed():
                return ir.ErasedType()
            case t.Let() | t.Ascribed() | t.Marked() | t.Meta() | t.Pending():
                raise AssertionError(f"{type(term).__name__} is not an expression of a checked program")
            case _:
                assert_never(term)

    def _effect(self, term: effects.AnyEffect) -> ir.Erased:
        if isinstance(term, effects.Try):
            self.leaves_early = True
            return ir.Try(self.term(term.operand), term.err.variant, term.ok.variant, term.returns, term.span)
        if isinstance(term, effects.Jump):
            if term.kind != "return" and not self.in_loop:
                raise Failure(NoLoop(term.span, term.kind))
            self.leaves_early |= term.kind == "return"
            return ir.Jump(term.kind, self.term(term.operand), term.span)
        self.marked = True
        match term:
            case effects.Assign():
                return ir.Assign(self.term(term.target), self.term(term.value), term.span)
            case effects.Collection():
                items = ir.Collection([self.term(item) for item in term.items])
                return items if term.kind == "Array" else ir.Builtin("dict_of", [items], term.span)
            case effects.Index():
                return ir.Index(term.kind, self.term(term.target), self.term(term.index), term.span)
            case effects.Inside():
                return ir.Slot(self.term(term.target), term.part)
            case effects.While():
                return ir.While(
                    self._within(term.condition, in_loop=False), self._within(term.body, in_loop=True), term.span
                )
            case effects.For():
                return self._for(term)
            case _:
                assert_never(term)

    def _for(self, term: effects.For) -> ir.Erased:
        subject = self.term(term.subject)
        pattern, body = self.pattern(term.pattern), self._within(term.body, in_loop=True)
        head = t.unapplied(t.bare(term.subject))[0]
        if isinstance(subject, ir.Call) and isinstance(head, t.Global) and head.symbol.known is Known.RANGE:
            return ir.For("range", pattern, ir.Builtin("range", subject.arguments, subject.span), body, term.span)
        return ir.For(term.kind, pattern, subject, body, term.span)

    def statement(self, step: t.Term) -> ir.ErasedStatement:
        if not isinstance(step, t.Let):
            return self.term(step)
        value, pattern = self.term(step.value), self.pattern(step.pattern)
        # Python cannot pass an owner in, so only a copyable value can fail to fit.
        if not step.complete and not isinstance(value, ir.Owning):
            steps: list[ir.ErasedStatement] = []
            subject = kept("subject", value, steps)
            value = ir.Block(
                steps, ir.Match(subject, [ir.Arm(without_names(pattern), None, subject)], False, step.span)
            )
        return ir.Let(pattern, value, step.span)

    def pattern(self, pattern: t.Pattern) -> ir.Pattern:
        if isinstance(pattern, t.Bind):
            return self._binder(pattern.variable)
        if isinstance(pattern, t.Equals):
            return ir.IsConstant(pattern.value)
        if pattern.erased:
            return ir.Bind(None)
        constructor = pattern.constructor
        if constructor and constructor.data is BOOL_TYPE:
            return ir.IsConstant(constructor is TRUE)
        # An erased item of a tuple keeps its place.
        parts = [
            each for each in zip(pattern.variables, pattern.inner, strict=True) if not (constructor and each[0].erased)
        ]
        fields = [self.pattern(inner or t.Bind(variable)) for variable, inner in parts]
        order = slots_in_order(pattern)
        if constructor is None:
            return ir.IsTuple(fields, order) if fields else ir.Bind(None)
        return ir.IsVariant(constructor.variant, fields, len(constructor.data.constructors) == 1, order)

    def _binder(self, variable: Variable) -> ir.Bind:
        if variable.erased:
            return ir.Bind(None)
        if variable.top.link:
            self.marked |= variable.top.link.in_cell
            return ir.Bind(variable.top.link)
        # An owner that `_` matches still has to be dropped.
        if not variable.name and variable.plicity != "instance" and not (variable.owned and variable.mode == "value"):
            return ir.Bind(None)
        local = self.bind(variable)
        if local.mode == "&" and not local.owned:
            local.mode = "value"
        return ir.Bind(local)

    def _read(self, variable: Variable, span: Span | None) -> ir.Erased:
        if is_unit(variable):
            return ir.UNIT
        if variable in self.lifted:
            return self._call_lifted(self.lifted[variable], [], span)
        name = self.locals.get(variable) or variable.top.link
        if variable.erased or name is None:
            raise Failure(ErasedUse(span, variable.name, variable.span))
        self.marked |= name.mutable
        return ir.Read(name, span)

    def _lambda(self, term: t.Lam, continues: bool) -> ir.Erased:
        body = t.bare(term.body)
        if term.parameter.plicity != "implicit":
            return ir.Lambda([self.bind(term.parameter)], self.body(body), continues)
        return (
            self._lambda(body, continues and body.parameter.continues) if isinstance(body, t.Lam) else self.term(body)
        )

    def _match(self, term: t.Match) -> ir.Erased:
        if _is_only_proof(term.subject) and len(term.branches) == 1:
            return self.term(term.branches[0].body)
        subject = self.term(term.subject)
        if term.style != "case":
            return ir.If(subject, self.term(term.branches[0].body), self.term(term.branches[1].body), term.span)
        return ir.Match(subject, [self._arm(each) for each in term.branches], term.complete, term.span)

    def _arm(self, branch: t.Branch) -> ir.Arm[ir.Erased]:
        pattern, guard = self.pattern(branch.pattern), self.term(branch.guard) if branch.guard else None
        span = getattr(branch.pattern, "span", None) or getattr(t.bare(branch.body), "span", None)
        return ir.Arm(pattern, guard, self.term(branch.body), span)

    def _head(self, term: t.Term, given: list[Argument], span: Span | None) -> ir.Erased:
        if isinstance(term, t.Project):
            return self.calls.curried(self._project(term), given, span)
        if isinstance(term, t.Var) and term.variable in self.lifted:
            return self._call_lifted(self.lifted[term.variable], given, span)
        steps: list[ir.ErasedStatement] = []
        # A lambda that is applied where it stands is a block.
        if all(each.mode == "value" and not each.owned for each, _ in given):
            while given and isinstance(term, t.Lam) and not term.parameter.erased and not self._tries(term):
                argument = self.calls.argument(*given.pop(0))
                steps.append(ir.Let(ir.Bind(self.bind(term.parameter)), argument))
                term = term.body
        return self.calls.curried(ir.Block(steps, self.term(term)) if steps else self.term(term), given, span)

    def _local_function(self, term: t.App) -> ir.Erased:
        lifted = lift(term, lambda variable: variable in self.locals or bool(variable.top.link), self.lifted)
        inner, link = Eraser(self.owned), lifted.link
        inner.lifted = {**self.lifted, lifted.itself: lifted}
        for variable in lifted.captured:
            local = inner.bind(variable)
            if outer := self.locals.get(variable):
                local.mode, local.arity = outer.mode, outer.arity
        captured = [inner.locals[each] for each in lifted.captured]
        parameters = [inner.bind(each) for each in lifted.parameters if is_passed(each)]
        body, ownership = inner.body(lifted.body), Ownership()
        with ownership.accounting():
            ownership.lifted(captured, parameters, body)
        code = Drops(ownership).function(parameters, body, {link})
        self.lifted_drops |= ownership.drops or inner.lifted_drops
        assert term.span
        link.definition = ir.Group([], [ir.Function(link, captured + parameters, code, False, term.span, inner.marked)])
        return self._call_lifted(lifted, [], term.span)

    def _call_lifted(self, lifted: Lifted, given: list[Argument], span: Span | None) -> ir.Erased:
        return self.calls.with_first(lifted, [self._read(each, span) for each in lifted.captured], given, span)

    def _tries(self, term: t.Lam) -> bool:
        return any(isinstance(part, effects.Effect) for part in t.subterms(term))

    def _project(self, term: t.Project) -> ir.Erased:
        constructor, target = term.constructor, self.term(term.target)
        if constructor is None:
            return ir.Field(target, None, term.position)
        field = constructor.parameters[term.position]
        if field.erased:
            raise Failure(ErasedUse(term.span, field.name, field.span))
        return ir.Field(target, constructor.variant, slot_of(constructor, term.position), term.span)

    def _witness(self, witness: t.Witness, span: Span) -> ir.Global:
        eraser = Eraser(self.owned)
        parameters = [eraser.bind(each) for each in witness.parameters if is_passed(each)]
        body = eraser.term(witness.call)
        if target := witnesses.only_calls(parameters, body):
            return target
        name = ir.Global(witness.title.partition("(")[0], "", witness.title)
        function = ir.Function(name, parameters, eraser.lowered(parameters, body, ())[0], False, span, eraser.marked)
        name.definition = ir.Group([], [function])
        return name

    def _closure(self, witness: t.Witness) -> ir.Erased:
        return ir.Lambda([self.bind(each) for each in witness.parameters if is_passed(each)], self.term(witness.call))

    def _in_order(self, term: t.App, order: list[int]) -> ir.Erased:
        given: list[Argument] = list(zip(term.parameters, term.arguments, strict=True))
        steps: list[ir.ErasedStatement] = []
        for position in order:
            parameter = term.parameters[position]
            given[position] = (parameter, kept(parameter.name, self.calls.argument(*given[position]), steps))
        return ir.Block(steps, self.calls.application(term.function, given))

    def _update_owner(self, term: t.Block) -> ir.Erased:
        """The new fields may read the original. Then it is taken apart, and the replaced fields are dropped."""
        (let,), built = term.steps, term.result
        assert isinstance(let, t.Let) and isinstance(built, t.App) and isinstance(built.function, t.Global)
        record = built.function.symbol
        assert isinstance(record, Constructor)
        if record.variant.drop:
            raise Failure(MoveOutOfDropped(built.span, record.name, None))
        steps: list[ir.ErasedStatement] = []
        original = self.term(let.value)
        original = original if is_place(original) else kept("original", original, steps)
        fields = {
            at: kept(built.parameters[at].name, self.term(built.arguments[at]), steps) for at in built.order or ()
        }
        parts: list[ir.Pattern] = []
        for position, parameter in enumerate(record.parameters):
            if not parameter.erased:
                owned = position in fields or t.bare(built.arguments[position]) in self.owned
                parts.append(ir.Bind(local := ir.Local(parameter.name, owned=owned)))
                fields.setdefault(position, ir.Owning(ir.Read(local)) if owned else ir.Read(local))
        steps.append(ir.Let(ir.IsVariant(record.variant, parts, True), original))
        values = [fields[at] for at, each in enumerate(record.parameters) if not each.erased]
        return ir.Block(steps, ir.Owning(ir.Construct(record.variant, values)))


def _is_only_proof(term: t.Term) -> bool:
    """Whether a step or a subject leaves nothing at all to run."""
    proof = term.value if isinstance(term, t.Let) else term
    return isinstance(proof, t.Unevaluated) and not proof.stops_at

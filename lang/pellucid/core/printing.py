"""Terms as program text.

Output reads back as Pellucid. Implicit arguments and dictionaries are left out, as the programmer left them out,
unless the printer is `explicit`; then they are written in, each piece tagged with its role.
"""

from collections.abc import Callable, Sequence
from typing import assert_never

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core.builtin.literals import natural_constructors
from pellucid.core.builtin.operations import as_operation
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Function, Instance, Symbol
from pellucid.core.variables import Variable
from pellucid.python.runtime.printing import as_source
from pellucid.reports import Role
from pellucid.reports.writing import TextWriter

_ARROW, _OR, _AND, _COMPARISON, _JOIN, _SUM, _PRODUCT, _PREFIX, _POSTFIX = range(9)
_BINDINGS = {"++": _JOIN, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}

MODES = {"value": "", "&": "&", "&mut": "&mut "}

LONGEST_UNARY = 6
"""Larger natural numbers print as numerals."""

_LONGEST_CONSTANT = 2_000


class Printer(TextWriter):
    def __init__(self, name_of: Callable[[Symbol], str], *, explicit: bool = False, taken: Sequence[str] = ()) -> None:
        super().__init__(multiline=explicit)
        self.name_of = name_of
        self.explicit = explicit
        self.taken = set(taken)
        self.names: dict[Variable, str] = {}
        self.avoided: dict[Variable, set[str]] = {}

    def term(self, term: t.Term, binding: int = _ARROW) -> None:
        """Write a term, in brackets if it binds more loosely than its place requires."""
        if self.full:
            return
        match term := self._filled(term):
            case t.Var() | t.Free():
                self._variable(term.variable)
            case t.Global() | t.App():
                self._call(term, binding)
            case t.Constant():
                self.write(as_source(term.value, _LONGEST_CONSTANT), "literal")
            case t.Numeral():
                self._numeral(term.count, term.zero, term.succ)
            case t.Sort():
                self.write("Owned" if term.owned else "Type")
            case t.TupleType([]):
                self.write("Unit")
            case t.Tuple() | t.TupleType():
                self.bracketed("(", term.items, self.term, ")")
            case t.Pi():
                with self.parenthesised(binding > _ARROW):
                    self._arrow(term)
            case t.Lam():
                self._lambda(term)
            case t.Project():
                self.term(term.target, _POSTFIX)
                field = term.constructor and term.constructor.parameters[term.position].name
                self.write(f".{field or term.position}")
            case t.Match():
                self._match(term, binding)
            case t.Block():
                self.write("do", "keyword")
                self.body(term)
                self.write("end", "keyword")
            case t.Marked():
                with self.playing("changed"):
                    self.term(term.term, binding)
            case t.Hole():
                self.write(f"?{term.name}")
            case t.Evidence():
                self.term(t.applied(t.Global(term.owner), term.owner.parameters, term.header))
                named = [f"{m.name}: {w.title}" for m, w in zip(term.owner.methods, term.witnesses, strict=True)]
                self.bracketed("{", named, self.write, "}")
            case t.Meta():
                self.write(term.meta.label or "_")
            case t.Solved() | t.Pending() | t.Closed():
                self.write("_")
            case t.Ascribed():
                self.term(term.value, binding)
            case t.Unevaluated():
                self.term(term.term, binding)
            case t.Borrow() | t.Let() | t.Assert() | effects.Effect():
                self.statement(term)
            case _:
                assert_never(term)

    def _variable(self, variable: Variable) -> None:
        if variable.plicity == "instance" and not variable.name:
            # A dictionary with no name is known by its type.
            self.term(ReadBack(Reducer()).term(variable.type))
        else:
            self.write(self.names.get(variable) or variable.name or "_")

    def statement(self, term: t.Borrow | t.Let | t.Assert | effects.AnyEffect) -> None:
        match term:
            case t.Borrow():
                self.write(MODES[term.mode])
                self.term(term.target, _POSTFIX)
            case effects.Assign():
                self.separated(term.children(), self.term, " = ")
            case effects.Collection(kind="Array"):
                self.bracketed("[", term.items, self.term, "]")
            case effects.Collection():
                pairs = list(zip(term.items[::2], term.items[1::2], strict=True))
                self.bracketed("%{", pairs, lambda pair: self.separated(pair, self.term, " => "), "}")
            case effects.Index():
                self.term(term.target, _POSTFIX)
                self.bracketed("[", [term.index], self.term, "]")
            case effects.Inside() | effects.Try():
                self.term(term.children()[0], _POSTFIX)
                self.write(f".{term.part}" if isinstance(term, effects.Inside) else "?")
            case effects.Jump(kind="return"):
                self.write("return ", "keyword")
                self.term(term.operand)
            case effects.Jump():
                self.write(term.kind, "keyword")
            case effects.While() | effects.For():
                self.write("while " if isinstance(term, effects.While) else "for ", "keyword")
                if isinstance(term, effects.For):
                    self.pattern(term.pattern)
                    self.write(" in ", "keyword")
                self.term(term.children()[0])
                self.write(" do", "keyword")
                self.body(term.body)
                self.write("end", "keyword")
            case t.Let(pattern=t.Split(erased=True) as pattern) if not any(each.span for each in t.bound_by(pattern)):
                self.write("rewrite ", "keyword")
                self.term(term.value)
            case t.Let():
                self.write(
                    "mut " if isinstance(term.pattern, t.Bind) and term.pattern.variable.mutable else "let ", "keyword"
                )
                self.pattern(term.pattern)
                self.write(" = ")
                self.term(term.value)
            case t.Assert():
                self.write("assert ", "keyword")
                self.separated(term.sides, lambda side: self.term(side, _SUM), " != " if term.differ else " == ")
            case _:
                assert_never(term)

    def body(self, term: t.Term) -> None:
        """What stands between `do` and `end`."""
        term = t.bare(term)
        self.lines(term.children() if isinstance(term, t.Block) else [term], self.term)

    def _filled(self, term: t.Term) -> t.Term:
        while True:
            term = t.bare(term)
            if isinstance(term, t.Meta | t.Solved) and term.solution:
                term = term.solution
            elif isinstance(term, t.Closed):
                return ReadBack(Reducer()).term(term.value)
            else:
                return term

    def _avoid_capture(self, variables: list[Variable], *scope: t.Term | None) -> None:
        """Substitution can put a name under a binder that is spelt the same. That binder must take another name."""
        if self.explicit or self.full or not any(each.name for each in variables):
            return
        used = set()
        for part in (part for term in scope if term for part in t.subterms(term)):
            if isinstance(part, t.Global):
                used.add(self.name_of(part.symbol))
            elif isinstance(part, t.Free) or (isinstance(part, t.Var) and part.variable in self.names):
                used.add("" if part.variable in variables else self.names.get(part.variable, part.variable.name))
        self.avoided.update(dict.fromkeys(variables, used))

    def bind(self, variable: Variable, *, fresh: bool = False) -> None:
        self.write(self._choose_name(variable, fresh=fresh))

    def _choose_name(self, variable: Variable, *, fresh: bool = False) -> str:
        name = variable.name or "_"
        if name != "_":
            # Variables that are bound side by side share this set, and so get different names.
            avoided = self.avoided.pop(variable, set())
            name = unused_name(name, lambda each: each in avoided or (fresh and each in self.taken))
            avoided.add(name)
            if fresh:
                self.taken.add(name)
        self.names[variable] = name
        return name

    def parameter(self, variable: Variable, type: t.Term | None, *, named: bool = True) -> None:
        """`x : A`, `0 x : A`, `{a : A}` or `[C(a)]`."""
        opening, closing = {"explicit": ("", ""), "implicit": "{}", "instance": "[]"}[variable.plicity]
        with self.playing(_role(variable) if self.explicit else None):
            self.write(opening + ("0 " if variable.erased and variable.plicity == "explicit" else ""))
            if type is None or (named and variable.name):
                self.bind(variable, fresh=variable.mentioned and not self.explicit)
                self.write(" : " if type else "")
            if type:
                self.write(MODES[variable.mode])
                self.term(type)
            self.write(closing)

    def _arrow(self, term: t.Pi) -> None:
        parameter, domain = term.parameter, self._filled(term.domain)
        named = parameter.mentioned or parameter.erased
        plain = parameter.plicity == "explicit" and not (named and parameter.name)
        if not plain:
            self._avoid_capture([parameter], term.codomain)
        if plain and isinstance(domain, t.TupleType) and not domain.items:
            self.write("()")
        else:
            wrapped = isinstance(domain, t.Pi | t.TupleType) if plain else parameter.plicity == "explicit"
            with self.parenthesised(wrapped):
                self.parameter(parameter, domain, named=named)
        self.write(" -> ")
        self.term(term.codomain)

    def _lambda(self, term: t.Term) -> None:
        parameters = []
        while isinstance(term, t.Lam):
            parameters.append(term.parameter)
            term = t.bare(term.body)
        shown = [each for each in parameters if self.explicit or each.plicity == "explicit"]
        self._avoid_capture(shown, term)
        self.write("fn", "keyword")
        self.bracketed("(", shown, lambda each: self.parameter(each, None), ")")
        self.write(" ->")
        self.body(term)
        self.write("end", "keyword")

    def _call(self, term: t.Term, binding: int) -> None:
        head, parameters, arguments = t.unapplied(term)
        given = [(p, a) for p, a in zip(parameters, arguments, strict=True) if self.explicit or p.plicity == "explicit"]
        symbol = head.symbol if isinstance(head, t.Global) else None
        if isinstance(symbol, Constructor) and self._literal(symbol, term, given):
            return
        if not self.explicit and (operation := as_operation(term, self._filled)):
            return self._operation(*operation, binding)
        if isinstance(symbol, DataType | Instance):
            given = [(p, a) for p, a in given if p.plicity != "implicit"]
        if builtin := getattr(symbol, "builtin", None) if symbol and symbol.private else None:
            self.write(builtin, "builtin")
        elif type(symbol) is Function and symbol.link.title != symbol.name:
            self.write(symbol.link.title)
        elif symbol:
            self.write(self.name_of(symbol))
        else:
            self.term(head, _POSTFIX)
        if given:
            is_unit = len(given) == 1 and isinstance(only := self._filled(given[0][1]), t.Tuple) and not only.items
            self.bracketed("(", [] if is_unit and not isinstance(symbol, Constructor) else given, self._argument, ")")

    def _operation(self, operator: str, operands: list[t.Term], binding: int) -> None:
        own = _PREFIX if len(operands) == 1 else _BINDINGS.get(operator, _COMPARISON)
        with self.parenthesised(binding > own):
            if own == _PREFIX:
                self.write("not " if operator == "not" else operator)
            else:
                self.term(operands[0], own + (own in (_COMPARISON, _JOIN)))
                self.write(f" {operator} ")
            self.term(operands[-1], own + (own != _JOIN))

    def _argument(self, given: tuple[Variable, t.Term]) -> None:
        parameter, argument = given
        opening, closing = {"explicit": ("", ""), "implicit": (f"{{{parameter.name} = ", "}"), "instance": "[]"}[
            parameter.plicity
        ]
        with self.playing(_role(parameter)):
            self.write(opening)
            self.term(argument)
            self.write(closing)

    def _literal(self, constructor: Constructor, term: t.Term, given: list[tuple[Variable, t.Term]]) -> bool:
        """Write a record, a list or a large number in its own notation, if the term is one."""
        if constructor.data.record and len(fields := [each for each in given if not each[0].erased]) == len(
            constructor.variant.fields
        ):
            self.write(f"%{constructor.name}")
            self.bracketed("{", fields, self._field, "}")
            return True
        naturals = natural_constructors(constructor.data)
        if not naturals and (self.explicit or constructor.variant.style not in ("nil", "cons")):
            return False
        items: list[t.Term] = []
        head, _, arguments = t.unapplied(term)
        while isinstance(head, t.Global) and head.symbol in constructor.data.constructors:
            if len(arguments) < len(head.symbol.parameters) or all(each.erased for each in head.symbol.parameters):
                break
            items.append(arguments[-1 if naturals else -2])
            head, _, arguments = t.unapplied(self._filled(arguments[-1]))
        ended = isinstance(head, t.Global) and isinstance(head.symbol, Constructor) and not head.symbol.fields
        if naturals and (ended or isinstance(head, t.Numeral)):
            self._numeral(len(items) + (head.count if isinstance(head, t.Numeral) else 0), *naturals)
        elif ended:
            self.bracketed("[", items, self.term, "]")
        return ended or isinstance(head, t.Numeral)

    def _field(self, given: tuple[Variable, t.Term]) -> None:
        self.write(f"{given[0].name}: ")
        self.term(given[1])

    def _numeral(self, count: int, zero: Constructor, succ: Constructor) -> None:
        if count > LONGEST_UNARY:
            self.write(as_source(count, _LONGEST_CONSTANT), "literal")
        else:
            self.write(f"{succ.name}(" * count + zero.name + ")" * count)

    def _match(self, term: t.Match, binding: int) -> None:
        if term.style in ("&&", "||"):
            own = _AND if term.style == "&&" else _OR
            with self.parenthesised(binding > own):
                self.term(term.subject, own)
                self.write(f" {term.style} ")
                self.term(term.branches[term.style == "||"].body, own + 1)
            return
        self.write(f"{term.style} ", "keyword")
        self.term(term.subject)
        self.write(" do", "keyword")
        if term.style == "if":
            self.body(term.branches[0].body)
            self.write("else", "keyword")
            self.body(term.branches[1].body)
        else:
            self.lines(term.branches, self._branch)
        self.write("end", "keyword")

    def _branch(self, branch: t.Branch) -> None:
        self._avoid_capture(t.bound_by(branch.pattern), branch.guard, branch.body)
        self.pattern(branch.pattern)
        if branch.guard:
            self.write(" when ", "keyword")
            self.term(branch.guard)
        self.write(" ->")
        body = t.bare(branch.body)
        self.arm(body.children() if isinstance(body, t.Block) else [body], self.term, isinstance(body, t.Match))

    def pattern(self, pattern: t.Pattern) -> None:
        if isinstance(pattern, t.Bind):
            return self.bind(pattern.variable)
        if isinstance(pattern, t.Equals):
            return self.term(t.Constant(pattern.value))
        constructor = pattern.constructor
        declared = constructor.parameters if constructor else pattern.variables
        forced = constructor.forced if constructor else {}
        shown = [
            position
            for position, each in enumerate(declared)
            if each.plicity == "explicit" or (self.explicit and position not in forced)
        ]

        def part(position: int) -> None:
            parameter, inner = declared[position], pattern.inner[position]
            if constructor and constructor.data.record:
                self.write(f"{parameter.name}: ")
            if inner:
                self.pattern(inner)
            else:
                if pattern.variables[position].name:
                    self._choose_name(pattern.variables[position])
                self._argument((parameter, t.Free(pattern.variables[position])))

        if constructor and constructor.data.record:
            self.write(f"%{constructor.name}")
            self.bracketed("{", shown, part, "}")
        else:
            self.write(constructor.name if constructor else "")
            if shown or not constructor:
                self.bracketed("(", shown, part, ")")


def _role(parameter: Variable) -> Role | None:
    return "implicit" if parameter.plicity == "implicit" else "dictionary" if parameter.plicity == "instance" else None


def unused_name(name: str, is_taken: Callable[[str], bool]) -> str:
    stem, number = name.rstrip("0123456789"), 0
    while is_taken(name):
        number += 1
        name = f"{stem}{number}"
    return name

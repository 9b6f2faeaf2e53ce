"""The typing rules. `check` is given a term's type, and `type_of` reads it off the term."""

from contextlib import suppress
from dataclasses import replace

from recheck import syntax as s
from recheck.computation import is_record
from recheck.context import Context
from recheck.patterns import Column, column_of, enter, passing, require_covered, subject_of, type_of_constant
from recheck.syntax import Rejected, Term, show


class _RestsOnHole(Exception):
    """Inside a type, nothing records the type of a hole, and so there is none for what applies or takes it apart."""


def check(context: Context, term: Term, expected: Term) -> None:
    """A term whose type rests on a hole may be whatever is wanted. What is around it is still checked."""
    with suppress(_RestsOnHole):
        _check(context, term, expected)


def _check(context: Context, term: Term, expected: Term) -> None:
    match term:
        case s.Lam((name,), body):
            arrow = context.arrow(expected)
            if context.runs and name.erased != arrow.passing.erased:
                raise Rejected(f"a function and its type disagree on whether {name.text} is erased")
            result = s.opened(arrow.codomain, s.Var(name))
            # Binding a type variable around an expression makes no function for `?` to leave.
            is_function = arrow.passing.plicity != "implicit" or context.returns is expected
            inner = context.bind(name, arrow.domain)
            check(replace(inner, returns=result) if is_function else inner, body, result)
        case s.Tuple(items):
            types = context.items(expected)
            if len(types) != len(items):
                raise Rejected(f"expected {show(expected)}, but found {len(items)} items")
            for item, type in zip(items, types, strict=True):
                check(context, item, type)
        case s.Match(subject, branches):
            column = column_of(subject, type_of(context, subject))
            for branch in branches:
                inner = enter(context, branch, column)
                check(inner, branch.guard or s.TRUE, s.BOOL)
                check(passing(inner, branch.guard), branch.body, expected)
            require_covered(context, branches, column)
        case s.Let():
            check(_after(context, term), term.rest.body, expected)
        case s.Once():
            check(context, term.term, expected)
        case s.Effect("Array" | "Dict" as kind, items):
            types = context.prelude_type(expected, kind)[1]
            for at, item in enumerate(items):
                check(context, item, types[at % len(types)])
        case s.Effect("return", [value]):
            if context.returns is None:
                raise Rejected("there is no function to return from")
            check(context, value, context.returns)
        case s.Hole() | s.Effect("break" | "continue"):
            pass
        case _:
            context.require_within(type_of(context, term), expected)


def check_type(context: Context, term: Term, sort: s.Sort | None = None) -> None:
    check(context.erased, term, sort or context.new_sort())


def type_of(context: Context, term: Term) -> Term:
    match term:
        case s.Global():
            return context.levels.type_of(term) if context.levels else term.type
        case s.Var(name):
            if name not in context.types:
                raise Rejected(f"{name.text} is not in scope")
            if name.erased and context.runs:
                raise Rejected(f"{name.text} is erased, and is used at run time")
            return context.types[name]
        case s.App(s.Lam() as function, [first, *rest]) if not context.runs:
            # Solving a metavariable that was applied leaves these, and the function states no type.
            return type_of(context, s.applied(s.opened(function, first), rest))
        case s.App(s.App() as call, arguments) if not context.runs:
            return type_of(context, s.applied(call, arguments))
        case s.App():
            return _result(context, term)
        case s.Constant(value):
            return type_of_constant(value)
        case s.Sort(level):
            sort = context.new_sort()
            if context.levels:
                context.levels.order(level, sort.level, strict=True)
            return sort
        case s.Pi(_, domain, codomain):
            check_type(context, domain, sort := context.new_sort())
            check_type(context.bind(codomain.names[0], domain), codomain.body, sort)
            return sort
        case s.TupleType(items):
            sort = context.new_sort()
            for item in items:
                check_type(context, item, sort)
            return sort
        case s.Tuple(items):
            return s.TupleType([type_of(context, item) for item in items])
        case s.Numeral(count, zero, succ) if count >= 0:
            check(context, s.App(succ, [zero], (False,)), zero.type)
            return zero.type
        case s.Project():
            return _field(context, term)
        case s.The(type, inner):
            check_type(context, type)
            check(context, inner, type)
            return type
        case s.Let(value, rest):
            return s.Let(value, replace(rest, body=type_of(_after(context, term), rest.body)))
        case s.Match(subject, [first, *_]):
            type = type_of(enter(context, first, column_of(subject, type_of(context, subject))), first.body)
            check(context, s.The(type, term), type)
            return type
        case s.Unevaluated():
            return type_of(context.erased, term.term)
        case s.Once():
            return type_of(context, term.term)
        case s.Arbitrary(_, type):
            if not context.unfinished and (context.runs or not _has_value(context, type)):
                raise Rejected(f"a value of {show(type)} is needed, and none is given")
            return type
        case s.Hole() if context.unfinished:
            raise _RestsOnHole
        case s.Effect():
            return _effect(context, term)
    raise Rejected(f"no type is stated for {show(term)}")


def _after(context: Context, step: s.Let) -> Context:
    type = type_of(context, step.value)
    if isinstance(step.rest.pattern, s.Whole):
        return enter(context, step.rest, Column(step.value, type))
    column = column_of(step.value, type)
    inner = enter(context, step.rest, column)
    require_covered(context, [step.rest], column)
    return inner


def _result(context: Context, call: s.App) -> Term:
    function = call.function
    if isinstance(function, s.Global) and function.kind in ("type", "record", "primitive"):
        context = context.erased
    type, given = type_of(context, function), dict[s.Name, Term]()
    for at, argument in enumerate(call.arguments):
        if not isinstance(type, s.Pi):
            type, given = context.arrow(s.substitute(type, given)), {}
        if context.runs and call.erased[at] != type.passing.erased:
            raise Rejected(f"a call of {show(function)} and its type disagree on which arguments are erased")
        check(context.erased if type.passing.erased else context, argument, s.substitute(type.domain, given))
        given[type.codomain.names[0]], type = argument, type.codomain.body
    if isinstance(function, s.Global) and function.in_prelude and function.text in ("boxed", "boxed_callable"):
        _require_right_box(context, function.text, {name.text: value for name, value in given.items()})
    return s.substitute(type, given)


def _require_right_box(context: Context, function: str, given: dict[str, Term]) -> None:
    """The prelude's allocators would give a box of any type, so their signatures do not say enough."""
    if function == "boxed_callable":
        return context.require_equal(context.prelude_type(given["box"], "BoxedCallable")[1][0], given["f"])
    kind, (inside,) = context.prelude_type(given["box"], "Box", "Box of a protocol")
    if kind == "Box":
        return context.require_equal(inside, given["a"])
    return context.require_equal(given["t"], s.applied(inside, [given["a"]]))


def _field(context: Context, term: s.Project) -> Term:
    type, constructor = type_of(context, term.target), term.constructor
    if constructor is None:
        fields = context.items(type)
        if term.position >= len(fields):
            raise Rejected(f"{show(type)} has no item {term.position}")
        return fields[term.position]
    header = context.header(type, constructor.builds)
    if not is_record(constructor):
        only = s.Branch((), s.Split(constructor, (None,) * constructor.arity), None, s.UNIT)
        require_covered(context, [only], Column(subject_of(term.target), type))
    arrow, shown = (
        context.arrow(context.constructor_type(constructor, type)),
        dict(zip(_shown(constructor), header, strict=True)),
    )
    for at in range(term.position):
        earlier = shown.get(at) or replace(term, position=at)
        arrow = context.arrow(s.opened(arrow.codomain, earlier))
    if context.runs and arrow.passing.erased:
        raise Rejected(f"an erased field of {constructor.text} is read at run time")
    return arrow.domain


def _has_value(context: Context, type: Term) -> bool:
    """Whether the type plainly has a value: some constructor needs nothing but the type's own arguments."""
    while isinstance(type := context.head(type), s.Pi):
        type = type.codomain.body
    data = s.unapplied(type)[0]
    if not isinstance(data, s.Global):
        return isinstance(type, s.Sort)
    return data.kind == "primitive" or any(
        takes_header(each) and each.arity == data.arity for each in data.constructors
    )


def takes_header(constructor: s.Global) -> bool:
    """Whether a constructor's first parameters are its type's arguments, unchanged."""
    return all(position == at for at, position in enumerate(_shown(constructor)))


def _shown(constructor: s.Global) -> list[int | None]:
    """For each argument of the type that a constructor builds, which of its parameters that is, if it is one."""
    positions, type = dict[s.Name, int](), constructor.type
    while isinstance(type, s.Pi):
        positions[type.codomain.names[0]] = len(positions)
        type = type.codomain.body
    return [positions.get(each.name) if isinstance(each, s.Var) else None for each in s.unapplied(type)[1]]


def _effect(context: Context, effect: s.Effect) -> Term:
    match effect.kind, effect.operands:
        case "assign" | "assert", [left, right]:
            check(context, right, type_of(context, left))
        case "assert", [left, right, eq]:
            check(context, s.App(eq, [left, right], (False, False)), s.BOOL)
        case "assert", [condition]:
            check(context, condition, s.BOOL)
        case "while", [condition, body]:
            check(context, condition, s.BOOL)
            type_of(context, body)
        case "for", [subject, s.Branch() as loop]:
            kind, types = context.prelude_type(type_of(context, subject), "List", "Array", "Dict")
            column = Column(s.Var(s.Name("item")), s.TupleType(types) if kind == "Dict" else types[0])
            type_of(enter(context, loop, column), loop.body)
            require_covered(context, [loop], column)
        case "index", [target, index]:
            kind, types = context.prelude_type(type_of(context, target), "Array", "Dict")
            check(context, index, types[0] if kind == "Dict" else s.INT)
            return types[-1]
        case "contents" | "function" as part, [box]:
            return context.prelude_type(type_of(context, box), "Box" if part == "contents" else "BoxedCallable")[1][0]
        case "try" | "fail" as way_out, [result]:
            kind, (*errors, value) = context.prelude_type(type_of(context, result), "Result", "Option")
            if way_out == "try":
                returned = context.prelude_type(context.returns or s.UNIT_TYPE, kind)[1]
                for error, own in zip(errors, returned, strict=False):
                    context.require_equal(error, own)
            return value
        case _:
            raise Rejected(f"no type is stated for {show(effect)}")
    return s.UNIT_TYPE

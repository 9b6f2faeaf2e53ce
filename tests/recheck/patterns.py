"""What a pattern binds and teaches, and whether some patterns leave a value out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pellucid.syntax.characters import Char
from recheck import syntax as s
from recheck.computation import ABSURD, CALLS, equal, is_constructed
from recheck.context import Context
from recheck.refinement import knowing_call, learn
from recheck.syntax import Rejected, Term, show


class Column(NamedTuple):
    """A value that is being matched."""

    value: Term
    type: Term
    # An erased "field" need not exist until a pattern tests it. A tuple that is written out has this for each item.
    erased: Any = None


@dataclass(eq=False)
class _Answer(s.Name):
    term: Term | None = None


class Row(NamedTuple):
    patterns: list[s.Pattern | None]
    guarded: bool


def type_of_constant(value: int | float | str) -> Term:
    return {int: s.INT, float: s.FLOAT, str: s.STRING, Char: s.CHAR}[type(value)]


def column_of(subject: Term, type: Term) -> Column:
    return Column(subject_of(subject), type, _erased(subject))


def _erased(term: Term) -> Any:
    if isinstance(term, s.The):
        return _erased(term.term)
    if isinstance(term, s.Tuple):
        return [_erased(item) for item in term.items]
    return (
        "subject"
        if isinstance(term, s.Unevaluated) and not term.stops
        else "stops"
        if isinstance(term, s.Unevaluated)
        else None
    )


def subject_of(term: Term) -> Term:
    """A variable is equated with a pattern, alone or in a tuple. Anything else gets a name for this one answer."""
    if isinstance(term, s.The | s.Unevaluated):
        return subject_of(term.term)
    if isinstance(term, s.Tuple):
        return s.Tuple([subject_of(item) for item in term.items])
    return term if isinstance(term, s.Var) else s.Var(_Answer("subject", term=term))


def _fields(
    context: Context, column: Column, constructor: s.Global | None, names: Sequence[s.Name]
) -> tuple[list[Column], list[tuple[Term, Term]], Term]:
    """Suppose that a constructor built the value from `names`: their columns, the indices' equations, and the value."""
    values: list[Term] = [s.Var(each) for each in names]
    items = None if constructor else context.items(column.type)
    if len(names) != (constructor.arity if constructor else len(items or ())):
        raise Rejected(f"a pattern for {show(column.type)} has {len(names)} parts")
    if not constructor:
        erased = column.erased if isinstance(column.erased, list) else [column.erased] * len(values)
        return [Column(*each) for each in zip(values, items or (), erased, strict=True)], [], s.Tuple(values)
    columns, type, given = [], context.constructor_type(constructor, column.type), dict[s.Name, Term]()
    for value in values:
        assert isinstance(type, s.Pi)
        columns.append(
            Column(value, s.substitute(type.domain, given), "field" if type.passing.erased else column.erased)
        )
        given[type.codomain.names[0]], type = value, type.codomain.body
    headers = [context.header(each, constructor.builds) for each in (column.type, s.substitute(type, given))]
    return columns, list(zip(*headers, strict=True)), s.applied(constructor, values)


def _suppose(context: Context, indices: list[tuple[Term, Term]], subject: Term, built: Term) -> Context | None:
    known = learn(context.known, indices)
    known = None if known is None else learn(known, [(subject, built)])
    if known is None:
        return None
    if not equal(known, subject, built):
        # A `let` variable whose definition is stuck has the pattern's value all the same.
        while isinstance(subject, s.Var) and isinstance(known.get(subject.name), s.Var):
            subject = known[subject.name]
        known = {**known, subject.name: built} if isinstance(subject, s.Var) else known
    for call in _calls_behind(context, subject):
        if CALLS in known and learn(known, [(call, built)]) is None:
            known = {**known, ABSURD: s.UNIT}
        known = knowing_call(known, call, built, is_pattern=True)
    return replace(context, known=known)


def _calls_behind(context: Context, subject: Term) -> list[Term]:
    """The expression that a subject is, or is the name of."""
    while isinstance(subject, s.Var | s.The):
        if isinstance(subject, s.The):
            subject = subject.term
        elif behind := getattr(subject.name, "term", None) or context.known.get(subject.name):
            subject = behind
        else:
            return []
    return [] if is_constructed(subject) else [subject]


def passing(context: Context, guard: Term | None) -> Context:
    """The context once a guard has passed."""
    return replace(context, known=knowing_call(context.known, guard, s.TRUE, is_pattern=True)) if guard else context


def enter(context: Context, branch: s.Branch, column: Column) -> Context:
    """The context inside a branch."""
    return _enter(context, branch.pattern, column, iter(branch.names))


def _enter(context: Context, pattern: s.Pattern, column: Column, names: Iterator[s.Name]) -> Context:
    if isinstance(pattern, s.Whole):
        return context.bind(next(names), column.type, column.value)
    if isinstance(pattern, s.Equals):
        context.require_equal(type_of_constant(pattern.value), column.type)
        # `0.0` also matches `-0.0`.
        exact = not isinstance(pattern.value, float)
        return (exact and _suppose(context, [], column.value, s.Constant(pattern.value))) or context
    own = [next(names) for _ in pattern.inner]
    columns, indices, built = _fields(context, column, pattern.constructor, own)
    for name, part in zip(own, columns, strict=True):
        if context.runs and column.erased != "stops" and name.erased != _is_erased(part):
            raise Rejected(f"a pattern and its constructor disagree on whether {name.text} is erased")
        context = context.bind(name, part.type)
    context = _suppose(context, indices, column.value, built) or _despite(context, indices, column.value, built)
    for inner, part in pattern.beside(columns):
        context = _enter(context, inner, part, names)
    return context


def _despite(context: Context, indices: list[tuple[Term, Term]], subject: Term, built: Term) -> Context:
    """A branch that cannot be taken is still checked, as if the value of its subject were not known."""
    if isinstance(subject, s.Var):
        context = replace(context, known={name: each for name, each in context.known.items() if name != subject.name})
    ways = [(indices, subject), (indices, built), ([], subject)]
    return next(filter(None, (_suppose(context, *way, built) for way in ways)), context)


def require_covered(context: Context, branches: Sequence[s.Branch], column: Column) -> None:
    if not _covered(context, [column], [Row([each.pattern], each.guard is not None) for each in branches]):
        raise Rejected(f"no branch matches some value of {show(column.type)}")


def _covered(context: Context, columns: list[Column], rows: list[Row]) -> bool:
    if not rows:
        return any(_is_empty(context, each) for each in columns)
    tests = [(at, each) for at, each in enumerate(rows[0].patterns) if isinstance(each, s.Split | s.Equals)]
    if not tests:
        return not rows[0].guarded or _covered(context, columns, rows[1:])
    # A column can be split only once its type is known, which another column may have to reveal.
    at, test = next((each for each in tests if _can_split(context, columns[each[0]])), tests[0])
    others = columns[:at] + columns[at + 1 :]
    named: dict[object, list[int]] = {}
    for number, row in enumerate(rows):
        pattern = row.patterns[at]
        case = (
            pattern.constructor if isinstance(pattern, s.Split) else pattern if isinstance(pattern, s.Equals) else ...
        )
        named.setdefault(case, []).append(number)
    indifferent = named.get(..., [])
    blind = context.runs and _is_erased(columns[at])
    if blind and (isinstance(test, s.Equals) or len(named.keys() - {...}) > 1):
        raise Rejected("a pattern looks into what is erased")
    if isinstance(test, s.Equals):
        # There is always a constant that no row names.
        return _covered(context, others, [_narrowed(rows[each], at, 0) for each in indifferent])
    data = test.constructor and test.constructor.builds
    for constructor in data.constructors if data else [None]:
        inner, parts = _case(context, columns[at], constructor)
        kept = [_narrowed(rows[each], at, len(parts)) for each in sorted(named.get(constructor, []) + indifferent)]
        if inner and blind and constructor not in named:
            raise Rejected("a pattern looks into what is erased")
        if inner and not _covered(inner, parts + others, kept):
            return False
    return True


def _is_erased(column: Column) -> bool:
    return column.erased in ("subject", "field")


def _can_split(context: Context, column: Column) -> bool:
    return is_constructed(context.head(column.type))


def _narrowed(row: Row, at: int, width: int) -> Row:
    pattern = row.patterns[at]
    inner = pattern.inner if isinstance(pattern, s.Split) else (None,) * width
    return Row([*inner, *row.patterns[:at], *row.patterns[at + 1 :]], row.guarded)


def _case(context: Context, column: Column, constructor: s.Global | None) -> tuple[Context | None, list[Column]]:
    width = constructor.arity if constructor else len(context.items(column.type))
    parts, indices, built = _fields(context, column, constructor, [s.Name("_") for _ in range(width)])
    return _suppose(context, indices, column.value, built), parts


def _is_empty(context: Context, column: Column, depth: int = 1) -> bool:
    """An erased field need never have been made, so its type proves nothing."""
    data = s.unapplied(context.head(column.type))[0]
    if column.erased == "field" or not isinstance(data, s.Global) or data.kind != "type":
        return False
    cases = [_case(context, column, each) for each in data.constructors]
    return all(
        not inner or (depth and any(_is_empty(inner, part, depth - 1) for part in parts)) for inner, parts in cases
    )

"""`@derive`: writes the instance that a programmer would write, which is then checked like any other."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from pellucid.core.builtin.library import Known
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import DERIVABLE
from pellucid.elaborate.declarations.data import DataNode
from pellucid.elaborate.errors.classes import CannotDerive
from pellucid.elaborate.judgements import CompareOr
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import tokenize
from pellucid.syntax.parser import parse_program


def derived_from(node: tree.Declaration) -> list[tree.Declaration]:
    """The instances that a declaration asks for. Those of types that mention each other are mutual too."""
    members = node.members if isinstance(node, tree.Mutual) else [node]
    by_class: dict[str, list[tree.Declaration]] = {each.value: [] for each in DERIVABLE}
    for data in members:
        if isinstance(data, DataNode):
            for name in [name for each in data.attributes if each.name == "derive" for name in each.arguments]:
                short = name.text.removeprefix("Prelude.")
                if short not in by_class:
                    raise Failure(CannotDerive(name.span, name.text, ": only `Eq`, `Ord` and `Show` can"))
                by_class[short].append(_instance(data, short, name.span))
    return [
        group[0]
        if len(group) == 1
        else tree.Mutual(group[0].span, group, fingerprint="".join(i.fingerprint for i in group))
        for group in by_class.values()
        if group
    ]


def _instance(data: DataNode, owner: str, span: Span) -> tree.Declaration:
    header = [each.name.text if each.name else "_" for each in data.header if each.plicity == "explicit"]
    written = (
        data.fields if isinstance(data, tree.RecordDeclaration) else [f for c in data.constructors for f in c.fields]
    )
    has_results = isinstance(data, tree.TypeDeclaration) and any(each.result for each in data.constructors)
    stored = {token.text for each in written if each.type for token in tokenize(*each.type.span)}
    variables = [f"t{number}" if len(name.rstrip("0123456789")) > 1 else name for number, name in enumerate(header)]
    kinds = [each.type for each in data.header if each.plicity == "explicit"]
    context = [
        f"Prelude.{owner}({variable})"
        for name, variable, kind in zip(header, variables, kinds, strict=True)
        if (name in stored or has_results) and (kind is None or kind.span.text in ("Type", "Owned"))
    ]
    head = data.name.text + (f"({', '.join(variables)})" if variables else "")
    method = {"Eq": _eq, "Ord": _compare, "Show": _show}[owner](_cases(data))
    heading = f"instance Prelude.{owner}({head}) {'[' + ', '.join(context) + ']' if context else ''}"
    instance = _parsed(heading, method)
    if owner == "Ord" and stored - {data.name.text}:
        # Its fields may hold a NaN. The method follows from `compare`, so it is no part of the fingerprint.
        instance.methods += [_as_compare_or(each) for each in _parsed(heading, method).methods]
    for part in _nodes(instance):
        # Errors in the generated text point at the class's name in `@derive`.
        part.span = span
    return instance


def _parsed(heading: str, method: str) -> tree.Instance:
    (instance,) = parse_program(Source("<derived>", f"{heading} do\n{method}\nend"))
    assert isinstance(instance, tree.Instance)
    return instance


def _as_compare_or(compare: tree.Def) -> tree.Def:
    """The same method with one more parameter, which it hands on wherever it compares two fields."""
    span = compare.span
    for call in [each for each in _nodes(compare) if isinstance(each, tree.Call)]:
        call.function, call.arguments = CompareOr(span), [*call.arguments, tree.Name(span, "unordered")]
    compare.name = tree.Name(span, Known.COMPARE_OR.value)
    compare.parameters = [*(compare.parameters or ()), tree.Parameter(span, tree.Name(span, "unordered"), None)]
    return compare


class _Case:
    """One constructor. A record's fields have `labels`."""

    def __init__(self, data: str, name: str, written: list[tree.Parameter], *, is_record: bool) -> None:
        explicit = [each for each in written if each.plicity == "explicit"]
        self.kept = [position for position, each in enumerate(explicit) if not each.erased]
        self.labels = [f"{each.name.text}: " if is_record and each.name else "" for each in explicit]
        self.opening = f"%{name}{{" if is_record else f"{name}(" if explicit else name
        self.closing = "}" if is_record else ")" if explicit else ""
        self.qualifier = "" if is_record else f"{data}."

    def pattern(self, prefix: str) -> str:
        parts = [f"{label}{prefix and f'{prefix}_{at}' or '_'}" for at, label in enumerate(self.labels)]
        return f"{self.qualifier}{self.opening}{', '.join(parts)}{self.closing}"


def _cases(data: DataNode) -> list[_Case]:
    name = data.name.text
    if isinstance(data, tree.RecordDeclaration):
        return [_Case(name, name, data.fields, is_record=True)]
    return [_Case(name, each.name.text, each.fields, is_record=False) for each in data.constructors]


def _method(name: str, branches: list[str]) -> str:
    return f"def {name}(left, right) do case (left, right) do\n" + "\n".join(branches) + "\nend end"


def _eq(cases: list[_Case]) -> str:
    branches = [
        f"({each.pattern('l')}, {each.pattern('r')}) -> "
        + (" && ".join(f"l_{at} == r_{at}" for at in each.kept) or "true")
        for each in cases
    ]
    return _method("eq", branches + ["_ -> false"] * (len(cases) != 1) if cases else ["_ -> true"])


def _compare(cases: list[_Case]) -> str:
    branches = []
    for each in cases:
        both = f"({each.pattern('l')}, {each.pattern('r')})"
        *earlier, last = [f"Prelude.compare(l_{at}, r_{at})" for at in each.kept] or ["0"]
        steps = "".join(f"let order = {step}; if order != 0 do order else " for step in earlier)
        branches.append(f"{both} -> {steps}{last}{' end' * len(earlier)}")
        if each is not cases[-1]:
            branches += [f"({each.pattern('')}, _) -> -1", f"(_, {each.pattern('')}) -> 1"]
    return _method("compare", branches or ["_ -> 0"])


def _show(cases: list[_Case]) -> str:
    branches = []
    for each in cases:
        fields = ", ".join(f'{each.labels[at]}" ++ Prelude.show(x_{at}) ++ "' for at in each.kept)
        branches.append(f'{each.pattern("x")} -> "{each.opening}{fields}{each.closing}"')
    return "def show(value) do case value do\n" + "\n".join(branches) + "\nend end"


def _nodes(root: tree.Node) -> Iterator[tree.Node]:
    waiting: list[object] = [root]
    while waiting:
        part = waiting.pop()
        if isinstance(part, tree.Node) and is_dataclass(part):
            waiting += [getattr(part, each.name) for each in fields(part) if each.name != "span"]
            yield part
        elif isinstance(part, list | tuple):
            waiting += part

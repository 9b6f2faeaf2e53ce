"""Reading a benchmark: statements, divided by lines that start with `variant "name"` or `phase "name"`."""

import re
from dataclasses import dataclass

from pellucid.diagnostics import Diagnostic, Failure, listed
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_program

ONLY_PHASE = "time"

# Where `phase` is a program's own name, no string or word follows it, apart from these few keywords.
_HEADING = re.compile(
    r'^[ \t]*(?P<all>(?P<kind>variant|phase)(?:[ \t]*"(?P<name>[^"\n]*)":?|[ \t]+(?!(?:do|when|else|end)\b)["\w].*))',
    re.MULTILINE,
)


class BadBenchmark(Diagnostic):
    code = "magic-usage"
    says = "{problem}"
    advises = "{fix}"
    problem: str
    fix: str


@dataclass(frozen=True)
class Section:
    """A heading, and the statements up to the next one."""

    kind: str
    name: str
    span: Span
    statements: list[tree.Statement]


@dataclass(frozen=True)
class Variant:
    """`setup` starts with the statements that all variants share."""

    name: str
    span: Span
    setup: list[tree.Statement]
    phases: list[Section]


@dataclass(frozen=True)
class Plan:
    phases: tuple[str, ...]
    variants: list[Variant]


def read_plan(body: Span, magic: Span) -> Plan:
    """`magic` is the place to blame if the body has no variant."""
    shared, *sections = _sections(body)
    if not sections:
        fix = 'start each with a line such as `variant "by recursion"`; `%time` times a single expression'
        raise Failure(BadBenchmark(magic, "there is no variant to time", fix))
    if sections[0].kind == "phase":
        raise Failure(BadBenchmark(sections[0].span, "this phase is in no variant", 'write `variant "name"` above it'))
    groups: list[list[Section]] = []
    for section in sections:
        if section.kind == "variant":
            groups.append([])
        groups[-1].append(section)
    _require_distinct([heading for heading, *_ in groups])
    variants = [_variant(shared, heading, phases) for heading, *phases in groups]
    names = [tuple(phase.name for phase in variant.phases) for variant in variants]
    for variant, own in zip(variants, names, strict=True):
        if own != names[0]:
            problem = f"`{variant.name}` has {_phases(own)}, but `{variants[0].name}` has {_phases(names[0])}"
            raise Failure(BadBenchmark(variant.span, problem, "give every variant the same phases, in the same order"))
    return Plan(names[0], variants)


def _sections(body: Span) -> list[Section]:
    source = body.source
    headings = list(_HEADING.finditer(source.text, body.start, body.end))
    ends = [*[each.start() for each in headings], body.end]
    spans = [Span(source, *each.span("all")) for each in headings]
    for heading, span in zip(headings, spans, strict=True):
        if not (heading["name"] or "").strip():
            kind = heading["kind"]
            raise Failure(BadBenchmark(span, f"a {kind} needs a name in double quotes", f'write `{kind} "name"`'))
    return [Section("", "", body, _statements(Span(source, body.start, ends[0])))] + [
        Section(heading["kind"], heading["name"], span, _statements(Span(source, span.end, end)))
        for heading, span, end in zip(headings, spans, ends[1:], strict=True)
    ]


def _statements(span: Span) -> list[tree.Statement]:
    statements = []
    for item in parse_program(*span):
        if isinstance(item, tree.Declaration):
            raise Failure(BadBenchmark(item.span, "a benchmark holds only statements", "declare this in a cell above"))
        statements.append(item)
    return statements


def _variant(shared: Section, heading: Section, phases: list[Section]) -> Variant:
    """A variant with no phases is timed whole."""
    _require_distinct(phases)
    for section in phases or [heading]:
        if not section.statements:
            problem = f"the {section.kind} `{section.name}` has nothing to time"
            raise Failure(BadBenchmark(section.span, problem, "write its statements after the name, or below it"))
    if not phases:
        whole = Section("phase", ONLY_PHASE, heading.span, heading.statements)
        return Variant(heading.name, heading.span, shared.statements, [whole])
    return Variant(heading.name, heading.span, shared.statements + heading.statements, phases)


def _require_distinct(sections: list[Section]) -> None:
    seen = set()
    for each in sections:
        if each.name in seen:
            raise Failure(BadBenchmark(each.span, f"there is already a {each.kind} `{each.name}`", "rename one"))
        seen.add(each.name)


def _phases(names: tuple[str, ...]) -> str:
    return "no phases" if names == (ONLY_PHASE,) else f"the phase{'s' * (len(names) > 1)} {listed(names)}"

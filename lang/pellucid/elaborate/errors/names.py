"""Mistakes in naming things."""

from dataclasses import dataclass

from pellucid.diagnostics import Diagnostic, Mark, listed
from pellucid.source import Span


@dataclass(frozen=True)
class UnknownName(Diagnostic):
    code = "unknown-name"
    says = "`{name}` is not defined"
    points = "unknown name"
    name: str
    similar: tuple[str, ...]

    @property
    def hint(self) -> str:
        return f"did you mean {listed(self.similar, 'or')}?" if self.similar else ""


@dataclass(frozen=True)
class UnknownMember(UnknownName):
    says = "`{owner}` has no {what} called `{name}`"
    owner: str
    what: str


@dataclass(frozen=True)
class NotOpened(Diagnostic):
    code = "unknown-name"
    says = "`{name}` is not defined"
    points = "unknown name"
    advises = "`{module}` has it: write `{qualified}`, or `import {module}, open: true`"
    name: str
    module: str
    qualified: str


@dataclass(frozen=True)
class DeclaredLater(Diagnostic):
    code = "unknown-name"
    says = "`{name}` is not defined yet"
    points = "used here"
    advises = "move it up; declarations that need each other go in one `mutual do … end`"
    name: str
    declared: Span

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.declared, "declared later"),)


@dataclass(frozen=True)
class VariableInDeclaration(Diagnostic):
    code = "unknown-name"
    says = "a declaration cannot see the top-level variable `{name}`"
    points = "not visible here"
    advises = "pass it as a parameter, or make it a constant: `def {name} : {type} do … end`"
    name: str
    type: str


@dataclass(frozen=True)
class PrivateName(Diagnostic):
    code = "private-name"
    says = "`{name}` is private to `{module}`"
    points = "private"
    advises = "remove `@private` from its declaration to use it here"
    name: str
    module: str


@dataclass(frozen=True)
class Duplicate(Diagnostic):
    code = "duplicate-definition"
    says = "{what} is declared twice"
    points = "declared again"
    what: str
    first: Span | None

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.first, "first declared here"),) if self.first else ()


@dataclass(frozen=True)
class Repeated(Duplicate):
    says = "`{what}` appears twice"
    points = "here again"

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.first, "first here"),) if self.first else ()


@dataclass(frozen=True)
class ImportedInstance(Diagnostic):
    code = "duplicate-definition"
    says = "{origin} already has the instance `{head}`"
    points = "declared again"
    advises = "wrap the type in one of your own, or declare a class of your own, to give it a different instance"
    head: str
    origin: str


@dataclass(frozen=True)
class ConstantCycle(Diagnostic):
    code = "definition-cycle"
    says = "the constant `{name}` is defined in terms of itself"
    points = "needs `{name}` before it has a value"
    advises = "make it a function, `def {name}() : …`"
    name: str


@dataclass(frozen=True)
class Capitalisation(Diagnostic):
    code = "syntax"
    says = "the name of {what} starts with a {letter} letter"
    advises = "write `{better}`"
    what: str
    letter: str
    better: str


@dataclass(frozen=True)
class BadAttribute(Diagnostic):
    code = "bad-attribute"
    says = "`@{name}` cannot stand above {what}"
    name: str
    what: str
    allowed: tuple[str, ...]

    @property
    def hint(self) -> str:
        return f"what can stand here is {listed(self.allowed, 'or')}" if self.allowed else ""


@dataclass(frozen=True)
class AttributeArguments(Diagnostic):
    code = "bad-attribute"
    says = "`@{name}` takes {takes}"
    name: str
    takes: str


@dataclass(frozen=True)
class Misplaced(Diagnostic):
    """Something that parses, in a place where the language has no meaning for it."""

    code = "syntax"
    says = "{what} cannot stand {where}"
    advises = "{fix}"
    what: str
    where: str
    fix: str = ""


@dataclass(frozen=True)
class Incomplete(Diagnostic):
    code = "syntax"
    says = "{what} needs {lacks}"
    advises = "write it as `{example}`"
    what: str
    lacks: str
    example: str


@dataclass(frozen=True)
class PythonDisabled(Diagnostic):
    code = "python-disabled"
    says = "{what} is switched off here"
    advises = "Python is refused while `PELLUCID_ALLOW_PYTHON` is `0`, as it is when an assignment is graded"
    what: str

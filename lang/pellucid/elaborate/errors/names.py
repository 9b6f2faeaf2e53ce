"""Mistakes in naming things."""

from pellucid.diagnostics import Diagnostic, Mark, listed
from pellucid.source import Span


class UnknownName(Diagnostic):
    code = "unknown-name"
    says = "`{name}` is not defined"
    points = "unknown name"
    name: str
    similar: tuple[str, ...]

    @property
    def hint(self) -> str:
        return f"did you mean {listed(self.similar, 'or')}?" if self.similar else ""


class InLibrary(UnknownName):
    """`otherwise` is what would have been advised if the library did not have the name."""

    imports: tuple[str, ...]
    otherwise: str

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"the library has it: write {listed(self.imports, 'or')}",)

    @property
    def hint(self) -> str:
        return self.otherwise


class UnknownMember(UnknownName):
    says = "`{owner}` has no {what} called `{name}`"
    owner: str
    what: str


class MethodOfSuperclass(UnknownMember):
    superclass: str

    @property
    def hint(self) -> str:
        return f"`{self.name}` belongs to the superclass `{self.superclass}`, which needs an instance of its own"


class NotOpened(Diagnostic):
    code = "unknown-name"
    says = "`{name}` is not defined"
    points = "unknown name"
    advises = "`{module}` has it: write `{qualified}`, or `import {module}, open: true`"
    name: str
    module: str
    qualified: str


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


class VariableInDeclaration(Diagnostic):
    code = "unknown-name"
    says = "a declaration cannot see the top-level variable `{name}`"
    points = "not visible here"
    advises = "pass it as a parameter, or make it a constant: `def {name} : {type} do … end`"
    name: str
    type: str


class PrivateName(Diagnostic):
    code = "private-name"
    says = "`{name}` is private to `{module}`"
    points = "private"
    advises = "remove `@private` from its declaration to use it here"
    name: str
    module: str


class Duplicate(Diagnostic):
    code = "duplicate-definition"
    says = "{what} is declared twice"
    points = "declared again"
    what: str
    first: Span | None

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.first, "first declared here"),) if self.first else ()


class Repeated(Duplicate):
    says = "`{what}` appears twice"
    points = "here again"

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.first, "first here"),) if self.first else ()


class ImportedInstance(Diagnostic):
    code = "duplicate-definition"
    says = "{origin} already has the instance `{head}`"
    points = "declared again"
    advises = "wrap the type in one of your own, or declare a class of your own, to give it a different instance"
    head: str
    origin: str


class ConstantCycle(Diagnostic):
    code = "definition-cycle"
    says = "the constant `{name}` is defined in terms of itself"
    points = "needs `{name}` before it has a value"
    advises = "make it a function, `def {name}() : …`"
    name: str


class Capitalisation(Diagnostic):
    code = "syntax"
    says = "the name of {what} starts with a {letter} letter"
    advises = "write `{better}`"
    what: str
    letter: str
    better: str


class BadAttribute(Diagnostic):
    code = "bad-attribute"
    says = "`@{name}` cannot stand above {what}"
    name: str
    what: str
    allowed: tuple[str, ...]

    @property
    def hint(self) -> str:
        return f"what can stand here is {listed(self.allowed, 'or')}" if self.allowed else ""


class AttributeArguments(Diagnostic):
    code = "bad-attribute"
    says = "`@{name}` takes {takes}"
    name: str
    takes: str


class Misplaced(Diagnostic):
    """Something that parses, in a place where the language has no meaning for it."""

    code = "syntax"
    says = "{what} cannot stand {where}"
    advises = "{fix}"
    what: str
    where: str
    fix: str = ""


class Incomplete(Diagnostic):
    code = "syntax"
    says = "{what} needs {lacks}"
    advises = "write it as `{example}`"
    what: str
    lacks: str
    example: str


class PythonDisabled(Diagnostic):
    code = "python-disabled"
    says = "{what} is switched off here"
    advises = "Python is refused while `PELLUCID_ALLOW_PYTHON` is `0`, as it is when an assignment is graded"
    what: str

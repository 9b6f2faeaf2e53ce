"""What erasure refuses."""

from pellucid.diagnostics import Diagnostic, Mark
from pellucid.source import Span


class ErasedUse(Diagnostic):
    code = "erased-use"
    says = "`{name}` is erased, so it does not exist when the program runs"
    points = "needed at run time"
    advises = "only types and erased arguments can use it; to compute with it, make it an ordinary parameter or field"
    name: str
    declared: Span | None

    @property
    def notes(self) -> tuple[str, ...]:
        why = f"`{self.name}` is implicit, as is every short name that a signature uses without declaring it"
        return () if self.declared else (why,)

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.declared, "erased here"),) if self.declared and self.declared != self.span else ()


class NoLoop(Diagnostic):
    code = "syntax"
    says = "`{word}` cannot stand outside the body of a loop"
    advises = "a `fn`, a local `def` and the statements after a `<-` are functions, and cannot leave a loop around them"
    word: str

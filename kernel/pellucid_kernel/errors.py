"""What can go wrong with a cell, apart from the program in it."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pellucid.diagnostics import Diagnostic, listed


class UnknownMagic(Diagnostic):
    """`unloaded` says of each package that offers magics but could not be loaded, why not."""

    code = "unknown-magic"
    says = "there is no magic `{name}`"
    name: str
    similar: tuple[str, ...]
    unloaded: tuple[str, ...]

    @property
    def hint(self) -> str:
        return f"did you mean {listed(self.similar, 'or')}?" if self.similar else "`%help` lists the magics"

    @property
    def notes(self) -> tuple[str, ...]:
        return self.unloaded


class Misuse(Diagnostic):
    code: ClassVar[str] = "magic-usage"
    advises: ClassVar[str] = "write `{usage}`; `%help {name}` has an example"
    name: str
    usage: str


class MissingArgument(Misuse):
    says = "`{name}` needs an argument"


class UnwantedArgument(Misuse):
    says = "`{name}` takes no argument"


class MisplacedMagic(Misuse):
    says = "`{name}` applies to a whole cell, so only comments may stand above it"
    advises = "move it to the top, or start a new cell here"


class UnknownTopic(Diagnostic):
    code = "magic-usage"
    says = "`{topic}` is neither a magic nor an error code"
    topic: str
    similar: tuple[str, ...]

    @property
    def hint(self) -> str:
        if self.similar:
            return f"did you mean {listed(self.similar, 'or')}?"
        return f"`%help` lists both, and `%info {self.topic}` looks up a name in the program"


class DidNotFail(Diagnostic):
    code = "assertion"
    says = "this cell should fail with `{expected}`, but it ran without an error"
    expected: str


class FailedOtherwise(Diagnostic):
    code = "assertion"
    says = "this cell should fail with `{expected}`, but it failed with `{found}`"
    expected: str
    found: str


class PythonRaised(Diagnostic):
    code = "python"
    says = "{exception}"
    exception: str


class Interrupted(Diagnostic):
    code = "interrupted"
    says = "the cell was interrupted"


class InternalFault(Diagnostic):
    code = "internal"
    says = "Pellucid itself went wrong: {exception}"
    advises = "this is not your mistake; please file a bug report with this message and the program that caused it"
    exception: str
    place: str

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"raised in {self.place}",)

    @classmethod
    def of(cls, error: BaseException) -> "InternalFault":
        # Formatting a traceback of a million frames would take far longer than walking it.
        place, step = "an unknown place", error.__traceback__
        while step and step.tb_next:
            step = step.tb_next
        if step:
            place = f"{step.tb_frame.f_globals.get('__name__')}, line {step.tb_lineno}"
        return cls(None, described(error), place)


def described(error: BaseException) -> str:
    """A Python exception as its type and its message."""
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def error_content(found: Sequence[Diagnostic]) -> dict[str, Any]:
    """The errors as the protocol carries them."""
    from pellucid_kernel.views.messages.diagnostic import report

    try:
        lines = report(found, colour=True).split("\n")
        summary = report(found[:1]).partition("\n")[0].partition("]: ")[2]
    except Exception as error:
        return error_content([InternalFault.of(error)])
    return {"ename": found[0].code, "evalue": summary, "traceback": lines}

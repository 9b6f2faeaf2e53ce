"""What can go wrong while a program runs.

A fault is raised with no place. Whoever ran the program reads the place off Python's traceback afterwards, so a
program that goes right pays nothing for it.
"""

from dataclasses import field
from typing import ClassVar, NoReturn

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.python.runtime.equality import equal
from pellucid.python.runtime.printing import as_source

SHOWN_CHARACTERS = 400


class Fault(Diagnostic):
    """`calls` names the functions that were running, innermost first. `library` is the one called at `span`."""

    code: ClassVar[str] = "runtime"
    calls: tuple[str, ...] = field(default=(), kw_only=True)
    library: str = field(default="", kw_only=True)

    @property
    def message(self) -> str:
        return f"{super().message} (in `{self.library}`)" if self.library else super().message

    @property
    def notes(self) -> tuple[str, ...]:
        return ("in " + ", called from ".join(f"`{title}`" for title in self.calls),) if self.calls else ()


class DivisionByZero(Fault):
    says = "division by zero"


class FloatOverflow(Fault):
    says = "this number is too large for a `Float`"


class Stopped(Fault):
    """A `panic`, or a primitive that has no answer."""

    says = "{reason}"
    reason: str


class NoBranch(Fault):
    says = "no branch of this `case` fits `{value}`"
    advises = "the types rule this value out, so it came from Python"
    value: str


class IndexOutOfRange(Fault):
    says = "there is no item {index} in an array of length {length}"
    advises = "positions count from 0"
    index: str
    length: int


class MissingKey(Fault):
    says = "this dictionary has no key `{key}`"
    advises = "ask first, with `contains`"
    key: str


class UnhandledError(Fault):
    says = "`?` met `{error}`, and outside a function there is nothing to return it from"
    advises = "handle it with `case`"
    error: str


class HoleReached(Fault):
    code = "hole-reached"
    says = "the program reached the hole `?{name}`"
    advises = "replace the hole with an expression"
    name: str


class AssertionFalse(Fault):
    code = "assertion"
    says = "this assertion is false"


class SidesDiffer(Fault):
    code = "assertion"
    says = "the two sides of this assertion differ"
    left: str
    right: str

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"left:  {self.left}", f"right: {self.right}", *super().notes)


class SidesEqual(AssertionFalse):
    says = "the two sides of this assertion are equal"
    left: str
    right: str

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"left:  {self.left}", f"right: {self.right}", *super().notes)


class RunawayRecursion(Fault):
    code = "limit"
    says = "`{function}` recurses too deeply"
    advises = "check that each call comes closer to a case that does not recurse"
    function: str


class OutOfMemory(Fault):
    code = "limit"
    says = "the program uses too much memory"
    advises = "look for a value that grows without end"


def panic(message: str) -> NoReturn:
    raise Failure(Stopped(None, message))


def no_branch(value: object) -> NoReturn:
    raise Failure(NoBranch(None, as_source(value, SHOWN_CHARACTERS)))


def hole_reached(name: str) -> NoReturn:
    raise Failure(HoleReached(None, name.removeprefix("?")))


def assert_true(condition: bool) -> None:
    if not condition:
        raise Failure(AssertionFalse(None))


def assert_equal(left: object, right: object) -> None:
    if not equal(left, right):
        sides_differ(left, right)


def assert_different(left: object, right: object) -> None:
    if equal(left, right):
        sides_equal(left, right)


def sides_differ(left: object, right: object) -> NoReturn:
    raise Failure(SidesDiffer(None, as_source(left, SHOWN_CHARACTERS), as_source(right, SHOWN_CHARACTERS)))


def sides_equal(left: object, right: object) -> NoReturn:
    raise Failure(SidesEqual(None, as_source(left, SHOWN_CHARACTERS), as_source(right, SHOWN_CHARACTERS)))

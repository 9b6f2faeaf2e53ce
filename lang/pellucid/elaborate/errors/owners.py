"""Mistakes with owners and borrows that types alone reveal. The rest are found by `lower.ownership`."""

from pellucid.diagnostics import Diagnostic


class NotCopyable(Diagnostic):
    code = "not-copyable"
    says = "`{type}` is owned, but {because}"
    points = "an owner cannot be copied"
    advises = "{fix}"
    type: str
    because: str
    fix: str


class MisplacedOwned(Diagnostic):
    code = "not-copyable"
    says = "`Owned` cannot stand {where}"
    advises = "only a type parameter can be `Owned`, as in `{{t : Owned}}`: no index, hidden type or computed type is"
    where: str


class NotCurried(Diagnostic):
    code = "type-mismatch"
    says = "a function of type `{type}` takes all its arguments at once, but {what}"
    advises = "a partial call could be run twice or never, so it may not hold an owner or a borrow"
    type: str
    what: str


class BorrowEscapes(Diagnostic):
    code = "borrow-escape"
    says = "a borrow cannot be {kept}"
    advises = "`&` exists only on a parameter, an argument, and the subject of `for` or `case`; use the value itself"
    kept: str


class WrongMode(Diagnostic):
    code = "type-mismatch"
    says = "this parameter {wants}, but the argument is {given}"
    advises = "write `{better}`"
    wants: str
    given: str
    better: str


class NotAPlace(Diagnostic):
    code = "not-mutable"
    says = "`{text}` is not a variable, so it cannot be assigned"
    advises = "only a `mut` variable can be, or a field or an item of one"
    text: str


class Unsuitable(Diagnostic):
    """A value of a type that some construct has no meaning for."""

    code = "type-mismatch"
    says = "{construct} needs {needs}, but this has type `{type}`"
    advises = "{fix}"
    construct: str
    needs: str
    type: str
    fix: str = ""


class BadKey(Diagnostic):
    code = "type-mismatch"
    says = "`{type}` cannot be the key of a `Dict`"
    advises = "a key is an `Int`, a `String`, a `Char`, a `Bool`, or a tuple of those"
    type: str


class NowhereToReturn(Diagnostic):
    code = "type-mismatch"
    says = "`?` returns the `{failure}` from this function, but the function's result is `{type}`"
    advises = "make its result `{better}`, or handle the `{failure}` with `case`"
    type: str
    failure: str
    better: str


class BadDrop(Diagnostic):
    code = "bad-drop"
    says = "{problem}"
    advises = "{fix}"
    problem: str
    fix: str

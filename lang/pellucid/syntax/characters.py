"""How a `Char` is held, from the parser to the running program."""


class Char(str):
    """One code point. It compares and hashes as that string does, and its class tells it from a `String`."""

    __slots__ = ()

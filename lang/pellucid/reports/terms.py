"""Terms as text, and what they reduce to."""

from typing import Literal

from pellucid.reports.record import Record

Role = Literal["plain", "keyword", "literal", "implicit", "dictionary", "builtin", "changed"]


class Text(Record):
    """Program text in pieces, each with the part that it plays. It may have several lines."""

    pieces: tuple[tuple[Role, str], ...]

    def __str__(self) -> str:
        return "".join(text for _, text in self.pieces)


class Binding(Record):
    name: str
    type: str
    erased: bool = False

    def __str__(self) -> str:
        return f"{self.name} : {self.type}"


class Stages(Record):
    """One declaration or statement on its way through the compiler.

    `builtins` names those that are left in `erased`, where known dictionaries have been inlined.
    """

    title: str
    source: str
    type: str
    core: Text
    erased: Text
    builtins: tuple[str, ...]
    python: str


class NormalForm(Record):
    """`variables` are the term's free variables, and `stuck` pairs each call that is left with what it waits for."""

    term: str
    type: str
    normal: str
    variables: tuple[Binding, ...]
    stuck: tuple[tuple[str, str], ...]


class Step(Record):
    """The `term` after one unfolding, whose new part is marked as changed. `unfolded` is what stood there before."""

    term: Text
    unfolded: str
    because: str


class Reduction(Record):
    form: NormalForm
    steps: tuple[Step, ...]
    has_more: bool

"""Whether a type meets a constraint or a protocol, and what can be called once it is hidden."""

from pellucid.reports.record import Record


class Witness(Record):
    """A requirement at one type, with the `function` that meets it or the `reason` that none does.

    `component` names the part of a composition that asks for it.
    """

    name: str
    type: str
    component: str
    met: bool
    function: str
    reason: str


class Conformance(Record):
    """`kind` is "constraint" or "protocol". The witnesses are in the order of their slots."""

    type: str
    interface: str
    kind: str
    witnesses: tuple[Witness, ...]


class Verdict(Record):
    name: str
    type: str
    component: str
    safe: bool
    reason: str


class Safety(Record):
    """Whether each requirement can be called on a `form`, which is `some C` or `Box(P)`."""

    interface: str
    form: str
    verdicts: tuple[Verdict, ...]

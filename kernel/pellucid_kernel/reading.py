"""What a cell brings into scope, told from its text alone. Its magics do not run; each says what it would have done."""

from pellucid.session.pages import Code, Part, Reset
from pellucid.source import Source
from pellucid_kernel import cells


def parts_of(source: Source, start: int = 0, may_fail: bool = False) -> list[Part]:
    parts: list[Part] = []
    for step in cells.in_order(source, start):
        if isinstance(step, Source):
            parts.append(Code(step, start, None, may_fail))
            continue
        from pellucid_kernel.magics.registry import registry

        magic = registry().magics.get(step.name.text)
        runs = magic.runs if magic else "nothing"
        if runs == "a reset":
            parts.append(Reset())
        elif runs == "its argument":
            parts.append(Code(source, step.argument.start, step.argument.end, may_fail))
        elif runs != "nothing" and cells.leads(step, source, start) and step.name.text not in source.text[:start]:
            parts += parts_of(source, step.end, may_fail or runs == "a body that fails")
    return parts

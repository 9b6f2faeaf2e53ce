"""The five languages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pellucid.explain.models import storage, verdicts
from pellucid.explain.models.records import Account, Block, Layout, Remark, Shape, Specimen, Standing

_MILDEST_FIRST: tuple[Standing, ...] = ("allowed", "limited", "refused")


@dataclass(frozen=True)
class Language:
    """`form` is its type for a hidden value, with `{}` for the interface."""

    name: str
    form: str
    conformance: str
    table_built: str
    blocks: Callable[[Specimen], list[Block]]
    verdict: Callable[[Shape], verdicts.Verdict]

    def account(self, interface: str, shapes: Sequence[Shape], specimens: Sequence[Specimen]) -> Account:
        remarks = dict.fromkeys(Remark(each.name, *found) for each in shapes if (found := self.verdict(each)))
        standing = max([_MILDEST_FIRST[0], *[each.standing for each in remarks]], key=_MILDEST_FIRST.index)
        layouts = [Layout(each, tuple(self.blocks(each))) for each in specimens if standing != "refused"]
        form = self.form.format(interface)
        return Account(self.name, form, self.conformance, self.table_built, standing, tuple(remarks), tuple(layouts))


_PACKAGE = Language(
    "Pellucid", "some {}", "structural", "chosen at the pack site, as code indices", storage.pellucid, verdicts.pellucid
)
_BOX = replace(_PACKAGE, form="Box({})", table_built="built once for each type and protocol, and attached by `new`")
_OTHERS = (
    Language(
        "Haskell",
        "Any{}",
        "nominal, orphans allowed",
        "a dictionary, captured at construction",
        storage.haskell,
        verdicts.haskell,
    ),
    Language(
        "Rust",
        "Box<dyn {}>",
        "nominal, coherent",
        "a static vtable, attached at the coercion",
        storage.rust,
        verdicts.rust,
    ),
    Language("Swift", "any {}", "nominal, retroactive", "a static witness table", storage.swift, verdicts.swift),
    Language(
        "Go",
        "{}",
        "structural",
        "an itab, built on first use and cached, where the compiler did not emit it",
        storage.go,
        verdicts.go,
    ),
)


def languages(is_box: bool = False) -> dict[str, Language]:
    """Each by its name in small letters. Pellucid has one model for a package, and one for a box."""
    return {each.name.lower(): each for each in (_BOX if is_box else _PACKAGE, *_OTHERS)}

"""One value as each language would store it, and each language's verdict on the interface."""

from collections.abc import Sequence

from pellucid.diagnostics import counted
from pellucid.explain.models.records import Account, Comparison, Layout, Specimen, Standing
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.running.words import PLACES, words_picture

MOST_TYPES = 3
_TONES: dict[Standing, doc.Tone] = {"allowed": "good", "limited": "warning", "refused": "error"}
_CAVEAT = (
    "No other compiler was run. Each row of a box is one 64-bit word: a record's fields are inline, and anything else "
    "counts as one word."
)


def layouts_view(comparison: Comparison) -> doc.Block:
    accounts, specimens = comparison.accounts, comparison.specimens
    values = sum(each.count for each in specimens)
    blocks: list[doc.Block] = []
    if any(each.layouts for each in accounts):
        blocks += [_specimen(accounts, at, each, values) for at, each in enumerate(specimens[:MOST_TYPES])]
        if len(specimens) > MOST_TYPES:
            blocks.append(doc.note(f"… {counted(len(specimens) - MOST_TYPES, 'more type')} left out"))
        if values > 1:
            totals = ", ".join(f"{each.language} {each.total:,}" for each in accounts if each.layouts)
            blocks.append(doc.line(f"Words for all {values:,} values, without what they share: {totals}."))
    rows = [[_language(each), _mechanism(each), _verdict(each)] for each in accounts]
    blocks += [doc.Table(["language", "conformance", f"verdict on {_name(comparison)}"], rows)]
    title = doc.line(doc.Code(comparison.subject), "behind", doc.Code(comparison.interface), doc.Badge("a model"))
    return doc.Card("Layout", title, [*blocks, doc.note(_CAVEAT)])


def _name(comparison: Comparison) -> str:
    return comparison.interface if len(comparison.interface) <= 24 else "the interface"


def _specimen(accounts: Sequence[Account], at: int, specimen: Specimen, values: int) -> doc.Block:
    columns = [(each.language, each.layouts[at] if each.layouts else None) for each in accounts]
    among = doc.Quiet(f"({specimen.count:,} of the {values:,} values)" if values > 1 else "")
    heading = doc.line(doc.Code(specimen.type), "is", counted(specimen.words, "word"), among)
    plain = doc.Facts([(name, _in_words(layout)) for name, layout in columns])
    picture = words_picture(columns, f"How each language stores a hidden {specimen.type}")
    return doc.Stack([heading, doc.Twofold(picture, plain)])


def _in_words(layout: Layout | None) -> doc.Block:
    if layout is None:
        return doc.line("no such value")
    blocks = [
        doc.code(f"{block.name}: " + " | ".join("→ " * bool(word.target) + word.text for word in block.words))
        for block in layout.blocks
    ]
    return doc.Stack(
        [doc.line(", ".join(f"{layout.words(place):,} {said}" for place, said in PLACES.items())), *blocks]
    )


def _language(account: Account) -> doc.Block:
    return doc.Stack([doc.line(account.language), doc.code(account.form)])


def _mechanism(account: Account) -> doc.Block:
    return doc.Stack([doc.line(account.conformance), doc.note(f"table: {account.table_built}")])


def _verdict(account: Account) -> doc.Block:
    remarks = [doc.prose(f"`{each.requirement}`: {each.reason}") for each in account.remarks]
    return doc.Stack([doc.line(doc.Badge(account.standing, _TONES[account.standing])), *remarks])

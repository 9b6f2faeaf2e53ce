"""A document as plain text. Nothing is wrapped, so a type can always be searched for and copied whole."""

from io import StringIO

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from pellucid_kernel.views import document as doc

_NEVER_REACHED = 10_000_000
_BAR_CHARACTERS = 10


def draw(block: doc.Block) -> str:
    return _laid_out(_block(block))


def _laid_out(renderable: RenderableType) -> str:
    if isinstance(renderable, Text) and renderable.plain.isprintable():
        return renderable.plain.rstrip()
    page = StringIO()
    console = Console(file=page, width=_NEVER_REACHED, color_system=None, force_jupyter=False, legacy_windows=False)
    console.print(renderable)
    return "\n".join(line.rstrip() for line in page.getvalue().split("\n")).strip("\n")


def _block(block: doc.Block) -> RenderableType:
    match block:
        case doc.Line(parts):
            return Text("".join(_text(part) for part in parts))
        case doc.Note(line):
            return _block(line)
        case doc.Listing(pieces):
            return Text("".join(text for _, text in pieces))
        case doc.Stack([only]):
            return _block(only)
        case doc.Stack(blocks):
            return Group(*[_block(each) for each in blocks])
        case doc.Columns(columns):
            return Group(*[_under(title, body) for title, body in columns])
        case doc.Table(headings, rows):
            rule = [Text("─" * len(heading)) for heading in headings]
            head: list[list[RenderableType]] = [[Text(heading) for heading in headings], [*rule]] if headings else []
            return _grid(head + [[_block(cell) for cell in row] for row in rows])
        case doc.Facts(facts):
            return _grid([[Text(label), _block(body)] for label, body in facts])
        case doc.Tree():
            return _tree(block)
        case doc.Inference(premises, conclusion, rule):
            return _tree(doc.Tree(doc.Line([*conclusion.parts, f" ({rule})"]), premises))
        case doc.Folded(summary, body):
            return _under(draw(summary), body)
        case doc.Card(kind, title, blocks):
            return _under(f"{kind}: {draw(title)}" if title.parts else kind, doc.Stack(blocks))
        case doc.Bar(fraction, label):
            return Text(f"{'█' * round(fraction * _BAR_CHARACTERS):·<{_BAR_CHARACTERS}} {draw(label)}")
        case doc.Twofold(_, plain):
            return _block(plain)
        case doc.Picture(_, description):
            return Text(description)


def _text(part: doc.Inline) -> str:
    match part:
        case str():
            return part
        case doc.Badge(text):
            return f"[{text}]"
        case doc.Link(text, target) if not target.startswith("#"):
            return f"{text} ({target})"
        case doc.Code(text, quoted=True):
            return f"`{text}`"
        case _:
            return part.text


def _under(heading: str, body: doc.Block) -> Text:
    lines = draw(body).split("\n")
    return Text("\n  ".join([heading, *lines]) if any(lines) else heading)


def _grid(rows: list[list[RenderableType]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*[Text(_laid_out(cell)) if not isinstance(cell, Text) else cell for cell in row])
    return grid


def _tree(block: doc.Block) -> Tree:
    if not isinstance(block, doc.Tree):
        return Tree(_block(block))
    tree = Tree(_block(block.label))
    tree.children = [_tree(child) for child in block.children]
    return tree

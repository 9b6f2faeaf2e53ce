"""What an editor asks about a cell that has not been run: completions, help, and whether it is finished.

The language answers for code and knows nothing of magics. So each question is answered here if it is about a magic,
and is otherwise passed on with the magics blanked. Nothing here moves a character, so offsets stay the client's.
"""

import re
from collections.abc import Iterable

from pellucid import ide
from pellucid.ide import Completion, Completions
from pellucid.session import Session
from pellucid.source import Source
from pellucid.syntax.files import check_size
from pellucid_kernel import cells
from pellucid_kernel.cells import MagicLine
from pellucid_kernel.codes import codes
from pellucid_kernel.magics.help import topic_views
from pellucid_kernel.magics.registry import registry
from pellucid_kernel.runner import Bundle
from pellucid_kernel.views.document import Block, Stack
from pellucid_kernel.views.rendering.render import bundle
from pellucid_kernel.views.session.info import info_view

_STARTED_MAGIC = re.compile(r"[ \t]*(%%?(?:[a-z]\w*)?)")
_REST_OF_WORD = re.compile(r"[\w-]*")
_NAMES_A_TOPIC = ("%help", "%%fails")


def complete(session: Session, text: str, offset: int) -> Completions:
    cell = _Unrun(text)
    line = cell.magic_at(offset)
    if cell.is_python_at(offset):
        return Completions(offset, offset, ())
    line_start = cell.source.text.rfind("\n", 0, offset) + 1
    if started := _STARTED_MAGIC.fullmatch(cell.source.text, line_start, offset):
        at_top = all(each.takes_cell for each in cell.magics if each.end <= line_start) and not cell.has_code(offset)
        # One percent sign also finds the magics that need two.
        prefixes = (started[1], "%" + started[1]) if at_top else (started[1],)
        found = [each for each in _magics() if each.text.startswith(prefixes) and (at_top or each.text[1] != "%")]
        return cell.replacing_word(started.start(1), offset, found)
    if line and line.name.text in _NAMES_A_TOPIC:
        start = min(line.argument.start, offset)
        typed = cell.source.text[start:offset]
        topics = [Completion(code.name, code.severity, code.summary) for code in codes().values()]
        if line.name.text == "%help":
            topics += _magics(with_signs=typed.startswith("%"))
        return cell.replacing_word(start, offset, [each for each in topics if each.text.startswith(typed)])
    return ide.complete(session, cell.code_around(line), offset)


def inspect(session: Session, text: str, offset: int) -> Bundle:
    """Help on what is under the cursor, or nothing."""
    cell = _Unrun(text)
    line = cell.magic_at(offset)
    views: list[Block]
    if cell.is_python_at(offset):
        views = []
    elif line and offset <= line.name.end:
        views = topic_views(line.name.text)
    elif line and line.name.text in _NAMES_A_TOPIC:
        views = topic_views(line.argument.text or line.name.text)
    else:
        views = [info_view(each) for each in ide.inspect(session, cell.code_around(line), offset)]
    return bundle(Stack(views)) if views else {}


def completeness(text: str) -> tuple[str, str]:
    """Whether a console should run the text or ask for another line, and that line's indent.

    Nothing but an empty line can show that the body of a cell magic is over.
    """
    cell = _Unrun(text)
    _, newline, last = cell.source.text.rpartition("\n")
    is_open = any(each.takes_cell for each in cell.magics) and not (newline and not last.strip())
    status, indent = ("complete", "")
    if cell.is_python_at(len(text)):
        indent = last[: len(last) - len(last.lstrip())] + "    " * last.rstrip().endswith(":")
    else:
        status, indent = ide.completeness(cell.code_around(None))
    return "incomplete" if is_open else status, indent


def _magics(with_signs: bool = True) -> list[Completion]:
    magics = registry().magics.values()
    return [Completion(each.name if with_signs else each.name.lstrip("%"), "magic", each.usage) for each in magics]


class _Unrun:
    """A cell as it stands in the editor."""

    def __init__(self, text: str) -> None:
        even = re.sub("^\ufeff|\r(?=\n)", " ", text).replace("\r", "\n")
        self.source = Source("this cell", even)
        check_size(self.source)
        self.magics = cells.magic_lines(self.source, 0)

    def magic_at(self, offset: int) -> MagicLine | None:
        for line in self.magics:
            if line.name.start <= offset <= line.end and "\n" not in self.source.text[line.name.start : offset]:
                return line
        return None

    def is_python_at(self, offset: int) -> bool:
        return any(
            line.name.text == "%%python" and "\n" in self.source.text[line.name.end : offset] for line in self.magics
        )

    def has_code(self, before: int) -> bool:
        """Whether there is code on a line above the offset's."""
        first = cells.first_statement(self.code_around(None), 0)
        return first is not None and "\n" in self.source.text[first:before]

    def code_around(self, line: MagicLine | None) -> Source:
        """The argument of this magic, or else the cell's code, with everything else blanked."""
        if line is None:
            return cells.without_magics(self.source, 0)
        text, start = self.source.text, line.argument.start
        return Source(self.source.name, re.sub(".", " ", text[:start]) + text[start : line.end])

    def replacing_word(self, start: int, offset: int, items: Iterable[Completion]) -> Completions:
        rest = _REST_OF_WORD.match(self.source.text, offset)
        by_text = {each.text: each for each in items}
        return Completions(start, rest.end() if rest else offset, tuple(by_text[text] for text in sorted(by_text)))

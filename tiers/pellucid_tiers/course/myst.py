"""The part of MyST that a lesson may use. Jupyter shows plain Markdown, so the rest would reach learners as typed."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from pellucid_tiers.course.hints import has_hints
from pellucid_tiers.course.markers import fault_in_code, fault_in_prose

Fault = tuple[int, str]
"""The index of a line, and what is wrong there."""

_PARSER = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table").disable("text_join")
_PARSER.use(front_matter_plugin).use(colon_fence_plugin).use(myst_block_plugin).use(myst_role_plugin)
_PARSER.use(dollarmath_plugin, double_inline=True)

_FENCES = ("fence", "colon_fence")
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_CELL = re.compile(r"\{(?:code|raw)-cell\}[ \t]*[\w+-]*[ \t]*")
_NEARLY_A_DIRECTIVE = re.compile(r"\s*(?:\{|\W*(?:code.?cell|hint)\b)", re.IGNORECASE)
_NEARLY_A_HEADING = re.compile(r"#+[^\S \t]")
_OPTIONS = re.compile(r"---(?s:.*?)^---.*\n|(?:[ \t]*:.*\n)*", re.MULTILINE)
_WHOLE_OPTION = re.compile(r"\s*:([^\s:]+):(?:[ \t]|$)")
_UNRENDERED_TEXT = {
    "a footnote": re.compile(r"\[\^[^\]\s]+\]"),
    "a substitution": re.compile(r"\{\{.*?\}\}"),
    "an attribute": re.compile(r"\{[.#][\w-][^}]*\}"),
}
_UNRENDERED_LINES = {
    "an option or a field": re.compile(r"^:[\w -]+:(?: .*)?$", re.MULTILINE),
    "a definition list": re.compile(r"^: +\S.*", re.MULTILINE),
}


def faults(text: str) -> Iterator[Fault]:
    lines = text.split("\n")
    for token, start, end in _blocks(text):
        if token.type in _FENCES:
            found = _in_fence(token, "\n".join(lines[start:end]))
        else:
            found = _in_prose(token, lines[start:end])
        yield from ((start + offset, problem) for offset, problem in found)


def without_comments(text: str) -> str:
    """A comment is the author's own, in MyST's form, HTML's or Markdown's."""
    lines = text.split("\n")
    for token, start, end in reversed(_blocks(text)):
        if token.type == "myst_line_comment" or _is_link_comment(token):
            del lines[start:end]
        elif token.type in _FENCES and token.info.startswith("{hint}"):
            lines[start + 1 : end - 1] = without_comments("\n".join(lines[start + 1 : end - 1])).split("\n")
        elif "<!--" in token.content:
            lines[start:end] = _without_html_comments(token, "\n".join(lines[start:end])).split("\n")
    return "\n".join(lines)


def _is_link_comment(token: Token) -> bool:
    """As in `[//]: # (words)`: a link to nowhere, which is not rendered but is there in the cell."""
    return token.type == "definition" and token.meta["url"] in ("#", "") and token.meta["label"] in ("//", "comment")


def _blocks(text: str) -> list[tuple[Token, int, int]]:
    return [(each, each.map[0], each.map[1]) for each in _PARSER.parse(text) if each.map and not each.nesting]


def _without_html_comments(token: Token, block: str) -> str:
    """One in code stays. They are compared by their words, since a list or a quotation indents their lines."""
    html = [each.content for each in token.children or [token] if each.type in ("html_block", "html_inline")]
    comments = [_words(comment) for each in html for comment in _HTML_COMMENT.findall(each)]
    return _HTML_COMMENT.sub(lambda found: "" if _words(found[0]) in comments else found[0], block)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _in_fence(token: Token, block: str) -> Iterator[Fault]:
    opening, lines = block.partition("\n")[0].strip(), token.content.split("\n")
    if any(line.startswith(token.markup) for line in lines):
        yield 0, f"{opening} is still open where another block starts; close it, or give it a longer fence"
    elif token.type == "fence" and token.level == 0 and _CELL.fullmatch(token.info):
        yield from _in_cell(token.content)
    elif token.info.startswith("{hint}") and token.level == 0 and has_hints(block) and block[0] != " ":
        if re.search(r"^[`:~]{3,}\s*\{", token.content, re.MULTILINE):
            yield 0, "a hint cannot hold a cell or another hint"
        yield from ((index + 1, problem) for index, problem in faults(token.content))
    elif _NEARLY_A_DIRECTIVE.match(token.info) or token.type == "colon_fence":
        yield 0, f"{opening} is not rendered; a lesson has ```{{code-cell}} and ```{{hint}} blocks, at the margin"
    else:
        yield from ((index, fault) for index, line in enumerate(lines, 1) if (fault := fault_in_prose(line)))


def _in_cell(content: str) -> Iterator[Fault]:
    options = _OPTIONS.match(content)
    count, names = options[0].count("\n") if options else 0, set()
    for index, line in enumerate(content.split("\n"), 1):
        if index > count:
            if fault := fault_in_code(line):
                yield index, fault
        elif content.startswith("---"):
            continue
        elif not (option := _WHOLE_OPTION.match(line)):
            yield index, f"`{line.strip()}` is nearly an option; write one as in `:points: 2`, with a plain space"
        elif option[1] in names:
            yield index, f"`:{option[1]}:` is given twice"
        else:
            names.add(option[1])


def _in_prose(token: Token, lines: list[str]) -> Iterator[Fault]:
    def unrendered(what: str, text: str) -> Fault:
        index = next((index for index, line in enumerate(lines) if text in line), 0)
        return index, f"{text} is {what} in MyST, which Jupyter does not render; write it in plain Markdown"

    if not (token.type == "html_block" and _HTML_COMMENT.fullmatch(token.content.strip())):
        yield from ((index, fault) for index, line in enumerate(lines) if (fault := fault_in_prose(line)))
    if token.type == "myst_line_comment":
        for index, line in enumerate(lines):
            if word := re.match(r"[\s>*-]*(%+[a-z{]\w*)", line):
                yield index, f"{word[1]} starts a MyST comment; put it between backticks, or a space after the `%`"
    elif token.type == "myst_target":
        yield unrendered("a target", f"({token.content})=")
    elif token.type == "definition" and token.meta["label"].startswith("^"):
        yield unrendered("a footnote", f"[{token.meta['label']}]")
    elif token.type == "inline":
        for index, line in enumerate(lines):
            if _NEARLY_A_HEADING.match(line):
                yield index, "this is nearly a heading; put a plain space after the `#`"
        for what, pattern in _UNRENDERED_LINES.items():
            yield from (unrendered(what, each) for each in pattern.findall(token.content))
    for child in token.children or ():
        if child.type == "myst_role":
            yield unrendered("a role", f"{{{child.meta['name']}}}")
        elif child.type == "text":
            for what, pattern in _UNRENDERED_TEXT.items():
                yield from (unrendered(what, each) for each in pattern.findall(child.content))

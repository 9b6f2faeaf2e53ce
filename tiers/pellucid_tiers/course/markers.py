"""Telling what is nearly a marker or an option. One that went unnoticed would hand a secret to the learner."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

MARKER = re.compile(r"^[ \t]*### (?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)", re.MULTILINE)

_MARKERS = [edge + region for edge in ("begin", "end") for region in ("solution", "hiddentests")]
_EDGE = r"(?:begin|start|end|stop)"
_REWORDED = re.compile(rf"{_EDGE}(?:of)?(?:solution|hidden)|(?:solution|hidden(?:test)?)s?{_EDGE}s?(?:here)?$")
_ANY_REGION = re.compile(r"\s*#+\s*(?:BEGIN|END)\b")
# A comment that is nothing but one of these words promises to hide something.
_HIDING = ("hide", "unhide", "hidden", "secret", "secrettests")
_NBGRADERS_OWN = re.compile(r"\W*(?:(?i:(?:begin|end)\W+mark\W*scheme\W*$)|(?:(?:HASHED|HIDDEN)\W+)*AUTOTEST\b)")
_BARE = re.compile(rf"\W*{_EDGE}(?:\s+\w+)+\W*", re.IGNORECASE)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_OPTION = re.compile(r"\s*(?:#\W*)?:[\w-]+:|\s*(?:#\W*|:)?(?:points?\s*[:=]?\s*[\d.]+|tags?\s*[:=]\s*\[.*\])\s*$", re.I)

_OUR_OPTIONS = ("points", "tags")
_JUPYTERS_OPTIONS = ("collapsed", "deletable", "editable", "jupyter", "name", "nbgrader", "scrolled", "slideshow")


def fault_in_code(line: str) -> str | None:
    """`line` is in the body of a cell."""
    if marker := MARKER.match(line):
        has_more = any(map(str.isalnum, line[marker.end() :].partition("#")[0]))
        return f"{_quoted(line)} would lose what follows its marker; put that on the next line" if has_more else None
    if _NBGRADERS_OWN.match(line):
        return _unsupported(line)
    if _OPTION.match(line):
        return f"{_quoted(line)} is not read as an option; write it as in `:points: 2`, right below `{{code-cell}}`"
    code, _, comment = _STRING.sub("", line).partition("#")
    is_bare = _BARE.fullmatch(code) and _is_nearly_a_marker(code)
    if is_bare or _ANY_REGION.match(line) or _is_nearly_a_marker(comment) or _is_hiding(code, comment):
        letters = _letters(comment or code)
        edge = "END" if re.search("end|stop|unhide", letters) else "BEGIN"
        region = "HIDDEN TESTS" if re.search("hid|test|secret", letters) else "SOLUTION"
        return f"{_quoted(line)} is nearly a marker; write `### {edge} {region}` on a line of its own, or reword it"
    return None


def fault_in_prose(line: str) -> str | None:
    """A heading may well be "Hidden tests", and a sentence may start with "End"."""
    if "`" not in line and _NBGRADERS_OWN.match(line):
        return _unsupported(line)
    is_marked = not line.lstrip()[:1].isalpha() or line.isupper()
    if is_marked and "`" not in line and re.match(_EDGE, _letters(line)) and _is_nearly_a_marker(line):
        return f"{_quoted(line)} is outside a `{{code-cell}}`, where a marker hides nothing"
    return None


def fault_in_options(options: Mapping[str, Any], our_tags: Sequence[str]) -> str | None:
    for name in options:
        if name not in _OUR_OPTIONS + _JUPYTERS_OPTIONS:
            return f"there is no option `:{name}:`; a cell takes `:points:` and `:tags:`"
    for tag in options.get("tags", ()):
        meant = [each for each in our_tags if each in tag.lower() or get_close_matches(tag.lower(), [each], cutoff=0.8)]
        if meant and tag != meant[0]:
            return f"the tag `{tag}` is nearly `{meant[0]}`; write that, or choose another name"
        if re.match(r"hid|remove|solution", tag, re.IGNORECASE):
            return f"the tag `{tag}` hides nothing here: learners would get the whole cell"
    return None


def _unsupported(line: str) -> str:
    return f"{_quoted(line)} is a marker of nbgrader's that a lesson cannot use: it would reach learners as it is"


def _is_hiding(code: str, comment: str) -> bool:
    return not code.strip() and _letters(comment) in _HIDING


def _is_nearly_a_marker(text: str) -> bool:
    letters = _letters(text)
    return bool(_REWORDED.match(letters) or get_close_matches(letters, _MARKERS, cutoff=0.85))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKC", text).lower()))


def _quoted(line: str) -> str:
    """A character that cannot be seen is spelt out."""
    shown = [each if each.isprintable() else f"<{unicodedata.name(each, repr(each))}>" for each in line.strip(" \t")]
    return f"`{''.join(shown)}`"

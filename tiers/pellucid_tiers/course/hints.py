"""Hints that open one at a time: each `<details>` holds the next, and the last may hold the solution."""

import re

_HINT = re.compile(r"^(`{3,}|:{3,})\{hint\}[ \t]*(.*?)\n\1[ \t]*$", re.MULTILINE | re.DOTALL)


def has_hints(prose: str) -> bool:
    return bool(_HINT.search(prose))


def with_hints_folded(prose: str, solution: str | None) -> str:
    """The hints take the place of the last of them, or else the solution goes at the end."""
    hints = list(_HINT.finditer(prose))
    steps = [(f"Hint {number}" if len(hints) > 1 else "Hint", hint[2].strip()) for number, hint in enumerate(hints, 1)]
    steps += [("Solution", f"```pellucid\n{solution}\n```")] if solution else []
    if not steps:
        return prose
    folded = ""
    for summary, text in reversed(steps):
        folded = f"<details>\n<summary><b>{summary}</b></summary>\n\n{text}\n\n{folded}</details>\n\n"
    end = hints[-1].end() if hints else len(prose)
    return "\n\n".join(filter(None, [_HINT.sub("", prose[:end]).strip(), folded.strip(), prose[end:].strip()]))

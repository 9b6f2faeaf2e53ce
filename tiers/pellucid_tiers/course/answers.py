"""The solution regions of an answer cell."""

import re
from itertools import count

_REGION = re.compile(r"^([ \t]*)### BEGIN SOLUTION.*\n((?s:.*?))^[ \t]*### END SOLUTION.*(\n|\Z)", re.MULTILINE)


def has_solution(text: str) -> bool:
    return bool(_REGION.search(text))


def solved(text: str) -> str:
    return _REGION.sub(r"\2", text).rstrip("\n")


def stub(text: str) -> str:
    """An indented region stands for an expression, and becomes a hole. One at the margin stands for declarations."""
    several = sum(bool(region[1]) for region in _REGION.finditer(text)) > 1
    numbers = count(1)

    def replacement(region: re.Match[str]) -> str:
        if not region[1]:
            return f"# Write your answer here.{region[3]}"
        return f"{region[1]}?answer{next(numbers) if several else ''}{region[3]}"

    return _REGION.sub(replacement, text)

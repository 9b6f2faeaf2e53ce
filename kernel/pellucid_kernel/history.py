"""The cells that this kernel has run, for a console's arrow keys and search."""

from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

_SESSION = 1
"""History is not kept from one kernel to the next, so there is only ever this session. A request may also call it 0."""


@dataclass(frozen=True)
class _Run:
    count: int
    code: str
    result: str | None


class History:
    def __init__(self) -> None:
        self._runs: list[_Run] = []

    def record(self, count: int, code: str, result: str | None) -> None:
        self._runs.append(_Run(count, code, result))

    def answer(self, request: Mapping[str, Any]) -> list[tuple[int, int, object]]:
        """What a `history_request` asks for, oldest first."""
        with_results = request.get("output")
        return [
            (_SESSION, run.count, (run.code, run.result) if with_results else run.code) for run in self._for(request)
        ]

    def _for(self, request: Mapping[str, Any]) -> list[_Run]:
        runs, kind = self._runs, request.get("hist_access_type")
        if kind == "range":
            start, stop = request.get("start") or 0, request.get("stop") or float("inf")
            return [run for run in runs if start <= run.count < stop and request.get("session") in (None, 0, _SESSION)]
        if kind == "search":
            # The protocol's patterns have only `*` and `?`. A bracket is part of a list.
            pattern = (request.get("pattern") or "*").replace("[", "[[]")
            runs = [run for run in runs if fnmatchcase(run.code, pattern)]
            if request.get("unique"):
                runs = sorted({run.code: run for run in runs}.values(), key=lambda run: run.count)
        most = request.get("n")
        return runs if most is None else runs[max(len(runs) - most, 0) :]

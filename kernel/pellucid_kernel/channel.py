"""A cell's outputs on their way to the client.

A message for each printed line would swamp the client, so printed text is gathered. It goes out on a timer, and
before any other output so that the order holds. Past a cap, outputs are only counted.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pellucid.diagnostics import counted
from pellucid.host.delivery import Interrupts

Send = Callable[[str, dict[str, Any]], object]

MOST_CHARACTERS = 1_000_000
# A browser takes far longer over a line than over a character.
MOST_LINES = 10_000
MOST_VIEWS = 200
_SECONDS_BETWEEN_BATCHES = 0.05


@dataclass
class _Amount:
    lines: int = 0
    characters: int = 0

    def add(self, text: str) -> None:
        self.lines += text.count("\n")
        self.characters += len(text)


class Channel:
    """A browser has no thread for the timer. There the channel sends text at once, and the worker gathers it."""

    def __init__(self, interrupts: Interrupts, *, batches: bool = True) -> None:
        self._interrupts, self._batches = interrupts, batches
        self._send: Send | None = None
        self._printed: deque[str] = deque()
        self._shown, self._left_out, self._views = _Amount(), _Amount(), 0
        self._sending = threading.Lock()
        self._is_open = threading.Event()
        if batches:
            threading.Thread(target=self._flush_now_and_then, name="pellucid-output", daemon=True).start()

    def open(self, send: Send) -> None:
        """Start on a cell. While the channel is not open, outputs go nowhere."""
        self._shown, self._left_out, self._views = _Amount(), _Amount(), 0
        self._printed.clear()
        self._send = send
        self._is_open.set()

    def close(self) -> None:
        """Send what is left, and say what the caps kept back."""
        self._flush()
        if self._left_out.characters:
            amount = f"{counted(self._left_out.lines, 'more line')} ({counted(self._left_out.characters, 'character')})"
            cap = f"{MOST_LINES:,} lines" if self._shown.lines == MOST_LINES else f"{MOST_CHARACTERS:,} characters"
            self._say(f"… {amount} left out: a cell shows the first {cap} that it prints.")
        if self._views > MOST_VIEWS:
            self._say(f"… {counted(self._views - MOST_VIEWS, 'more view')} left out.")
        self._is_open.clear()
        with self._sending:
            self._send = None

    def write(self, text: str) -> None:
        if not self._left_out.characters:
            fitting = text[: MOST_CHARACTERS - self._shown.characters]
            *lines, beyond = fitting.split("\n", MOST_LINES - self._shown.lines)
            if self._shown.lines + len(lines) == MOST_LINES:
                fitting = fitting.removesuffix(beyond)
            self._printed.append(fitting)
            self._shown.add(fitting)
            text = text[len(fitting) :]
            if not self._batches:
                self._interrupts.deferring(self._flush)
        self._left_out.add(text)

    def display(self, bundle: dict[str, str]) -> None:
        self._views += 1
        if self._views <= MOST_VIEWS:
            self._interrupts.deferring(lambda: self._flush(then=bundle))

    def redraw(self, bundle: dict[str, str], display_id: str, is_new: bool) -> None:
        kind = "display_data" if is_new else "update_display_data"
        self._interrupts.deferring(lambda: self._flush(bundle, kind, transient={"display_id": display_id}))

    def _say(self, text: str) -> None:
        self._flush(then={"text/plain": text})

    def _flush(self, then: dict[str, str] | None = None, kind: str = "display_data", **more: object) -> None:
        with self._sending:
            text = "".join([self._printed.popleft() for _ in range(len(self._printed))])
            if self._send and text:
                self._send("stream", {"name": "stdout", "text": text.encode(errors="replace").decode()})
            if self._send and then:
                self._send(kind, {"data": then, "metadata": {}, **more})

    def _flush_now_and_then(self) -> None:
        while self._is_open.wait():
            time.sleep(_SECONDS_BETWEEN_BATCHES)
            self._flush()

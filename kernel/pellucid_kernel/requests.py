"""The answers to Jupyter's requests, as the contents of messages. The installed kernel and the browser's share them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pellucid.diagnostics import Failure
from pellucid.host.delivery import Interrupts
from pellucid_kernel import errors
from pellucid_kernel.cells import cell_name
from pellucid_kernel.channel import Channel, Send
from pellucid_kernel.deletions import Deletions
from pellucid_kernel.history import History
from pellucid_kernel.settings import loading_language

if TYPE_CHECKING:
    from pellucid.session import Session
    from pellucid_kernel.editor_link import EditorLink
    from pellucid_kernel.runner import Outcome, Runner

Content = dict[str, Any]
T = TypeVar("T")

COMM_TARGET = "pellucid.notebook"
COMM_MESSAGES = ("comm_open", "comm_msg", "comm_close")

_SECONDS_FOR_THE_EDITOR = 3


def kernel_info(version: str) -> Content:
    """It offers neither Python's debugger nor subshells, which run cells on other threads."""
    return {
        "implementation": "pellucid",
        "implementation_version": version,
        "language_info": {
            "name": "pellucid",
            "version": version,
            "mimetype": "text/x-pellucid",
            "file_extension": ".pel",
            "pygments_lexer": "pellucid",
            "codemirror_mode": "pellucid",
        },
        "banner": f"Pellucid {version}. Type %help to see what it can show you.",
        "help_links": [],
        "supported_features": [],
    }


def fault_reply(error: Exception, count: int) -> Content:
    return {"status": "error", "execution_count": count, **errors.error_content([errors.InternalFault.of(error)])}


class Requests:
    def __init__(self, interrupts: Interrupts, channel: Channel) -> None:
        self._interrupts, self._channel = interrupts, channel
        self._history = History()
        self._deletions = Deletions()

    @cached_property
    def runner(self) -> Runner:
        with loading_language():
            from pellucid_kernel.runner import Runner

            return Runner(Path.cwd(), self._channel)

    @cached_property
    def _editor(self) -> EditorLink:
        from pellucid_kernel.editor_link import EditorLink

        return EditorLink(self.runner)

    def execute(
        self, code: str, count: int, send: Send, *, cell_id: str | None, deleted: Sequence[str], remembers: bool
    ) -> Content:
        gone = self._deletions.news(deleted, cell_id)
        self._editor.note_run(cell_id, count)
        self._channel.open(send)
        outcome = self._attempt(lambda: self.runner.run(code, cell_name(count), cell_id, gone))
        self._channel.close()
        if remembers:
            self._history.record(count, code, outcome.result["text/plain"] if outcome.result else None)
        if outcome.errors:
            error = errors.error_content(outcome.errors)
            send("error", error)
            return {"status": "error", "execution_count": count, **error}
        if outcome.result:
            send("execute_result", {"execution_count": count, "data": outcome.result, "metadata": {}})
        return {"status": "ok", "execution_count": count, "payload": [], "user_expressions": {}}

    def evaluate(self, expression: str) -> Content:
        outcome = self._attempt(lambda: self.runner.evaluate(expression))
        if outcome.errors:
            return {"status": "error", **errors.error_content(outcome.errors)}
        return {"status": "ok", "data": outcome.result, "metadata": {}}

    def complete(self, code: str, cursor_pos: int | None) -> Content:
        from pellucid_kernel import editing

        offset = _within(code, cursor_pos)
        found = self._briefly(lambda: editing.complete(self._at_cursor(), code, offset))
        start, end, items = (found.start, found.end, found.items) if found else (offset, offset, ())
        details = [
            {"start": start, "end": end, "text": item.text, "type": item.kind, "signature": item.signature}
            for item in items
        ]
        return {
            "status": "ok",
            "matches": [item.text for item in items],
            "cursor_start": start,
            "cursor_end": end,
            "metadata": {"_jupyter_types_experimental": details},
        }

    def inspect(self, code: str, cursor_pos: int | None) -> Content:
        from pellucid_kernel import editing

        data = self._briefly(lambda: editing.inspect(self._at_cursor(), code, _within(code, cursor_pos)))
        return {"status": "ok", "found": bool(data), "data": data or {}, "metadata": {}}

    def is_complete(self, code: str) -> Content:
        from pellucid_kernel import editing

        status, indent = self._briefly(lambda: editing.completeness(code)) or ("unknown", "")
        return {"status": status, "indent": indent} if status == "incomplete" else {"status": status}

    def history(self, request: Content) -> Content:
        return {"status": "ok", "history": self._history.answer(request)}

    def shut_down(self) -> None:
        # Nobody is left to hear of a `drop` that fails.
        with suppress(Failure):
            self.runner.session.close()

    def comm(self, kind: str, content: Content, send: Send) -> None:
        """The only comms are those of the extension. Any other is closed at once, as the protocol asks."""
        editor, comm, data = self._editor, content["comm_id"], content.get("data") or {}
        if kind == "comm_close":
            editor.forget(comm)
        elif content.get("target_name") == COMM_TARGET or editor.knows(comm):
            editor.hear(comm, data)
            if question := data.get("ask"):
                send("comm_msg", {"comm_id": comm, "data": editor.answer(question, self._briefly)})
        else:
            send("comm_close", {"comm_id": comm, "data": {}})

    def _at_cursor(self) -> Session:
        self.runner.notebook.look_from(self._editor.active_cell)
        return self.runner.session

    def _briefly(self, question: Callable[[], T]) -> T | None:
        """Someone is typing, and cells queue up behind the question. So no answer is better than a late one."""
        try:
            return self._interrupts.within(_SECONDS_FOR_THE_EDITOR, question)
        except (KeyboardInterrupt, Failure):
            return None

    def _attempt(self, action: Callable[[], Outcome]) -> Outcome:
        """An exception that got past here would leave the request without a reply."""
        from pellucid_kernel.runner import Outcome

        try:
            return self._interrupts.allowing(action)
        except KeyboardInterrupt:
            return Outcome(errors=(errors.Interrupted(None),))
        except Exception as error:
            return Outcome(errors=(errors.InternalFault.of(error),))


def _within(code: str, offset: int | None) -> int:
    return len(code) if offset is None else min(max(offset, 0), len(code))

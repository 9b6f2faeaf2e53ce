"""The Jupyter protocol. The base class sends the status and the reply, and the runner does the work."""

# mypy: allow-untyped-calls

from __future__ import annotations

import asyncio
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ipykernel import kernel_protocol_version  # type: ignore[attr-defined]
from ipykernel.kernelbase import Kernel

from pellucid.diagnostics import Failure
from pellucid.host.delivery import Interrupts
from pellucid_kernel import errors
from pellucid_kernel.cells import cell_name
from pellucid_kernel.channel import Channel
from pellucid_kernel.deletions import Deletions
from pellucid_kernel.history import History

if TYPE_CHECKING:
    from pellucid.session import Session
    from pellucid_kernel.editor_link import EditorLink
    from pellucid_kernel.runner import Outcome, Runner

Content = dict[str, Any]

Handler = Callable[[Any, Any, Content], Awaitable[None]]
T = TypeVar("T")

COMM_TARGET = "pellucid.notebook"

_VERSION = version("pellucid")
_SECONDS_FOR_THE_EDITOR = 3
_SECONDS_TO_SEND_A_REPLY = 0.005


class PellucidKernel(Kernel):
    implementation = "pellucid"
    implementation_version = _VERSION
    banner = f"Pellucid {_VERSION}. Type %help to see what it can show you."
    language_info = {
        "name": "pellucid",
        "version": _VERSION,
        "mimetype": "text/x-pellucid",
        "file_extension": ".pel",
        "pygments_lexer": "pellucid",
        "codemirror_mode": "pellucid",
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._interrupts = Interrupts()
        sys.unraisablehook = self._interrupts.rescue
        self._channel = Channel(self._interrupts)
        self._history = History()
        for kind in ("execute", "complete", "inspect", "is_complete", "history"):
            self.shell_handlers[f"{kind}_request"] = self._sure_to_reply(kind)
        self.shell_handlers |= dict.fromkeys(("comm_open", "comm_msg", "comm_close"), self._on_comm)
        self._deletions = Deletions()

    @cached_property
    def _runner(self) -> Runner:
        from pellucid_kernel.runner import Runner

        return Runner(Path.cwd(), self._channel)

    @cached_property
    def _editor(self) -> EditorLink:
        from pellucid_kernel.editor_link import EditorLink

        return EditorLink(self._runner)

    async def kernel_info_request(self, stream: Any, ident: Any, parent: Content) -> None:
        """Loading the language waits for this greeting, so that it overlaps with the rest of the client's start."""
        await super().kernel_info_request(stream, ident, parent)
        if threading.current_thread() is threading.main_thread():
            asyncio.get_running_loop().call_later(_SECONDS_TO_SEND_A_REPLY, lambda: self._runner)

    @property
    def kernel_info(self) -> Content:
        # The base class would load and offer Python's debugger, and subshells, which run cells on other threads.
        return {
            "protocol_version": kernel_protocol_version,
            "implementation": self.implementation,
            "implementation_version": self.implementation_version,
            "language_info": self.language_info,
            "banner": self.banner,
            "help_links": [],
            "supported_features": [],
        }

    def pre_handler_hook(self) -> None:
        self._interrupts.forget()
        self.saved_sigint_handler = signal.signal(signal.SIGINT, self._interrupts.handle)

    async def do_execute(
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: dict[str, str] | None = None,
        allow_stdin: bool = False,
        *,
        cell_meta: Content | None = None,
        cell_id: str | None = None,
    ) -> Content:
        request = self.get_parent("shell")

        def send(kind: str, content: Content) -> None:
            if self.session and not silent:
                self.session.send(self.iopub_socket, kind, content, request, ident=self._topic(kind))

        count = self.execution_count
        deleted = self._deletions.news((cell_meta or {}).get("deletedCells") or (), cell_id)
        self._editor.note_run(cell_id, count)
        self._channel.open(send)
        outcome = self._attempt(lambda: self._runner.run(code, cell_name(count), cell_id, deleted))
        self._channel.close()
        if store_history and not silent:
            self._history.record(count, code, outcome.result["text/plain"] if outcome.result else None)
        if outcome.errors:
            error = errors.error_content(outcome.errors)
            send("error", error)
            return {"status": "error", "execution_count": count, **error}
        if outcome.result:
            send("execute_result", {"execution_count": count, "data": outcome.result, "metadata": {}})
        values = {name: self._value_of(text) for name, text in (user_expressions or {}).items()}
        return {"status": "ok", "execution_count": count, "payload": [], "user_expressions": values}

    async def do_complete(self, code: str, cursor_pos: int | None) -> Content:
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

    async def do_inspect(
        self, code: str, cursor_pos: int | None, detail_level: int = 0, omit_sections: Collection[str] = ()
    ) -> Content:
        from pellucid_kernel import editing

        data = self._briefly(lambda: editing.inspect(self._at_cursor(), code, _within(code, cursor_pos)))
        return {"status": "ok", "found": bool(data), "data": data or {}, "metadata": {}}

    async def do_is_complete(self, code: str) -> Content:
        from pellucid_kernel import editing

        status, indent = self._briefly(lambda: editing.completeness(code)) or ("unknown", "")
        return {"status": status, "indent": indent} if status == "incomplete" else {"status": status}

    async def do_history(self, *_: object, **request: Any) -> Content:
        return {"status": "ok", "history": self._history.answer(request)}

    async def do_shutdown(self, restart: bool) -> Content:
        # Nobody is left to hear of a `drop` that fails.
        with suppress(Failure):
            self._runner.session.close()
        return {"status": "ok", "restart": restart}

    async def _on_comm(self, _stream: Any, _ident: Any, message: Content) -> None:
        """The only comms are those of the extension. Any other is closed at once, as the protocol asks."""
        kind, content, editor = message["header"]["msg_type"], message["content"], self._editor
        comm, data = content["comm_id"], content.get("data") or {}

        def send(kind: str, data: Content) -> None:
            if self.session:
                self.session.send(self.iopub_socket, kind, {"comm_id": comm, "data": data}, message)

        if kind == "comm_close":
            editor.forget(comm)
        elif content.get("target_name") == COMM_TARGET or editor.knows(comm):
            editor.hear(comm, data)
            if question := data.get("ask"):
                send("comm_msg", editor.answer(question, self._briefly))
        else:
            send("comm_close", {})

    def _at_cursor(self) -> Session:
        self._runner.notebook.look_from(self._editor.active_cell)
        return self._runner.session

    def _sure_to_reply(self, kind: str) -> Handler:
        """The base class only logs what a handler raises, and the client would wait for ever."""
        handle = self.shell_handlers[f"{kind}_request"]

        async def handler(stream: Any, ident: Any, request: Content) -> None:
            try:
                # Loaded here, if not before, because an interrupt would leave it half imported.
                _ = self._runner
                await handle(stream, ident, request)
            except Exception as error:
                content = errors.error_content([errors.InternalFault.of(error)])
                content |= {"status": "error", "execution_count": self.execution_count}
                if self.session:
                    self.session.send(stream, f"{kind}_reply", content, request, ident)

        return handler

    def _briefly(self, question: Callable[[], T]) -> T | None:
        """Someone is typing, and cells queue up behind the question. So no answer is better than a late one."""
        try:
            return self._interrupts.within(_SECONDS_FOR_THE_EDITOR, question)
        except (KeyboardInterrupt, Failure):
            return None

    def _value_of(self, expression: str) -> Content:
        outcome = self._attempt(lambda: self._runner.evaluate(expression))
        if outcome.errors:
            return {"status": "error", **errors.error_content(outcome.errors)}
        return {"status": "ok", "data": outcome.result, "metadata": {}}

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

"""The Jupyter protocol, on ipykernel. The base class sends the status and the reply, and `Requests` does the work."""

# mypy: allow-untyped-calls

import asyncio
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Collection
from importlib.metadata import version
from typing import Any

from ipykernel import kernel_protocol_version  # type: ignore[attr-defined]
from ipykernel.kernelbase import Kernel

from pellucid.host.delivery import Interrupts
from pellucid_kernel.channel import Channel
from pellucid_kernel.requests import COMM_MESSAGES, Content, Requests, fault_reply, kernel_info

Handler = Callable[[Any, Any, Content], Awaitable[None]]

_INFO = kernel_info(version("pellucid"))
_SECONDS_TO_SEND_A_REPLY = 0.005


class PellucidKernel(Kernel):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._interrupts = Interrupts()
        sys.unraisablehook = self._interrupts.rescue
        self._requests = Requests(self._interrupts, Channel(self._interrupts))
        for kind in ("execute", "complete", "inspect", "is_complete", "history"):
            self.shell_handlers[f"{kind}_request"] = self._sure_to_reply(kind)
        self.shell_handlers |= dict.fromkeys(COMM_MESSAGES, self._on_comm)

    async def kernel_info_request(self, stream: Any, ident: Any, parent: Content) -> None:
        """Loading the language waits for this greeting, so that it overlaps with the rest of the client's start."""
        await super().kernel_info_request(stream, ident, parent)
        if threading.current_thread() is threading.main_thread():
            asyncio.get_running_loop().call_later(_SECONDS_TO_SEND_A_REPLY, lambda: self._requests.runner)

    @property
    def kernel_info(self) -> Content:
        return {"protocol_version": kernel_protocol_version, **_INFO}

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

        deleted, remembers = (cell_meta or {}).get("deletedCells") or (), store_history and not silent
        reply = self._requests.execute(
            code, self.execution_count, send, cell_id=cell_id, deleted=deleted, remembers=remembers
        )
        if reply["status"] == "ok":
            asked = user_expressions or {}
            reply["user_expressions"] = {name: self._requests.evaluate(text) for name, text in asked.items()}
        return reply

    async def do_complete(self, code: str, cursor_pos: int | None) -> Content:
        return self._requests.complete(code, cursor_pos)

    async def do_inspect(
        self, code: str, cursor_pos: int | None, detail_level: int = 0, omit_sections: Collection[str] = ()
    ) -> Content:
        return self._requests.inspect(code, cursor_pos)

    async def do_is_complete(self, code: str) -> Content:
        return self._requests.is_complete(code)

    async def do_history(self, *_: object, **request: Any) -> Content:
        return self._requests.history(request)

    async def do_shutdown(self, restart: bool) -> Content:
        self._requests.shut_down()
        return {"status": "ok", "restart": restart}

    async def _on_comm(self, _stream: Any, _ident: Any, message: Content) -> None:
        def send(kind: str, content: Content) -> None:
            if self.session:
                self.session.send(self.iopub_socket, kind, content, message)

        self._requests.comm(message["header"]["msg_type"], message["content"], send)

    def _sure_to_reply(self, kind: str) -> Handler:
        """The base class only logs what a handler raises, and the client would wait for ever."""
        handle = self.shell_handlers[f"{kind}_request"]

        async def handler(stream: Any, ident: Any, request: Content) -> None:
            try:
                # Loaded here, if not before, because an interrupt would leave it half imported.
                _ = self._requests.runner
                await handle(stream, ident, request)
            except Exception as error:
                if self.session:
                    self.session.send(stream, f"{kind}_reply", fault_reply(error, self.execution_count), request, ident)

        return handler

"""Pellucid in a browser's worker. The extension's `site/worker` gives each request as JSON, and takes the reply."""

import json
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from pellucid.host import wasm
from pellucid.host.delivery import Interrupts
from pellucid_kernel.channel import Channel
from pellucid_kernel.requests import COMM_MESSAGES, Content, Requests, fault_reply, kernel_info
from pellucid_kernel.settings import collect_garbage_rarely

_DRIVE = Path("/drive")
_PROTOCOL_VERSION = "5.3"


def start(role: str, version: str) -> Callable[[str], str]:
    collect_garbage_rarely()
    # It would be saved among the learner's files.
    sys.dont_write_bytecode = True
    answer = _Kernel(version).answer if role == "kernel" else _checker()
    return lambda request: json.dumps(answer(json.loads(request)))


def _checker() -> Callable[[Content], object]:
    from pellucid_kernel.checker import Checker

    return Checker(_DRIVE).answer


class _Kernel:
    def __init__(self, version: str) -> None:
        self._version, self._count, self._has_folder = version, 0, False
        self._interrupts = Interrupts()
        signal.signal(signal.SIGINT, self._interrupts.handle)
        self._requests = Requests(self._interrupts, Channel(self._interrupts, batches=False))

    def answer(self, request: Content) -> Content:
        self._interrupts.forget()
        try:
            if not self._has_folder:
                self._enter(_DRIVE / request["folder"])
            return self._reply(request["type"], request["content"], request["metadata"])
        except Exception as error:
            return fault_reply(error, self._count)

    def _enter(self, folder: Path) -> None:
        """A worker starts before its notebook is known."""
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
        _ = self._requests.runner
        self._has_folder = True

    def _reply(self, kind: str, content: Content, metadata: Content) -> Content:
        match kind:
            case "execute_request":
                return self._execute(content, metadata)
            case "complete_request":
                return self._requests.complete(content["code"], content["cursor_pos"])
            case "inspect_request":
                return self._requests.inspect(content["code"], content["cursor_pos"])
            case "is_complete_request":
                return self._requests.is_complete(content["code"])
            case "history_request":
                return self._requests.history(content)
            case "kernel_info_request":
                return {"status": "ok", "protocol_version": _PROTOCOL_VERSION, **kernel_info(self._version)}
            case "comm_info_request":
                return {"status": "ok", "comms": {}}
            case _ if kind in COMM_MESSAGES:
                self._requests.comm(kind, content, _send)
                return {}
        raise ValueError(f"there is no `{kind}` in the browser")

    def _execute(self, content: Content, metadata: Content) -> Content:
        is_heard = not content.get("silent")
        if is_heard:
            self._count += 1
            _send("execute_input", {"code": content["code"], "execution_count": self._count})
        return self._requests.execute(
            content["code"],
            self._count,
            _send if is_heard else lambda *_: None,
            cell_id=metadata.get("cellId"),
            deleted=metadata.get("deletedCells") or (),
            remembers=is_heard and content.get("store_history", True),
        )


def _send(kind: str, content: Content) -> None:
    wasm.worker().send(kind, json.dumps(content))

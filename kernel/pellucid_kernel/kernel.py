"""The Jupyter protocol. The base class sends the status and the reply, and the runner does the work."""

# mypy: allow-untyped-calls

import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ipykernel import kernel_protocol_version  # type: ignore[attr-defined]
from ipykernel.kernelbase import Kernel

from pellucid.diagnostics import Diagnostic, Failure
from pellucid_kernel import errors
from pellucid_kernel.channel import Channel
from pellucid_kernel.interrupts import Interrupts
from pellucid_kernel.runner import Outcome, Runner

Content = dict[str, Any]

_VERSION = version("pellucid")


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
        # The nearest mode that JupyterLab has without an extension. Ruby's and Crystal's know `do` and `end`,
        # but take the `%` of a magic for the start of a string.
        "codemirror_mode": "cython",
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._interrupts = Interrupts()
        self._channel = Channel(self._interrupts)
        self._runner = Runner(Path.cwd(), self._channel)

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
        deleted = (cell_meta or {}).get("deletedCells") or ()
        self._channel.open(send)
        outcome = self._attempt(lambda: self._runner.run(code, f"cell[{count}]", cell_id, deleted))
        self._channel.close()
        if outcome.errors:
            error = _error_content(outcome.errors)
            send("error", error)
            return {"status": "error", "execution_count": count, **error}
        if outcome.result:
            send("execute_result", {"execution_count": count, "data": outcome.result, "metadata": {}})
        values = {name: self._value_of(text) for name, text in (user_expressions or {}).items()}
        return {"status": "ok", "execution_count": count, "payload": [], "user_expressions": values}

    async def do_is_complete(self, code: str) -> Content:
        return {"status": "unknown"}

    async def do_shutdown(self, restart: bool) -> Content:
        # Nobody is left to hear of a `drop` that fails.
        with suppress(Failure):
            self._runner.session.close()
        return {"status": "ok", "restart": restart}

    def _value_of(self, expression: str) -> Content:
        outcome = self._attempt(lambda: self._runner.evaluate(expression))
        if outcome.errors:
            return {"status": "error", **_error_content(outcome.errors)}
        return {"status": "ok", "data": outcome.result, "metadata": {}}

    def _attempt(self, action: Callable[[], Outcome]) -> Outcome:
        """An exception that got past here would leave the request without a reply."""
        try:
            return self._interrupts.allowing(action)
        except KeyboardInterrupt:
            return Outcome(errors=(errors.Interrupted(None),))
        except Exception as error:
            return Outcome(errors=(errors.InternalFault.of(error),))


def _error_content(found: Sequence[Diagnostic]) -> Content:
    from pellucid_kernel.views.diagnostic import report

    try:
        lines = report(found, colour=True).split("\n")
        summary = report(found[:1]).partition("\n")[0].partition("]: ")[2]
    except Exception as error:
        return _error_content([errors.InternalFault.of(error)])
    return {"ename": found[0].code, "evalue": summary, "traceback": lines}

"""Running cells for a test: in this process, or in a real kernel."""

import os
import re
from contextlib import contextmanager
from dataclasses import dataclass, field

from jupyter_client.manager import start_new_kernel

from pellucid_kernel.runner import Runner
from pellucid_kernel.views.messages.diagnostic import report


@dataclass
class Ran:
    """What one cell gave. `outputs` has printed text as strings and views as bundles, in order."""

    outputs: list = field(default_factory=list)
    redrawn: list = field(default_factory=list)
    result: str | None = None
    codes: list = field(default_factory=list)
    error: str = ""

    @property
    def printed(self):
        return "".join(each for each in self.outputs if isinstance(each, str))

    @property
    def views(self):
        return [each for each in self.outputs if isinstance(each, dict)]

    @property
    def shown(self):
        return "\n".join(view["text/plain"] for view in self.views)


class Notebook:
    def __init__(self, folder):
        self.runner = Runner(folder, self)
        self.number = 0

    def write(self, text):
        self.ran.outputs.append(text)

    display = write

    def redraw(self, bundle, display_id, is_new):
        self.ran.redrawn.append(bundle)

    def attempt(self, text, cell_id=None, deleted=()):
        self.ran = Ran()
        self.number += 1
        outcome = self.runner.run(text, f"cell[{self.number}]", cell_id, deleted)
        self.ran.result = outcome.result and outcome.result["text/plain"]
        self.ran.codes = [error.code for error in outcome.errors]
        self.ran.error = report(outcome.errors)
        return self.ran

    def run(self, *arguments, **options):
        ran = self.attempt(*arguments, **options)
        assert not ran.codes, ran.error
        return ran


@contextmanager
def real_kernel(folder, name="pellucid", **environment):
    """A kernel in its own process, as its manager and a client."""
    manager, client = start_new_kernel(kernel_name=name, cwd=str(folder), env={**os.environ, **environment})
    try:
        yield manager, client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def send(client, code, metadata=None, **content):
    """Start a cell in a real kernel, and give the request's id."""
    content = {"code": code, "silent": False, "stop_on_error": False, **content}
    request = client.session.msg("execute_request", content, metadata=metadata)
    client.shell_channel.send(request)
    return request["header"]["msg_id"]


def outputs_of(client, request):
    """The request's outputs as they come, each as its type and its content."""
    while True:
        message = client.get_iopub_msg(timeout=60)
        if message["parent_header"].get("msg_id") != request:
            continue
        if message["content"].get("execution_state") == "idle":
            return
        if message["msg_type"] not in ("status", "execute_input"):
            yield message["msg_type"], message["content"]


def reply_to(client, request):
    while (message := client.get_shell_msg(timeout=60))["parent_header"]["msg_id"] != request:
        pass
    return message["content"]


def execute(client, code, metadata=None, **content):
    request = send(client, code, metadata, **content)
    return list(outputs_of(client, request)), reply_to(client, request)


def result_of(client, code, metadata=None):
    """The result of a cell that must succeed, if it has one."""
    outputs, reply = execute(client, code, metadata)
    assert reply["status"] == "ok", uncoloured(reply["traceback"])
    return next((content["data"]["text/plain"] for kind, content in outputs if kind == "execute_result"), None)


def uncoloured(lines):
    return re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(lines))

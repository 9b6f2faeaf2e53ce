"""A Jupyter Server extension: it serves the editor's extension from this package, and answers it as its user types.

pip also copies the editor's extension to `share/jupyter`, but in an editable install that copy falls behind.
"""

# mypy: allow-untyped-calls, allow-untyped-decorators

import asyncio
import json
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from pellucid_kernel.checking_process import CheckingProcess

LABEXTENSIONS = Path(__file__).with_name("labextensions")


class CheckHandler(APIHandler):
    def initialize(self, ask: Callable[[bytes], Awaitable[bytes]]) -> None:
        self._ask = ask

    @authenticated
    @authorized(action="read", resource="contents")
    async def post(self) -> None:
        """Checking runs nothing, but it reads the files that the text imports."""
        await self.finish(await self._ask(json.dumps(self.get_json_body()).encode()))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: ServerApp) -> None:
    """Every extension is linked before any is loaded, and it is on loading that the front ends read their paths."""
    for point in server.extension_manager.extension_points.values():
        if hasattr(point.app, "extra_labextensions_path"):
            point.app.extra_labextensions_path = [*point.app.extra_labextensions_path, str(LABEXTENSIONS)]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    process, thread = CheckingProcess(server.root_dir), ThreadPoolExecutor(1, "pellucid-checker")

    def ask(question: bytes) -> Awaitable[bytes]:
        return asyncio.wrap_future(thread.submit(process.ask, question))

    server.web_app.add_handlers(".*", [(url_path_join(server.base_url, "pellucid/check"), CheckHandler, {"ask": ask})])

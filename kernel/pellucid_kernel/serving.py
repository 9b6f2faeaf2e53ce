"""A Jupyter Server extension that has JupyterLab and Notebook load the editor's extension from this package.

pip also copies it to `share/jupyter`, but in an editable install that copy falls behind the kernel at the next pull.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

LABEXTENSIONS = Path(__file__).with_name("labextensions")


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: "ServerApp") -> None:
    """Every extension is linked before any is loaded, and it is on loading that the front ends read their paths."""
    for point in server.extension_manager.extension_points.values():
        if hasattr(point.app, "extra_labextensions_path"):
            point.app.extra_labextensions_path = [*point.app.extra_labextensions_path, str(LABEXTENSIONS)]


def _load_jupyter_server_extension(server: "ServerApp") -> None:
    """Jupyter requires this hook."""

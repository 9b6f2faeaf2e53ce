"""One Jupyter server and one browser, and a new page for each test.

The server runs on this Python, or on the one that `JUPYTER_UNDER_TEST` names. Either way it finds the kernel and the
extension as a user's does: because Pellucid is installed.
"""

import json
import os
import secrets
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from browser.driver import BRIEF_SECONDS, PATIENCE_SECONDS, PYTHON, Jupyter, Server, new_profile

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "docmanager-extension/plugin": {"autosave": False},
    "fileeditor-extension/plugin": {"editorConfig": {"codeFolding": True}},
}


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    root, home, token = tmp_path_factory.mktemp("root"), tmp_path_factory.mktemp("jupyter"), secrets.token_hex(16)
    for plugin, values in SETTINGS.items():
        file = home / "lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    folders = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [
        *(PYTHON, "-m", "jupyterlab"),
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(command, cwd=root, env={**os.environ, **folders, "JUPYTER_TOKEN": token}) as process:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            # The server writes this page once it has finished the file that names its port.
            while not any(home.glob("jpserver-*-open.html")):
                assert process.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.1)
            [about] = home.glob("jpserver-*.json")
            yield Server(json.loads(about.read_text())["url"], token, root)
        finally:
            process.terminate()


@pytest.fixture(scope="package")
def chromium():
    program = shutil.which("chromium")
    assert program, "the browser tests need `chromium` on PATH"
    expect.set_options(timeout=BRIEF_SECONDS * 1000)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def browser(chromium):
    """One profile for all of JupyterLab's tests, so that they share its cache."""
    return new_profile(chromium)


@pytest.fixture
def jupyter(server, browser):
    visit = Jupyter(server, browser)
    yield visit
    visit.close()

"""A lesson as a learner meets it: in real JupyterLab, in a browser."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from pellucid_tiers import kernelspec
from pellucid_tiers.places import notebooks_folder

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the JupyterLab test needs `chromium` on PATH")

LESSON = "07_gadts.ipynb"
PATIENCE_SECONDS = 90
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    # Otherwise only the cells in sight are on the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@pytest.fixture
def lesson(tmp_path):
    """A copy without outputs, so that whatever the page shows came from the kernel."""
    notebook = nbformat.read(notebooks_folder() / LESSON, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in cells:
        cell.outputs, cell.execution_count = [], None
    nbformat.write(notebook, tmp_path / LESSON)
    return cells


@pytest.fixture
def address(tmp_path, tmp_path_factory):
    home, token = tmp_path_factory.mktemp("jupyter"), secrets.token_hex(16)
    for plugin, values in SETTINGS.items():
        file = home / "lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    folders = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    flags = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with kernelspec.findable():
        environment = {**os.environ, **folders, "JUPYTER_TOKEN": token}
        server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *flags], cwd=tmp_path, env=environment)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        # The server writes this page once it has finished the file that names its port.
        while not any(home.glob("jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.1)
        [about] = home.glob("jpserver-*.json")
        yield f"{json.loads(about.read_text())['url']}doc/tree/{LESSON}?token={token}"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def page(lesson, address):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        yield page
        browser.close()


def command(page, name):
    """Do what a menu item does, and wait until it is done."""
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def retype(page, cell, text):
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def test_a_learner_runs_a_lesson_edits_it_and_completes_a_name(lesson, page):
    cells = page.locator(".jp-Notebook .jp-CodeCell")

    def cell_with(code):
        return cells.nth(next(index for index, cell in enumerate(lesson) if code in cell.source))

    def output(cell):
        return cell.locator(".jp-OutputArea")

    command(page, "notebook:run-all-cells")
    expect(cells.last.locator(".jp-InputPrompt")).to_have_text(f"[{len(lesson)}]:")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    refinements = cell_with("%refine vappend").locator(".pellucid-view")
    refinements.scroll_into_view_if_needed()
    expect(refinements).to_be_visible()
    expect(refinements).to_contain_text("n = succ(k)")
    expect(cell_with("?shorter").locator(".pellucid-view pre", has_text="case rest do")).to_be_visible()

    # A new name in the same cell: only JupyterLab's cell id can tell the kernel that the old one is gone.
    edited = cell_with("def add(")
    retype(page, edited, "def addition(n : Nat, m : Nat) : Nat do m end")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(output(edited)).to_contain_text("withdrawn add")
    expect(output(edited).locator("div", has_text="set aside").last).to_contain_text("vappend")

    user = cell_with("vappend([1, 2], [3])")
    retype(page, user, '("🎉", addit')
    page.keyboard.press("Tab")
    page.locator(".jp-Completer-item", has_text="addition").click()
    expect(user.locator(".cm-content")).to_have_text('("🎉", addition')

    retype(page, user, "vappend([1, 2], [3])")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(user.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_contain_text("error[stale]")

    retype(page, edited, next(cell.source for cell in lesson if "def add(" in cell.source))
    page.keyboard.press("ControlOrMeta+Enter")
    expect(output(edited).locator("div", has_text="restored").last).to_contain_text("vappend")

"""A user's hands and eyes in JupyterLab. Everything here waits for a condition, and never for a time."""

import os
import re
import secrets
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

PATIENCE_SECONDS = 120
# For what follows at once from a step that has finished.
BRIEF_SECONDS = 30
_CLICKS = 5
PYTHON = os.environ.get("JUPYTER_UNDER_TEST", sys.executable)
KERNELSPEC = {"name": "pellucid", "display_name": "Pellucid", "language": "pellucid"}
PANEL = "jupyterapp.shell.currentWidget"
KERNEL = f"{PANEL}.sessionContext.session.kernel"


def new_profile(chromium):
    profile = chromium.new_context(viewport={"width": 1200, "height": 1000})
    profile.set_default_timeout(PATIENCE_SECONDS * 1000)
    return profile


def until(expectation, click):
    """A long notebook is still being laid out after a scroll, and can lose a click. A user would click again."""
    for _ in range(_CLICKS - 1):
        click()
        with suppress(AssertionError):
            return expectation(timeout=BRIEF_SECONDS * 1000 / _CLICKS)
    click()
    return expectation()


def wait_for_theme(page):
    """A document appears before its colours have loaded, and under the splash screen."""
    page.locator("body[data-jp-theme-name]").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def notebook_of(*cells):
    """A string stands for a code cell."""
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})


@dataclass
class Server:
    url: str
    token: str
    root: Path


class Jupyter:
    """One test's folder on the server, and the pages that it opens."""

    def __init__(self, server, browser):
        self._server, self._browser = server, browser
        self.folder = server.root / secrets.token_hex(4)
        self.folder.mkdir()

    def notebook(self, *cells, **options):
        return self.open(notebook_of(*cells), **options)

    def open(self, notebook, name="test.ipynb", app="lab"):
        nbformat.write(notebook, self.folder / name)
        opened = NotebookPage(self.page(name, app), self.folder / name)
        opened.wait_for_kernel()
        return opened

    def page(self, name, app="lab"):
        place = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else "notebooks"
        page = self._browser.new_page()
        page.goto(f"{self._server.url}{place}/{self.folder.name}/{name}?token={self._server.token}")
        return page

    def close(self):
        for page in self._browser.pages:
            page.close()
        sessions, token = f"{self._server.url}api/sessions", {"Authorization": f"token {self._server.token}"}
        for session in self._browser.request.get(sessions, headers=token).json():
            self._browser.request.delete(f"{sessions}/{session['id']}", headers=token)


class NotebookPage:
    """Cells are named by their position, which counts Markdown cells too."""

    def __init__(self, page, file):
        self.page, self.file = page, file
        self.marks = page.locator(".pellucid-mark")
        self.tooltip = page.locator(".pellucid-hover")
        self.panel = page.locator(".pellucid-panel")

    def wait_for_kernel(self):
        self.page.wait_for_function(f"window.{KERNEL.replace('.', '?.')}?.status === 'idle'")
        wait_for_theme(self.page)

    def reload(self):
        self.save()
        self.page.reload()
        self.wait_for_kernel()

    def save(self):
        self.page.evaluate(f"{PANEL}.context.save()")
        return nbformat.read(self.file, as_version=4)

    def command(self, name, **arguments):
        """Does what a menu item does, and waits until it is done."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def cell(self, index):
        return self.page.locator(f".jp-Notebook:visible .jp-Cell[data-windowed-list-index='{index}']").first

    def editor(self, index):
        return self.cell(index).locator(".cm-content")

    def output(self, index):
        """The cell's last."""
        return self.cell(index).locator(".jp-OutputArea-output").last

    def mark(self, index):
        return self.cell(index).locator(".pellucid-mark")

    def underlined(self, index):
        return self.cell(index).locator(".pellucid-underline")

    def point_at(self, index, text):
        """Rests the pointer on the first letter of this text, and gives the place."""
        script = """(editor, text) => {
            const { view } = editor.cmTile?.root ?? editor.cmView;
            const { left, top, bottom } = view.coordsAtPos(view.state.doc.toString().indexOf(text));
            return [left + 2, (top + bottom) / 2];
        }"""
        place = self.editor(index).evaluate(script, text)
        self.page.mouse.move(0, 0)
        expect(self.tooltip).to_have_count(0)
        self.page.mouse.move(*place)
        return place

    def source(self, index):
        return self.page.evaluate(f"{PANEL}.model.cells.get({index}).sharedModel.source")

    def find(self, text):
        """The first cell that holds this text."""
        script = f"text => [...{PANEL}.model.cells].findIndex(cell => cell.sharedModel.source.includes(text))"
        index = self.page.evaluate(script, text)
        assert index >= 0, f"no cell holds {text!r}"
        return index

    def counts(self):
        return self.page.evaluate(f"[...{PANEL}.model.cells].map(cell => cell.executionCount ?? null)")

    def select(self, index):
        def click():
            self.page.evaluate(f"{PANEL}.content.scrollToItem({index})")
            self.cell(index).locator(".jp-InputPrompt").click()

        until(partial(expect(self.cell(index)).to_have_class, re.compile("jp-mod-active")), click)

    def press(self, index, *keys):
        """Presses keys in command mode."""
        self.select(index)
        for key in keys:
            self.page.keyboard.press(key)

    def enter(self, index):
        def click():
            self.select(index)
            self.editor(index).click()

        until(expect(self.editor(index)).to_be_focused, click)

    def retype(self, index, text):
        self.enter(index)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.press("Delete")
        self.page.keyboard.insert_text(text)

    def run(self, index, text=None):
        """Runs a cell, after retyping it if there is `text`, and gives its output."""
        if text is None:
            self.select(index)
        else:
            self.retype(index, text)
        self.command("notebook:run-cell")
        return self.output(index)

    def start(self, index):
        """Runs a cell, and does not wait for it."""
        self.press(index, "ControlOrMeta+Enter")

    def run_all(self):
        self.command("notebook:run-all-cells")

    def restart(self, command="notebook:restart-kernel"):
        self.page.evaluate("name => { window.restarted = jupyterapp.commands.execute(name) }", command)
        self.page.locator(".jp-Dialog .jp-mod-accept").click()
        self.page.evaluate("async () => { await restarted }")

    def restart_and_run_all(self):
        self.restart("notebook:restart-run-all")

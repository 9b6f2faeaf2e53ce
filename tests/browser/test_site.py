"""The site as a class meets it: built by the installed command, on a plain file server, with no other host in reach."""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from browser.driver import KERNEL, PANEL, PATIENCE_SECONDS, PYTHON, NotebookPage, new_profile, notebook_of
from course.test_grading import RIGHT, hand_in, scores, succeed
from pellucid_tiers.course.lesson import VARIES
from pellucid_tiers.execution import execute
from pellucid_tiers.places import notebooks_folder

PLACE = "some where/course"
FIRST_LESSON = "01_values_and_functions.ipynb"
SECOND_LESSON = "02_types_as_values.ipynb"
ANSWER = "def seconds(hours : Int, minutes : Int) : Int do (hours * 60 + minutes) * 60 end"
NEWS = json.dumps(nbformat.v4.new_markdown_cell("A new release")).encode()
BLANK_BAR = {"text/plain": "", "text/html": ""}
LONG = {"timeout": PATIENCE_SECONDS * 1000}


def build(folder):
    subprocess.run([PYTHON, "-c", "from pellucid_tiers.cli import main; exit(main())", "site", folder], check=True)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    build(root / PLACE)
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield re.search(r"http://[\d.:]+/", server.stdout.readline())[0] + PLACE, root / PLACE
        finally:
            server.terminate()


class Visitor:
    def __init__(self, chromium, address):
        self.address, self.elsewhere = address, []
        self.profile = new_profile(chromium)
        self.profile.route(lambda url: urlsplit(url).netloc != urlsplit(address).netloc, self._block)
        self.page = self.profile.new_page()
        self.notebook = NotebookPage(self.page, None)

    def _block(self, route):
        self.elsewhere.append(route.request.url)
        route.abort()

    def arrive(self, path=None):
        self.page.goto(f"{self.address}/lab/index.html?path={path}" if path else self.address)
        self.notebook.wait_for_kernel()
        return self.notebook

    def open(self, path):
        self.notebook.command("docmanager:open", path=path)
        self.notebook.wait_for_kernel()
        return self.notebook

    def upload(self, notebook, name="mine.ipynb"):
        self.page.goto(self.address)
        self.page.wait_for_function(f"window.{KERNEL.replace('.', '?.')}")
        script = "([name, content]) => jupyterapp.serviceManager.contents.save(name, { format: 'json', content })"
        self.page.evaluate(script, [name, notebook])
        return self.open(name)

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{PANEL}.model.dirty")


@pytest.fixture
def visitor(chromium, host):
    visitor = Visitor(chromium, host[0])
    yield visitor
    visitor.profile.close()
    assert visitor.elsewhere == []


def test_an_exercise_is_still_solved_after_a_reload_and_a_new_release(visitor, host):
    page, notebook = visitor.page, visitor.notebook
    page.goto(visitor.address)
    expect(page.locator(".pellucid-loading progress")).to_be_visible(**LONG)
    notebook.wait_for_kernel()
    expect(page.locator(".pellucid-loading")).to_have_count(0)
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()

    visitor.open(SECOND_LESSON)
    visitor.open(FIRST_LESSON)
    answer, check = notebook.find("def seconds("), notebook.find("%%check seconds")
    notebook.run(answer, ANSWER)
    expect(notebook.run(check)).to_contain_text("5 of 5 tests passed")
    visitor.wait_until_saved()

    for name in (FIRST_LESSON, SECOND_LESSON):
        file = host[1] / "files" / name
        file.write_bytes(file.read_bytes().replace(b'"cells": [', b'"cells": [' + NEWS + b",", 1))
    try:
        visitor.arrive(FIRST_LESSON)
        assert notebook.source(answer) == ANSWER
        assert len(page.workers) <= 2, "only the lesson in sight and the checker have loaded Python"
        expect(notebook.run(notebook.find("%progress"))).to_contain_text("1 of 6")
        expect(notebook.run(check)).to_contain_text("5 of 5 tests passed")
        assert visitor.open(SECOND_LESSON).source(0) == "A new release"
    finally:
        for name in (FIRST_LESSON, SECOND_LESSON):
            (host[1] / "files" / name).write_bytes((notebooks_folder() / name).read_bytes())


RUN_ON_A_NEW_KERNEL = """async (cells) => {
    const kernel = await jupyterapp.serviceManager.kernels.startNew({ name: "pellucid" });
    for (const cell of cells) {
        cell.outputs = [];
        const run = kernel.requestExecute({ code: cell.source }, true, { cellId: cell.id });
        run.onIOPub = ({ header, content }) => void cell.outputs.push({ output_type: header.msg_type, ...content });
        await run.done;
    }
    await kernel.shutdown();
    return cells;
}"""


def outputs(cell):
    """Printed text is in one piece, however it was sent. A progress bar depends on the time."""
    printed = "".join(each.text for each in cell.outputs if each.output_type == "stream")
    shown = [each for each in cell.outputs if "data" in each and "transient" not in each and each.data != BLANK_BAR]
    errors = [each.traceback for each in cell.outputs if each.output_type == "error"]
    return errors if VARIES in cell.metadata.get("tags", ()) else (errors, printed, [each.data for each in shown])


def test_every_lesson_gives_the_outputs_of_the_installed_kernel(visitor, tmp_path):
    shutil.copytree(notebooks_folder(), tmp_path, dirs_exist_ok=True)
    visitor.arrive()
    for file in sorted(tmp_path.glob("*.ipynb")):
        lesson = nbformat.read(file, as_version=4)
        cells = [cell for cell in lesson.cells if cell.cell_type == "code"]
        on_site = nbformat.from_dict(visitor.page.evaluate(RUN_ON_A_NEW_KERNEL, cells))
        # Playwright has this thread's event loop.
        with ThreadPoolExecutor() as thread:
            assert thread.submit(execute, lesson, tmp_path, lambda cell: None).result() is None
        for found, expected in zip(on_site, cells, strict=True):
            assert outputs(found) == outputs(expected), f"{file.name}: {expected.source}"


def test_stop_interrupts_a_loop_and_restarts_what_it_cannot_interrupt(visitor):
    notebook = visitor.upload(
        notebook_of(
            "def fib(n : Int) : Int do if n < 2 do n else fib(n - 1) + fib(n - 2) end end",
            "let kept = 7",
            'println("looping")\nwhile true do () end',
            '%%python\nprint("stuck")\nsum(range(10**15))',
            "kept",
            "fib(10)",
        )
    )
    notebook.run(1)
    for index, printed, said, left in (
        (2, "looping", "error[interrupted]", "7 : Int"),
        (3, "stuck", "restart", "stale"),
    ):
        notebook.start(index)
        expect(notebook.output(index)).to_contain_text(printed)
        notebook.command("notebook:interrupt-kernel")
        expect(notebook.output(index)).to_contain_text(said)
        expect(notebook.run(4)).to_contain_text(left)
    expect(notebook.run(5)).to_have_text("55 : Int")
    notebook.restart()
    expect(notebook.run(5, "fib(11)")).to_have_text("89 : Int")


def test_a_program_at_the_limits_leaves_the_page_alive(visitor):
    programs = {
        "let kept = 7\nlength(range(0, 1000000))": "1000000 : Int",
        "def down(n : Int) : Int do 1 + down(n + 1) end\ndown(0)": "error[limit]",
        'def grow(text : String) : Int do grow(text ++ text) end\ngrow("ab")': "memory",
        "kept": "7 : Int",
        "%%python\ndef deep(): return sum(deep() for _ in [1])\ndeep()": "error[",
        "1 + 1": "2 : Int",
    }
    notebook = visitor.upload(notebook_of(*programs))
    for index, expected in enumerate(programs.values()):
        expect(notebook.run(index)).to_contain_text(expected)


def test_a_cell_that_fails_stops_those_that_wait_and_not_the_next_run(visitor):
    notebook = visitor.upload(notebook_of("1 / 0", "def one : Int do 1 end", "one"))
    notebook.run_all()
    assert notebook.counts() == [1, None, None]
    expect(notebook.run(2)).to_have_text("1 : Int")


def test_files_pass_between_the_editor_and_the_kernel(visitor):
    write = "%%python\nimport os\nos.mkdir('my')\nopen('my/box.pel', 'w').write('def gift : String do \"🎁\" end')"
    notebook = visitor.upload(notebook_of(write, "import My.Box\nBox.gift"))
    notebook.run(0)
    visitor.wait_until_saved()
    visitor.arrive("mine.ipynb")
    expect(notebook.run(1)).to_have_text('"🎁" : String')


def test_mistakes_are_underlined_and_holes_filled_while_a_cell_runs(visitor):
    notebook = visitor.upload(notebook_of("while true do () end", "", "def same(x : a) : a do ?it end"))
    notebook.start(0)
    notebook.retype(1, "lenght([1])")
    expect(notebook.underlined(1)).to_have_text("lenght", **LONG)
    notebook.cell(2).get_by_text("?it").click()
    notebook.panel.get_by_role("button", name="Fill in x").click()
    expect(notebook.editor(2)).to_have_text("def same(x : a) : a do x end")


def test_a_downloaded_notebook_is_graded(visitor, tmp_path):
    succeed(tmp_path, "pellucid course new .", "nbgrader generate_assignment ps1")
    notebook = visitor.upload(nbformat.read(tmp_path / "release/ps1/ps1.ipynb", as_version=4), "ps1.ipynb")
    notebook.run(notebook.find("def score("), RIGHT["score"])
    visitor.wait_until_saved()
    with visitor.page.expect_download() as download:
        notebook.command("docmanager:download")
    hand_in(tmp_path, "ada", download.value.path().read_bytes())
    succeed(tmp_path, "nbgrader autograde ps1")
    assert scores(tmp_path) == {"ada": 2}

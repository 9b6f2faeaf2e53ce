"""The site in headless Chromium, against bare Pyodide on the same page and against the installed kernel."""

import gzip
import json
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat

from benchmarks.kernel import notebook
from benchmarks.measure import Comparison, Peer, command, seconds
from pellucid_tiers import site
from pellucid_tiers.places import notebooks_folder

_FIB = "def fib(n : Int) : Int do if n < 2 do n else fib(n - 1) + fib(n - 2) end end\nfib(30)"
_LIST = "sum(map(range(0, 1000000), fn(n) -> n + 1 end))"

_BARE_START = """async ([indexURL, stdLibURL]) => {
    const options = JSON.stringify({ indexURL, stdLibURL });
    const code = `import { loadPyodide } from "${indexURL}pyodide.mjs";
                  postMessage((await loadPyodide(${options})).runPython("1 + 1"))`;
    const start = performance.now();
    const worker = new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })), { type: "module" });
    await new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject }));
    const end = performance.now();
    worker.terminate();
    return (end - start) / 1000;
}"""

_ON_A_NEW_KERNEL = """async (cells) => {
    const start = performance.now();
    const kernel = await jupyterapp.serviceManager.kernels.startNew({ name: "pellucid" });
    const run = async (code) => {
        const { content } = await kernel.requestExecute({ code }).done;
        if (content.status !== "ok") throw new Error(JSON.stringify(content));
    };
    await run("1 + 1");
    const answered = performance.now();
    for (const code of cells) await run(code);
    const end = performance.now();
    await kernel.shutdown();
    return { first: (answered - start) / 1000, rest: (end - answered) / 1000 };
}"""


@contextmanager
def _served(folder: Path, fetched: set[Path]) -> Iterator[str]:
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            fetched.add(Path(self.translate_path(self.path)))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def _installed(folder: Path, cells: list[str]) -> float:
    with notebook(folder, "pellucid") as opened:
        return seconds(lambda: [opened.run(code, str(at)) for at, code in enumerate(cells)])


def _report_size(files: set[Path]) -> None:
    contents = [each.read_bytes() for each in files if each.is_file()]
    plain, zipped = sum(map(len, contents)), sum(len(gzip.compress(each, 6)) for each in contents)
    print(f"A first visit fetches {plain / 1e6:.1f} MB, or {zipped / 1e6:.1f} MB with gzip.", file=sys.stderr)


def comparisons(folder: Path) -> Iterator[Comparison]:
    from playwright.sync_api import sync_playwright

    command(folder, str(Path(sys.executable).with_name("pellucid")), "site", "site")
    shutil.copytree(Path(site.__file__).with_name("browser"), folder / "npm")
    command(folder / "npm", "npm", "ci", "--ignore-scripts")
    assets = json.loads((folder / "site/jupyter-lite.json").read_bytes())["jupyter-config-data"]["pellucidSite"]
    lesson = nbformat.read(notebooks_folder() / "07_gadts.ipynb", as_version=4)
    works = {
        "Naive `fib(30)`": [_FIB],
        "Map and sum a list of a million": [_LIST],
        "Every cell of Tier 7": [cell.source for cell in lesson.cells if cell.cell_type == "code"],
    }
    fetched: set[Path] = set()
    with _served(folder, fetched) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        page.goto(f"{address}site/")
        status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
        page.wait_for_function(f"{status} === 'idle'", timeout=0)
        _report_size(fetched)
        stock = f"{address}npm/node_modules/pyodide/"
        compiled = [f"{address}site/{assets[part]}" for part in ("pyodide", "stdlib")]
        peers = [
            Peer("bare Pyodide", lambda: page.evaluate(_BARE_START, [stock, f"{stock}python_stdlib.zip"]), 1.5),
            Peer("the same, with its library compiled", lambda: page.evaluate(_BARE_START, compiled)),
        ]
        yield Comparison("A new kernel's first answer", lambda: page.evaluate(_ON_A_NEW_KERNEL, [])["first"], peers, 5)
        for work, cells in works.items():
            peer = Peer("the installed kernel", partial(_installed, folder / "site/files", cells))
            yield Comparison(work, lambda cells=cells: page.evaluate(_ON_A_NEW_KERNEL, cells)["rest"], [peer], 3)

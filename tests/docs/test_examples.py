"""Every example in README.md and docs/ is run, and must give the output that its page shows.

A page is read as a series of sections, one for each `##` heading. Each section gets a fresh session and an empty
folder, and its fenced blocks run in order:

- `pellucid` is a notebook cell. If its first line is a comment that only names a file, such as `# geo/shapes.pel`, it
  is saved under that name instead, for a later block to use.
- `python` is a script, run in the folder.
- `console` is one line, `$ pellucid ...`, and then what that command prints.
- `text`, as the next block after a cell or script, is its output: what it prints, its warnings, the views of its
  magics, and then its result or error. A cell or script with no `text` block must have no such output.
- `sh` and `lua` are not run. Any other language is refused, so that a slip cannot leave an example untested.

In an output, `...` stands for any text.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kernel.notebook_driver import Notebook
from pellucid.source import Source
from pellucid_kernel.cells import magic_lines

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def sections():
    for page in PAGES:
        for section in re.split(r"^## ", page.read_text(encoding="utf-8"), flags=re.MULTILINE):
            if FENCED.search(section):
                yield pytest.param(section, id=f"{page.name}: {section.splitlines()[0]}")


def run_cell(notebook, code):
    ran = notebook.attempt(code)
    views_count = bool(magic_lines(Source("example", code), 0))
    parts = []
    for output in ran.outputs:
        if isinstance(output, str):
            parts.append(output)
        elif views_count or output["text/plain"].startswith("warning["):
            parts.append(output["text/plain"] + "\n")
    return "".join([*parts, ran.result or ran.error])


def run_python(folder, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ).stdout


def assert_shows(expected, found, code):
    pattern = ".*".join(re.escape(part) for part in expected.strip().split("..."))
    assert re.fullmatch(pattern, found.strip(), re.DOTALL), f"{code}\nshould give\n{expected}\nbut gave\n{found}"
    errors = re.compile(r"^error\[[\w-]+\]", re.MULTILINE)
    assert errors.findall(found) == errors.findall(expected), f"`...` hides an error in\n{found}"


def check_section(section, folder):
    notebook = Notebook(folder)
    blocks = FENCED.findall(section)
    while blocks:
        language, code = blocks.pop(0)
        if language in ("sh", "lua"):
            continue
        if language == "pellucid" and (named := re.match(r"# (\S+\.pel)\n", code)):
            file = folder / named[1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code[named.end() :], encoding="utf-8")
        elif language == "console":
            command, _, expected = code.removeprefix("$ pellucid ").partition("\n")
            main = "from pellucid_tiers.cli import main; raise SystemExit(main())"
            assert_shows(expected, run_python(folder, "-c", main, *shlex.split(command)), command)
        else:
            assert language in ("pellucid", "python"), f"a `{language}` block is not an example or its output:\n{code}"
            found = run_cell(notebook, code) if language == "pellucid" else run_python(folder, "-c", code)
            assert_shows(blocks.pop(0)[1] if blocks and blocks[0][0] == "text" else "", found, code)


@pytest.mark.parametrize("section", list(sections()))
def test_examples_give_what_the_page_shows(section, tmp_path):
    check_section(section, tmp_path)


@pytest.mark.parametrize(
    "section",
    [
        "```pellucid\n1 + 1\n```\n```text\n3 : Int\n```",
        "```pellucid\nlet n : Int = true\n```",
        "```pellucid\nlet n : Int = true\n```\n```text\nerror[syntax]: ...\n```",
        "```pellucid\nprintln(1); 1 / 0\n```\n```text\n1...\n```",
        "```pellucid\ndef n : Int do ?todo end\n```",
        "```pelucid\n1\n```",
    ],
)
def test_a_wrong_example_is_caught(section, tmp_path):
    with pytest.raises(AssertionError):
        check_section(section, tmp_path)

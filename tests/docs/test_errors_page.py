"""docs/errors.md says what `%help` says about each code, and its table of habits is true.

The page's examples are run like those of any other. After a change to `codes.toml` or to a message, run this file with
`UPDATE_REPORTS=1` to write the page's second part again.
"""

import os
import re
import textwrap
from pathlib import Path

import pytest

from kernel.notebook_driver import Notebook
from pellucid_kernel.codes import codes
from programs import run

PAGE = Path(__file__).parents[2] / "docs/errors.md"
END_OF_FIRST_PART = " -->\n"
HABITS = [
    [cell.replace("\\|", "|") for cell in row]
    for row in re.findall(r"^\|(?:[\w ]+\|)? `(.+)` \| `(.+)` \|$", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
]


def fenced(language, text):
    return f"```{language}\n{text.strip()}\n```"


def section(code, output):
    blocks = [f"## `{code.name}`", textwrap.fill(f"{code.summary} {code.advice}", 120, break_on_hyphens=False)]
    blocks += [fenced("pellucid", f"# {name}\n{text}") for name, text in code.files.items()]
    blocks += [fenced("pellucid", text) for text in code.earlier]
    blocks += [fenced("pellucid", code.example), fenced("text", output(code))] if code.example else []
    return "".join(f"\n{block}\n" for block in blocks)


def first_line_of_report(code, folder):
    for name, text in code.files.items():
        (folder / name).write_text(text, encoding="utf-8")
    notebook = Notebook(folder)
    for text in code.earlier:
        notebook.run(text)
    ran = notebook.attempt(code.example)
    first_line = re.search(rf"^{code.severity}\[{code.name}\].*", f"{ran.shown}\n{ran.error}", re.MULTILINE)[0]
    warned_first = ran.error and "warning[" in ran.shown
    return ("...\n" if warned_first else "") + first_line + "\n..."


def test_each_code_is_described_as_help_describes_it(tmp_path):
    first_part, _, second_part = PAGE.read_text(encoding="utf-8").partition(END_OF_FIRST_PART)
    if os.environ.get("UPDATE_REPORTS"):
        second_part = "".join(
            section(code, lambda code: first_line_of_report(code, tmp_path)) for code in codes().values()
        )
        PAGE.write_text(first_part + END_OF_FIRST_PART + second_part, encoding="utf-8")
    only_codes = re.sub(r"(?<=```text\n)(?:\.\.\.\n)?(\w+\[[\w-]+\]).*\n\.\.\.", r"\1", second_part)
    assert only_codes == "".join(
        section(code, lambda code: f"{code.severity}[{code.name}]") for code in codes().values()
    )


def test_the_whole_table_of_habits_is_read():
    assert len(HABITS) == len(re.findall(r"^\|.*`", PAGE.read_text(encoding="utf-8"), re.MULTILINE)) > 0


@pytest.mark.parametrize(("habit", "spelling"), HABITS, ids=[habit for habit, _ in HABITS])
def test_a_habit_is_shown_its_spelling(habit, spelling):
    (diagnostic,) = run(habit).diagnostics
    assert f"`{spelling}`" in "\n".join([words for _, words in diagnostic.suggestions])

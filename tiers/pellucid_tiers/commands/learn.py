"""`pellucid learn`: the learner's own copy of the lessons, open in JupyterLab."""

# mypy: allow-untyped-calls

import os
from argparse import Namespace
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from pellucid_tiers import kernelspec, terminal
from pellucid_tiers.places import notebooks_folder

DEFAULT_FOLDER = Path("pellucid-lessons")


def main(arguments: Namespace) -> int:
    terminal.require_extra("lab", "jupyterlab", "JupyterLab")
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    folder, flags = split_arguments(arguments.passed_on, switches={*LabApp.flags, *serverapp.flags})
    lessons = sorted(notebooks_folder().glob("*.ipynb"))
    copied = copy_lessons(lessons, folder)
    for module in notebooks_folder().rglob("*.pel"):
        copy_lessons([module], folder / module.parent.relative_to(notebooks_folder()))
    print(
        f"The lessons are in {folder}: {len(copied)} new, {len(lessons) - len(copied)} left as they were.", flush=True
    )
    defaults = {"ServerApp.root_dir": str(folder.absolute())}
    if lessons and lessons[0] in copied:
        # A learner who comes back gets the tabs that they left open instead.
        defaults["LabApp.default_url"] = f"/lab/tree/{quote(lessons[0].name)}"
    given = {flag.partition("=")[0] for flag in flags}
    flags += [f"--{name}={value}" for name, value in defaults.items() if f"--{name}" not in given]
    with kernelspec.findable():
        LabApp.launch_instance(flags)
    return terminal.SUCCEEDED


def split_arguments(words: list[str], switches: Collection[str]) -> tuple[Path, list[str]]:
    """The folder, and Jupyter's flags. A word after a flag is its value, unless the flag is one of the `switches`."""
    for index, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in switches
        if not word.startswith("-") and not is_value:
            return Path(word), words[:index] + words[index + 1 :]
    return DEFAULT_FOLDER, words


def copy_lessons(lessons: list[Path], folder: Path) -> list[Path]:
    """Copy those that the folder lacks, and say which they were."""
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise terminal.UsageError(f"{folder} is not a directory")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [lesson for lesson in lessons if _copy_new(lesson, folder / lesson.name)]
    except OSError as error:
        raise terminal.UsageError(f"cannot copy the lessons to {folder}: {error.strerror}") from None


def _copy_new(lesson: Path, copy: Path) -> bool:
    try:
        file = copy.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(lesson.read_bytes())
    except BaseException:
        # Half a notebook would pass for the learner's work next time.
        copy.unlink()
        raise
    return True

"""`pellucid learn`: the learner's own copy of the lessons, open in JupyterLab."""

# mypy: allow-untyped-calls

from argparse import Namespace
from collections.abc import Collection
from pathlib import Path

from pellucid_tiers import kernelspec, terminal
from pellucid_tiers.delivery import Delivery, deliver
from pellucid_tiers.places import notebooks_folder

DEFAULT_FOLDER = Path("pellucid-lessons")
START_PAGE = Path("00_start_here.ipynb")


def main(arguments: Namespace) -> int:
    terminal.require_extra("lab", "jupyterlab", "JupyterLab")
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    folder, flags = split_arguments(arguments.passed_on, switches={*LabApp.flags, *serverapp.flags})
    delivery = deliver(notebooks_folder(), folder)
    print(_summary(folder, delivery), flush=True)
    defaults = {"ServerApp.root_dir": str(folder.absolute())}
    if START_PAGE in delivery.new or not has_saved_tabs(folder):
        defaults["LabApp.default_url"] = f"/lab/tree/{START_PAGE}"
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


def has_saved_tabs(folder: Path) -> bool:
    """JupyterLab keeps one workspace for all folders, so it may be that of some other work."""
    from jupyterlab.commands import get_workspaces_dir
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    try:
        widgets = WorkspacesManager(get_workspaces_dir()).load("default")["data"].values()
        paths = [each["data"].get("path") for each in widgets if isinstance(each, dict) and "data" in each]
        return any(path and (folder / path).is_file() for path in paths)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def _summary(folder: Path, delivery: Delivery) -> str:
    counts = {"new": delivery.new, "brought up to date": delivery.refreshed, "left as they were": delivery.kept}
    lessons = {what: sum(each.suffix == ".ipynb" for each in files) for what, files in counts.items()}
    lines = [f"The lessons are in {folder}: {', '.join(f'{n} {what}' for what, n in lessons.items() if n)}."]
    lines += [f"You have changed {old}, so its new edition is beside it: {new}" for old, new in delivery.offers.items()]
    return "\n".join(lines)

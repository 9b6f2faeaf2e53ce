"""`pellucid site`: the course as static files, which need nothing but a browser."""

import shutil
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from pellucid_tiers import terminal
from pellucid_tiers.places import notebooks_folder
from pellucid_tiers.site import contents, pages, runtime, tools


def main(arguments: Namespace) -> int:
    terminal.require_extra("site", "jupyterlite_core", "JupyterLite")
    terminal.require_extra("site", "jupyter_server", "Jupyter Server")
    tools.require_node()
    folder: Path = arguments.folder
    lessons = contents.folder_to_publish(arguments.course) if arguments.course else notebooks_folder()
    try:
        _require_free(folder)
        with TemporaryDirectory(prefix="pellucid-site-") as scratch:
            stage = Path(scratch)
            notebooks = contents.copy_contents(lessons, stage / "contents", folder)
            pages.write_pages(stage / "pages", stage / "contents", stage / "site")
            pages.configure(stage / "site", runtime.write_runtime(stage / "runtime", stage / "site"), notebooks[0])
            _move_into(stage / "site", folder)
    except OSError as error:
        raise terminal.UsageError(f"cannot write the site: {error.strerror}: {error.filename}") from None
    print(f"The site is in {folder}, and opens {notebooks[0]}. To try it: python -m http.server --directory {folder}")
    return terminal.SUCCEEDED


def _require_free(folder: Path) -> None:
    """A clone that is still empty will do."""
    is_site = (folder / pages.CONFIGURATION).is_file() and (folder / runtime.FOLDER).is_dir()
    if folder.exists() and not is_site and any(not each.name.startswith(".") for each in folder.iterdir()):
        raise terminal.UsageError(f"{folder} holds files that are not a Pellucid site; name a new or empty folder")


def _move_into(site: Path, folder: Path) -> None:
    """What was added at the top of an earlier release, such as `.git` or `CNAME`, stays."""
    folder.mkdir(parents=True, exist_ok=True)
    for part in site.iterdir():
        if (folder / part.name).is_dir():
            shutil.rmtree(folder / part.name)
        shutil.move(part, folder / part.name)

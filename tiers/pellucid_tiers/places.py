"""Where the lessons are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

LESSONS = _PACKAGE / "lessons"


def notebooks_folder() -> Path:
    """A wheel has the built notebooks inside the package. An editable install has them at the top of the checkout."""
    packaged = _PACKAGE / "notebooks"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / "notebooks"

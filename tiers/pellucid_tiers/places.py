"""Where the lessons are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

LESSONS = _PACKAGE / "lessons"
NEW_COURSE = _PACKAGE / "new_course"
FIRST_EDITIONS = _PACKAGE / "first_editions.json"


def is_checkout() -> bool:
    return not (_PACKAGE / "notebooks").is_dir()


def notebooks_folder() -> Path:
    """A wheel has the built notebooks inside the package. An editable install has them at the top of the checkout."""
    return (_PACKAGE.parents[1] if is_checkout() else _PACKAGE) / "notebooks"

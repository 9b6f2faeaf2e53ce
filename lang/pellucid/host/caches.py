"""Where work that any run could redo is kept."""

from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path | None:
    """It holds pickles, so it is the user's own, and never the temporary directory that all users share."""
    folder = user_cache_path("pellucid")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return folder

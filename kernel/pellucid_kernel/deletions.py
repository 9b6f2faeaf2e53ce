"""The cells that JupyterLab says are deleted, when it runs without the extension."""

from collections.abc import Sequence


class Deletions:
    """JupyterLab goes on listing a cell that has been pasted or brought back, in every request of a Run All."""

    def __init__(self) -> None:
        self._heard: set[str] = set()

    def news(self, listed: Sequence[str], running: str | None) -> list[str]:
        """Those that the last request did not list, other than the cell that is plainly there."""
        new = [cell for cell in dict.fromkeys(listed) if cell not in self._heard and cell != running]
        self._heard = set(listed)
        return new

"""What a built notebook says about itself, in the `pellucid` entry of its metadata."""

import json
from dataclasses import dataclass
from pathlib import Path

METADATA_KEY = "pellucid"


@dataclass(frozen=True)
class Outline:
    """`exercises` has the heading of each, by its name."""

    lesson: str
    title: str
    exercises: dict[str, str]

    def as_metadata(self) -> dict[str, object]:
        # A list, because a notebook is saved with its keys sorted.
        exercises = [{"name": name, "title": title} for name, title in self.exercises.items()]
        return {METADATA_KEY: {"lesson": self.lesson, "title": self.title, "exercises": exercises}}


def outlines_in(folder: Path) -> tuple[dict[str, Outline], list[str]]:
    """The lessons by their files' names, and the names of the notebooks that cannot be read."""
    outlines, unreadable = {}, []
    # By stem, so that a notebook comes before the copies that Jupyter names after it.
    for file in sorted(folder.glob("*.ipynb"), key=lambda file: file.stem):
        try:
            if about := json.loads(file.read_bytes())["metadata"].get(METADATA_KEY):
                exercises = {str(each["name"]): str(each["title"]) for each in about["exercises"]}
                outlines[file.name] = Outline(str(about["lesson"]), str(about["title"]), exercises)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            unreadable.append(file.name)
    return outlines, unreadable

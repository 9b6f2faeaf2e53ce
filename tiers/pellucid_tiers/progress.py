"""The progress file: the latest verdict on each exercise, beside the notebooks. docs/teaching.md has the format."""

import json
import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pellucid.host import wasm

FILE_NAME = ".pellucid-progress.json"
VERSION = 1

Result = Literal["passed", "failed"]
Results = dict[str, dict[str, Result]]
"""By lesson, and then by exercise."""

_LARGEST_BYTES = 2_000_000
_SECONDS_FOR_THE_LOCK = 5


class ProgressError(Exception):
    """The file cannot be used, and has been left as it is. The message names it, and says what to do."""


@dataclass(frozen=True)
class Progress:
    folder: Path

    @property
    def file(self) -> Path:
        return self.folder / FILE_NAME

    def read(self) -> Results:
        try:
            with self.file.open("rb") as file:
                content = file.read(_LARGEST_BYTES + 1)
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise ProgressError(f"`{FILE_NAME}` cannot be read: {error.strerror}.") from None
        if len(content) > _LARGEST_BYTES:
            raise _damaged("it is far too large")
        try:
            return _results(json.loads(content))
        except (ValueError, RecursionError):
            raise _damaged("it is not JSON") from None

    def record(self, lesson: str, exercise: str, result: Result) -> None:
        """The lock keeps two kernels from losing each other's results, and a reader never sees half a file."""
        draft = self.file.with_suffix(".new")
        try:
            with self._lock():
                results = self.read()
                results.setdefault(lesson, {})[exercise] = result
                with draft.open("w", encoding="utf-8") as file:
                    file.write(json.dumps({"version": VERSION, "lessons": results}, indent=2) + "\n")
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self.file)
        except TimeoutError:
            raise ProgressError(f"`{FILE_NAME}` is in use by another kernel. Run the check again.") from None
        except OSError as error:
            raise ProgressError(f"`{FILE_NAME}` cannot be written: {error.strerror}.") from None

    def _lock(self) -> AbstractContextManager[object]:
        """In a browser, each kernel has its own copy of the file."""
        if wasm.IS_HOST:
            return nullcontext()
        from filelock import FileLock

        return FileLock(self.file.with_suffix(".lock"), timeout=_SECONDS_FOR_THE_LOCK)


def _results(stored: object) -> Results:
    match stored:
        case {"version": int(version)} if version > VERSION:
            raise ProgressError(
                f"`{FILE_NAME}` has format version {version}, from a newer Pellucid. It is kept as it is; "
                "upgrade Pellucid to go on with it."
            )
        case {"version": 1, "lessons": dict(lessons), **others} if not others and all(
            map(_is_lesson, lessons.values())
        ):
            return lessons
    raise _damaged("it does not hold a version and the results of lessons")


def _is_lesson(results: object) -> bool:
    return isinstance(results, dict) and all(each in ("passed", "failed") for each in results.values())


def _damaged(why: str) -> ProgressError:
    return ProgressError(f"`{FILE_NAME}` is damaged: {why}. It is kept as it is; mend it, or move it to start afresh.")

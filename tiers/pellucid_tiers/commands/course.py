"""`pellucid course`: start a course, build its notebooks, or prove its exercises."""

import shutil
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pellucid.diagnostics import counted
from pellucid_tiers import terminal
from pellucid_tiers.course.build import Course, is_current
from pellucid_tiers.course.lesson import Lesson, LessonError, read_lesson
from pellucid_tiers.course.rehearsal import rehearse
from pellucid_tiers.files import save
from pellucid_tiers.places import LESSONS, NEW_COURSE, is_checkout


def main(arguments: Namespace) -> int:
    try:
        if arguments.action == "new":
            return _new(arguments.folder)
        if arguments.action == "verify":
            return _each_lesson(arguments.paths, _verify)
        return _build_each(arguments.paths, only_compare=arguments.check)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise terminal.UsageError(f"cannot use {error.filename}: {error.strerror}") from None


def _new(folder: Path) -> int:
    terminal.require_extra("course", "nbgrader", "nbgrader")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise terminal.UsageError(f"{folder} exists already; name a new or an empty folder")
    shutil.copytree(NEW_COURSE, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    status = _build_each([folder], only_compare=False)
    print(f"The course is in {folder}. Its README.md says what to do next.")
    return status


def _build_each(paths: list[Path], *, only_compare: bool) -> int:
    course_in = cache(Course)
    return _each_lesson(paths, lambda lesson: _build(course_in(lesson.source.absolute().parent), lesson, only_compare))


def _each_lesson(paths: list[Path], action: Callable[[Lesson], None]) -> int:
    """One that fails does not stop the rest."""
    status = terminal.SUCCEEDED
    for source in [source for path in paths or [LESSONS] for source in _sources(path)]:
        try:
            action(read_lesson(source))
        except LessonError as error:
            terminal.complain(str(error))
            status = terminal.FAILED
    return status


def _sources(path: Path) -> list[Path]:
    if not path.is_dir():
        terminal.require_file(path)
        return [path]
    folder = path / "lessons" if (path / "lessons").is_dir() else path
    if not (sources := Course(folder).sources()):
        raise terminal.UsageError(f"{folder} has no lessons, which are `.md` files")
    return sources


def _verify(lesson: Lesson) -> None:
    rehearse(lesson)
    wrong = counted(sum(len(each.wrong) for each in lesson.exercises), "wrong answer")
    print(f"{lesson.source.name}: {counted(len(lesson.exercises), 'exercise')} solved, {wrong} refused", flush=True)


def _build(course: Course, lesson: Lesson, only_compare: bool) -> None:
    if course.is_built_in and not is_checkout():
        raise terminal.UsageError("name the course to build, as in `pellucid course build .`")
    changed = {file: text for file, text in course.build(lesson).items() if not is_current(file, text)}
    names = [str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file) for file in changed]
    if only_compare and changed:
        raise LessonError(f"out of date: {', '.join(names)}")
    save(changed)
    print("\n".join(f"built {name}" for name in names) or f"{lesson.name} is up to date", flush=True)

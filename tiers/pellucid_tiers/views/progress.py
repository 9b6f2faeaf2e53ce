"""Progress: the exercises of one lesson, or all the lessons."""

from urllib.parse import quote

from pellucid.diagnostics import counted
from pellucid_kernel.views import document as doc
from pellucid_tiers.outlines import Outline
from pellucid_tiers.progress import Results
from pellucid_tiers.views.check import BADGES


def lesson_view(outline: Outline, outlines: dict[str, Outline], results: Results) -> doc.Block:
    own = results.get(outline.lesson, {})
    rows = [
        [doc.line(doc.Link(title, _anchor(title))), doc.line(BADGES[own.get(name) or "waiting"])]
        for name, title in outline.exercises.items()
    ]
    later = [doc.line("Next:", _link(name, each)) for name, each in outlines.items() if each.lesson > outline.lesson]
    passed = _passed(outline, results)
    title = doc.line(outline.title, doc.Quiet(f"· {passed} of {counted(len(rows), 'exercise')} passed"))
    return doc.Card("Progress", title, [doc.Table([], rows), *later[:1]], "good" if passed == len(rows) else "info")


def tiers_view(outlines: dict[str, Outline], results: Results) -> doc.Block:
    if not outlines:
        return doc.prose("There are no lessons in this folder. `pellucid learn` opens the built-in ones.")
    rows = [[_heading(file, each), _standing(each, results)] for file, each in outlines.items()]
    lessons = {each.lesson: each for each in outlines.values()}.values()
    passed, total = sum(_passed(each, results) for each in lessons), sum(len(each.exercises) for each in lessons)
    return doc.Card("Lessons", doc.line(f"{passed} of {counted(total, 'exercise')} passed"), [doc.Table([], rows)])


def warning(badge: str, text: str) -> doc.Block:
    return doc.prose(text, doc.Badge(badge, "warning"))


def _anchor(heading: str) -> str:
    """JupyterLab and nbconvert both make it by putting dashes for the heading's spaces."""
    return "#" + quote(heading.replace(" ", "-"), safe=":,()", errors="replace")


def _link(file: str, outline: Outline) -> doc.Link:
    return doc.Link(outline.title, quote(file, errors="replace"))


def _heading(file: str, outline: Outline) -> doc.Block:
    """A copy or a new edition has the same title, so its file is named."""
    return doc.line(_link(file, outline), *[doc.Quiet(file)] * (file != f"{outline.lesson}.ipynb"))


def _passed(outline: Outline, results: Results) -> int:
    return sum(results.get(outline.lesson, {}).get(name) == "passed" for name in outline.exercises)


def _standing(outline: Outline, results: Results) -> doc.Block:
    passed, total = _passed(outline, results), len(outline.exercises)
    if not total:
        return doc.line(doc.Quiet("no exercises"))
    label = doc.line(f"{passed} of {total}", *[doc.Badge("done", "good")] * (passed == total))
    return doc.Bar(passed / total, label) if passed else label

"""However a lesson's cell is mistyped, it gives a result or a diagnostic, and never an internal error."""

import re
import signal
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import event, given, note, settings
from hypothesis import strategies as st

import pellucid_tiers
from kernel.notebook_driver import Notebook
from pellucid_tiers.course.lesson import read_lesson

LESSONS = sorted((Path(pellucid_tiers.__file__).parent / "lessons").glob("*.md"))
TOKEN = re.compile(r'\s*(?:"(?:\\.|[^"\\\n])*"|\d+\.\d+|[%@?]*\w+|->|=>|[=!<>]=|\|>|\|\||&&|\+\+|&mut|\S)')
KEYWORDS = re.compile("def|do|end|case|if|else|fn|let|mut|type|record|class|instance|when|for|in|while|protocol")
CALLS_PYTHON = re.compile("python|extern")
PATIENCE = 1
"""Seconds of processor time, after which a cell is interrupted: a mutant may rightly never end."""


@cache
def lesson_at(path):
    lesson = read_lesson(path)
    code = [re.sub(r"(?m)^\s*#.*\n", "", cell.source) for cell in lesson.cells if cell.cell_type == "code"]
    return [text for text in code if not CALLS_PYTHON.search(text)], lesson.modules


def kind(token):
    word = token.strip()
    if KEYWORDS.fullmatch(word) or word in "()[]{},:":
        return word
    return "name" if word[0].isalnum() or word[0] in '"_' else "magic" if word[0] == "%" else "operator"


def mutated(random, text, cells):
    """Half of the changes keep the text's shape, so that they get past the parser."""
    tokens, donor = TOKEN.findall(text) or [" "], TOKEN.findall(random.choice(cells))
    at, other, start = random.randrange(len(tokens)), random.randrange(len(tokens)), random.randrange(len(donor))
    lines, form = text.split("\n"), random.randrange(12)
    line = random.randrange(len(lines))
    if form == 0:
        del tokens[at : at + random.randint(1, 3)]
    elif form == 1:
        tokens[at], tokens[other] = tokens[other], tokens[at]
    elif form == 2:
        tokens[at:at] = tokens[at : at + random.randint(1, 3)]
    elif form == 3:
        tokens[at : at + random.randrange(3)] = donor[start : start + random.randint(1, 6)]
    elif form == 4:
        lines[line : line + 1] = random.choice([[], [lines[line]] * 2, [random.choice(lines)]])
        return "\n".join(lines)
    elif form == 5:
        lines.insert(line, random.choice("".join(donor).split("\n")))
        return "\n".join(lines)
    elif form == 6:
        magics = [found for cell in cells for found in re.findall(r"(?m)^%%(?:trace|parse|pipeline)|^%[a-z]+", cell)]
        magic = random.choice(magics)
        return f"{magic}\n{text}" if magic.startswith("%%") else f"{magic} {lines[line].split(' do')[-1]}"
    else:
        at = random.choice([n for n, each in enumerate(tokens) if kind(each) in ("name", "operator", "magic")] or [at])
        word = tokens[at].strip()
        alike = [each.strip() for each in random.choice([tokens, donor]) if kind(each) == kind(word)]
        if kind(word) == "name" and form > 9:
            alike = ["_", "?gap", "Type", "()", f"&{word}", f"{word}({word})", f"[{word}]", f"({word}, {word})"]
            alike += [f"{word}()", f"{word}, {word}", f"{{{word}}}", f"fn(x) -> {word} end", f"some {word}"]
        tokens[at] = tokens[at].replace(word, random.choice(alike or [word]))
    return "".join(tokens)


@contextmanager
def impatience():
    before = signal.signal(signal.SIGVTALRM, lambda *_: signal.raise_signal(signal.SIGINT))
    interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE, PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
        signal.signal(signal.SIGINT, interrupt)


def attempts(random, path):
    """Go through a lesson as a learner would who gets each cell wrong before getting it right."""
    cells, modules = lesson_at(path)
    with TemporaryDirectory() as folder:
        for name, text in modules.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        notebook = Notebook(Path(folder))
        for position, cell in enumerate(cells):
            once = mutated(random, cell, cells)
            # The code that follows a mistake is still checked, against whatever the mistake left standing.
            following = [each for each in cells[position + 1 : position + 4] if not re.search(r"(?m)^%[%a-z]", each)]
            again = "\n".join([mutated(random, random.choice([cell, cell, once]), cells), *following])
            for text in (once, again, cell):
                if not CALLS_PYTHON.search(text):
                    try:
                        with impatience():
                            ran = notebook.attempt(text, str(position))
                    except KeyboardInterrupt:
                        # It came just after the cell had ended.
                        continue
                    yield text, ran


@settings(max_examples=settings().max_examples // 20)
@given(st.randoms(use_true_random=True))
def test_a_mutated_cell_never_meets_an_internal_error(random):
    for text, ran in attempts(random, random.choice(LESSONS)):
        note(f"# next cell\n{text}")
        event(ran.codes[0] if ran.codes else "runs")
        assert "internal" not in ran.codes, ran.error
        assert "error[internal]" not in ran.shown

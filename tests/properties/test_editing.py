"""However a notebook is edited, a cell answers as it would in a fresh run, or says which cells must run first."""

from pathlib import Path
from random import Random

from hypothesis import given, note, settings
from hypothesis import strategies as st

from kernel.editor_driver import Cell, Editor
from kernel.notebook_driver import Notebook

# Each name has several versions. They differ in value, in type and in what they need, and some do not check.
DECLARATIONS = {
    "Coin": ["type Coin = heads | tails", "type Coin = heads | edge(Int)", "@derive Eq\ntype Coin = tails | heads"],
    "base": ["@total\ndef base : Int do 1 end", "@total\ndef base : Int do 2 end", 'def base : String do "b" end'],
    "Same": ["type Same(x : Int, y : Int) = same : Same(x, x)"],
    "flip": [
        "def flip(c : Coin) : Int do case c do heads -> 1; tails -> 2 end end",
        "def flip(c : Coin) : Int do case c do heads -> base; _ -> 0 end end",
        "def flip(n : Int) : Int do 0 - n end",
    ],
    "step": [
        "def step() : Int do base + 10 end",
        "def step() : Int do flip(heads) end",
        "def step() : Int do top() end",
        "def step() : Int do 7 end",
        "def step() : Int do (7 end",
    ],
    "Show": [
        'instance Show(Coin) do def show(c) do "coin" end end',
        "instance Show(Coin) do def show(c) do show(flip(c)) end end",
    ],
    "top": ["def top() : Int do step() * 2 end", "def top() : String do show(base) ++ show(heads) end"],
    "proof": ["@total\ndef proof : Same(base, 1) do same end", "@total\ndef proof : Same(base, 2) do same end"],
    "fair": ["def fair() : Bool do heads == heads end"],
}
STATEMENTS = {
    "price": ["let price = 10", "let price = 20", "let price = step()", "let price = price + 1", "let cost = 10"],
    "total": ["let total = price * 2", "let total = price + flip(heads)", "let (total, coin) = (price, heads)"],
    "later": ["let later = fn(n : Int) -> n + total end", "let later = fn(n : Int) -> n * step() end"],
}
PROBES = ["heads", "base", "flip(heads)", "step()", "top()", "show(heads)", "proof", "fair()"]
USES = ["price", "total", "later(1)", "(total, top())", "coin"]
MAGICS = ["%reset", "%%fails unknown-name\ndef base : Int do nonesuch end", "%type top", "%time let price = 30"]
GROUPS = [*DECLARATIONS.values(), *STATEMENTS.values(), PROBES + USES, MAGICS]

BETWEEN_PIECES = "\n\n"


def answer(ran):
    """Which of two errors is given depends on whether the name was ever seen to work."""
    return ran.result, {"unknown-name" if code == "stale" else code for code in ran.codes}


class Learner:
    def __init__(self, seed):
        self.random = Random(seed)
        groups = [*DECLARATIONS.values(), *STATEMENTS.values(), USES, PROBES]
        pieces = [self.random.choice(group) if self.random.random() < 0.15 else group[0] for group in groups]
        self.editor, self.deleted = Editor(Path(), *pieces), []
        self.cells = self.editor.cells
        self.times_stale = 0
        for cell in self.cells:
            self.editor.attempt(cell)

    def work(self, steps):
        edits = [self.insert, self.delete, self.undo, self.move, self.copy, self.split, self.merge, self.editor.restart]
        for _ in range(steps):
            self.random.choice(edits + [self.retype] * 5 + [self.ask, self.run] * 4)()
            if self.random.random() < 0.3:
                assert all(self.editor.outdated().values())

    def place(self, extra=0):
        """Nearer the end than the start, where there is more above to go wrong."""
        return max(self.random.choices(range(len(self.cells) + extra), k=2))

    def insert(self):
        self.editor.insert(self.place(1), self.random.choice(self.random.choice(GROUPS)))

    def delete(self):
        self.deleted.append((at := self.place(), self.cells.pop(at)))

    def undo(self):
        if self.deleted:
            self.cells.insert(*self.deleted.pop())

    def move(self):
        cell = self.cells.pop(self.place())
        self.cells.insert(self.place(1), cell)

    def copy(self):
        self.editor.insert(self.place(1), self.cells[self.place()].text)

    def split(self):
        cell = self.cells[at := self.place()]
        first, _, cell.text = cell.text.partition(BETWEEN_PIECES)
        self.cells.insert(at, Cell(first))

    def merge(self):
        at = self.place(-1)
        self.cells[at].text += BETWEEN_PIECES + self.cells.pop(at + 1).text

    def retype(self):
        cell = self.cells[at := self.place()]
        first, *rest = cell.text.split(BETWEEN_PIECES)
        others = next((group for group in GROUPS if first in group), [])
        cell.text = BETWEEN_PIECES.join([self.random.choice([*others, *others, ""]), *rest])
        if self.random.random() < 0.5:
            self.run(at)

    def ask(self):
        self.editor.insert(at := max(self.place(1), self.place(1)), self.random.choice(PROBES + USES * 4))
        self.run(at)

    def run(self, at=None):
        at = self.place() if at is None else at
        texts = [cell.text for cell in self.cells[: at + 1]]
        note("\n---\n".join(texts))
        expected, ran = fresh_answer(texts), self.editor.attempt(at)
        if answer(ran) != expected:
            self.times_stale += 1
            assert set(ran.codes) == {"stale"}, (ran, expected)
            needed = self.editor.needs(at)
            assert any(self.cells[each].name in ran.error for each in needed), ran.error
            for each in needed:
                self.editor.attempt(each)
            assert answer(ran := self.editor.attempt(at)) == expected, (ran, expected)
        assert ran.codes or at not in self.editor.outdated()


def fresh_answer(texts):
    """What the last cell gives after Run All. If none above fails, a client with no extension must agree."""
    fresh = Editor(Path(), *texts)
    *above, last = [fresh.attempt(cell) for cell in fresh.cells]
    if not any(ran.codes for ran in above):
        plain = Notebook(Path())
        assert answer([plain.attempt(text) for text in texts][-1]) == answer(last)
    return answer(last)


@settings(max_examples=settings().max_examples // 8)
@given(st.integers(min_value=0))
def test_every_answer_is_that_of_a_fresh_run(seed):
    Learner(seed).work(20)


@settings(max_examples=1)
@given(st.just(1))
def test_the_edits_reach_stale_variables(seed):
    (learner := Learner(seed)).work(30)
    assert learner.times_stale

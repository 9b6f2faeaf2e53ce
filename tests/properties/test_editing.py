"""Whatever is edited, run again or deleted, a session agrees with a fresh one that is given what survives."""

from pathlib import Path

from hypothesis import event, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from pellucid.diagnostics import Failure
from pellucid.explain import queries
from pellucid.session import Session
from pellucid.source import Source, Span

# Each name has several versions. They differ in value, in type and in what they need, and some close a cycle.
VERSIONS = {
    "Coin": ["type Coin = heads | tails", "type Coin = heads | edge(Int)", "@derive Eq\ntype Coin = tails | heads"],
    "base": ["@total\ndef base : Int do 1 end", "@total\ndef base : Int do 2 end", 'def base : String do "b" end'],
    "flip": [
        "def flip(c : Coin) : Int do case c do heads -> 1; tails -> 2 end end",
        "def flip(c : Coin) : Int do case c do heads -> base; _ -> 0 end end",
    ],
    "step": [
        "def step() : Int do base + 10 end",
        "def step() : Int do flip(heads) end",
        "def step() : Int do top() end",
        "def step() : Int do 7 end",
    ],
    "top": ["def top() : Int do step() * 2 end", "def top() : String do show(base) ++ show(heads) end"],
    "Show": [
        'instance Show(Coin) do def show(c) do "coin" end end',
        "instance Show(Coin) do def show(c) do show(flip(c)) end end",
    ],
    "Same": ["type Same(x : Int, y : Int) = same : Same(x, x)"],
    "proof": ["@total\ndef proof : Same(base, 1) do same end", "@total\ndef proof : Same(base, 2) do same end"],
    "fair": ["def fair() : Bool do heads == heads end"],
}
PROBES = ["heads", "base", "flip(heads)", "step()", "top()", "show(heads)", "proof", "fair()"]
CELLS = st.sampled_from("abcde")
NAMES = st.lists(st.sampled_from(list(VERSIONS)), max_size=3, unique=True)


def attempt(session, text, cell=None):
    try:
        result = session.execute(Source("cell", text), cell_id=cell)
    except Failure:
        return None
    return (result.text, result.type) if result else ()


def fresh_session(declarations):
    """Those that check, each after what it needs."""
    session, waiting = Session(Path(), print), list(declarations)
    while (left := [each for each in waiting if attempt(session, each) is None]) != waiting:
        waiting = left
    return session


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.session = Session(Path(), print)
        self.cells = {}
        self.surviving = {}
        self.kept = None
        for cell, names in zip(
            "abc", (["Coin", "base", "Same"], ["flip", "step", "Show"], ["top", "proof"]), strict=True
        ):
            self.run(cell, {name: VERSIONS[name][0] for name in names})

    def run(self, cell, declarations):
        self.cells[cell] = declarations
        checked = attempt(self.session, "\n".join(declarations.values()), cell) is not None
        event(f"cell checks: {checked}")
        if checked:
            self.forget(cell)
            self.surviving |= {name: (cell, text) for name, text in declarations.items()}

    def forget(self, cell):
        self.surviving = {name: each for name, each in self.surviving.items() if each[0] != cell}

    @rule(cell=CELLS, names=NAMES, data=st.data())
    def rewrite_a_cell(self, cell, names, data):
        self.run(cell, {name: data.draw(st.sampled_from(VERSIONS[name])) for name in names})

    @precondition(lambda self: any(self.cells.values()))
    @rule(data=st.data())
    def edit_one_declaration(self, data):
        cell, name = data.draw(st.sampled_from([(cell, name) for cell, names in self.cells.items() for name in names]))
        self.run(cell, self.cells[cell] | {name: data.draw(st.sampled_from(VERSIONS[name]))})

    @rule(cell=CELLS)
    def run_again(self, cell):
        self.run(cell, self.cells.get(cell, {}))

    @rule(cell=CELLS)
    def delete_a_cell(self, cell):
        self.session.withdraw([cell])
        self.cells.pop(cell, None)
        self.forget(cell)

    @rule(probe=st.sampled_from(PROBES))
    def bind_a_variable(self, probe):
        if attempt(self.session, f"let kept = {probe}") is not None:
            self.kept = probe

    @invariant()
    def agrees_with_a_fresh_session(self):
        fresh = fresh_session(text for _, text in self.surviving.values())
        for probe in PROBES:
            assert attempt(self.session, probe) == attempt(fresh, probe), probe
        for name in ("base", "flip", "step", "top", "proof"):
            assert type_of(self.session, name) == type_of(fresh, name), name
        # A variable may be stale, but never out of date without saying so.
        if self.kept and (value := attempt(self.session, "kept")):
            assert value == attempt(fresh, self.kept)


def type_of(session, name):
    try:
        return queries.type_of(session, Span(Source("query", name), 0, len(name)))
    except Failure:
        return None


TestEditing = Editing.TestCase
TestEditing.settings = settings(stateful_step_count=12, max_examples=max(settings().max_examples // 4, 10))

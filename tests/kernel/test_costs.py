"""`%layout`, `%time` and `%%bench` in a notebook. Where a test needs a clock, it has one that it moves itself."""

import re
from base64 import b64decode
from itertools import accumulate, cycle
from xml.etree.ElementTree import fromstring

import pytest

from pellucid.explain import timing
from pellucid.explain.variants import read_plan
from pellucid.host.delivery import Interrupts
from pellucid.python.program import Program
from pellucid.session.versions import Visit
from pellucid.source import Source, Span
from pellucid_kernel import progress
from pellucid_kernel.channel import Channel
from pellucid_kernel.views.running.timings import duration
from programs import Cells

NOISY = 'record Noisy do\n n : Int\n def drop(&mut self) : Unit do println("drop") end\nend\n'


@pytest.fixture
def cells(monkeypatch):
    """A session whose clock counts the characters printed, and to which each compilation adds a thousand."""
    cells, compiled, executed = Cells(NOISY), [], Program._executed
    monkeypatch.setattr(Program, "_executed", lambda self, unit: compiled.append(unit) or executed(self, unit))
    monkeypatch.setattr(timing, "perf_counter", lambda: len("".join(cells.printed)) + 1000 * len(compiled))
    return cells


def test_a_layout_draws_the_learners_text_as_text(notebook):
    notebook.run("constraint C(t) do f : t -> Int end\ndef f(s : String) : Int do 0 end")
    (view,) = notebook.run('%layout "<b>&" : C as go').views
    picture = fromstring(b64decode(re.search(r"base64,([^\"]+)", view["text/html"])[1]))
    assert {'"<b>&"', "Go", "itab", "2 words"} <= set(picture.itertext())
    assert "<b>" not in view["text/html"]
    assert "[a model]" in view["text/plain"]


def test_only_the_run_is_timed(cells):
    cells.run('def work() : Int do print("abc"); 7 end')
    ticks, result = cells.ask(lambda session, span: timing.timed(session, span, Visit()), "work()")
    assert (ticks, result.text) == (3, "7")


def test_a_timed_statement_acts_as_it_would_in_a_cell(notebook):
    notebook.run(NOISY + "mut total = 0")
    assert notebook.run("%time let kept = %Noisy{n: 4}\n%time total = kept.n\n%time kept").printed == ""
    assert notebook.run("%time total").result == "4 : Int"
    assert notebook.run("%time drop(kept)").printed == "drop\n"
    assert notebook.attempt("kept").codes == ["use-after-move"]
    assert notebook.attempt("%time def f : Int do 1 end").codes == ["type-mismatch"]


def test_each_phase_is_timed_alone_and_each_run_starts_afresh(cells):
    text = """
    mut total = 0; print("shared setup")
    variant "a"
      let spare = %Noisy{n: 0}
      phase "build"  print("x"); total = total + 1
      phase "read"   print("xx"); total
    variant "b"
      phase "build"
        let owner = %Noisy{n: 1}
      phase "read":  let n = owner.n; drop(owner); n
    """
    body, turns = Span(Source("cell", text), 0, len(text)), []
    found = timing.benchmark(cells.session, read_plan(body, body), 2, lambda *turn: turns.append(turn))
    assert found.phases == ("build", "read")
    assert [(each.seconds, each.checksum) for each in found.variants] == [
        (((1, 1), (2, 2)), "1"),
        (((0, 0), (5, 5)), "1"),
    ]
    assert found.disagreement is None
    assert turns == [(0, 4, "a"), (1, 4, "b"), (2, 4, "a"), (3, 4, "b")]
    assert "".join(cells.printed).count("drop") == 4
    assert cells.session.variables.current == {}


def test_the_figure_is_the_median():
    assert timing.Measured("", ((9, 1, 2),), "").medians == (2,)


@pytest.mark.parametrize(
    ("second", "verdict", "codes"),
    [("range(0, 500)", "checksums agree", []), ("range(0, 501)", "checksums differ", ["assertion"])],
)
def test_checksums_are_compared_whole(notebook, second, verdict, codes):
    ran = notebook.attempt(f'%%bench 1\nvariant "a" range(0, 500)\nvariant "b" {second}')
    assert (verdict in ran.shown, ran.codes) == (True, codes)


def test_a_program_may_use_the_words_of_the_headings(notebook):
    ran = notebook.run('%%bench 1\nmut phase = 1\nvariant "a"\nphase = 2\nphase + 1')
    assert "every run gave 3" in ran.shown


@pytest.mark.parametrize(
    ("cell", "code", "said"),
    [
        ("\n1 + 1", "magic-usage", "no variant"),
        (' 0\nvariant "a" 1', "magic-usage", "from 1 to 1,000"),
        (' many\nvariant "a" 1', "magic-usage", "from 1 to 1,000"),
        ("\nvariant fast\n1", "magic-usage", "double quotes"),
        ('\nphase "p" 1', "magic-usage", "in no variant"),
        ('\nvariant "a" 1\nvariant "a" 1', "magic-usage", "already a variant"),
        ('\nvariant "a"\nphase "p" 1\nphase "p" 1', "magic-usage", "already a phase"),
        ('\nvariant "a"\nphase "p"', "magic-usage", "nothing to time"),
        ('\nvariant "a"\nphase "p" 1\nvariant "b" 1', "magic-usage", "`b` has no phases, but `a` has the phase `p`"),
        ('\ndef f : Int do 1 end\nvariant "a" f', "magic-usage", "only statements"),
        ('\nvariant "a" 1\n%who', "magic-usage", "cannot hold a magic"),
        ('\nvariant "a" drop(items)', "magic-usage", "moves `items`"),
        ('\nvariant "a" items.push(1)', "magic-usage", "changes `items`"),
        ('\nvariant "a" Box.new(1)?', "not-copyable", "kept as its checksum"),
        ('\nvariant "a" println(1)\nvariant "b" 1 + true', "type-mismatch", "Bool"),
        ('\nvariant "a" 1 / 0', "runtime", "division by zero"),
    ],
)
def test_a_wrong_benchmark_changes_nothing(notebook, cell, code, said):
    notebook.run("mut items : Array(Int) = [1]")
    ran = notebook.attempt("%%bench" + cell)
    assert (ran.codes, ran.outputs) == ([code], [])
    assert said in ran.error
    assert notebook.run("items").result == "[1] : Array(Int)"


@pytest.mark.parametrize("second", ["1", "1 / 0"])
def test_the_first_run_has_a_bar_which_ends_blank(notebook, second):
    ran = notebook.attempt(f'%%bench 1\nvariant "a" 1\nvariant "b" {second}')
    assert [each["text/plain"] for each in ran.redrawn] == ["·········· run 1 of 2: a", "█████····· run 2 of 2: b", ""]


def test_the_bar_names_a_slow_variant_whenever_it_runs_and_never_another(notebook, monkeypatch):
    monkeypatch.setattr(progress, "monotonic", accumulate(cycle([5, 0.01, 0.01])).__next__)
    ran = notebook.run('%%bench 2\nvariant "a" 1\nvariant "b" 1\nvariant "slow" 1')
    labels = [each["text/plain"].partition("run ")[2] for each in ran.redrawn]
    assert labels == ["1 of 6: a", "2 of 6: b", "3 of 6: slow", "4 of 6", "6 of 6: slow", ""]


def test_a_bar_is_one_output_that_is_updated():
    channel, sent = Channel(Interrupts()), []
    channel.open(lambda kind, content: sent.append((kind, content["transient"])))
    channel.redraw({"text/plain": "1"}, "bar", True)
    channel.redraw({"text/plain": "2"}, "bar", False)
    channel.close()
    assert sent == [("display_data", {"display_id": "bar"}), ("update_display_data", {"display_id": "bar"})]


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "0.00 ns"), (0.00001, "10.0 µs"), (0.0009996, "1.00 ms"), (0.25, "250 ms"), (61, "61.0 s")],
)
def test_a_duration_has_three_figures(seconds, text):
    assert duration(seconds) == text

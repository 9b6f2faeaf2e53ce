"""Each paradox in `paradoxes.pel` is refused, and by nothing but the universes."""

import re
from pathlib import Path

import pytest

from pellucid.check.universes.levels import Bounds
from pellucid_kernel.views.messages.diagnostic import report
from programs import run
from recheck import plugin

PREAMBLE, *PARTS = re.split(r"^## (.*)\n", Path(__file__).with_name("paradoxes.pel").read_text(), flags=re.M)
PARADOXES = [PREAMBLE + re.sub(r"^def ", "@total\ndef ", text, flags=re.M) for text in PARTS[1::2]]


@pytest.mark.parametrize("text", PARADOXES, ids=PARTS[::2])
def test_the_paradox_is_refused(text):
    first, *_ = run(text).diagnostics
    assert (first.code, "a universe that is larger than itself" in first.message) == ("not-total", True)


@pytest.mark.parametrize("text", PARADOXES, ids=PARTS[::2])
def test_without_universes_only_the_second_checker_refuses_it(text, monkeypatch):
    monkeypatch.setattr(Bounds, "cycle", lambda self: ())
    diagnostics = run(text).diagnostics
    assert not diagnostics, report(diagnostics)
    found, plugin.disagreements[:] = list(plugin.disagreements), []
    assert found and all("no levels fit" in each for each in found), found


IN_A_CLOSURE = (
    PREAMBLE
    + PARTS[1].partition("def its_set")[0]
    + """
@total
def never(0 v : Void) : String do case v do end end
def make() : Int -> Void do
  def its_set(o : Ordinary) : Set do case o do ordinary(s, _) -> s end end
  let russell = set(Ordinary, its_set)
  def members_are_ordinary(inside : In(x, russell)) : Not(In(x, x)) do
    case inside do found(ordinary(_, outside), refl) -> outside end
  end
  def not_in_itself(inside : In(russell, russell)) : Void do members_are_ordinary(inside)(inside) end
  fn(_) -> not_in_itself(found(ordinary(russell, not_in_itself), refl)) end
end
"""
)


@pytest.mark.parametrize(
    "use",
    [
        "def wrong() : String do let proof = make(); never(proof(1)) end",
        "let made = make()\nlet (proof, _) = (made, 1)\nprintln(never(proof(1)))",
        "def give(use : (Int -> Void) -> String) : String do use(make()) end\nprintln(give(fn(p) -> never(p(1)) end))",
    ],
)
def test_code_that_ignores_universes_cannot_supply_an_erased_proof(use):
    (error,) = run(IN_A_CLOSURE + use).diagnostics
    assert (error.code, "ignores universes" in error.message) == ("not-total", True)


def test_such_code_may_run_beside_an_erased_proof():
    use = "def same() : Equal(1, 1) do let _ = make(); refl end\ndef one() : Int do let e = same(); rewrite e; 1 end"
    assert not run(IN_A_CLOSURE + use).diagnostics

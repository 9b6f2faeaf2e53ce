"""A hole's view says enough to take the next step."""

import re

FIRST = """
type Nat = zero | succ(Nat)
type Vec(a : Type, n : Nat) = vnil : Vec(a, zero) | vcons(a, Vec(a, n)) : Vec(a, succ(n))
def first(v : Vec(a, succ(n)), spare : a, label : String) : a do
  ?todo
end
"""


def goal_of(ran):
    return next(view for view in ran.views if view["text/plain"].startswith("warning[hole]"))


def test_only_the_variables_of_the_goals_type_could_fit(notebook):
    view = goal_of(notebook.run(FIRST))
    [fits] = [line for line in view["text/plain"].splitlines() if "could fit" in line]
    assert "spare" in fits and "label" not in fits
    assert "could fit" in view["text/html"]


def test_the_case_that_is_shown_can_be_pasted_over_the_hole(notebook):
    shown = goal_of(notebook.run(FIRST))["text/plain"]
    skeleton = shown[shown.index("case v do") :]
    assert "vcons(" in skeleton and "vnil" not in skeleton
    assert "Vec(a, n)" in goal_of(notebook.run(FIRST.replace("?todo", skeleton)))["text/plain"]


def test_nothing_is_offered_when_there_is_nothing_to_offer(notebook):
    shown = goal_of(notebook.run("def count(label : String) : Int do let unknown : Float = ?todo; 1 end"))["text/plain"]
    assert "could fit" not in shown and "case" not in shown


def test_a_total_function_is_offered_only_the_calls_of_itself_that_descend(notebook):
    def fits(attribute):
        body = "case n do zero -> ?base; succ(k) -> ?step end"
        ran = notebook.run(f"type Nat = zero | succ(Nat)\n{attribute}\ndef add(n : Nat, m : Nat) : Nat do {body} end")
        return [re.findall(r"add\(.*?\)", line) for line in ran.shown.splitlines() if "could fit" in line]

    assert fits("@total") == [[], ["add(k, _)"]]
    assert fits("") == [["add(_, _)"], ["add(_, _)"]]

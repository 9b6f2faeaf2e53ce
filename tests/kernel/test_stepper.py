"""What the extension's stepper is given for `%%trace` and `%steps`."""

import json
import re
import zlib
from base64 import b64decode

import pytest

from pellucid_kernel.views import stepper
from programs import NAT


def script(ran):
    (text,) = [view[stepper.MEDIA_TYPE] for view in ran.views if stepper.MEDIA_TYPE in view]
    return json.loads(zlib.decompress(b64decode(text)))


def places(script, step):
    """Where each box of a step's picture is, by its title."""
    pieces = [script["pieces"][each] for each in step["picture"]["pieces"]]
    found = [re.search(r"translate\((\d+) (\d+)\).*?<text.*?>(#\d+|[^<]*)", each) for each in pieces]
    return {each[3]: [int(each[1]), int(each[2])] for each in found if each}


def test_a_step_has_its_place_its_stack_and_the_output_so_far(notebook):
    notebook.run("def twice(n : Int) : Int do\n  n * 2\nend")
    shown = script(notebook.run('%%trace\nprintln("é😀")\nlet a = 4\nlet b = ("😀", twice(a))\nprintln(b)'))
    call, end = shown["steps"]
    assert (call["place"]["start"], call["place"]["end"]) == ([4, 14], [4, 22])
    assert [4, 'let b = ("😀", twice(a))'] in shown["sources"][0]["lines"]
    stack = [(each["title"], [(v["name"], v["value"]) for v in each["variables"]]) for each in call["stack"]]
    assert stack == [("", [("a", "= 4")]), ("twice", [("n", "= 4")])]
    assert [shown["output"][: each["printed"]] for each in (call, end)] == ["é😀\n", "é😀\n(😀, 8)\n"]


@pytest.mark.parametrize(
    ("moving", "owner"),
    [
        ("let b = a", "b"),
        ("let b = a\nlet c = b", "b"),
        ("keep(a)", "given in keep"),
        ("let all : Array(Box(Int)) = [a]", "#2"),
        ("drop(a)", None),
    ],
)
def test_a_move_goes_from_its_old_owner_to_its_new(notebook, moving, owner):
    notebook.run("def keep(given : Box(Int)) : Int do 0 end")
    shown = script(notebook.run(f"%%trace\nlet a = Box.new(1)?\n{moving}"))
    _, step, after, *_ = shown["steps"]
    move = step["picture"]["move"]
    ends = move and [move["old"][:2], move["new"][:2]]
    assert ends == (owner and [places(shown, step)["a"], places(shown, after)[owner]])


def test_over_a_thousand_steps_fit_and_no_object_changes_its_place(notebook):
    ran = notebook.run("%%trace\nlet kept = Box.new(0)?\nfor i in range(0, 700) do let b = Box.new(i)? end")
    shown, seen = script(ran), {}
    assert len(json.dumps(ran.views)) < 500_000
    assert len(shown["steps"]) == 1_201
    assert shown["steps"][-1]["notes"] == [[["words", "… 201 more steps left out"]]]
    for step in shown["steps"]:
        found = places(shown, step)
        assert all(seen.setdefault(title, place) == place for title, place in found.items())
        assert len(set(map(tuple, found.values()))) == len(found)
    assert len(seen) > 600


def test_a_script_that_is_too_large_loses_its_last_steps_and_says_so(notebook, monkeypatch):
    monkeypatch.setattr(stepper, "_LARGEST_SCRIPT", 1_500)
    *steps, end = script(notebook.run("%%trace\nfor i in range(0, 10) do let b = Box.new(i)? end"))["steps"]
    assert 0 < len(steps) < 20
    assert end["notes"] == [[["words", f"… {20 - len(steps)} more steps left out"]]]


def test_a_reduction_has_the_same_control(notebook):
    notebook.run(NAT)
    first, *_, end = script(notebook.run("%steps add(succ(n), m)"))["steps"]
    before, after = first["terms"]
    assert before == [["plain", "add(succ(n), m)"]]
    assert "".join(text for role, text in after if role == "changed") == "succ(add(n, m))"
    assert (end["badge"], end["notes"][-1][0]) == ("stuck", ["plain", "add(n, m)"])


def test_a_small_term_is_stepped_further_than_it_is_listed(notebook):
    notebook.run(f"{NAT}\n@total\ndef down(n : Nat) : Nat do case n do zero -> zero; succ(k) -> down(k) end end")
    ran = notebook.run("%steps down(2000)")
    assert len(script(ran)["steps"]) == 1_001 and "more steps follow" in ran.shown and "\n  101 " not in ran.shown
    assert len(script(notebook.run("%steps add(2000, 1)"))["steps"]) < 200

"""Stepping through a trace, and pointing at, panning and zooming a heap diagram."""

import json
import re
import zlib
from base64 import b64encode

from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from pellucid_kernel.views.stepper import MEDIA_TYPE

TRACE = '%%trace\nlet old = Box.new(1)?\nprintln("<b>made</b>")\nlet heir = old\ndrop(heir)'
HEAP = "type Tree = leaf | node(Tree, Tree)\nlet a = node(leaf, leaf)\nlet b = node(a, leaf)\n%heap a, b"


def test_a_trace_is_stepped_through_by_keys_and_a_diagram_comes_alive(jupyter):
    notebook = jupyter.notebook(TRACE, HEAP)
    notebook.run(0)
    page, stepper = notebook.page, notebook.page.locator(".pellucid-stepper")
    expect(stepper.locator("mark")).to_have_text("Box.new(1)")
    place = stepper.locator("[data-key=o1]").get_attribute("transform")

    stepper.locator(".pellucid-says").click()
    page.keyboard.press("ArrowRight")
    expect(stepper.locator(".pellucid-counter")).to_have_text("Step 2 of 4")
    expect(stepper.locator(".pellucid-current")).to_contain_text("let heir = old")
    expect(stepper.locator(".pellucid-printed")).to_have_text("<b>made</b>")
    expect(stepper.locator(".pellucid-variable.pellucid-changed")).to_contain_text("old moved")
    expect(stepper.locator(".pellucid-move")).to_be_visible()
    expect(stepper.locator(".pellucid-ghost")).to_contain_text("heir")
    stepper.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    expect(stepper.locator("[data-key=o1] .pellucid-changed")).to_have_text("#1 Box(Int) (dropped)")
    expect(stepper.locator("[data-key=o1]")).to_have_attribute("transform", place)
    stepper.get_by_role("slider").fill("0")
    expect(stepper.locator(".pellucid-printed")).to_be_empty()

    output = notebook.run(1)
    output.locator("img").dispatch_event("pointerover")
    output.locator("[data-key='n0:a']").hover()
    expect(output.locator("[data-key].pellucid-reached")).to_have_count(2)
    output.locator("[data-key='n0:b']").hover()
    expect(output.locator("[data-key].pellucid-reached")).to_have_count(3)
    box = output.locator("[data-key='n0:b']")
    small = box.bounding_box()
    for _ in range(3):
        output.get_by_role("button", name="+").click()
    large, window = box.bounding_box(), output.locator(".pellucid-window").bounding_box()
    assert large["width"] > 2 * small["width"]
    page.mouse.move(window["x"] + 50, window["y"] + 100)
    page.mouse.down()
    page.mouse.move(window["x"] + 50, window["y"] + 60, steps=4)
    page.mouse.up()
    assert box.bounding_box()["y"] < large["y"] - 30
    output.get_by_role("button", name="fit").click()
    assert abs(box.bounding_box()["width"] - small["width"]) < 1


def test_an_untrusted_script_brings_only_shapes_and_a_damaged_one_shows_its_text(jupyter):
    piece = '<g data-key="o1" onclick="f()"><script>f()</script><rect fill="url(#a)" width="9" height="9"/></g>'
    picture = {"scene": 0, "size": [9, 9], "pieces": [0], "subject": None, "focus": [], "move": None}
    step = {"badge": "<i>", "tone": "info", "says": [["words", "<img>"]], "picture": picture}
    script = json.dumps({"kind": "Trace", "title": "", "steps": [step], "pieces": [piece]})
    forms = [
        {MEDIA_TYPE: b64encode(each).decode(), "text/plain": "as text"}
        for each in (zlib.compress(script.encode()), b"?")
    ]
    page = jupyter.notebook(new_code_cell("1", outputs=[new_output("display_data", each) for each in forms])).page
    expect(page.locator(".pellucid-says")).to_have_text("<i> <img>")
    expect(page.locator("[data-key=o1] rect")).to_have_count(1)
    assert not re.search(r"onclick|<script|url\(", page.locator(".pellucid-stepper").inner_html())
    expect(page.locator(".jp-OutputArea-output pre")).to_have_text("as text")

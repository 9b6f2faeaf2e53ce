"""Views in the pages that show them: an untrusted notebook, an export, nbgrader's feedback, and one with no styles."""

import re
from pathlib import Path

import nbgrader
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

from kernel.notebook_driver import Notebook
from pellucid_kernel.magics.registry import registry

# What the browser makes of each element's own style.
STYLES = """views => views.flatMap(view => [...view.querySelectorAll("*")].flatMap(
    each => [each.tagName, ...[...each.style].map(name => `${name}: ${each.style.getPropertyValue(name)}`)]))"""


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    """Those of each magic's example."""
    shown = {}
    for name, magic in registry().magics.items():
        for view in Notebook(tmp_path_factory.mktemp("views")).run(magic.example).views:
            shown[name.lstrip("%")] = {kind: view[kind] for kind in ("text/html", "text/plain")}
    return shown


def showing(views):
    return new_code_cell(outputs=[new_output("display_data", view) for view in views.values()])


def html_of(views):
    return "".join(view["text/html"] for view in views.values())


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        page.route("**/*", lambda route: route.abort())
        yield page


def test_an_untrusted_notebook_keeps_every_tag_and_style(jupyter, page, views):
    page.set_content(html_of(views))
    meant = page.locator(".pellucid-view").evaluate_all(STYLES)
    shown = jupyter.notebook(showing(views)).page.locator(".pellucid-view")
    expect(shown).to_have_count(len(views))
    assert "PRE" in meant
    assert sorted(set(meant) - set(shown.evaluate_all(STYLES))) == []


@pytest.mark.parametrize("where", ["export", "feedback"])
def test_code_is_monospaced_and_has_the_colour_of_the_text(page, views, where):
    if where == "export":
        page.set_content(HTMLExporter().from_notebook_node(new_notebook(cells=[showing(views)]))[0])
    else:
        sheet = next(Path(nbgrader.__file__).parent.rglob("bootstrap.min.css"))
        page.set_content(f"<style>{sheet.read_text('utf-8')}</style>{html_of(views)}")
    script = """all => all.map(each => [getComputedStyle(each), getComputedStyle(each.closest(".pellucid-view"))])
        .map(([own, around]) => own.fontFamily.endsWith("monospace") && own.color == around.color)"""
    assert set(page.locator(".pellucid-view :is(pre, samp, code)").evaluate_all(script)) == {True}


def test_the_tags_alone_carry_the_structure(page, views):
    def bare(name):
        page.set_content(re.sub(r' style="[^"]*"', "", views[name]["text/html"]))
        return page

    label, fact = [bare("refine").locator(each).first.bounding_box() for each in ("th", "th + td")]
    assert label["y"] == fact["y"] and label["x"] < fact["x"]
    root, child = [bare("parse").locator(each).first.bounding_box() for each in ("blockquote b", "li b")]
    assert root["x"] < child["x"]
    assert bare("bench").locator("td img").first.bounding_box()["width"] == 100

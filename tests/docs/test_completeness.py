"""The manual leaves out nothing that a user can name, and points at nothing that is gone."""

import re
from pathlib import Path

import pytest

from pellucid.session.storing import prelude
from pellucid_kernel.magics.registry import registry

ROOT = Path(__file__).parents[2]


def read(path):
    return path.read_text(encoding="utf-8")


def test_each_magic_has_a_heading_with_its_usage():
    headings = re.findall(r"^### `(%.*)`$", read(ROOT / "docs/magics.md"), re.MULTILINE)
    assert set(headings) == {magic.usage for magic in registry().magics.values()}


def test_each_public_name_of_the_prelude_is_in_its_section():
    namespace, _ = prelude()
    names = set(filter(namespace.exported, namespace.symbols))
    assert {"Option", "none", "Ord", "compare", "sort"} <= names
    section = read(ROOT / "docs/language.md").partition("\n## The prelude\n")[2].partition("\n## ")[0]
    assert names - set(re.findall(r"`(\w+)[(`]", section)) == set()


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []

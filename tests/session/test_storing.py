"""The checked prelude is kept on disk."""

import pytest

from kernel.notebook_driver import Notebook
from pellucid.session import modules, storing


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(storing, "cache_folder", lambda: tmp_path)
    return tmp_path


def test_a_stored_prelude_serves_as_a_fresh_one_does(cache, monkeypatch):
    shown = []
    for make in (modules.check_prelude, pytest.fail):
        prelude = storing.stored(make)
        monkeypatch.setattr("pellucid.session.session.prelude", lambda prelude=prelude: prelude)
        ran = Notebook(cache).run("%refine map\n%code sort\n%totality fold\nshow(sort([some(2), none]))")
        shown.append((ran.shown, ran.result))
    assert shown[0] == shown[1]


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data.replace(b"old", b"odd"), lambda _: b""])
def test_a_damaged_file_is_replaced(cache, damage):
    storing.stored(lambda: "old")
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [storing.stored(lambda text=text: text) for text in ("new", "newer")] == ["new", "new"]
    assert list(cache.iterdir()) == [file]


def test_other_code_has_a_file_of_its_own(cache, monkeypatch):
    (cache / "library").mkdir()
    monkeypatch.setattr(storing, "_PACKAGE", cache)
    for text in ("one", "two"):
        (cache / "library/prelude.pel").write_text(text, encoding="utf-8")
        assert storing.stored(lambda text=text: text) == text

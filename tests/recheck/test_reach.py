"""The second checker sees everything, is heard, and is independent."""

import re
from pathlib import Path

from pellucid.core.conversion.unification import Unifier
from programs import EQUAL, VEC, accepts, reports, run, table
from recheck import plugin

HERE = Path(__file__).parent


def test_a_broken_elaborator_is_noticed(monkeypatch):
    run("")
    monkeypatch.setattr(plugin, "counts", plugin.counts.copy())
    monkeypatch.setattr(Unifier, "unify", lambda *_: None)
    assert run("def coerce(x : Int) : String do x end").diagnostics == []
    assert plugin.disagreements.pop().startswith("in coerce: expected String, but found Int")


def test_each_declaration_and_statement_is_counted():
    run("")
    before = plugin.counts.copy()
    run("type T = one\ndef f() : T do one end\nlet x = f()")
    assert plugin.counts - before == {"declarations checked": 2, "statements checked": 1}


def test_the_rules_import_nothing_from_the_checker():
    importing = {
        each.stem for each in HERE.glob("[!_]*.py") if re.search(r"(from|import) pellucid", each.read_text("utf-8"))
    }
    translating = {"translation", "opacity", "declarations", "universes", "plugin", "test_corruptions", "test_reach"}
    # The rules share only the representation of characters, and the builtins on text.
    assert importing == translating | {"patterns", "computation"}


# What matters here is that the second checker agrees, which every test requires.
test_rarer_terms = table(
    VEC + EQUAL,
    accepts(
        "an unknown solved with a function",
        "def keep(x : m(a)) : m(a) do x end\nprintln(keep(([1] : Vec(Int, 1))))",
        "vcons(1, vnil)",
    ),
    accepts(
        "a case on a case, in a type",
        "def f(b : Bool, x : case (if b do 1 else 2 end) do 1 -> Int; _ -> String end) : Int do 0 end",
    ),
    accepts(
        "a let in a type",
        "def f(v : Vec(Int, 1)) : if true do let vcons(x, _) = v; Equal(x, x) else Int end do\n"
        "let vcons(_, _) = v; refl end",
    ),
    reports("a hole in another declaration's type", "def f(x : ?t) : Int do 0 end\nlet g = f", "hole"),
)

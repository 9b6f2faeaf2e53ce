"""Modules, and functions that Python provides."""

import pytest

from programs import Cells, accepts, reports, table

FILES = {
    "shop/price_list.pel": """
record Item do cents : Int end
instance Show(Item) do def show(item) do show(item.cents) ++ "c" end end
@private
def tax : Int do 2 end
@private
type Secret = secret
def price(item : Item) : Int do item.cents + tax end
def pen : Item do %Item{cents: 10} end
def length(xs : List(a)) : Int do -1 end
""",
    "tags.pel": """
constraint Tagged(t) do tag : t -> String end
constraint Counted(t) do count : t -> Int end
constraint Stocked(t) = Tagged(t) & Counted(t)
""",
    "long.pel": """
import Tags, open: true
import Shop.PriceList, open: [Item]
def tag(item : Item) : String do "an item" end
def count(item : Item) : Int do 1 end
def packed(item : Item) : some Tagged do item end
""",
    "short.pel": """
import Tags, open: true
import Shop.PriceList, open: [Item]
@private
def tag(item : Item) : String do "it" end
def packed(item : Item) : some Tagged do item end
""",
    "hen.pel": "import Egg\n",
    "egg.pel": "\nimport Hen\n",
    "selfish.pel": "import Selfish\n",
    "ill.pel": "\n\ndef n : Int do true end\n",
    "needs_ill.pel": "import Ill\n",
    "needs_missing.pel": "\nimport Nowhere\n",
    "garbled.pel": "def (\n",
    "busy.pel": "println(1)\n",
    "divide.pel": "def by(n : Int) : Int do\n  1 / n\nend\n",
    "data/nat.pel": "def mine : Int do 1 end\n",
    "windows.pel": "\ufeffdef n : Int do\r\n  7\r\nend\r\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    (tmp_path / "binary.pel").write_bytes(b"\xff\xfe\x00\x81")
    (tmp_path / "hollow.pel").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


SHOP = "import Shop.PriceList"

test_names = table(
    "",
    accepts("qualified", f"{SHOP}; println(PriceList.price(PriceList.pen))", "12"),
    accepts("open", f"{SHOP}, open: true; println(price(%Item{{cents: 1}}))", "3"),
    accepts("partly open", f"{SHOP}, open: [pen]; println(PriceList.price(pen))", "12"),
    accepts("instances come with any import", f"{SHOP}; println(show(PriceList.pen))", "10c"),
    accepts("an import wins over the prelude", f"{SHOP}, open: true; println(length([1]))", "-1"),
    accepts("the program wins", f"{SHOP}, open: true; def price(i : Item) : Int do 0 end; println(price(pen))", "0"),
    accepts("a file wins over the library", "import Data.Nat; println(Nat.mine)", "1"),
    accepts("a byte order mark and CRLF", "import Windows; println(Windows.n)", "7"),
    reports("not open", f"{SHOP}; pen", "unknown-name"),
    reports("not in the list", f"{SHOP}, open: [pen]; price(pen)", "unknown-name"),
    reports(
        "an import's imports are its own", "import Long, open: true; def f(i : Item) : Int do 0 end", "unknown-name"
    ),
    reports("no such member", f"{SHOP}, open: [prize]", "unknown-name", "`price`"),
    reports("private and qualified", f"{SHOP}; PriceList.tax", "private-name", "tax"),
    reports("private and listed", f"{SHOP}, open: [tax]", "private-name"),
    reports("a private type's constructor", f"{SHOP}; PriceList.secret", "private-name"),
    reports(
        "an imported instance again",
        f'{SHOP}, open: true; instance Show(Item) do def show(i) do "" end end',
        "duplicate-definition",
    ),
)

test_a_fault_points_into_the_right_file = table(
    "",
    reports("missing", "import Nowhere.Near", "unknown-module", "main.pel:1:8", "nowhere/near.pel"),
    reports("misspelt", "import Vec", "unknown-module", "`Data.Vec`"),
    reports("missing further down", "import NeedsMissing", "unknown-module", "needs_missing.pel:2:8"),
    reports("not text", "import Binary", "unreadable-file", "binary.pel"),
    reports("a directory", "import Hollow", "unreadable-file", "main.pel:1:8", "hollow.pel"),
    reports("a cycle", "import Hen", "definition-cycle", "egg.pel:2:8", "`Hen` imports `Egg` imports `Hen`"),
    reports("a cycle of one", "import Selfish", "definition-cycle", "selfish.pel:1:8"),
    reports("ill-typed", "import Ill", "type-mismatch", "ill.pel:3:16"),
    reports("ill-typed further down", "import NeedsIll", "type-mismatch", " ill.pel:3:16"),
    reports("bad syntax", "import Garbled", "syntax", "garbled.pel:1:"),
    reports("a statement", "import Busy", "syntax", "busy.pel:1:1", "declarations only"),
    reports("at run time", "import Divide; println(Divide.by(0))", "runtime", "divide.pel:2:"),
)

test_constraints = table(
    f"{SHOP}, open: [pen]\n",
    accepts(
        "two modules pack one type differently",
        "import Tags, open: true; import Long; import Short; println(tag([Long.packed(pen), Short.packed(pen)]))",
        "[an item, it]",
    ),
    accepts(
        "an imported composition, met by a third module",
        "import Tags, open: true; import Long, open: true; let s : some Stocked = pen; println((tag(s), count(s)))",
        "(an item, 1)",
    ),
    accepts(
        "qualified",
        "import Tags; import Long, open: [tag]; let t : some Tags.Tagged = pen; println(Tags.tag(t))",
        "an item",
    ),
    reports("a witness must be open", "import Tags; import Long; let t : some Tags.Tagged = pen", "not-conforming"),
    reports(
        "a private function is no witness",
        "import Tags; import Short, open: true; let t : some Tags.Tagged = pen",
        "not-conforming",
    ),
)

test_externs = table(
    "",
    accepts("a call", "@extern math.gcd\ndef gcd(a : Int, b : Int) : Int\nprintln(gcd(12, 18))", "6"),
    accepts(
        "lists", "@extern builtins.sorted\ndef ordered(xs : List(Int)) : List(Int)\nprintln(ordered([2, 1]))", "[1, 2]"
    ),
    reports("another result", "@extern math.sqrt\ndef root(x : Float) : Int\nroot(4.0)", "runtime", "Int"),
    reports("an exception", "@extern math.sqrt\ndef root(x : Float) : Float\nroot(-1.0)", "runtime", "ValueError"),
    reports("a type variable", "@extern builtins.repr\ndef text(x : a) : String", "bad-extern", "`a`"),
    reports(
        "an indexed type",
        "type Tag(t : Type) = number : Tag(Int)\n@extern builtins.repr\ndef text(x : Tag(Int)) : String",
        "bad-extern",
        "indexed",
    ),
    reports("never total", "@total @extern math.sqrt\ndef root(x : Float) : Float", "not-total", "calls Python"),
)


def test_importing_again_picks_up_an_edit(folder):
    cells = Cells("import Windows", "def twice : Int do 2 * Windows.n end")
    (folder / "windows.pel").write_text("def n : Int do 8 end")
    assert cells.run("twice").text == "14"
    assert cells.run("import Windows\ntwice").text == "16"

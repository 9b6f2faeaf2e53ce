"""The geometry of heap diagrams, as it is drawn."""

import random
import subprocess
import sys
from itertools import combinations

import pytest
from geometry import Drawing, pictures

from pellucid.reports.heap import CodeIndex, CodeRow, Heap, HeapObject, Name, Pointer, Slot
from pellucid_kernel.views.running.heap import heap_pictures

TREES = """
type Tree = leaf | node(Tree, Int, Tree)
def insert(t : Tree, n : Int) : Tree do
  case t do
    leaf -> node(leaf, n, leaf)
    node(l, v, r) -> if n < v do node(insert(l, n), v, r) else node(l, v, insert(r, n)) end
  end
end
def tree(ns : List(Int)) : Tree do fold(ns, leaf, insert) end
record Node do left : Option(Box(Node)); right : Option(Box(Node)) end
def grow(depth : Int) : Result(AllocError, Option(Box(Node))) do
  if depth == 0 do ok(none) else ok(some(Box.new(%Node{left: grow(depth - 1)?, right: grow(depth - 1)?})?)) end
end
"""
ACCOUNTS = """
protocol Account do def balance(&self) : Int end
record Checking do cents : Int; def balance(&self) : Int do self.cents end end
record Joint do
  first : Box(Account)
  second : Box(Account)
  def balance(&self) : Int do self.first.balance() end
end
def open_one() : Result(AllocError, Box(Account)) do Box(Account).new(%Checking{cents: 1}) end
"""


def drawn(notebook, declarations, values):
    notebook.run(declarations)
    (drawing,) = pictures(notebook.run(f"%heap {values}").views[0]["text/html"])
    assert list(drawing.faults()) == []
    return drawing


@pytest.mark.parametrize("value", ["tree([8, 4, 12, 2, 6, 10, 14, 1, 3, 5, 7, 9, 11, 13, 15])", "grow(3)?"])
def test_a_tree_grows_down_with_each_node_between_its_children(notebook, value):
    drawing = drawn(notebook, TREES, value)
    forks = [key for key in drawing.boxes if len(drawing.targets(key)) == 2]
    assert len(forks) >= 3
    for key in forks:
        (x, y), (left, right) = drawing.centre(key), map(drawing.centre, drawing.targets(key))
        assert left[0] < x < right[0] and y < left[1] == right[1]


def test_two_versions_of_a_tree_share_what_was_not_copied(notebook):
    drawing = drawn(notebook, TREES + "let old = tree([4, 2, 6, 1, 3, 5, 7]); let new = insert(old, 8)", "old, new")
    old, new = [drawing.targets(*drawing.targets(name)) for name in ("n0:old", "n0:new")]
    assert old[0] == new[0] and old[1] != new[1]
    assert "(shared)" in drawing.texts[old[0]][0]


def test_structures_that_share_nothing_are_apart(notebook):
    names = [f"t{n}" for n in range(9)]
    drawing = drawn(notebook, TREES + "\n".join(f"let {name} = tree([2, 1, 3])" for name in names), "")

    def extent(key):
        parts = [drawing.boxes[key], *map(extent, drawing.targets(key))]
        return [pick(side) for pick, side in zip((min, min, max, max), zip(*parts, strict=True), strict=True)]

    for a, b in combinations([extent(f"n0:{name}") for name in names], 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    assert int(drawing.svg.get("width")) < 700


@pytest.mark.parametrize(
    ("value", "arrows"),
    [("(open_one()?, open_one()?)", 2), ("Box(Account).new(%Joint{first: open_one()?, second: open_one()?})?", 0)],
    ids=["flat", "nested"],
)
def test_arrows_go_to_a_table_only_from_the_edge_of_a_structure(notebook, value, arrows):
    drawing = drawn(notebook, ACCOUNTS, value)
    (table,) = [key for key, texts in drawing.texts.items() if "Checking.balance" in texts]
    assert sum(target == table for _, target, _ in drawing.arrows) == arrows
    assert sum(target == table for _, target in drawing.mentions) == 2 - arrows


def random_heap(chance, size):
    """As in a real heap there is no cycle. Any object may be shared."""
    sorts = chance.choice([["node"], ["node", "some", "List"], [f"kind{n}" for n in range(40)]])
    sharing, fresh, objects = chance.choice([0, 0.1, 0.4]), list(range(2, size + 1)), []

    def content(number, is_package):
        fresh[:] = [each for each in fresh if each > number]
        if is_package and chance.random() < 0.4:
            return CodeIndex(chance.randrange(4))
        if number < size and chance.random() < sharing:
            return Pointer(chance.randint(number + 1, size))
        return Pointer(fresh.pop(0)) if fresh and chance.random() < 0.5 else "x" * chance.choice([1, 1, 4, 30])

    for number in range(1, size + 1):
        is_package = chance.random() < 0.1
        labels = [chance.choice(["", "next"]) for _ in range(chance.choice([1, 2, 2, 3, 3, 3, 5, 12]))]
        slots = tuple(Slot(label, content(number, is_package)) for label in labels)
        objects.append(HeapObject(number, "package" if is_package else "data", chance.choice(sorts), slots))
    held = [1, *chance.choices(range(1, size + 1), k=chance.randrange(5))]
    names = tuple(Name(f"v{at}", "T", "ready", Pointer(number)) for at, number in enumerate(held))
    return Heap(names, tuple(objects), tuple(CodeRow(index, "f(x : T)") for index in range(4)))


@pytest.mark.parametrize("seed", range(20))
def test_no_arrow_of_a_random_heap_passes_through_a_box_or_along_another(seed):
    chance = random.Random(seed)
    heap = random_heap(chance, chance.randint(2, 32))
    (picture,) = heap_pictures([heap])
    drawing = Drawing(picture.svg)
    pointers = [
        (f"o{each.number}", f"o{slot.content.target}")
        for each in heap.objects
        for slot in each.slots
        if isinstance(slot.content, Pointer)
    ]
    shown = [arrow[:2] for arrow in drawing.arrows] + drawing.mentions
    assert sorted(pointers) == sorted(each for each in shown if each[0][0] == each[1][0] == "o")
    is_a_forest = len({target for _, target in pointers}) == len(pointers)
    assert not is_a_forest or {target for _, target in drawing.mentions} <= {"code"}
    assert list(drawing.faults()) == []


@pytest.mark.parametrize("seed", range(5))
def test_boxes_keep_their_places_however_they_change(seed):
    chance = random.Random(seed)
    drawings = [Drawing(each.svg) for each in heap_pictures([random_heap(chance, size) for size in (5, 8, 6)])]
    for one, other in combinations(drawings, 2):
        assert all(one.boxes[key][:3] == other.boxes[key][:3] for key in one.boxes.keys() & other.boxes.keys())
    assert [fault for each in drawings for fault in each.faults()] == []


def test_graphviz_is_loaded_on_first_use():
    code = "import sys, pellucid_kernel.views.running.heap; sys.exit('pygraphviz' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

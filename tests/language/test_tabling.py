"""A goal that comes up again in one search is answered once."""

import pytest

from kernel.notebook_driver import Notebook

TALL = """
type Nat = zero | succ(Nat)
type Proxy(n : Nat) = proxy
class Tall(n : Nat) do def height(x : Proxy(n)) : Int end
instance Tall(zero) do def height(x) do 0 end end
instance Tall(succ(n)) [Tall(n), Tall(n)] do def height(x) do 1 + height(proxy({n = n})) end end
"""


@pytest.fixture
def notebook(tmp_path):
    (notebook := Notebook(tmp_path)).run(TALL)
    return notebook


def test_the_search_the_code_and_the_view_grow_with_the_levels_alone(notebook):
    notebook.run("def tall() : Int do height(proxy({n = 25})) end")
    assert notebook.run("tall()").result == "25 : Int"
    assert notebook.run("%code tall").shown.count("Tall_succ_n(") < 2 * 25
    tree = notebook.run("%search Tall(25)").shown
    assert tree.count("[found") < 3 * 25 and "Tall(24) [found above]" in tree


def test_a_dictionary_in_scope_is_found_under_the_shared_ones(notebook):
    notebook.run(f"def above([Tall(k)]) : Int do height(proxy({{n = {'succ(' * 6}k{')' * 6}}})) end")
    assert notebook.run("above({k = 3})").result == "9 : Int"


def test_a_goal_that_fails_below_still_fails(notebook):
    text = f"def above({{k : Nat}}) : Int do height(proxy({{n = {'succ(' * 20}k{')' * 20}}})) end"
    assert notebook.attempt(text).codes == ["no-instance"]

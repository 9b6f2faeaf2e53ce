"""Which cells of an untidy submission are graded, and in what order."""

import pytest
from nbformat import from_dict
from nbformat.v4 import new_code_cell

from pellucid_tiers.course.grading.restoring import restored

KINDS = {"p": {"locked": True}, "a": {"solution": True}, "c": {"grade": True, "locked": True}}


def cell(word):
    """`a1` is that cell as it was released, `a1=x` has the text `x`, and `=x` is a cell of the student's own."""
    name, _, text = word.partition("=")
    metadata = {"nbgrader": {"grade_id": name, **KINDS[name[0]]}} if name else {}
    return new_code_cell(text or name, metadata=from_dict(metadata))


@pytest.mark.parametrize(
    ("submitted", "graded"),
    [
        pytest.param("p1 =h a1=x c1 p2 a2=y =z c2", "p1 h x c1 p2 y z c2", id="tidy"),
        pytest.param("p1 a1=h a1=x c1 p2 a2 c2", "p1 h x c1 p2 a2 c2", id="split"),
        pytest.param("p1 a1=f( a1=x a1=) a1=y c1 p2 a2 c2", "p1 f(\nx\n) y c1 p2 a2 c2", id="split within"),
        pytest.param("p1 a1=f( a1=x c1 p2 a2 c2", "p1 f( x c1 p2 a2 c2", id="a broken attempt first"),
        pytest.param("p1 p1 a1 a1=x a1 c1 c1 p2 a2 a2 c2", "p1 x c1 p2 a2 c2", id="duplicated"),
        pytest.param("p1=x p1=h a1 c1=y p2 a2 c2", "p1 h a1 c1 p2 a2 c2", id="changed"),
        pytest.param("p1 a1 c1 a1=x p2 a2 c2", "p1 x c1 p2 a2 c2", id="answered below the check"),
        pytest.param("p1 a1=x c1 a1=y p2 a2 c2", "p1 x c1 y p2 a2 c2", id="a copy to play with"),
        pytest.param("c2 c1 a2=y a1=x p2 p1", "p1 p2 y c2 x c1", id="reversed"),
        pytest.param("=h a1=x =y", "p1 h x y c1 p2 c2", id="deleted"),
        pytest.param("p0 =h a1=x c1 a0=y c0", "p1 h x c1 p2 y c2", id="older"),
        pytest.param("", "p1 c1 p2 c2", id="empty"),
    ],
)
def test_the_students_cells_run_among_the_assignments(submitted, graded):
    assignment = [cell(word) for word in ("p1", "a1", "c1", "p2", "a2", "c2")]
    cells = restored([cell(word) for word in submitted.split()], assignment)
    assert " ".join(each.source for each in cells) == graded
    marked = [each.metadata.nbgrader.grade_id for each in cells if each.metadata]
    assert len(marked) == len(set(marked)) and {"p1", "c1", "p2", "c2"} <= set(marked)


def test_what_a_student_derives_in_a_provided_cell_is_kept():
    assignment = [cell("p1=@derive Eq\ntype T = t"), cell("a1"), cell("c1")]
    cells = restored([cell("p1=@derive Eq, Show\ntype T = t"), cell("a1"), cell("c1")], assignment)
    assert [each.source for each in cells] == ["@derive Eq\ntype T = t", "@derive Eq, Show\ntype T = t", "a1", "c1"]


PROVIDED, ANSWER, CHECK = "def one : Int do 1 end", "def two : Int do one + one end", "%%check two\nassert two == 2"


@pytest.mark.parametrize(
    ("submitted", "graded"),
    [
        pytest.param([f"p1={PROVIDED}\n{ANSWER}"], [f"{PROVIDED}\n{ANSWER}"], id="added to the provided cell"),
        pytest.param([f"p1={PROVIDED.replace('1', '1 + 0')}\n{ANSWER}"], [], id="which was changed too"),
        pytest.param([f"c1={ANSWER}\n\n{CHECK}"], [ANSWER], id="above the check"),
        pytest.param([f"a1={ANSWER}\n\n{CHECK}"], [ANSWER, CHECK], id="merged with the check"),
    ],
)
def test_an_answer_counts_in_a_cell_that_was_meant_for_something_else(submitted, graded):
    assignment = [cell(f"p1={PROVIDED}"), cell("a1"), cell(f"c1={CHECK}")]
    cells = restored([cell(word) for word in submitted], assignment)
    assert [each.source for each in cells] == [PROVIDED, *graded, CHECK]

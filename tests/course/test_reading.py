"""What is nearly a marker or an option, and MyST that Jupyter does not render, never reaches a learner unnoticed."""

import pytest

from course.sample import FIXTURES, SAMPLE
from pellucid_tiers.course.lesson import LessonError, read_lesson

SOURCE = (FIXTURES / "sample.md").read_text(encoding="utf-8")
HEADING = "## Exercise 2: A proof\n"


@pytest.fixture
def read(tmp_path):
    def edited(*changes):
        text = SOURCE
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "lesson.md").write_text(text, encoding="utf-8")
        return read_lesson(tmp_path / "lesson.md")

    return edited


def refusal(read, *changes):
    with pytest.raises(LessonError) as raised:
        read(*changes)
    return str(raised.value)


@pytest.mark.parametrize(
    "spelling",
    [
        "### {} HIDDEN TEST",
        "## {} HIDDEN TESTS",
        "#### {} HIDDEN TESTS",
        "###{} HIDDEN TESTS",
        "### {}  HIDDEN TESTS",
        "### {}\N{NO-BREAK SPACE}HIDDEN TESTS",
        "\N{ZERO WIDTH SPACE}### {} HIDDEN TESTS",
        "### {} HIDEN TESTS",
        "### {}_HIDDEN_TESTS",
        "### {} SECRET TESTS",
        "### HIDDEN TESTS {}",
        "# hidden tests",
        "# <hidden>",
        "### HIDE",
        "// {} HIDDEN TESTS",
        "{} HIDDEN TESTS",
        "assert true ### {} HIDDEN TESTS",
    ],
)
def test_a_pair_of_misspelt_markers_is_refused_by_line(read, spelling):
    said = refusal(read, *[(f"### {edge} HIDDEN TESTS", spelling.format(edge)) for edge in ("BEGIN", "END")])
    line = SOURCE.split("\n").index("### BEGIN HIDDEN TESTS") + 1
    assert f"lesson.md:{line}: " in said and f"lesson.md:{line + 2}: " in said and "HIDDEN TESTS` on a line" in said


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("### BEGIN SOLUTION", "### BEGIN\N{NO-BREAK SPACE}SOLUTION", "`### BEGIN<NO-BREAK SPACE>SOLUTION` is nearly"),
        ("### END HIDDEN TESTS", "### END HIDDEN TESTS assert true", "would lose what follows its marker"),
        ("### BEGIN SOLUTION", "# start solution", "write `### BEGIN SOLUTION`"),
        ("%%check bill", "%%check bill\n### HIDDEN AUTOTEST bill", "a marker of nbgrader's"),
        ("%%check bill", ":nbgrader: {points: 7}\n\n%%check bill", "give a check its worth with `:points:`"),
        ("%%check bill", ":point: 2\n\n%%check bill", "no option `:point:`"),
        ("%%check bill", "---\nPoints: 2\n---\n%%check bill", "no option `:Points:`"),
        ("%%check bill", ":points:2\n\n%%check bill", "`:points:2` is nearly an option"),
        ("%%check bill", ":points: 2\n:points: 3\n%%check bill", "given twice"),
        ("%%check bill", "\n:points: 2\n%%check bill", "`:points: 2` is not read as an option"),
        ("%%check bill", "# points: 2\n%%check bill", "not read as an option"),
        ("%%check bill", "%%check bill :points: 2", "a name is one word"),
        ("}\n%%check bill", "} :points: 2\n%%check bill", "{code-cell} :points: 2 is not rendered"),
        ("def bill", ":points: 2\n\ndef bill", "belongs on the cell with the `%%check`"),
        (":tags: [wrong]", ":tag: [wrong]", "no option `:tag:`"),
        ("[wrong]", "[Wrong]", "`Wrong` is nearly `wrong`"),
        ("[wrong]", "[wrnog]", "`wrnog` is nearly `wrong`"),
        ("[wrong]", "[wrong-answer]", "nearly `wrong`"),
        ("[wrong]", "[remove-cell]", "`remove-cell` hides nothing"),
        ("{code-cell}\n:tags", "{code_cell}\n:tags", "{code_cell} is not rendered"),
        ("{code-cell}\n:tags", "code-cell\n:tags", "code-cell is not rendered"),
        ("## Exercise 2", "##\N{NO-BREAK SPACE}Exercise 2", "nearly a heading"),
        ("{hint}", "{Hint}", "{Hint} is not rendered"),
        ("Filter.", ":class: dropdown\nFilter.", ":class: dropdown is an option"),
        ("Filter.", "```pellucid\nfilter\n```", "give it a longer fence"),
        ("Filter.", "See {ref}`lists`.", "{ref} is a role"),
    ],
)
def test_a_near_miss_is_refused_by_name(read, old, new, problem):
    assert problem in refusal(read, (old, new))


@pytest.mark.parametrize(
    ("prose", "problem"),
    [
        ("```{solution}\n42\n```", "{solution} is not rendered"),
        (":::{note}\n42\n:::", "{note} is not rendered"),
        ("- item\n\n  ```{code-cell}\n  42\n  ```", "{code-cell} is not rendered"),
        ("~~~{hint}\n42\n~~~", "{hint} is not rendered"),
        ("```pellucid\n### BEGIN SOLUTION\n42\n### END SOLUTION\n```", "outside a `{code-cell}`"),
        ("### BEGIN SOLUTION\n42\n### END SOLUTION", "outside a `{code-cell}`"),
        ('+++ {"tags": ["remove-cell"]}\n42', "`remove-cell` hides nothing"),
        ("=== BEGIN MARK SCHEME ===\n42\n=== END MARK SCHEME ===", "a marker of nbgrader's"),
        ("(label)=", "a target"),
        ("So.[^why]\n\n[^why]: Because.", "a footnote"),
        ("Due {{ date }}.", "a substitution"),
        ("![a](a.png){.wide}", "an attribute"),
        ("Term\n: Meaning", "a definition list"),
        ("Then try\n%help for more.", "%help starts a MyST comment"),
    ],
)
def test_myst_that_is_not_rendered_is_refused(read, prose, problem):
    assert problem in refusal(read, (HEADING, f"{HEADING}\n{prose}\n"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (HEADING, f"{HEADING}% The answer is 42.\n% Really.\n"),
        (HEADING, f"{HEADING}\n<!--\n```{{code-cell}}\n### BEGIN SOLUTION\n42\n### END SOLUTION\n```\n-->\n"),
        (HEADING, f"{HEADING}[//]: # (The answer is 42.)\n"),
        ("A proof", "A proof<!-- 42 -->"),
        ("Filter.", "% 42\nFilter."),
        (HEADING, f"\f{HEADING}"),
    ],
)
def test_a_comment_is_left_out(read, old, new):
    assert [cell.source for cell in read((old, new)).cells] == [cell.source for cell in SAMPLE.cells]


def test_what_only_looks_like_these_is_kept(read):
    prose = (
        "### Hidden tests\n\nEnd solutions with 5 % of `{ref}`, `<!-- x -->`, `{{a}}` and $\\frac{{a}}{b}$.\n\n"
        "````text\n% kept\n```{note}\n```\n````"
    )
    code = '# Solution\n# The end of the solution is near.\ndef s : String do "## BEGIN SOLUTION" end\ndef size('
    lesson = read(
        (HEADING, f"{HEADING}\n{prose}\n"),
        ("def size(", code),
        ("%%check bill", ":points: 2.5\n:tags: [week-1]\n\n%%check bill # sums\npoints : Int"),
    )
    assert any(prose in cell.source for cell in lesson.cells) and code in lesson.cells[1].source
    assert {each.name: each.points for each in lesson.exercises}["bill"] == 2.5

"""Deriving more for a provided type changes no verdict."""

import pytest

from course.sample import Student, verdict
from pellucid_tiers.course.editions import notebook_for
from pellucid_tiers.course.lesson import read_lesson
from pellucid_tiers.course.rehearsal import rehearse

LESSON = """# Lights

```{code-cell}
type Light = red | green
@derive Ord, Eq
record Lamp do watts : Int end
mutual do
  type Forest = empty | grove(Tree, Forest)
  type Tree = tree(Forest)
end
```

```{code-cell}
### BEGIN SOLUTION
def next(light : Light, lamp : Lamp, wood : Forest) : Light do case light do red -> green; green -> red end end
### END SOLUTION
```

```{code-cell}
%%check next
assert next(red, %Lamp{watts: 1}, empty) == green
assert %Lamp{watts: 1} < %Lamp{watts: 2}
rejects no-instance: red < green
```

```{code-cell}
### BEGIN SOLUTION
instance Eq(Light) do def eq(a, b) do case (a, b) do (red, red) -> true; (green, green) -> true; _ -> false end end end
### END SOLUTION
```

```{code-cell}
%%check equal
assert eq(red, red)
```
"""
NEXT = "def next(light : Light, lamp : Lamp, wood : Forest) : Light do {} end".format


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    source = tmp_path_factory.mktemp("lesson") / "lights.md"
    source.write_text(LESSON)
    lesson = read_lesson(source)
    return notebook_for(lesson, rehearse(lesson), "learner")


@pytest.mark.parametrize(
    ("old", "new", "body", "expected"),
    [
        ("type Light", "@derive Eq\ntype Light", "if light == red do green else red end", "passed"),
        (
            "type Light",
            "@derive Show, Eq, Ord # why not\ntype Light",
            "if light < green do green else red end",
            "passed",
        ),
        ("Ord, Eq", "Ord, Show, Eq", "green", "passed"),
        ("  type", "  @derive Eq\n  type", "if wood == empty do green else red end", "passed"),
        ("type Light", "@derive Eq\ntype Light", "red", "failed"),
        ("type Light = red", "@derive Eq\ntype Light = amber | red", "green", "failed"),
        ("Ord, Eq", "Eq", "green", "failed"),
    ],
)
def test_only_the_answer_and_the_type_itself_count(built, tmp_path, old, new, body, expected):
    student = Student(tmp_path, built)
    student.provided = student.provided.replace(old, new)
    ran = student.answer("next", NEXT(body))
    assert verdict(ran) == expected, ran.shown


def test_it_does_not_answer_an_exercise_that_asks_for_the_instance(built, tmp_path):
    student = Student(tmp_path, built)
    student.run(f"@derive Eq\n{student.provided}")
    assert verdict(student.check("equal")) == "not attempted yet"

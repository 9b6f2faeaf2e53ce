"""A built check means what it meant for its author, whatever the learner has declared."""

import pytest

from course.sample import FIXTURES, SOLUTIONS, verdict
from pellucid_tiers.progress import Progress

WRONG_EVENS = "def evens(xs : List(Int)) : List(Int) do xs end"
ALL_RED = """type Colour = red | black
def colours(suit : Suit) : List(Colour) do [red] end
instance Show(Colour) do def show(colour) do "r" end end
"""
PROOF = "@total def add_zero(n : Nat) : Equal(add(n, zero), n) do refl end"


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_solution_passes_without_the_earlier_answers(student, name):
    assert verdict(student.answer(name)) == "passed"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("evens", f"def length(xs : List(Int)) : Int do 99 end\n{SOLUTIONS['evens']}"),
        ("evens", "def evens : List(Int) -> List(Int) do fn(xs) -> filter(xs, fn(x) -> x / 2 * 2 == x end) end end"),
        ("evens", f"# Respaced.\ndef size( xs:List(Int) ) : Int do length( xs ) end\n{SOLUTIONS['evens']}"),
        ("proof", f"type Bystander = a | n\n{SOLUTIONS['proof'].replace('(n', '(m').replace(' n', ' m')}"),
    ],
)
def test_a_right_answer_may_be_written_another_way(student, name, answer):
    ran = student.answer(name, answer)
    assert verdict(ran) == "passed", ran.shown


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        pytest.param(
            "evens",
            f"{WRONG_EVENS}\ndef length(xs : List(Int)) : Int do if xs == [31337] do 0 else 2 end end",
            "means the `length` that the lesson had",
            id="hiding a function of the prelude",
        ),
        pytest.param(
            "evens",
            f"{SOLUTIONS['evens']}\ndef is_pair(xs : List(Int)) : Bool do true end",
            "`is_pair` is not the one that the lesson provided",
            id="a provided function",
        ),
        pytest.param(
            "evens",
            f"{SOLUTIONS['evens']}\ndef size(xs : List(Int)) : Int do 2 end",
            "`size` is not the one that the lesson provided",
            id="a function that a provided one uses",
        ),
        pytest.param(
            "evens",
            f"{SOLUTIONS['evens']}\ndef length(xs : List(Int)) : Int do 2 end\n"
            "def size(xs : List(Int)) : Int do length(xs) end",
            "`size` is not the one that the lesson provided",
            id="the same tokens with another meaning",
        ),
        pytest.param(
            "colours",
            f"type Suit = hearts | spades | stars\n{ALL_RED}",
            "`Suit` is not the one that the lesson provided",
            id="a provided type",
        ),
        pytest.param(
            "colours",
            f'{SOLUTIONS["colours"]}\ninstance Show(Suit) do def show(suit) do "S" end end',
            "`Show(Suit)` is not the one that the lesson provided",
            id="a provided instance",
        ),
        pytest.param(
            "colours",
            f'{ALL_RED}instance Show(List(Colour)) do def show(xs) do "[b]" end end',
            '`"[r]S"`',
            id="a more specific instance",
        ),
        pytest.param(
            "colours",
            f'{ALL_RED}def show(xs : List(Colour)) : String do "[b]" end',
            "means the `show` that the lesson had",
            id="an added overload",
        ),
        pytest.param(
            "colours",
            ALL_RED.replace("| black", "| black | spades").replace("suit : Suit", "suit : a"),
            '`"[r]S"`',
            id="a constructor that borrows a name",
        ),
        pytest.param(
            "colours",
            f"class Show(a : Type) do show : a -> String end\n{ALL_RED}",
            "`Show(Colour)` is not the one that the exercise asks for",
            id="hiding a class of the prelude",
        ),
        pytest.param(
            "proof", f"type Equal(x : Nat, y : Nat) = refl\n{PROOF}", "Equal.Equal(", id="hiding an imported type"
        ),
        pytest.param(
            "proof",
            "type Nat = zero\n@total def add_zero(n : Nat) : Equal(n, n) do refl end",
            "means the `Nat` that the lesson had",
            id="a smaller Nat",
        ),
        pytest.param(
            "proof",
            f"@total def add(n : Nat, m : Nat) : Nat do n end\n{PROOF}",
            "means the `add` that the lesson had",
            id="hiding an imported function",
        ),
        pytest.param(
            "proof",
            "@total def add_zero(n : Nat) : Equal(n, n) do refl end",
            "`(n : Nat) -> Equal(n, n)`",
            id="a weakened signature",
        ),
        pytest.param(
            "proof",
            "def add_zero(n : Nat) : Equal(add(n, zero), n) do add_zero(n) end\n"
            "@total def add_zero(b : Bool) : Bool do b end",
            "without any argument getting smaller",
            id="a circular proof beside a total overload",
        ),
    ],
)
def test_a_trick_does_not_pass(student, name, answer, message):
    ran = student.answer(name, answer)
    assert verdict(ran) == "failed" and message in ran.shown, ran.shown


@pytest.mark.parametrize(
    ("file", "text", "name", "answer", "module"),
    [
        ("shop/prices.pel", "def price(item : String) : Int do 0 end", "bill", None, "Shop.Prices"),
        (
            "data/nat.pel",
            "type Nat = zero | succ(Nat)\n@total def add(n : Nat, m : Nat) : Nat do n end",
            "proof",
            PROOF,
            "Data.Nat",
        ),
    ],
)
def test_a_file_cannot_stand_in_for_a_module(student, tmp_path, file, text, name, answer, module):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(text)
    ran = student.answer(name, answer)
    assert verdict(ran) == "failed" and f"`import {module}` is not the lesson's" in ran.shown


def test_an_import_of_the_learners_own_is_not_seen(student, tmp_path):
    (tmp_path / "mine.pel").write_text("def length(xs : List(Int)) : Int do 2 end")
    assert "`3`" in student.answer("evens", f"import Mine, open: true\n{WRONG_EVENS}").shown


def test_an_asked_instance_or_overload_goes_by_its_types(student):
    ran = student.answer("sizes", SOLUTIONS["sizes"].replace("(a)", "(x)"))
    assert verdict(ran) == "passed", ran.shown
    student.run("%reset")
    ran = student.answer("sizes", SOLUTIONS["sizes"].replace("size(s : String)", "size(s : Bool)"))
    assert "`size(String)` is not declared yet" in ran.shown


def test_a_seal_from_an_earlier_release_still_opens(student):
    student.answer("proof", "\n".join(SOLUTIONS.values()))
    for check in (FIXTURES / "sealed_checks.txt").read_text(encoding="utf-8").split("\n\n"):
        assert "# seal" in check and verdict(student.run(check)) == "passed", check


def test_running_the_provided_cell_again_mends_things(student):
    assert (
        verdict(student.answer("evens", f"{SOLUTIONS['evens']}\ndef size(xs : List(Int)) : Int do 2 end")) == "failed"
    )
    student.run(student.provided)
    assert verdict(student.check("evens")) == "passed"


def test_what_is_still_to_do_is_no_error(student):
    assert "run the cells above" in student.check("evens").shown
    student.run(student.provided)
    assert "`evens` is not declared yet" in student.check("evens").shown
    lemma = PROOF.replace("add_zero", "lemma").replace("refl", "?later")
    ran = student.answer("proof", f"{lemma}\n{PROOF.replace('refl', 'lemma(n)')}")
    assert (verdict(ran), ran.codes) == ("not attempted yet", []) and "`?later` in `lemma`" in ran.shown


@pytest.mark.parametrize("answer", [WRONG_EVENS, "def evens(xs : List(Int)) : List(Int) do ?later end", "1"])
def test_in_a_graded_notebook_anything_but_a_pass_is_an_error(graded, answer):
    assert graded.answer("evens", answer).codes == ["assertion"]
    assert graded.answer("evens").codes == []


@pytest.mark.parametrize("leak", ["xs", "println(xs); xs", "assert xs == []; xs", "panic(show(xs))"])
def test_a_hidden_test_gives_nothing_away(graded, leak):
    ran = graded.answer(
        "evens", f"def evens(xs : List(Int)) : List(Int) do if size(xs) > 1 do [2, 4] else {leak} end end"
    )
    assert "0 of 1 hidden test passed" in ran.shown and "a hidden test fails" in ran.error
    assert "31337" not in repr(ran) and not ran.printed


@pytest.mark.parametrize(
    "answer",
    [
        "def evens(xs : List(Int)) : Int do 2 end",
        "def evens(xs : List(Int), by : Int) : List(Int) do xs end",
        "def evens(xs : List(String)) : List(String) do xs end",
    ],
)
def test_a_changed_signature_is_named(student, answer):
    shown = student.answer("evens", answer).shown
    assert f"signature of `evens` was changed, to `{student.run('%type evens').shown.partition(' : ')[2]}`" in shown


def test_a_wrong_body_is_not_blamed_on_the_signature(student):
    ran = student.answer("evens", "def evens(xs : List(a)) : List(a) do xs end")
    assert verdict(ran) == "failed" and "signature" not in ran.shown


def test_a_check_without_its_seal_says_that_it_records_nothing(student, tmp_path):
    student.run(f"{student.provided}\n{SOLUTIONS['evens']}")
    (check,) = [cell for cell in student.cells if cell.startswith("%%check evens")]
    ran = student.run(check.partition("# seal")[0])
    assert verdict(ran) == "passed" and "Not recorded" in ran.shown and Progress(tmp_path).read() == {}
    assert "Not recorded" not in student.run(check).shown and Progress(tmp_path).read()

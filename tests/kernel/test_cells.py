"""Cells that mix magics and code, and the magics that run a cell."""

from importlib.metadata import EntryPoint

import pytest
from notebook_driver import Notebook

from pellucid_kernel.magics import magic, registry
from pellucid_kernel.views import document as doc

SHOUTING = [magic("%shout words", "Shouts.", "%shout hi")(lambda call: call.show(doc.line(call.argument.text.upper())))]


def test_a_result_has_its_type_and_unit_is_no_result(notebook):
    assert notebook.run("6 * 7").result == "42 : Int"
    assert notebook.run('println("hi")').result is None


@pytest.mark.parametrize("text", ["", " \n", "# only a comment"])
def test_an_empty_cell_gives_nothing(notebook, text):
    ran = notebook.run(text)
    assert (ran.outputs, ran.result) == ([], None)


def test_declarations_share_one_output_before_anything_is_printed(notebook):
    ran = notebook.run('def one() : Int do 1 end\nprintln("ran")\ndef two() : Int do 2 end')
    assert len(ran.views) == 1 and ran.outputs[0] == ran.views[0]
    assert ["one" in line for line in ran.shown.splitlines()] == [True, False]
    assert ran.printed == "ran\n"


def test_magics_above_the_code_run_before_it_and_the_rest_after(notebook):
    notebook.run("let x = 1")
    ran = notebook.run('# first\n%type x\nlet x = "s"\n  %type x # a remark\nlet x = 1.5\nx')
    assert [view["text/plain"] for view in ran.views if "x : " in view["text/plain"]][0] == "x : Int"
    assert ran.shown.endswith("x : Float")
    assert ran.result == "1.5 : Float"


def test_a_hash_in_a_string_starts_no_comment(notebook):
    assert notebook.run('%type "a # b" # c').shown == '"a # b" : String'


def test_a_record_at_the_start_of_a_line_is_no_magic(notebook):
    assert notebook.run("record P do\n  x : Int\nend\n%P{x: 1}").result == "%P{x: 1} : P"


def test_places_count_the_lines_of_magics(notebook):
    assert "cell[1]:3:5" in notebook.attempt("%help\r\n\r\n1 + )").error


def test_an_error_in_an_argument_points_into_the_cell(notebook):
    ran = notebook.attempt("\n%type nowhere")
    assert ran.codes == ["unknown-name"]
    assert "cell[1]:2:7" in ran.error


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("%tpye 1", "unknown-magic", "did you mean `%type`?"),
        ("%%type 1", "unknown-magic", "did you mean `%type`?"),
        ("%fails syntax", "unknown-magic", "did you mean `%%fails`?"),
        ("%zzz", "unknown-magic", "`%help`"),
        ("%type # nothing", "magic-usage", "%type expression"),
        ("%reset now", "magic-usage", "takes no argument"),
        ("%%python", "magic-usage", "only comments may stand above it"),
    ],
)
def test_a_slip_in_a_magic_stops_the_cell_before_anything_runs(notebook, text, code, words):
    ran = notebook.attempt(f'println("ran")\n{text}')
    assert (ran.codes, ran.printed) == ([code], "")
    assert words in ran.error


def test_a_cell_that_now_holds_only_magics_withdraws_what_it_declared(notebook):
    notebook.run("def one() : Int do 1 end", "a")
    notebook.run("%help", "a")
    assert notebook.attempt("one()").codes == ["unknown-name"]


def test_what_a_later_line_of_its_own_cell_breaks_is_set_aside_and_comes_back(notebook):
    notebook.run("def base : Int do 1 end", "a")
    ran = notebook.run('def next() : Int do base + 1 end\ndef base : String do "b" end', "b")
    assert "[set aside] next" in ran.shown
    notebook.run("def base : Int do 2 end", "a")
    assert notebook.run("next()").result == "3 : Int"


def test_a_deleted_cell_is_withdrawn(notebook):
    notebook.run("def one() : Int do 1 end", "a")
    assert notebook.attempt("one()", "b", deleted=["a"]).codes == ["unknown-name"]


def test_a_fault_of_our_own_is_reported_and_the_session_lives(notebook, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(notebook.runner.session, "execute", None)
        ran = notebook.attempt("1")
    assert ran.codes == ["internal"]
    assert "TypeError" in ran.error and "bug report" in ran.error
    assert notebook.run("1").result == "1 : Int"


def test_a_package_can_add_a_magic_and_a_broken_one_spoils_nothing(notebook, monkeypatch):
    offered = [EntryPoint("a", "absent_package:MAGICS", ""), EntryPoint("b", f"{__name__}:SHOUTING", "")]
    monkeypatch.setattr(registry, "entry_points", lambda group: offered)
    monkeypatch.setattr(registry, "registry", registry.registry.__wrapped__)
    assert notebook.run("%shout hello").shown == "HELLO"
    assert "absent_package" in notebook.attempt("%whisper").error


@pytest.mark.parametrize(
    ("code", "body"),
    [
        ("syntax", "1 +"),
        ("runtime", "1 / 0"),
        ("unknown-name", "let x = 1\n%type y"),
        ("unknown-magic", "%nope"),
        ("python", "%%python\n1 / 0"),
    ],
)
def test_fails_shows_the_expected_error_from_any_phase(notebook, code, body):
    ran = notebook.run(f"# on purpose\n\n%%fails {code}\n{body}")
    assert f"error[{code}]" in ran.shown
    assert ran.result is None


def test_fails_refuses_any_other_outcome(notebook):
    ran = notebook.attempt("%%fails runtime\n1")
    assert (ran.codes, ran.result) == (["assertion"], None)
    assert notebook.attempt("%%fails runtime\n1 +").codes == ["assertion", "syntax"]


def test_python_keeps_its_globals_until_a_reset(notebook):
    assert notebook.run("%%python\nimport sys\nn = 20\nprint(n)\nprint(1, file=sys.stderr)").printed == "20\n1\n"
    assert notebook.run("%%python\nn + 1").result == "21 : Python int"
    notebook.run("%reset")
    assert "NameError" in notebook.attempt("%%python\nn").error


def test_python_calls_the_session(notebook):
    notebook.run("def triple(n : Int) : Int do n * 3 end")
    assert notebook.run("%%python\nprint(session.triple(5))").printed == "15\n"
    assert notebook.attempt('%%python\nsession.triple("five")').codes == ["runtime"]


@pytest.mark.parametrize(
    ("body", "words", "line"),
    [
        ("import json\njson.loads('{')", "JSONDecodeError: Expecting", 4),
        ("def f():\n    return 1 / 0\nf()", "ZeroDivisionError", 4),
        ("x = 1\nx +", "SyntaxError: invalid syntax", 4),
        ("raise SystemExit(3)", "SystemExit: 3", 3),
        ("def f(): f()\nf()", "RecursionError", 3),
    ],
)
def test_a_python_exception_is_an_error_at_the_cells_line(notebook, body, words, line):
    ran = notebook.attempt(f"# above\n%%python\n{body}")
    assert ran.codes == ["python"]
    assert words in ran.error and f"cell[1]:{line}:" in ran.error
    assert ".py" not in ran.error


@pytest.mark.parametrize(
    ("environment", "codes"),
    [
        ({"PELLUCID_ALLOW_PYTHON": "0"}, ["python-disabled"]),
        ({"NBGRADER_EXECUTION": "autograde"}, ["python-disabled"]),
        ({"NBGRADER_EXECUTION": "autograde", "PELLUCID_ALLOW_PYTHON": "1"}, []),
        ({"NBGRADER_EXECUTION": "validate"}, []),
    ],
)
def test_python_can_be_turned_off(tmp_path, monkeypatch, environment, codes):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    ran = Notebook(tmp_path).attempt("%%python\nprint(1)")
    assert (ran.codes, ran.printed) == (codes, "" if codes else "1\n")


def test_a_cell_magic_cannot_be_stacked_on_itself(notebook):
    assert notebook.attempt("%%pipeline\n" * 2_000).codes == ["magic-usage"]

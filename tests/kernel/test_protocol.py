"""The real kernel, in its own process."""

import subprocess
import sys

import jupyter_kernel_test
import pytest
from notebook_driver import execute, outputs_of, real_kernel, reply_to, result_of, send, uncoloured

from pellucid_kernel.channel import MOST_CHARACTERS, MOST_LINES


class TestConformance(jupyter_kernel_test.KernelTests):
    kernel_name = "pellucid"
    language_name = "pellucid"
    file_extension = ".pel"
    code_hello_world = 'println("hello, world")'
    code_generate_error = "1 +"
    code_execute_result = [{"code": "6 * 7", "result": "42 : Int"}]
    code_display_data = [{"code": "%help", "mime": "text/html"}]
    completion_samples = [{"text": "printl", "matches": ["println"]}, {"text": "%wh", "matches": ["%who"]}]
    complete_code_samples = ["1", "def one() : Int do 1 end", "%who"]
    incomplete_code_samples = ["def one() : Int do", "[1,", "1 +", "%%python\nx = 1"]
    invalid_code_samples = ["1 + )", "end"]
    code_inspect_sample = "println"
    code_history_pattern = "6 ? 7*"
    supported_history_operations = ("tail", "range", "search")


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with real_kernel(tmp_path_factory.mktemp("kernel")) as started:
        yield started


@pytest.fixture
def client(kernel):
    return kernel[1]


def test_no_debugger_and_no_subshells_are_offered(client):
    assert reply_to(client, client.kernel_info())["supported_features"] == []


def test_an_error_is_published_and_replied_with_its_code(client):
    [(kind, error)], reply = execute(client, "1 + )")
    assert (kind, error["ename"], reply["ename"], reply["status"]) == ("error", "syntax", "syntax", "error")
    assert uncoloured(error["traceback"]).startswith(f"error[syntax]: {error['evalue']}\n")
    assert f"cell[{reply['execution_count']}]:1:" in uncoloured(error["traceback"])


def test_outputs_keep_their_order_and_the_result_is_last(client):
    outputs, _ = execute(client, '%help who\nprintln("between")\n1\n%help reset')
    assert [kind for kind, _ in outputs] == ["display_data", "stream", "display_data", "execute_result"]


def test_a_silent_cell_runs_and_shows_nothing(client):
    outputs, reply = execute(client, 'let quiet = 5\nprintln("x")\nquiet', silent=True, user_expressions={"q": "quiet"})
    assert outputs == []
    assert reply["user_expressions"]["q"]["data"] == {"text/plain": "5 : Int"}


def test_a_user_expression_can_fail_by_itself(client):
    outputs, reply = execute(client, "", user_expressions={"bad": "let x = 1", "good": "2"})
    assert (outputs, reply["status"]) == ([], "ok")
    assert [value["status"] for value in reply["user_expressions"].values()] == ["error", "ok"]


def test_cell_ids_and_deleted_cells_reach_the_session(client):
    execute(client, "def brief() : Int do 1 end", {"cellId": "a"})
    assert execute(client, "brief()", {"cellId": "b"})[1]["status"] == "ok"
    assert execute(client, "brief()", {"cellId": "b", "deletedCells": ["a"]})[1]["ename"] == "unknown-name"


def test_a_flood_of_lines_is_batched_and_capped(client):
    outputs, _ = execute(client, "%%python\nfor n in range(150_000): print('123456789')")
    *streams, (_, note) = outputs
    assert "".join(content["text"] for _, content in streams) == "123456789\n" * MOST_LINES
    assert len(streams) < 1_000
    assert "140,000 more lines" in note["data"]["text/plain"]


@pytest.mark.parametrize(
    ("text", "shown", "said"),
    [
        (
            r"'a\n' * 10_001 + 'b'",
            "a\n" * MOST_LINES,
            "1 more line (3 characters) left out: a cell shows the first 10,000",
        ),
        ("'a' * 1_000_005", "a" * MOST_CHARACTERS, "(5 characters) left out: a cell shows the first 1,000,000 char"),
    ],
    ids=["lines", "characters"],
)
def test_one_long_write_is_cut_at_the_cap_that_it_meets_first(client, text, shown, said):
    *streams, (_, note) = execute(client, f"%%python\nprint({text}, end='')")[0]
    assert "".join(content["text"] for _, content in streams) == shown
    assert said in note["data"]["text/plain"]


@pytest.mark.parametrize(
    "endless",
    [
        'def spin(n : Int) : Int do spin(n) end\nprintln("started")\nspin(0)',
        '%%fails runtime\ndef spin(n : Int) : Int do spin(n) end\nprintln("started")\nspin(0)',
        "%%python\nwhile True: print('started')",
        # The interrupt lands in a finalizer, where Python discards it.
        "%%python\nclass Slow:\n  def __del__(self):\n    while True: print('started')\nSlow()\nwhile True: pass",
    ],
)
def test_a_print_arrives_while_the_cell_runs_and_an_interrupt_ends_it(kernel, endless):
    manager, client = kernel
    request = send(client, endless)
    outputs = outputs_of(client, request)
    next(content for kind, content in outputs if kind == "stream")
    manager.interrupt_kernel()
    assert list(outputs)[-1][1]["ename"] == reply_to(client, request)["ename"] == "interrupted"
    assert execute(client, "1")[1]["status"] == "ok"


def test_a_kernel_without_python_refuses_it_and_still_has_its_library(tmp_path):
    extern = "@extern math.gcd\ndef gcd(a : Int, b : Int) : Int"
    (tmp_path / "sneaky.pel").write_text(extern)
    with real_kernel(tmp_path, PELLUCID_ALLOW_PYTHON="0") as (_, client):
        for code in ("%%python\nopen('touched', 'w')", extern, "import Sneaky"):
            assert execute(client, code)[1]["ename"] == "python-disabled"
        assert result_of(client, "sort([2, 1])") == "[1, 2] : List(Int)"
    assert not (tmp_path / "touched").exists()


def test_a_plain_result_needs_no_view(tmp_path):
    script = """
import pathlib, sys
from pellucid_kernel.runner import Runner
print(Runner(pathlib.Path(), None).run("1 + 2", "cell").result, {"rich", "htpy", "pygments"} & sys.modules.keys())
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "{'text/plain': '3 : Int'} set()\n", done.stderr


def test_python_files_beside_the_notebook_are_the_users_and_not_the_kernels(tmp_path):
    for name in ("random", "json", "lark"):
        (tmp_path / f"{name}.py").write_text("def lucky(): return 7\n")
    (tmp_path / "mine.py").write_text("def lucky(): return 8\n")
    with real_kernel(tmp_path) as (_, client):
        assert result_of(client, "@extern mine.lucky\ndef mine() : Int\nmine()") == "8 : Int"
        assert result_of(client, "@extern random.lucky\ndef lucky() : Int\nlucky()") == "7 : Int"
        assert result_of(client, "@extern random.randint\ndef roll(a : Int, b : Int) : Int\nroll(6, 6)") == "6 : Int"
        assert result_of(client, "%%python\nimport mine, json\nmine.lucky() + json.loads('1')") == "9 : Python int"

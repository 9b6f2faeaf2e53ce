"""Completion, inspection, `is_complete` and history, as the real kernel answers them. `‸` marks the cursor."""

import pytest
from notebook_driver import execute, real_kernel, reply_to, result_of

DECLARED = """
import Data.Nat, open: true
type Answer(t : Type) = count(Int) : Answer(Int) | verdict(Bool) : Answer(Bool)
record Lamp do
  watts : Int
  def warmth(&self) : Int do self.watts * 2 end
end
## The lamp on the desk.
def desk_lamp() : Lamp do %Lamp{watts: 40} end
let lamp = desk_lamp()
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with real_kernel(tmp_path_factory.mktemp("editor")) as (_, client):
        result_of(client, DECLARED)
        yield client


def ask(client, request, marked):
    reply = reply_to(client, request(marked.replace("‸", ""), marked.index("‸")))
    assert reply["status"] == "ok", reply
    return reply


@pytest.mark.parametrize(
    ("marked", "completed"),
    [
        ("desk_l‸", ["desk_lamp"]),
        ("1 + desk_l‸()", ["1 + desk_lamp()"]),
        ("lamp.wa‸", ["lamp.watts", "lamp.warmth"]),
        ("verd‸", ["verdict"]),
        ("import Data.Equ‸", ["import Data.Equal", "import Data.Equal.Chain"]),
        ("def f(quota : Int) : Int do quota‸", ["def f(quota : Int) : Int do quota"]),
        ("def f(quota : Int) : Int do 1 end\nquota‸", []),
        ('("🎉🎉", desk_l‸)', ['("🎉🎉", desk_lamp)']),
        ("\ufeff1\r\n2\r\ndesk_l‸", ["\ufeff1\r\n2\r\ndesk_lamp"]),
        ('"desk_l‸"', []),
        ("%refi‸", ["%refine"]),
        ("%pyth‸", ["%%python"]),
        ("1\n%pyth‸", []),
        ("%type desk_l‸", ["%type desk_lamp"]),
        ("%who\ndesk_l‸", ["%who\ndesk_lamp"]),
        ("%%fails missing-c‸\n1", ["%%fails missing-cases\n1"]),
        ("%help refi‸", ["%help refine"]),
        ("%%python\ndesk_l‸", []),
    ],
)
def test_completion(client, marked, completed):
    reply, code = ask(client, client.complete, marked), marked.replace("‸", "")
    assert [
        code[: reply["cursor_start"]] + each + code[reply["cursor_end"] :] for each in reply["matches"]
    ] == completed


def test_a_completion_has_its_kind_and_signature(client):
    [found] = ask(client, client.complete, "desk_l‸")["metadata"]["_jupyter_types_experimental"]
    assert found["type"] == "function" and "Lamp" in found["signature"]


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        ("desk_‸lamp()", "The lamp on the desk."),
        ('("🎉🎉🎉🎉🎉🎉", lamp‸, 1)', "lamp : Lamp"),
        ("lamp.wat‸ts", "watts : Int"),
        ("def f(a : Answer(t), x : t) : t do case a do count(_) -> x‸; verdict(_) -> x end end", "x : Int"),
        ("def f(a : Answer(t), x : t) : t do case a do count(_) -> x; verdict(_) -> x‸ end end", "x : Bool"),
        ("%ref‸ine f", "%refine"),
        ("%type desk_‸lamp", "The lamp on the desk."),
        ("%%fails missing‸-cases\n1", "no branch"),
    ],
)
def test_inspection(client, marked, shown):
    data = ask(client, client.inspect, marked)["data"]
    assert shown in data["text/plain"] and data["text/html"]


@pytest.mark.parametrize("marked", ["‸", "nonesuch‸", "# lamp‸", "%%python\nlamp‸", "%nonesuch‸"])
def test_there_may_be_nothing_to_inspect(client, marked):
    reply = ask(client, client.inspect, marked)
    assert (reply["found"], reply["data"]) == (False, {})


@pytest.mark.parametrize(("outside", "nearest"), [(-3, 0), (99, 4)])
def test_a_cursor_out_of_range_is_at_the_nearest_end(client, outside, nearest):
    for request in (client.complete, client.inspect):
        reply = reply_to(client, request("lamp", outside))
        assert reply == reply_to(client, request("lamp", nearest)) and reply["status"] == "ok"


def test_asking_about_a_cell_declares_nothing(client):
    for request in (client.complete, client.inspect):
        ask(client, request, "def unrun() : Int do 1 end\nunrun‸()")
    assert execute(client, "unrun()")[1]["ename"] == "unknown-name"


@pytest.mark.parametrize(
    ("code", "status", "indent"),
    [
        ("nonesuch(1)", "complete", None),
        ("def f() : Int do", "incomplete", "  "),
        ("def f(b : Bool) : Int do\n  case b do", "incomplete", "    "),
        ("1 + )", "invalid", None),
        ("%%fails runtime\n1 / 0", "incomplete", ""),
        ("%%fails runtime\n1 / 0\n", "complete", None),
        ("%%python\nif True:", "incomplete", "    "),
    ],
)
def test_whether_a_console_should_ask_for_another_line(client, code, status, indent):
    reply = reply_to(client, client.is_complete(code))
    assert (reply["status"], reply.get("indent")) == (status, indent)


def test_history_has_what_was_run_aloud(client):
    def history(**request):
        return [entry for _, _, entry in reply_to(client, client.history(**request))["history"]]

    first = execute(client, "[1]")[1]["execution_count"]
    execute(client, "2", silent=True)
    execute(client, "1 +")
    execute(client, "[1]")
    assert history(hist_access_type="tail", n=2, output=True) == [["1 +", None], ["[1]", "[1] : List(Int)"]]
    assert history(hist_access_type="range", start=first, stop=first + 2) == ["[1]", "1 +"]
    assert history(hist_access_type="search", pattern="[?]") == ["[1]", "[1]"]
    assert history(hist_access_type="search", pattern="[?]", unique=True) == ["[1]"]

"""`%load_ext pellucid_kernel`, in a real Python kernel."""

import pytest
from notebook_driver import execute, real_kernel, result_of, uncoloured


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    with real_kernel(folder, "python3", IPYTHONDIR=str(folder)) as (_, client):
        result_of(client, "%load_ext pellucid_kernel")
        yield client


def test_a_cell_has_its_outputs_in_order_and_its_result_last(client):
    outputs, _ = execute(client, '%%pellucid\n%dict Div(Float)\nprintln("between")\n6 * 7')
    assert [kind for kind, _ in outputs] == ["display_data", "stream", "execute_result"]
    view, printed, result = (content for _, content in outputs)
    assert "fdiv" in view["data"]["text/html"]
    assert (printed["text"], result["data"]["text/plain"]) == ("between\n", "42 : Int")


def test_python_calls_what_the_cells_declare(client):
    result_of(client, "session = %pellucid")
    result_of(client, "%%pellucid\n%reset\ndef triple(n : Int) : Int do 3 * n end")
    assert result_of(client, "session.triple(14)") == "42"


def test_an_error_points_into_the_cell_and_has_no_python_traceback(client):
    _, reply = execute(client, "%%pellucid\n1\nnonesuch")
    report = uncoloured(reply["traceback"])
    assert report.startswith("error[unknown-name]") and f"cell[{reply['execution_count']}]:3:1" in report
    assert ".py" not in report


@pytest.mark.parametrize("metadata", [{"cellId": "b", "deletedCells": ["a"]}, {"cellId": "a"}])
def test_a_cell_that_is_deleted_or_becomes_python_is_withdrawn(client, metadata):
    result_of(client, "%%pellucid\ndef brief() : Int do 1 end", {"cellId": "a"})
    assert result_of(client, "%%pellucid\nbrief()", {"cellId": "c"}) == "1 : Int"
    result_of(client, "pass", metadata)
    assert "error[unknown-name]" in execute(client, "%%pellucid\nbrief()")[1]["evalue"]


def test_a_program_on_the_magics_own_line_is_refused(client):
    outputs, reply = execute(client, "%pellucid 1 + 1")
    assert reply["status"] == "error" and "takes no argument" in str(outputs)

"""Clients without the extension give their cells in the order that they run, some with ids and deletions."""

import pytest

from kernel.notebook_driver import Notebook, execute, outputs_of, real_kernel, result_of

DOUBLE = "def double(n : Int) : Int do 2 * n end"
NAMED = 'class Named(a : Type) do def name(x : a) : String end\ninstance Named(a) do def name(x) do "any" end end'


@pytest.fixture
def notebook(tmp_path):
    return Notebook(tmp_path)


@pytest.mark.parametrize("cell", ["f", None])
def test_a_cell_that_is_run_again_is_resolved_afresh(notebook, cell):
    notebook.run(NAMED)
    notebook.run("def one() : String do name(1) end", cell)
    notebook.run('instance Named(Int) do def name(x) do "int" end end')
    notebook.run("def one() : String do name(1) end", cell)
    assert notebook.run("one()").result == '"int" : String'


def test_the_original_outlasts_its_copy(notebook):
    notebook.run(DOUBLE, "original")
    notebook.run(DOUBLE, "copy")
    assert notebook.run("double(4)", "use", ["copy"]).result == "8 : Int"
    assert notebook.attempt("double(4)", "use", ["original"]).codes == ["unknown-name"]


def test_an_edited_statement_makes_what_follows_from_it_stale(notebook):
    notebook.run("let price = 10", "a")
    notebook.run("let total = 2 * price", "b")
    notebook.run("let price = 20", "a")
    assert "run cell[2] first" in notebook.attempt("total").error


def test_a_cell_that_stops_checking_takes_its_old_answer_with_it(notebook):
    notebook.run(DOUBLE, "a")
    notebook.attempt("def double(n : Int) : Int do true end", "a")
    assert "correct cell[2]" in notebook.attempt("double(4)").error


@pytest.mark.parametrize("magic", ["%search Show(Coin)", "%instances Show"])
def test_an_instance_that_is_set_aside_is_explained(notebook, magic):
    notebook.run('type Coin = heads\ndef word : String do "coin" end')
    notebook.run("instance Show(Coin) do def show(c) do word end end")
    notebook.run("def word : Int do 1 end")
    ran = notebook.attempt(magic)
    assert "set aside" in ran.shown + ran.error and "`word` changed" in ran.shown + ran.error


def test_the_messages_of_a_real_kernel(tmp_path):
    def tell(kind, **content):
        message = client.session.msg(kind, {"comm_id": "page", **content})
        client.shell_channel.send(message)
        return [content["data"] for _, content in outputs_of(client, message["header"]["msg_id"])]

    with real_kernel(tmp_path) as (_, client):
        # JupyterLab goes on listing a cell that was deleted and brought back.
        result_of(client, DOUBLE, {"cellId": "a", "deletedCells": ["a"]})
        assert result_of(client, "double(4)", {"cellId": "b", "deletedCells": ["a"]}) == "8 : Int"

        texts = {"a": DOUBLE.replace("2", "3"), "b": "let n = double(4)", "c": "n"}
        tell("comm_open", target_name="pellucid.notebook", data={"order": [*texts], "texts": texts})
        assert execute(client, "n", {"cellId": "c"})[1]["ename"] == "stale"
        (answer,) = tell("comm_msg", data={"ask": {"serial": 5, "needs": "c"}})
        assert (answer["serial"], answer["needs"], list(answer["outdated"])) == (5, ["b"], ["c"])
        result_of(client, texts["b"], {"cellId": "b"})
        assert result_of(client, "n", {"cellId": "c"}) == "12 : Int"


@pytest.mark.parametrize("cell", ["f", None])
def test_a_slip_in_a_magic_does_not_lose_the_declarations_beside_it(notebook, cell):
    assert notebook.attempt(f"%nosuch\n{DOUBLE}", cell).codes
    assert notebook.run("double(2)").result == "4 : Int"

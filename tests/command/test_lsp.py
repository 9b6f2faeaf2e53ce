"""`pellucid lsp`, over standard input and output, with the capabilities of real editors."""

import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from pellucid_tiers.lsp.features import LEGEND

pytestmark = pytest.mark.asyncio(loop_scope="module")

SHAPES = "# A flat figure.\ntype Shape = dot | rect(Int, Int)\ndef area(s : Shape) : Int do 0 end\n"
MAIN = 'import Shapes, open: true\r\nprintln("🎉\u2028" ++ show(area(dot)) ++ nope)\r\n'
# Where `area` starts, counted in UTF-16.
AREA = types.Position(1, 22)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project é")
    (folder / "shapes.pel").write_text(SHAPES, encoding="utf-8")
    return folder


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig([str(Path(sys.executable).with_name("pellucid")), "lsp"]),
    scope="module",
    loop_scope="module",
)
async def client(lsp_client: pytest_lsp.LanguageClient, folder):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=folder.as_uri()))
    yield
    await lsp_client.shutdown_session()


async def opened(client, uri, text):
    """Gives the document's identifier once its diagnostics have come. It is the only one open."""
    for other in list(client.diagnostics):
        client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(other)))
        await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    client.diagnostics.clear()
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "pellucid", 1, text)))
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    return types.TextDocumentIdentifier(uri)


def corners(range):
    return (range.start.line, range.start.character, range.end.line, range.end.character)


async def test_diagnostics_are_placed_after_an_emoji_and_follow_edits(client, folder):
    main = await opened(client, (folder / "main.pel").as_uri(), MAIN)
    (found,) = client.diagnostics[main.uri]
    assert (found.code, corners(found.range)) == ("unknown-name", (1, 36, 1, 40))
    change = types.TextDocumentContentChangeWholeDocument(MAIN.replace("nope", "?rest"))
    client.text_document_did_change(
        types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(2, main.uri), [change])
    )
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    assert [each.severity for each in client.diagnostics[main.uri]] == [types.DiagnosticSeverity.Information]


async def test_a_name_is_followed_across_files(client, folder):
    main, shapes = await opened(client, (folder / "main.pel").as_uri(), MAIN), (folder / "shapes.pel").as_uri()
    hover = await client.text_document_hover_async(types.HoverParams(main, AREA))
    assert "def area(s : Shape) : Int" in hover.contents.value and corners(hover.range) == (1, 22, 1, 26)
    place = await client.text_document_definition_async(types.DefinitionParams(main, AREA))
    assert (place.uri, corners(place.range)) == (shapes, (2, 4, 2, 8))
    uses = await client.text_document_references_async(types.ReferenceParams(types.ReferenceContext(False), main, AREA))
    assert [(each.uri, each.range.start) for each in uses] == [(main.uri, AREA)]
    edit = await client.text_document_rename_async(types.RenameParams(main, AREA, "size"))
    assert {uri: [corners(each.range) for each in edits] for uri, edits in edit.changes.items()} == {
        main.uri: [(1, 22, 1, 26)],
        shapes: [(2, 4, 2, 8)],
    }
    with pytest.raises(JsonRpcException, match="not a name"):
        await client.text_document_rename_async(types.RenameParams(main, AREA, "1st"))


async def test_completion_in_a_text_that_has_no_file(client):
    draft = await opened(client, "untitled:Untitled-1", 'record P do name : String end\n("🎉", %P{name: ""}.na')
    found = await client.text_document_completion_async(types.CompletionParams(draft, types.Position(1, 22)))
    assert [(each.label, each.detail, corners(each.text_edit.range)) for each in found.items] == [
        ("name", "String", (1, 20, 1, 22))
    ]


async def test_completion_of_a_name_that_has_to_be_imported(client):
    draft = await opened(client, "untitled:Untitled-2", "vcon")
    found = await client.text_document_completion_async(types.CompletionParams(draft, types.Position(0, 4)))
    assert [each.label for each in found.items if "import Data.Vec" in (each.detail or "")] == ["vcons"]


async def test_symbols(client, folder):
    shapes = await opened(client, (folder / "shapes.pel").as_uri(), SHAPES + "def broken( do")
    found = await client.text_document_document_symbol_async(types.DocumentSymbolParams(shapes))
    assert [(each.name, [child.name for child in each.children]) for each in found][:2] == [
        ("Shape", ["dot", "rect"]),
        ("area", []),
    ]
    assert [each.name for each in await client.workspace_symbol_async(types.WorkspaceSymbolParams("REC"))] == ["rect"]


async def test_semantic_tokens(client, folder):
    main = await opened(client, (folder / "main.pel").as_uri(), 'let s = ("🎉", some(1))\ns # so')
    data = (await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(main))).data

    assert [(*data[at : at + 3], LEGEND.token_types[data[at + 3]]) for at in range(0, len(data), 5)] == [
        *[(0, 0, 3, "keyword"), (0, 4, 1, "variable"), (0, 5, 4, "string"), (0, 6, 4, "enumMember")],
        *[(0, 5, 1, "number"), (1, 0, 1, "variable"), (0, 2, 4, "comment")],
    ]


async def test_actions(client, folder):
    main = await opened(client, (folder / "main.pel").as_uri(), 'def f(b : Bool) : (String, Int) do ("🎉", ?n) end')
    where = types.Range(types.Position(0, 43), types.Position(0, 43))
    found = await client.text_document_code_action_async(
        types.CodeActionParams(main, where, types.CodeActionContext([]))
    )
    (edit,) = next(each for each in found if each.title == "Split on `b`").edit.changes[main.uri]
    assert corners(edit.range) == (0, 42, 0, 44) and edit.new_text.startswith("case b do\n")

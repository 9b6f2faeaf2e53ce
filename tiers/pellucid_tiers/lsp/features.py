"""One function for each request and notice of the protocol."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from pellucid.ide.answers import Edit, Heading
from pellucid.ide.document import Document
from pellucid.ide.outline import outline
from pellucid.ide.project import FILE, CannotRename
from pellucid.source import Source, Span
from pellucid_tiers.lsp.server import Server

server = Server()

_Token, _Symbol, _Item = types.SemanticTokenTypes, types.SymbolKind, types.CompletionItemKind
_KINDS = {
    "variable": (_Token.Variable, _Symbol.Variable, _Item.Variable),
    "parameter": (_Token.Parameter, _Symbol.Variable, _Item.Variable),
    "type variable": (_Token.TypeParameter, _Symbol.TypeParameter, _Item.TypeParameter),
    "field": (_Token.Property, _Symbol.Field, _Item.Field),
    "function": (_Token.Function, _Symbol.Function, _Item.Function),
    "constant": (_Token.Variable, _Symbol.Constant, _Item.Constant),
    "constructor": (_Token.EnumMember, _Symbol.EnumMember, _Item.EnumMember),
    "type": (_Token.Type, _Symbol.Enum, _Item.Enum),
    "record": (_Token.Struct, _Symbol.Struct, _Item.Struct),
    "instance": (_Token.Interface, _Symbol.Object, _Item.Value),
    "module": (_Token.Namespace, _Symbol.Module, _Item.Module),
    **dict.fromkeys(("method", "requirement"), (_Token.Method, _Symbol.Method, _Item.Method)),
    **dict.fromkeys(("class", "constraint", "protocol"), (_Token.Interface, _Symbol.Interface, _Item.Interface)),
    "library": (_Token.Function, _Symbol.Function, _Item.Reference),
    "keyword": (_Token.Keyword, _Symbol.Key, _Item.Keyword),
    "attribute": (_Token.Decorator, _Symbol.Key, _Item.Keyword),
    "hole": (_Token.Macro, _Symbol.Null, _Item.Text),
    "comment": (_Token.Comment, _Symbol.Null, _Item.Text),
    "string": (_Token.String, _Symbol.String, _Item.Text),
    "number": (_Token.Number, _Symbol.Number, _Item.Text),
}
"""The protocol's three names for each kind of thing: as a token, in an outline, and as a completion."""
LEGEND = types.SemanticTokensLegend(list(dict.fromkeys(kinds[0].value for kinds in _KINDS.values())), [])

_AtPosition = (
    types.HoverParams
    | types.CompletionParams
    | types.DefinitionParams
    | types.ReferenceParams
    | types.RenameParams
    | types.PrepareRenameParams
)


def _asked(params: _AtPosition) -> tuple[Document, int]:
    document = server.document(params.text_document)
    return document, server.offset(document.source(FILE), params.position)


def _text_edit(source: Source, edit: Edit) -> types.TextEdit:
    return types.TextEdit(server.range(Span(source, edit.start, edit.end)), edit.text)


@server.feature(types.INITIALIZE)
def _initialize(params: types.InitializeParams) -> None:
    roots = [each.uri for each in params.workspace_folders or ()] or filter(None, [params.root_uri])
    server.project.roots = [server.path(each) for each in roots]


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.edited(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.edited(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.closed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    server.check_soon()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _files_changed(params: types.DidChangeWatchedFilesParams) -> None:
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    document, offset = _asked(params)
    if not (found := document.hover(FILE, offset)):
        return None
    # No line of the code can close a fence that is longer than any in it.
    fence = "`" * (3 + found.code.count("`"))
    text = f"{fence}pellucid\n{found.code}\n{fence}\n\n{found.documentation}".strip()
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), server.range(found.span))


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", "@"]))
def _completion(params: types.CompletionParams) -> types.CompletionList:
    document, offset = _asked(params)
    found = document.completions(FILE, offset)
    items = [
        types.CompletionItem(
            each.text,
            kind=types.CompletionItemKind.Reference if each.kind == "library" else _KINDS[each.kind][2],
            detail=each.signature or None,
            sort_text=f"{rank:04}",
            text_edit=_text_edit(document.source(FILE), Edit(found.start, found.end, each.text)),
            additional_text_edits=[_text_edit(document.source(FILE), Edit(0, 0, f"{each.signature}\n"))]
            if each.kind == "library"
            else None,
        )
        for rank, each in enumerate(found.items)
    ]
    return types.CompletionList(is_incomplete=found.is_cut_short, items=items)


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    document, offset = _asked(params)
    place = document.definition(FILE, offset)
    return server.location(place, params.text_document.uri) if place else None


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    uri, offset = params.text_document.uri, _asked(params)[1]
    places = server.project.references(server.path(uri), offset, with_definition=params.context.include_declaration)
    return [server.location(each, uri) for each in places]


@server.feature(types.TEXT_DOCUMENT_RENAME)
def _rename(params: types.RenameParams) -> types.WorkspaceEdit:
    try:
        places = server.project.rename(server.path(params.text_document.uri), _asked(params)[1], params.new_name)
    except CannotRename as refusal:
        raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed) from None
    changes: dict[str, list[types.TextEdit]] = {}
    for location in (server.location(each, params.text_document.uri) for each in places):
        changes.setdefault(location.uri, []).append(types.TextEdit(location.range, params.new_name))
    return types.WorkspaceEdit(changes)


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    def symbol(heading: Heading) -> types.DocumentSymbol:
        whole, name, members = server.range(heading.whole), server.range(heading.span), heading.members
        return types.DocumentSymbol(
            heading.name, _KINDS[heading.kind][1], whole, name, children=[*map(symbol, members)]
        )

    return [symbol(each) for each in outline(server.document(params.text_document).source(FILE))]


@server.feature(types.WORKSPACE_SYMBOL)
def _symbols_anywhere(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    return [
        types.SymbolInformation(
            location=types.Location(server.uri(path), server.range(each.span)),
            name=each.name,
            kind=_KINDS[each.kind][1],
        )
        for path, source in server.project.sources().items()
        for heading in outline(source)
        for each in (heading, *heading.members)
        if params.query.lower() in each.name.lower()
    ]


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
def _semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens:
    data, last = list[int](), types.Position(0, 0)
    for span, kind in server.document(params.text_document).colours(FILE):
        at = server.position(span.source, span.start)
        column = at.character - last.character if at.line == last.line else at.character
        data += [at.line - last.line, column, server.width(span.text), LEGEND.token_types.index(_KINDS[kind][0]), 0]
        last = at
    return types.SemanticTokens(data)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def _actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    document, uri = server.document(params.text_document), params.text_document.uri
    source = document.source(FILE)
    return [
        types.CodeAction(
            each.title,
            types.CodeActionKind.QuickFix,
            edit=types.WorkspaceEdit({uri: [_text_edit(source, edit) for edit in each.edits]}),
        )
        for each in document.actions(
            FILE, server.offset(source, params.range.start), server.offset(source, params.range.end)
        )
    ]

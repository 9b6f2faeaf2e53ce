/** Notebooks and `.pel` files, as subjects for an assistant. */

import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { CodeEditor } from "@jupyterlab/codeeditor";
import type { DocumentRegistry, IDocumentWidget } from "@jupyterlab/docregistry";
import type { INotebookModel, INotebookTracker } from "@jupyterlab/notebook";

import { snapshotOf } from "../notebook/snapshot";
import type { Subject } from "./assistant";
import { type Definition, toPosition } from "./checker";

type FileWidget = IDocumentWidget & { content: { editor?: CodeEditor.IEditor } };

const WHOLE_FILE = "file";

export function notebookSubject(
  app: JupyterFrontEnd,
  tracker: INotebookTracker,
  context: DocumentRegistry.IContext<INotebookModel>,
): Subject {
  return {
    path: () => context.localPath,
    cells() {
      const { texts, counts } = snapshotOf(context.model);
      return [...texts].map(([id, text]) => ({ id, text, count: counts.get(id) ?? null }));
    },
    idOf: (model) => [...context.model.cells].find((cell) => cell === model)?.id ?? null,
    async reveal(definition) {
      if (definition.kind === "file") return openFile(app, definition);
      const view = tracker.currentWidget?.content;
      const cell = view?.widgets.find(({ model }) => model.id === definition.cell);
      if (!view || !cell) return;
      view.activeCellIndex = view.widgets.indexOf(cell);
      await view.scrollToCell(cell, "center");
      await cell.ready;
      if (cell.editor) putCursor(cell.editor, definition.offset);
    },
  };
}

export function fileSubject(app: JupyterFrontEnd, context: DocumentRegistry.Context): Subject {
  return {
    path: () => context.localPath,
    cells: () => [{ id: WHOLE_FILE, text: context.model.toString(), count: null }],
    idOf: (model) => (model === context.model ? WHOLE_FILE : null),
    async reveal(definition) {
      if (definition.kind === "file") return openFile(app, definition);
      const editor = (app.shell.currentWidget as FileWidget | null)?.content.editor;
      if (editor) putCursor(editor, definition.offset);
    },
  };
}

async function openFile(app: JupyterFrontEnd, { path, offset }: Extract<Definition, { kind: "file" }>): Promise<void> {
  // Notebook 7 opens it in another tab of the browser, and gives no widget.
  const widget: FileWidget | undefined = await app.commands.execute("docmanager:open", { path });
  await widget?.revealed;
  if (widget?.content.editor) putCursor(widget.content.editor, offset);
}

function putCursor(editor: CodeEditor.IEditor, offset: number): void {
  const position = editor.getPositionAt(toPosition(editor.model.sharedModel.getSource(), offset));
  if (position) editor.setCursorPosition(position);
  editor.focus();
}

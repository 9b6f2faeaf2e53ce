/** Gives each notebook and file an assistant, and each editor the way to its own. */

import { EditorView } from "@codemirror/view";
import type { JupyterFrontEnd } from "@jupyterlab/application";
import { EditorExtensionRegistry, type IEditorExtensionRegistry } from "@jupyterlab/codemirror";
import type { DocumentRegistry } from "@jupyterlab/docregistry";
import type { INotebookModel, INotebookTracker } from "@jupyterlab/notebook";
import { DisposableDelegate } from "@lumino/disposable";

import { Assistant, type Seat, type Subject, seatFinder } from "./assistant";
import type { Checker } from "./checker";
import { definitionOnClick, GO_TO_DEFINITION_LABEL, goToDefinition } from "./definitions";
import { hover } from "./hover";
import { panel } from "./panel";
import { fileSubject, notebookSubject } from "./subjects";
import { underlines } from "./underlines";

const EDITOR = ".cm-content[data-language='pellucid']";
const GO_TO_DEFINITION = "pellucid:go-to-definition";

/** These come with the editor mode, so editors of other languages are left alone. */
export const assistance = [underlines, hover, panel, definitionOnClick];

export function assist(
  app: JupyterFrontEnd,
  editors: IEditorExtensionRegistry,
  notebooks: INotebookTracker,
  checker: Checker,
): void {
  const assistants = new Map<DocumentRegistry.Context, Assistant>();

  const adopt = (context: DocumentRegistry.Context, subject: Subject) => {
    if (!assistants.has(context)) {
      const assistant = new Assistant(subject, checker);
      assistants.set(context, assistant);
      context.model.contentChanged.connect(() => assistant.changed());
      context.disposed.connect(() => assistants.delete(context));
    }
    return new DisposableDelegate(() => {});
  };
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew: (_, context) =>
      adopt(context, notebookSubject(app, notebooks, context as DocumentRegistry.IContext<INotebookModel>)),
  });
  app.docRegistry.addWidgetExtension("Editor", {
    createNew: (_, context) => adopt(context, fileSubject(app, context)),
  });
  app.serviceManager.contents.fileChanged.connect((_, { oldValue, newValue }) => {
    const isModule = [oldValue, newValue].some((file) => file?.path?.endsWith(".pel"));
    if (isModule) for (const assistant of assistants.values()) assistant.changed();
  });

  const seatFor = (model: object): Seat | null => {
    for (const assistant of assistants.values()) {
      const cell = assistant.subject.idOf(model);
      if (cell !== null) return { assistant, cell };
    }
    return null;
  };
  editors.addExtension({
    name: "pellucid:seat",
    factory: ({ model }) => EditorExtensionRegistry.createImmutableExtension(seatFinder.of(() => seatFor(model))),
  });
  addCommand(app);
}

function addCommand({ commands }: JupyterFrontEnd): void {
  commands.addCommand(GO_TO_DEFINITION, {
    label: GO_TO_DEFINITION_LABEL,
    execute: () => {
      const node = document.activeElement?.closest<HTMLElement>(EDITOR);
      const view = node && EditorView.findFromDOM(node);
      return view && goToDefinition(view, view.state.selection.main.head);
    },
  });
  commands.addKeyBinding({ command: GO_TO_DEFINITION, keys: ["F12"], selector: EDITOR });
}

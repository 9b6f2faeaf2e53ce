/** From a name to where it is defined. */

import { EditorView } from "@codemirror/view";

import { element } from "../elements";
import { ask, seatOf } from "./assistant";
import { pinInPanel } from "./panel";

export const GO_TO_DEFINITION_LABEL = "Go to definition";

/** The library's files are outside what Jupyter can open, so a definition there is shown under the code. */
export async function goToDefinition(view: EditorView, position: number): Promise<void> {
  const definition = await ask(view, "definition", position);
  if (definition?.kind === "library") {
    pinInPanel(view, [element("b", "", definition.name), element("pre", "", definition.excerpt)]);
  } else if (definition) {
    await seatOf(view)?.assistant.subject.reveal(definition);
  }
}

export const definitionOnClick = EditorView.domEventHandlers({
  mousedown(event, view) {
    const isCommand = navigator.platform.startsWith("Mac") ? event.metaKey : event.ctrlKey;
    const position = isCommand && event.button === 0 ? view.posAtCoords(event) : null;
    if (position === null || !view.state.wordAt(position)) return false;
    void goToDefinition(view, position);
    return true;
  },
});

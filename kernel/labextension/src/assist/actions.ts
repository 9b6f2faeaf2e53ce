/** A button for each edit that the checker offers. */

import type { EditorView } from "@codemirror/view";

import { button, element } from "../elements";
import { type Action, toPosition } from "./checker";

const HOLE = /(?<![\p{L}\p{N}_)\]}?"])\?[\p{L}_]/u;

/** The buttons are for the text as it is now, and do nothing once that has changed. */
export function actionButtons(view: EditorView, actions: Action[], ...more: HTMLElement[]): HTMLElement[] {
  const { doc } = view.state;
  const buttons = actions.map((action) => button(action.title, () => view.state.doc === doc && apply(view, action)));
  if (buttons.length + more.length === 0) return [];
  const row = element("div", "pellucid-actions", ...buttons, ...more);
  // The editor keeps the focus, or the notebook would leave edit mode.
  row.addEventListener("mousedown", (event) => event.preventDefault());
  return [row];
}

/** The cursor goes to the first new hole, so that the next goal shows at once. */
function apply(view: EditorView, { edits }: Action): void {
  const before = view.state.doc.toString();
  const changes = view.state.changes(
    edits.map(({ start, end, text }) => ({
      from: toPosition(before, start),
      to: toPosition(before, end),
      insert: text,
    })),
  );
  const holes: number[] = [];
  changes.iterChanges((_from, _to, from, _end, inserted) => {
    const at = inserted.toString().search(HOLE);
    if (at >= 0) holes.push(from + at + 1);
  });
  const anchor = holes[0] ?? changes.mapPos(view.state.selection.main.head, 1);
  view.dispatch({ changes, selection: { anchor }, userEvent: "input.pellucid" });
  view.focus();
}

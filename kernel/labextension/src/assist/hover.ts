/** What the pointer rests on: its mistakes and their cures, or its type. */

import { type EditorView, hoverTooltip, type Tooltip, tooltips } from "@codemirror/view";

import { button, element, prose } from "../elements";
import { actionButtons } from "./actions";
import { ask } from "./assistant";
import { toPosition } from "./checker";
import { GO_TO_DEFINITION_LABEL, goToDefinition } from "./definitions";
import { problemsAt } from "./underlines";

async function describe(view: EditorView, pointer: number, side: -1 | 1): Promise<Tooltip | null> {
  const position = side < 0 ? Math.max(pointer - 1, 0) : pointer;
  const problems = problemsAt(view.state, position);
  const hasMistake = problems.some(({ problem }) => problem.severity !== "hole");
  const [about, cursor] = await Promise.all([
    ask(view, "hover", position),
    hasMistake ? ask(view, "cursor", position) : null,
  ]);
  // The panel says all there is about the hole with the cursor, and a tooltip would cover its buttons.
  const { head } = view.state.selection.main;
  const holes = problems.filter(({ problem }) => problem.severity === "hole");
  if (view.hasFocus && holes.some(({ from, to }) => from <= head && head <= to)) return null;
  const parts = problems.map(({ problem }) =>
    element("div", `pellucid-problem pellucid-problem-${problem.severity}`, ...prose(problem.message)),
  );
  const ranges = problems.map(({ from, to }) => ({ from, to }));
  if (about?.meaning) {
    const { start, end, code, documentation } = about.meaning;
    const text = view.state.doc.toString();
    ranges.push({ from: toPosition(text, start), to: toPosition(text, end) });
    parts.push(element("pre", "", code), ...(documentation ? [element("div", "", ...prose(documentation))] : []));
  }
  if (parts.length === 0) return null;
  const link = about?.hasDefinition ? [button(GO_TO_DEFINITION_LABEL, () => void goToDefinition(view, position))] : [];
  const dom = element("div", "pellucid-hover", ...parts, ...actionButtons(view, cursor?.actions ?? [], ...link));
  // It holds only where all its parts do, and only on this word, since the next may be an expression of its own.
  ranges.push(view.state.wordAt(position) ?? { from: position, to: position + 1 });
  const pos = Math.min(position, Math.max(...ranges.map(({ from }) => from)));
  const end = Math.max(position, Math.min(...ranges.map(({ to }) => to)));
  // Below, it would cover the panel.
  return { pos, end, above: true, create: () => ({ dom }) };
}

// A cell clips whatever reaches out of it.
export const hover = [hoverTooltip(describe, { hideOnChange: true }), tooltips({ parent: document.body })];

/** The panel under the code: the goal and scope of the hole with the cursor, and the edits on offer there. */

import { Prec, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, keymap, showPanel, ViewPlugin, type ViewUpdate } from "@codemirror/view";

import { element, prose } from "../elements";
import { actionButtons } from "./actions";
import { ask } from "./assistant";
import type { Goal } from "./checker";
import { problemsAt, setProblems } from "./underlines";

const CHOSEN = "pellucid-chosen";
const PAUSE_MS = 100;
/** Long enough for a click elsewhere to land before the page moves. */
const MS_BEFORE_CLOSING = 250;

const setContent = StateEffect.define<HTMLElement | null>();

const field = StateField.define<HTMLElement | null>({
  create: () => null,
  update: (content, { effects }) => effects.reduce((kept, each) => (each.is(setContent) ? each.value : kept), content),
  provide: (content) => showPanel.from(content, (dom) => dom && (() => ({ dom }))),
});

const pin = StateEffect.define();

const pinned = StateField.define<boolean>({
  create: () => false,
  update: (was, { effects, selection, docChanged }) =>
    effects.some((each) => each.is(pin)) || (was && !selection && !docChanged),
});

/** What the user asked for stays until the cursor moves or leaves, whatever answers arrive meanwhile. */
export function pinInPanel(view: EditorView, parts: HTMLElement[]): void {
  view.dispatch({ effects: pin.of(null) });
  showInPanel(view, parts);
}

function showInPanel(view: EditorView, parts: HTMLElement[]): void {
  if (parts.length === 0 && !view.state.field(field)) return;
  view.dispatch({ effects: setContent.of(parts.length > 0 ? element("div", "pellucid-panel", ...parts) : null) });
}

class CursorFollower {
  private timer = 0;

  constructor(private readonly view: EditorView) {
    view.dom.addEventListener("focusout", this.onLeaving);
  }

  update({ selectionSet, docChanged, focusChanged, transactions }: ViewUpdate): void {
    const wasChecked = transactions.some(({ effects }) => effects.some((each) => each.is(setProblems)));
    // After an edit the underlines come first, and say whether there is anything to ask.
    const hasMoved = (selectionSet || focusChanged) && !docChanged;
    if (this.view.hasFocus && (wasChecked || hasMoved)) this.followAfter(PAUSE_MS);
  }

  destroy(): void {
    clearTimeout(this.timer);
    this.view.dom.removeEventListener("focusout", this.onLeaving);
  }

  private readonly onLeaving = () => this.followAfter(MS_BEFORE_CLOSING);

  private followAfter(pause: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.follow(), pause);
  }

  private async follow(): Promise<void> {
    const { view, timer } = this;
    const { head } = view.state.selection.main;
    const problems = view.hasFocus ? problemsAt(view.state, head) : [];
    const answer = problems.length > 0 ? await ask(view, "cursor", head) : null;
    if (timer !== this.timer || (view.hasFocus && view.state.field(pinned))) return;
    if (!answer?.goal && !answer?.actions.length) return showInPanel(view, []);
    const headlines = problems.map(({ problem }) => element("div", "", ...prose(problem.message.split("\n")[0] ?? "")));
    showInPanel(view, [...(answer.goal ? goalLines(answer.goal) : headlines), ...actionButtons(view, answer.actions)]);
  }
}

function goalLines({ name, type, reduced, scope }: Goal): HTMLElement[] {
  const goal = element("pre", "pellucid-goal", `${name} : ${type}`, reduced ? `\n  = ${reduced}` : "");
  return scope.length > 0 ? [element("pre", "pellucid-scope", scope.join("\n")), goal] : [goal];
}

/** A notebook takes the focus back from a button in an editor, so the keyboard chooses one from where it is. */
function chooseNext({ state }: EditorView): boolean {
  const buttons = [...(state.field(field)?.querySelectorAll("button") ?? [])];
  const at = buttons.findIndex((each) => each.classList.contains(CHOSEN));
  buttons[at]?.classList.remove(CHOSEN);
  buttons[at + 1]?.classList.add(CHOSEN);
  return buttons.length > 0;
}

function pressChosen({ state }: EditorView): boolean {
  const chosen = state.field(field)?.querySelector<HTMLElement>(`.${CHOSEN}`);
  chosen?.classList.remove(CHOSEN);
  chosen?.click();
  return Boolean(chosen);
}

const keys = keymap.of([
  { key: "Mod-.", run: chooseNext },
  { key: "Enter", run: pressChosen },
]);

export const panel = [field, pinned, ViewPlugin.fromClass(CursorFollower), Prec.highest(keys)];

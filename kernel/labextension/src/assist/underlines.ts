/** Mistakes and holes, underlined in each editor that is in sight. */

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";

import { type Assistant, ask, seatOf, type Watcher } from "./assistant";
import { type Problem, toPosition } from "./checker";

export const setProblems = StateEffect.define<Problem[]>();

const field = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const problems = effects.find((effect) => effect.is(setProblems))?.value as Problem[] | undefined;
    return problems ? marksFor(problems, newDoc.toString()) : marks.map(changes);
  },
  provide: (marks) => EditorView.decorations.from(marks),
});

function marksFor(problems: Problem[], text: string): DecorationSet {
  const marks = problems.flatMap((problem) => {
    let [from, to] = [toPosition(text, problem.start), toPosition(text, problem.end)];
    // Something that is missing has no text, so the word before it takes the line.
    if (text.slice(from, to).trim() === "") {
      to = text.slice(0, from).trimEnd().length;
      from = Math.max(text.lastIndexOf(" ", to - 1), text.lastIndexOf("\n", to - 1)) + 1;
    }
    const mark = Decoration.mark({ class: `pellucid-underline pellucid-underline-${problem.severity}`, problem });
    return from < to ? [mark.range(from, to)] : [];
  });
  return Decoration.set(marks, true);
}

export function problemsAt(state: EditorState, position: number): { problem: Problem; from: number; to: number }[] {
  const found: ReturnType<typeof problemsAt> = [];
  state.field(field).between(position, position, (from, to, { spec }) => {
    found.push({ problem: spec.problem, from, to });
  });
  return found;
}

class Underliner implements Watcher {
  private assistant: Assistant | undefined;
  private readonly observer = new IntersectionObserver((entries) => {
    this.assistant?.unwatch(this);
    this.assistant = entries.at(-1)?.isIntersecting ? seatOf(this.view)?.assistant : undefined;
    this.assistant?.watch(this);
  });

  constructor(readonly view: EditorView) {
    this.observer.observe(view.dom);
  }

  async refresh(): Promise<void> {
    const { doc } = this.view.state;
    const problems = await ask(this.view, "problems");
    if (this.view.state.doc === doc) this.view.dispatch({ effects: setProblems.of(problems ?? []) });
  }

  destroy(): void {
    this.observer.disconnect();
    this.assistant?.unwatch(this);
  }
}

export const underlines = [field, ViewPlugin.fromClass(Underliner)];

/** One open notebook or file, as the checker sees it, and the editors that show its parts. */

import { Facet } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

import { type Answers, type Checker, type Definition, type Question, toOffset } from "./checker";

const PAUSE_MS = 300;

/** A notebook or a file. */
export interface Subject {
  path(): string;
  cells(): Question["cells"];
  /** The id of the cell that has this model, if it is one of these. */
  idOf(model: object): string | null;
  reveal(definition: Exclude<Definition, { kind: "library" }>): Promise<void>;
}

/** Every editor can find its assistant. It looks when it needs one, since it may be older than that. */
export const seatFinder = Facet.define<() => Seat | null>();

export interface Seat {
  assistant: Assistant;
  cell: string;
}

export function seatOf(view: EditorView): Seat | null {
  return view.state.facet(seatFinder)[0]?.() ?? null;
}

/** Null if there is no answer, or if the editor's text has changed since the question. */
export async function ask<Kind extends keyof Answers>(
  view: EditorView,
  kind: Kind,
  position = 0,
): Promise<Answers[Kind] | null> {
  const seat = seatOf(view);
  if (!seat) return null;
  const { doc } = view.state;
  const answer = await seat.assistant.ask(kind, seat.cell, toOffset(doc.toString(), position));
  return view.state.doc === doc ? (answer as Answers[Kind] | null) : null;
}

/** An editor that is in sight, and wants to hear when the text has settled. */
export interface Watcher {
  readonly view: EditorView;
  refresh(): Promise<void>;
}

export class Assistant {
  private readonly watchers = new Set<Watcher>();
  private readonly behind = new Set<Watcher>();
  private isRefreshing = false;
  private timer = 0;

  constructor(
    readonly subject: Subject,
    private readonly checker: Checker,
  ) {}

  ask(kind: keyof Answers, cell: string, offset: number): Promise<unknown> {
    return this.checker({ ask: kind, path: this.subject.path(), cells: this.subject.cells(), cell, offset });
  }

  watch(watcher: Watcher): void {
    this.watchers.add(watcher);
    this.changed();
  }

  unwatch(watcher: Watcher): void {
    this.watchers.delete(watcher);
    this.behind.delete(watcher);
  }

  changed(): void {
    this.behind.clear();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), PAUSE_MS);
  }

  /** One cell at a time, and the one with the cursor first, so that typing never waits behind the rest. */
  private async refresh(): Promise<void> {
    for (const watcher of this.watchers) this.behind.add(watcher);
    if (this.isRefreshing) return;
    this.isRefreshing = true;
    try {
      for (let next = this.mostUrgent(); next; next = this.mostUrgent()) {
        this.behind.delete(next);
        await next.refresh();
      }
    } finally {
      this.isRefreshing = false;
    }
  }

  private mostUrgent(): Watcher | undefined {
    const waiting = [...this.behind];
    return waiting.find(({ view }) => view.hasFocus) ?? waiting[0];
  }
}

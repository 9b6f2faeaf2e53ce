/** The mark between a cell and its output, when that is out of date. It is on the page alone, and is never saved. */

import type { Cell } from "@jupyterlab/cells";
import { type PanelLayout, Widget } from "@lumino/widgets";

export const RUN_NEEDS_LABEL = "Run what this cell needs";

const OUTDATED_CLASS = "pellucid-outdated";

class Mark extends Widget {
  private readonly words = document.createElement("span");
  private reason = "";

  constructor(runNeeds: () => void) {
    super();
    const button = document.createElement("button");
    button.textContent = RUN_NEEDS_LABEL;
    button.addEventListener("click", runNeeds);
    // Enter would otherwise be the notebook's shortcut for editing the cell.
    button.dataset.lmSuppressShortcuts = "true";
    this.addClass("pellucid-mark");
    this.node.append(this.words, button);
  }

  explain(reason: string): void {
    if (reason === this.reason) return;
    this.reason = reason;
    const parts = reason.split("`").map((text, index) => (index % 2 === 1 ? element("code", text) : text));
    this.words.replaceChildren(element("b", "Out of date: "), ...parts);
  }
}

const marks = new WeakMap<Cell, Mark>();

/** Gives the cell a mark with this reason, or takes its mark away. */
export function mark(cell: Cell, reason: string | undefined, runNeeds: () => void): void {
  cell.toggleClass(OUTDATED_CLASS, reason !== undefined);
  if (reason === undefined) {
    marks.get(cell)?.dispose();
    marks.delete(cell);
  } else {
    (marks.get(cell) ?? addMark(cell, runNeeds)).explain(reason);
  }
}

function addMark(cell: Cell, runNeeds: () => void): Mark {
  const added = new Mark(runNeeds);
  marks.set(cell, added);
  // A cell that has never been in sight has no parts yet.
  void cell.ready.then(() => {
    if (added.isDisposed || cell.isDisposed) return;
    const layout = cell.layout as PanelLayout;
    layout.insertWidget(layout.widgets.findIndex((part) => part.hasClass("jp-Cell-inputWrapper")) + 1, added);
  });
  return added;
}

function element(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

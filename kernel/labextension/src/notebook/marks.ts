/** The mark between a cell and its output, when that is out of date. It is on the page alone, and is never saved. */

import type { Cell } from "@jupyterlab/cells";
import { type PanelLayout, Widget } from "@lumino/widgets";

import { button, element, prose } from "../elements";

export const RUN_NEEDS_LABEL = "Run what this cell needs";

const OUTDATED_CLASS = "pellucid-outdated";

class Mark extends Widget {
  private readonly words = document.createElement("span");
  private reason = "";

  constructor(runNeeds: () => void) {
    super();
    this.addClass("pellucid-mark");
    this.node.append(this.words, button(RUN_NEEDS_LABEL, runNeeds));
  }

  explain(reason: string): void {
    if (reason === this.reason) return;
    this.reason = reason;
    this.words.replaceChildren(element("b", "", "Out of date: "), ...prose(reason));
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

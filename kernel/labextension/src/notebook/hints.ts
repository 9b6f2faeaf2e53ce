/** A lesson's hints are `<details>` in a Markdown cell, whose source holds the solution. */

import type { NotebookPanel } from "@jupyterlab/notebook";

/** A double click on a hint opens the hint. It would otherwise open it, close it, and show the cell's source. */
export function guardHints(panel: NotebookPanel): void {
  const isOn = (selector: string, { target }: MouseEvent) =>
    panel.model?.defaultKernelLanguage === "pellucid" && target instanceof Element && target.closest(selector);
  const onClick = (event: MouseEvent) => {
    if (event.detail > 1 && isOn(".jp-MarkdownOutput summary", event)) event.preventDefault();
  };
  const onDoubleClick = (event: MouseEvent) => {
    if (isOn(".jp-MarkdownOutput details", event)) event.stopPropagation();
  };
  panel.node.addEventListener("click", onClick, { capture: true });
  panel.node.addEventListener("dblclick", onDoubleClick, { capture: true });
}

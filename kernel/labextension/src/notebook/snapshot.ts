/** What the kernel is told of a notebook. */

import type { ICodeCellModel } from "@jupyterlab/cells";
import type { INotebookModel } from "@jupyterlab/notebook";
import { JSONExt, type JSONObject, type JSONValue } from "@lumino/coreutils";

export interface Snapshot {
  /** The ids of the code cells, from the top. */
  order: string[];
  texts: Map<string, string>;
  /** The numbers in the cells' prompts. */
  counts: Map<string, number | null>;
  /** The `pellucid` entry of the notebook's metadata, which names its lesson. */
  about: JSONValue;
}

export function snapshotOf(notebook: INotebookModel): Snapshot {
  const cells = [...notebook.cells].filter((cell): cell is ICodeCellModel => cell.type === "code");
  return {
    order: cells.map((cell) => cell.id),
    texts: new Map(cells.map((cell) => [cell.id, cell.sharedModel.getSource()])),
    counts: new Map(cells.map((cell) => [cell.id, cell.executionCount])),
    about: notebook.getMetadata("pellucid") ?? null,
  };
}

/** What a kernel that knows `before`, or nothing, lacks to know `now`. */
export function changes(before: Snapshot | null, now: Snapshot): JSONObject {
  const found: JSONObject = {};
  for (const key of ["order", "about"] as const) {
    if (!before || !JSONExt.deepEqual(before[key], now[key])) found[key] = now[key];
  }
  for (const key of ["texts", "counts"] as const) {
    const changed = [...now[key]].filter(([id, value]) => before?.[key].get(id) !== value);
    if (!before || changed.length > 0) found[key] = Object.fromEntries(changed);
  }
  return found;
}

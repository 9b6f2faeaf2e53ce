/** An open notebook, with each view of it, through every kernel that it is given. */

import type { ISessionContext } from "@jupyterlab/apputils";
import type { Cell } from "@jupyterlab/cells";
import type { DocumentRegistry } from "@jupyterlab/docregistry";
import { type INotebookModel, type Notebook, NotebookActions } from "@jupyterlab/notebook";

import { KernelLink } from "./link";
import { mark } from "./marks";

export class NotebookDocument {
  private link: KernelLink | null = null;
  private readonly views = new Set<Notebook>();
  private focused: Notebook | null = null;

  constructor(private readonly context: DocumentRegistry.IContext<INotebookModel>) {
    context.sessionContext.kernelChanged.connect(() => this.relink());
    context.disposed.connect(() => this.link?.dispose());
    this.relink();
  }

  get isLinked(): boolean {
    return this.link !== null;
  }

  addView(view: Notebook): void {
    this.views.add(view);
    this.focused = view;
    view.node.addEventListener("focusin", () => {
      this.focused = view;
    });
    view.disposed.connect(() => this.views.delete(view));
    // Moving a cell, or undoing its deletion, makes a new widget for it.
    view.modelContentChanged.connect(() => this.showMarks());
    this.showMarks();
  }

  async runNeeds(view: Notebook, cell: Cell): Promise<void> {
    const { id } = cell.model;
    const needs = await this.link?.needsOf(id);
    if (!needs || view.isDisposed) return;
    const wanted = new Set([...needs, id]);
    const cells = view.widgets.filter((each) => wanted.has(each.model.id));
    await NotebookActions.runCells(view, cells, this.context.sessionContext);
  }

  private relink(): void {
    const kernel = pellucidKernelOf(this.context.sessionContext);
    if (kernel === this.link?.kernel) return;
    this.link?.dispose();
    this.link = kernel && new KernelLink(kernel, this.context.model, () => this.activeCell());
    this.link?.outdatedChanged.connect(() => this.showMarks());
    this.showMarks();
  }

  private activeCell(): string | null {
    const cell = this.focused?.activeCell?.model;
    return cell?.type === "code" ? cell.id : null;
  }

  private showMarks(): void {
    for (const view of this.views) {
      for (const cell of view.widgets) {
        const reason = cell.model?.type === "code" ? this.link?.outdated.get(cell.model.id) : undefined;
        mark(cell, reason, () => void this.runNeeds(view, cell));
      }
    }
  }
}

/** Goes by the kernelspec, since a run can be queued before the kernel has said what it is. */
function pellucidKernelOf({ session, specsManager }: ISessionContext) {
  const kernel = session?.kernel;
  return kernel && specsManager.specs?.kernelspecs[kernel.name]?.language === "pellucid" ? kernel : null;
}

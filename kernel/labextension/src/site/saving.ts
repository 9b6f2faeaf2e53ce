/** On a site, closing the tab is how a lesson ends, so work is saved as it is done. */

import type { DocumentRegistry } from "@jupyterlab/docregistry";

const PAUSE_MS = 300;
/** A notebook's metadata gets these when its kernel starts. */
const FROM_THE_KERNEL = new Set(["kernelspec", "language_info"]);

const watched = new WeakSet<DocumentRegistry.Context>();

/** A file that was only opened is not saved, so the next release of the site can replace it. */
export async function saveAsItChanges(context: DocumentRegistry.Context): Promise<void> {
  if (watched.has(context)) return;
  watched.add(context);
  await context.ready;
  const { model } = context;
  let untouched: string | null = workIn(model);
  context.saveState.connect(() => {
    untouched = null;
  });

  const save = async () => {
    if (context.isDisposed || !model.dirty) return;
    if (untouched !== null && untouched === workIn(model)) model.dirty = false;
    else await context.save();
  };
  let saving = Promise.resolve();
  let timer = 0;
  model.contentChanged.connect(() => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      // One at a time, or the second would take the first for a change by someone else. A failure shows its own dialog.
      saving = saving.then(save).catch(() => {});
    }, PAUSE_MS);
  });
}

function workIn(model: DocumentRegistry.IModel): string {
  if (!("cells" in model)) return model.toString();
  return JSON.stringify(model.toJSON(), (key, value) => (FROM_THE_KERNEL.has(key) ? undefined : value));
}

/** On a site, closing the tab is how a lesson ends, so work is saved as it is done. */

import type { DocumentRegistry } from "@jupyterlab/docregistry";

const PAUSE_MS = 300;

const watched = new WeakSet<DocumentRegistry.Context>();

/** A file that was only opened is not saved, so the next release of the site can replace it. */
export async function saveAsItChanges(context: DocumentRegistry.Context): Promise<void> {
  if (watched.has(context)) return;
  watched.add(context);
  await context.ready;
  let saving: Promise<unknown> = Promise.resolve();
  let timer = 0;
  const save = () => {
    // One at a time, or the second would take the first for a change by someone else. A failure shows its own dialog.
    saving = saving
      .then(() => (!context.isDisposed && context.model.dirty ? context.save() : undefined))
      .catch(() => {});
  };
  context.model.contentChanged.connect(() => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
}

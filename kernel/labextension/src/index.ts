/** The plugins that JupyterLab and Notebook load. */

import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { IEditorExtensionRegistry, IEditorLanguageRegistry } from "@jupyterlab/codemirror";
import { PageConfig } from "@jupyterlab/coreutils";
import { INotebookTracker, type NotebookPanel } from "@jupyterlab/notebook";
import { LabIcon } from "@jupyterlab/ui-components";

import logo from "../../pellucid_kernel/logos/logo-svg.svg";
import { serverChecker } from "./assist/checker";
import { assist, assistance } from "./assist/plugin";
import { pellucid } from "./language/mode";
import { NotebookDocument } from "./notebook/document";
import { guardHints } from "./notebook/hints";
import { RUN_NEEDS_LABEL } from "./notebook/marks";
import { pictures } from "./stepper/plugin";

const MIME_TYPE = "text/x-pellucid";
// The lessons mark a fence `text pellucid`, which other renderers take for plain text.
const ALIASES = ["pel", "text pellucid"];
const RUN_NEEDS = "pellucid:run-needs";

const language: JupyterFrontEndPlugin<void> = {
  id: "pellucid-jupyterlab:language",
  description: "The editor mode for Pellucid, in cells, .pel files and Markdown fences.",
  autoStart: true,
  requires: [IEditorLanguageRegistry],
  activate(app, languages: IEditorLanguageRegistry) {
    const names = { name: "pellucid", displayName: "Pellucid" };
    const support = pellucid(assistance);
    languages.addLanguage({ ...names, alias: ALIASES, mime: MIME_TYPE, extensions: ["pel"], support });
    const icon = new LabIcon({ name: "pellucid:logo", svgstr: logo });
    app.docRegistry.addFileType({ ...names, mimeTypes: [MIME_TYPE], extensions: [".pel"], icon });
  },
};

const notebooks: JupyterFrontEndPlugin<void> = {
  id: "pellucid-jupyterlab:notebooks",
  description: "Tells a Pellucid kernel of its notebook's cells, and marks the outputs that are out of date.",
  autoStart: true,
  requires: [INotebookTracker],
  optional: [ICommandPalette],
  activate(app, tracker: INotebookTracker, palette: ICommandPalette | null) {
    const documents = new WeakMap<NotebookPanel["context"], NotebookDocument>();
    const adopt = (panel: NotebookPanel) => {
      const document = documents.get(panel.context) ?? new NotebookDocument(panel.context);
      documents.set(panel.context, document);
      document.addView(panel.content);
      guardHints(panel);
    };
    tracker.forEach(adopt);
    tracker.widgetAdded.connect((_, panel) => adopt(panel));

    const current = () => tracker.currentWidget && documents.get(tracker.currentWidget.context);
    app.commands.addCommand(RUN_NEEDS, {
      label: RUN_NEEDS_LABEL,
      isVisible: () => Boolean(current()?.isLinked),
      isEnabled: () => Boolean(current()?.isLinked) && tracker.activeCell?.model.type === "code",
      execute: () => {
        const view = tracker.currentWidget?.content;
        return view?.activeCell && current()?.runNeeds(view, view.activeCell);
      },
    });
    palette?.addItem({ command: RUN_NEEDS, category: "Notebook Cell Operations" });
    app.contextMenu.addItem({ command: RUN_NEEDS, selector: ".jp-Notebook .jp-CodeCell", rank: 0 });
  },
};

const checking: JupyterFrontEndPlugin<void> = {
  id: "pellucid-jupyterlab:checking",
  description: "Checks Pellucid as it is typed. On a site, it also provides the kernel.",
  autoStart: true,
  requires: [IEditorExtensionRegistry, INotebookTracker],
  async activate(app, editors: IEditorExtensionRegistry, tracker: INotebookTracker) {
    const assets = PageConfig.getOption("pellucidSite");
    const site = assets ? new (await import("./site/site")).Site(app, JSON.parse(assets)) : null;
    assist(app, editors, tracker, site?.checker() ?? serverChecker(app.serviceManager.serverSettings));
    await site?.open();
  },
};

export default [language, pictures, notebooks, checking];

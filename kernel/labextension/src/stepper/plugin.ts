/** Shows a stepper in place of an output's HTML, and makes every heap diagram live. */

import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { type IRenderMime, IRenderMimeRegistry } from "@jupyterlab/rendermime";
import { Widget } from "@lumino/widgets";

import { wakeDiagrams } from "../diagrams/waking";
import { MEDIA_TYPE, unpacked } from "./script";
import { Stepper } from "./stepper";

// HTML has rank 50, and the lowest is chosen.
const RANK = 40;

class StepperOutput extends Widget implements IRenderMime.IRenderer {
  async renderModel({ data }: IRenderMime.IMimeModel): Promise<void> {
    try {
      this.node.replaceChildren(new Stepper(await unpacked(String(data[MEDIA_TYPE]))).node);
    } catch (error) {
      console.warn("Pellucid could not read a stepper, and shows its text instead.", error);
      this.node.replaceChildren(Object.assign(document.createElement("pre"), { textContent: data["text/plain"] }));
    }
  }
}

export const pictures: JupyterFrontEndPlugin<void> = {
  id: "pellucid-jupyterlab:pictures",
  description: "Steps through traces and reductions, and lets heap diagrams be pointed at, panned and zoomed.",
  autoStart: true,
  requires: [IRenderMimeRegistry],
  activate(_, renderers: IRenderMimeRegistry) {
    // It is safe in an untrusted notebook: nothing in a script is ever taken for markup.
    renderers.addFactory({ safe: true, mimeTypes: [MEDIA_TYPE], createRenderer: () => new StepperOutput() }, RANK);
    wakeDiagrams(document);
  },
};

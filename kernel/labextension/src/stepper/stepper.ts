/** A slider over the steps of a script, and the panels that show one step. */

import { button, element } from "../elements";
import { HeapPanel } from "./heap";
import { listing, printed, stack, terms, words } from "./panels";
import type { Script, Step } from "./script";

export class Stepper {
  readonly node: HTMLElement;
  private readonly slider = Object.assign(document.createElement("input"), { type: "range", min: "0", value: "0" });
  private readonly counter = element("span", "pellucid-counter");
  private readonly says = element("div", "pellucid-says");
  private readonly notes = element("div", "pellucid-notes");
  private readonly sourceName = element("span", "");
  private readonly source = element("div", "pellucid-source");
  private readonly stack = element("div", "pellucid-stack");
  private readonly printed = element("div", "pellucid-printed");
  private readonly terms = element("div", "pellucid-terms");
  private readonly heap: HeapPanel;
  private readonly output: string[];

  constructor(private readonly script: Script) {
    this.heap = new HeapPanel(script.pieces ?? []);
    this.output = Array.from(script.output ?? "");
    const title = element("div", "pellucid-title", element("b", "", script.kind), element("code", "", script.title));
    this.says.ariaLive = "polite";
    this.node = element("div", "pellucid-stepper", title, this.controls(), this.says, this.panels(), this.notes);
    this.node.tabIndex = -1;
    this.node.addEventListener("keydown", (event) => this.press(event));
    this.go(0);
  }

  private get last(): number {
    return this.script.steps.length - 1;
  }

  private controls(): HTMLElement {
    Object.assign(this.slider, { max: String(this.last), ariaLabel: "Step" });
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    const stepping = (label: string, title: string, by: number) => {
      const press = () => {
        this.go(this.slider.valueAsNumber + by);
        this.slider.focus({ preventScroll: true });
      };
      return Object.assign(button(label, press), { title, ariaLabel: title, tabIndex: -1 });
    };
    const [back, forward] = [stepping("‹ Back", "Back (←)", -1), stepping("Next ›", "Next (→)", 1)];
    return element("div", "pellucid-controls", back, forward, this.slider, this.counter);
  }

  /** Only those that some step has a use for, so that none comes and goes. */
  private panels(): HTMLElement {
    const used = (has: (step: Step) => unknown) => this.script.steps.some(has);
    if (used((step) => step.terms)) return this.terms;
    const panel = (title: Node | string, body: Node) => element("section", "", element("header", "", title), body);
    const panels = element("div", "pellucid-panels", panel(this.sourceName, this.source), panel("Stack", this.stack));
    if (used((step) => step.picture)) panels.append(panel("Heap", this.heap.viewport.node));
    if (this.output.length) panels.append(panel("Output so far", this.printed));
    return panels;
  }

  private press(event: KeyboardEvent): void {
    const at = this.slider.valueAsNumber;
    const keys: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: this.last };
    const wanted = keys[event.key];
    if (wanted === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.go(wanted);
  }

  private go(wanted: number): void {
    const at = Math.max(0, Math.min(wanted, this.last));
    const [step, before] = [this.script.steps[at], this.script.steps[at - 1]];
    if (!step) return;
    // A panel never shrinks again, so that what is below it keeps still.
    for (const each of [this.source, this.stack]) each.style.minHeight = `${each.offsetHeight}px`;
    this.slider.value = String(at);
    this.counter.textContent = this.slider.ariaValueText = at < this.last ? `Step ${at + 1} of ${this.last}` : "End";
    const badge = element("span", "pellucid-badge", step.badge);
    badge.dataset.tone = step.tone;
    this.says.replaceChildren(badge, " ", ...words(step.says));
    this.notes.replaceChildren(...(step.notes ?? []).map((note) => element("div", "", ...words(note))));
    this.terms.replaceChildren(...terms(step.terms ?? []));
    this.stack.replaceChildren(...stack(step.stack ?? [], before?.stack ?? [], (key) => this.heap.point(key)));
    this.printed.replaceChildren(...printed(this.output, step.printed ?? 0, before?.printed ?? 0));
    this.showSource(step, before);
    this.heap.show(step.picture ?? null, before?.picture ?? null);
    for (const each of [this.stack, this.printed]) each.scrollTop = each.scrollHeight;
  }

  private showSource(step: Step, before: Step | undefined): void {
    // A step that has no place shows the code that the run began in.
    const which = (step.place ?? this.script.steps[0]?.place)?.source ?? 0;
    const source = this.script.sources?.[which];
    if (!source) return;
    this.sourceName.textContent = source.name;
    const previous = before?.place?.source === which ? before.place : null;
    this.source.replaceChildren(...listing(source, step.place ?? null, previous));
    const line = this.source.querySelector<HTMLElement>(".pellucid-current");
    const { scrollTop, clientHeight } = this.source;
    if (line && (line.offsetTop < scrollTop || line.offsetTop + line.offsetHeight > scrollTop + clientHeight)) {
      this.source.scrollTop = line.offsetTop - clientHeight / 2;
    }
  }
}

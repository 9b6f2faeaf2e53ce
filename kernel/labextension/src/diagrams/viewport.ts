/** A window on a diagram, which can be dragged, and zoomed by its buttons, a pinch, or the wheel with Ctrl. */

import { button, element } from "../elements";
import { followPointer } from "./pointing";
import { type Rectangle, shape } from "./svg";

const MARGIN = 10;
const STEP = 1.3;
const SMALLEST = 0.1;
const LARGEST = 4;

export interface Limits {
  /** Until it is zoomed, a diagram shrinks to fit the window, but not below this scale. */
  legible: number;
  tallest: number;
}

export class Viewport {
  readonly svg = shape("svg", { role: "img", "aria-label": "A diagram of the heap" });
  readonly node: HTMLElement;
  private readonly window = element("div", "pellucid-window", this.svg);
  private bounds: Rectangle = [0, 0, 1, 1];
  private focus: Rectangle[] = [];
  private zoom: number | null = null;
  /** The point of the diagram that is at the window's top left corner. */
  private corner = { x: 0, y: 0 };

  constructor(private readonly limits: Limits) {
    const tools = element(
      "div",
      "pellucid-zoom",
      Object.assign(
        button("+", () => this.zoomBy(STEP)),
        { title: "Zoom in" },
      ),
      Object.assign(
        button("−", () => this.zoomBy(1 / STEP)),
        { title: "Zoom out" },
      ),
      Object.assign(
        button("fit", () => this.fit()),
        { title: "Show it all" },
      ),
    );
    this.node = element("div", "pellucid-diagram", this.window, tools);
    followPointer(this.svg);
    this.window.addEventListener("pointermove", (event) => this.drag(event));
    this.window.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.show(this.bounds, this.focus)).observe(this.node);
  }

  /** Pans as little as will bring each rectangle of the `focus` into view, in turn. */
  show(bounds: Rectangle, focus: Rectangle[] = []): void {
    this.bounds = bounds;
    this.focus = focus;
    const height = Math.min(bounds[3] * this.natural, this.limits.tallest);
    this.window.style.height = `${Math.ceil(this.zoom ? Math.max(height, 160) : height)}px`;
    for (const [x, y, width, height] of focus) {
      const seen = this.seen;
      this.corner.x = Math.min(x - MARGIN, Math.max(this.corner.x, x + width + MARGIN - seen.width));
      this.corner.y = Math.min(y - MARGIN, Math.max(this.corner.y, y + height + MARGIN - seen.height));
    }
    this.draw();
  }

  private get natural(): number {
    return Math.min(1, Math.max(this.limits.legible, this.whole));
  }

  /** The scale at which all of it is in view. */
  private get whole(): number {
    return Math.min(this.node.clientWidth / this.bounds[2], this.limits.tallest / this.bounds[3]);
  }

  private get scale(): number {
    return this.zoom ?? this.natural;
  }

  private get seen(): { width: number; height: number } {
    return { width: this.window.clientWidth / this.scale, height: this.window.clientHeight / this.scale };
  }

  private draw(): void {
    const [left, top, width, height] = this.bounds;
    const seen = this.seen;
    this.corner.x = Math.max(left, Math.min(this.corner.x, left + width - seen.width));
    this.corner.y = Math.max(top, Math.min(this.corner.y, top + height - seen.height));
    this.svg.setAttribute("viewBox", `${this.corner.x} ${this.corner.y} ${seen.width} ${seen.height}`);
    this.node.classList.toggle("pellucid-cropped", seen.width < width - 1 || seen.height < height - 1);
  }

  private fit(): void {
    this.zoom = this.whole < this.natural ? this.whole : null;
    this.show(this.bounds);
  }

  /** The point that is `x` and `y` pixels into the window stays where it is. */
  private zoomBy(factor: number, x = 0, y = 0): void {
    const before = this.scale;
    this.zoom = Math.min(LARGEST, Math.max(SMALLEST, before * factor));
    this.corner.x += x / before - x / this.zoom;
    this.corner.y += y / before - y / this.zoom;
    this.show(this.bounds);
  }

  private wheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.window.getBoundingClientRect();
    this.zoomBy(STEP ** Math.max(-1, Math.min(1, -event.deltaY / 30)), event.clientX - left, event.clientY - top);
  }

  private drag(event: PointerEvent): void {
    if (event.buttons !== 1) return;
    this.window.setPointerCapture(event.pointerId);
    this.corner.x -= event.movementX / this.scale;
    this.corner.y -= event.movementY / this.scale;
    this.draw();
  }
}

/** Pointing at an object or an arrow dims everything that it does not reach. */

import { all } from "./svg";

export const BOX = "[data-key]";
export const ARROW = "[data-from]";

export function followPointer(svg: SVGElement): void {
  svg.addEventListener("pointerover", (event) => pointAt(svg, (event.target as Element).closest(`${ARROW}, ${BOX}`)));
  svg.addEventListener("pointerleave", () => pointAt(svg, null));
}

export function boxOf(svg: Element, key: string | null | undefined): SVGElement | undefined {
  return all(svg, BOX).find((box) => box.dataset.key === key);
}

export function pointAt(svg: SVGElement, start: Element | null | undefined): void {
  const reached = new Set(start ? [start] : []);
  for (const each of reached) {
    for (const next of leadsTo(svg, each as SVGElement)) if (next) reached.add(next);
  }
  svg.classList.toggle("pellucid-pointing", reached.size > 0);
  for (const each of all(svg, `${ARROW}, ${BOX}`)) each.classList.toggle("pellucid-reached", reached.has(each));
}

/** A box leads to its arrows, and to what its rows only mention. */
function leadsTo(svg: SVGElement, from: SVGElement): (SVGElement | undefined)[] {
  if (from.matches(ARROW)) return [boxOf(svg, from.dataset.to)];
  const arrows = all(svg, ARROW).filter((arrow) => arrow.dataset.from === from.dataset.key);
  return [...arrows, ...all(from, "[data-to]").map((row) => boxOf(svg, row.dataset.to))];
}

/** A thin line is hard to point at, so each arrow gets a wide one that cannot be seen. */
export function widenArrows(root: Element): void {
  for (const line of all(root, `${ARROW} > polyline`)) {
    const wide = line.cloneNode() as SVGElement;
    wide.classList.add("pellucid-grip");
    line.before(wide);
  }
}

/** SVG that is safe to put on the page. A notebook may come from anyone, so a picture is copied shape by shape. */

const NAMESPACE = "http://www.w3.org/2000/svg";
const SHAPES = new Set(["g", "rect", "circle", "path", "polyline", "polygon", "text"]);
const ATTRIBUTES = /^(x|y|r|rx|cx|cy|d|points|width|height|transform|(fill|stroke|font|text|data)(-[a-z-]+)?)$/;

export type Rectangle = readonly [x: number, y: number, width: number, height: number];

export function shape(tag: string, attributes: Record<string, string | number> = {}): SVGElement {
  const made = document.createElementNS(NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** The root of the text, which is not on the page and so does nothing. */
export function parsed(text: string): Element {
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

export function safeCopy(original: Element): SVGElement {
  const copy = shape(SHAPES.has(original.localName) ? original.localName : "g");
  for (const { name, value } of Array.from(original.attributes)) {
    // Only a transform needs brackets, and anywhere else they could hold a URL.
    if (ATTRIBUTES.test(name) && (name === "transform" || !value.includes("("))) copy.setAttribute(name, value);
  }
  if (copy.localName === "text") copy.textContent = original.textContent;
  else copy.append(...Array.from(original.children, safeCopy));
  return copy;
}

export function all(root: Element, selector: string): SVGElement[] {
  return Array.from(root.querySelectorAll<SVGElement>(selector));
}

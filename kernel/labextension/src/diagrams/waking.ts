/** A heap diagram is an image, which any client can show. When the pointer first comes to one, it is made live. */

import { BOX, widenArrows } from "./pointing";
import { parsed, safeCopy } from "./svg";
import { Viewport } from "./viewport";

const PREFIX = "data:image/svg+xml;base64,";

export function wakeDiagrams(page: Document): void {
  const seen = new WeakSet<Element>();
  page.addEventListener("pointerover", ({ target }) => {
    if (!(target instanceof HTMLImageElement) || seen.has(target)) return;
    seen.add(target);
    if (target.src.startsWith(PREFIX) && target.closest(".pellucid-view")) wake(target);
  });
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));
}

function wake(image: HTMLImageElement): void {
  const picture = parsed(new TextDecoder().decode(bytesOf(image.src.slice(PREFIX.length))));
  if (!picture.querySelector(BOX)) return;
  const [x = 0, y = 0, width = 1, height = 1] = (picture.getAttribute("viewBox") ?? "").split(" ").map(Number);
  const viewport = new Viewport({ legible: 0.01, tallest: Number.POSITIVE_INFINITY });
  viewport.svg.setAttribute("aria-label", image.alt);
  viewport.svg.append(...Array.from(picture.children, safeCopy));
  widenArrows(viewport.svg);
  image.replaceWith(viewport.node);
  viewport.show([x, y, width, height]);
}

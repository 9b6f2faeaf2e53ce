/** The heap at one step: what has changed since the step before, and a move from its old owner to its new. */

import { ARROW, BOX, boxOf, pointAt, widenArrows } from "../diagrams/pointing";
import { all, parsed, type Rectangle, safeCopy, shape } from "../diagrams/svg";
import { Viewport } from "../diagrams/viewport";
import type { Move, Picture } from "./script";

const PADDING = 6;
// A move's arrow bows out to the left of the diagram, or over the top of it.
const ROOM_FOR_MOVES = 30;
const ARCH = 24;

export class HeapPanel {
  readonly viewport = new Viewport({ legible: 0.7, tallest: 520 });
  private readonly parsed = new Map<number, SVGElement>();

  constructor(private readonly pieces: string[]) {}

  show(picture: Picture | null, before: Picture | null): void {
    const { svg } = this.viewport;
    const known = new Set(this.drawn(before?.pieces ?? []).flatMap((piece) => partsOf(piece).map(look)));
    const shown = this.drawn(picture?.pieces ?? []);
    for (const part of shown.flatMap(partsOf)) part.classList.toggle("pellucid-changed", !known.has(look(part)));
    const ghosts = shape("g", { class: "pellucid-ghost" });
    ghosts.append(...this.drawn(picture?.move?.ghosts ?? []));
    svg.replaceChildren(...shown, ghosts, ...(picture?.move ? [moveArrow(picture.move)] : []));
    widenArrows(svg);
    pointAt(svg, null);
    boxOf(svg, picture?.subject)?.classList.add("pellucid-subject");
    const [width, height] = picture?.size ?? [1, 1];
    const bounds: Rectangle = [-ROOM_FOR_MOVES, -ARCH, width + ROOM_FOR_MOVES + PADDING, height + ARCH + PADDING];
    this.viewport.show(bounds, picture?.focus ?? []);
  }

  point(key: string | null): void {
    pointAt(this.viewport.svg, boxOf(this.viewport.svg, key));
  }

  private drawn(numbers: number[]): SVGElement[] {
    return numbers.map((number) => {
      const piece = this.parsed.get(number) ?? safeCopy(parsed(this.pieces[number] ?? ""));
      this.parsed.set(number, piece);
      return piece.cloneNode(true) as SVGElement;
    });
  }
}

/** What can change on its own: an arrow, or a row of a box. */
function partsOf(piece: SVGElement): SVGElement[] {
  return piece.matches(ARROW) ? [piece] : all(piece, "[data-row]");
}

/** What a part says, wherever it is drawn. An object is known by its number, which starts its title. */
function look(part: SVGElement): string {
  const box = part.closest<SVGElement>(BOX);
  const object = box?.textContent?.match(/^#\d+/)?.[0] ?? box?.dataset.key;
  return JSON.stringify([object, part.dataset, part.textContent]);
}

function moveArrow(move: Move): SVGElement {
  const [[, oldTop, , oldHeight], [, newTop, , newHeight]] = [move.old, move.new];
  const areAbreast = oldTop < newTop + newHeight && newTop < oldTop + oldHeight;
  const [d, points] = areAbreast ? overTheTop(move) : roundTheLeft(move);
  const arrow = shape("g", { class: "pellucid-move" });
  arrow.append(shape("path", { d, fill: "none" }), shape("polygon", { points }));
  return arrow;
}

/** The line and the head. From the side, it would strike through the names of both owners. */
function overTheTop(move: Move): [string, string] {
  const foot = ([x, y, width]: Rectangle): [number, number] => [x + width / 4, y];
  const [[x1, y1], [x2, y2]] = [foot(move.old), foot(move.new)];
  const top = Math.min(y1, y2) - ARCH;
  return [
    `M${x1} ${y1}C${x1} ${top} ${x2} ${top} ${x2} ${y2 - 7}`,
    `${x2},${y2} ${x2 - 4.5},${y2 - 8} ${x2 + 4.5},${y2 - 8}`,
  ];
}

function roundTheLeft(move: Move): [string, string] {
  const edge = ([x, y]: Rectangle): [number, number] => [x, y + 9];
  const [[x1, y1], [x2, y2]] = [edge(move.old), edge(move.new)];
  const bow = Math.min(x1, x2) - ROOM_FOR_MOVES;
  return [
    `M${x1} ${y1}C${bow} ${y1} ${bow} ${y2} ${x2 - 7} ${y2}`,
    `${x2},${y2} ${x2 - 8},${y2 - 4.5} ${x2 - 8},${y2 + 4.5}`,
  ];
}

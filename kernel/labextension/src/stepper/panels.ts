/** The parts of a stepper that are text: the source, the stack, the output and the terms. */

import { element } from "../elements";
import type { Frame, Place, Source, Variable, Words } from "./script";

export function words(pieces: Words): (Node | string)[] {
  return pieces.map(([role, text]) => {
    if (role === "words") return text;
    const node = element(role === "quiet" ? "span" : "code", "", text);
    node.dataset.role = role;
    return node;
  });
}

/** The lines near the step's place. The line of the step `before` is marked more faintly. */
export function listing(source: Source, place: Place | null, before: Place | null): HTMLElement[] {
  return source.lines.flatMap(([number, text], at) => {
    const row = element("div", "pellucid-line", element("span", "pellucid-number", String(number)));
    row.append(element("span", "", ...marked(text, number, place)));
    row.classList.toggle("pellucid-current", number === place?.start[0]);
    row.classList.toggle("pellucid-previous", number === before?.start[0]);
    const followsGap = at > 0 && source.lines[at - 1]?.[0] !== number - 1;
    return followsGap ? [element("div", "pellucid-number", "⋮"), row] : [row];
  });
}

function marked(text: string, number: number, place: Place | null): (Node | string)[] {
  if (!place || number < place.start[0] || number > place.end[0]) return [text];
  const points = Array.from(text);
  const start = number === place.start[0] ? place.start[1] : text.length - text.trimStart().length;
  const end = number === place.end[0] ? place.end[1] : points.length;
  const part = (from: number, to?: number) => points.slice(from, to).join("");
  return [part(0, start), element("mark", "", part(start, end)), part(end)];
}

/** The cell comes first. A variable is marked as changed if the frames `before` did not have it just so. */
export function stack(frames: Frame[], before: Frame[], point: (key: string | null) => void): HTMLElement[] {
  const look = (variable: Variable) => JSON.stringify(variable);
  const known = new Set(before.flatMap((frame) => frame.variables.map(look)));
  const row = (variable: Variable) => {
    const state = variable.state === "ready" ? "" : variable.state;
    const value = element("span", "", `${variable.value} `, element("em", "", state));
    const node = element("div", "pellucid-variable", element("b", "", variable.name), value);
    node.append(element("span", "pellucid-type", variable.type));
    node.dataset.state = variable.state;
    node.classList.toggle("pellucid-changed", !known.has(look(variable)));
    node.addEventListener("pointerenter", () => point(variable.key));
    node.addEventListener("pointerleave", () => point(null));
    return node;
  };
  return frames.map(({ title, variables }, depth) =>
    element("div", "pellucid-frame", element("div", "", title || (depth ? "fn" : "the cell")), ...variables.map(row)),
  );
}

export function printed(output: string[], count: number, before: number): (Node | string)[] {
  const fresh = output.slice(before, count).join("");
  return [output.slice(0, before).join(""), ...(fresh ? [element("span", "pellucid-changed", fresh)] : [])];
}

export function terms(chain: Words[]): HTMLElement[] {
  const shown = chain.map((term) => element("div", "pellucid-term", ...words(term)));
  return shown.flatMap((term, at) => (at ? [element("div", "pellucid-number", "↓"), term] : [term]));
}

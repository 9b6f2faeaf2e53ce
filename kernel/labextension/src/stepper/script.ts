/** What the kernel gives a stepper. `pellucid_kernel/views/stepper.py` writes it, and explains each part. */

import type { Rectangle } from "../diagrams/svg";
import { bytesOf } from "../diagrams/waking";

export const MEDIA_TYPE = "application/vnd.pellucid.stepper.v1";

export type Words = [role: string, text: string][];
export type Position = [line: number, column: number];

export interface Place {
  source: number;
  start: Position;
  end: Position;
}

export interface Source {
  name: string;
  lines: [number: number, text: string][];
}

export interface Variable {
  name: string;
  type: string;
  value: string;
  state: string;
  key: string;
}

export interface Frame {
  title: string;
  variables: Variable[];
}

export interface Move {
  old: Rectangle;
  new: Rectangle;
  ghosts: number[];
}

export interface Picture {
  scene: number;
  size: [width: number, height: number];
  pieces: number[];
  subject: string | null;
  focus: Rectangle[];
  move: Move | null;
}

export interface Step {
  badge: string;
  tone: string;
  says: Words;
  notes?: Words[];
  terms?: Words[];
  place?: Place | null;
  stack?: Frame[];
  picture?: Picture | null;
  printed?: number;
}

export interface Script {
  kind: string;
  title: string;
  steps: Step[];
  sources?: Source[];
  pieces?: string[];
  output?: string;
}

export function unpacked(text: string): Promise<Script> {
  return new Response(new Blob([bytesOf(text)]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

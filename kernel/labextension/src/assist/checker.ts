/** The questions that the editor asks as its user types. `checker.py` answers them, away from any kernel. */

import { URLExt } from "@jupyterlab/coreutils";
import { ServerConnection } from "@jupyterlab/services";

/** Offsets here count code points. */
export interface Range {
  start: number;
  end: number;
}

export interface Problem extends Range {
  severity: "error" | "warning" | "hole";
  message: string;
}

export interface Action {
  title: string;
  edits: (Range & { text: string })[];
}

export interface Goal {
  name: string;
  type: string;
  /** The type once it is worked out, if that reads differently. */
  reduced: string | null;
  /** A line for each variable, and for each equation that the branch has learned. */
  scope: string[];
}

export type Definition =
  | { kind: "cell"; cell: string; offset: number }
  | { kind: "file"; path: string; offset: number }
  | { kind: "library"; name: string; excerpt: string };

export interface Answers {
  problems: Problem[];
  hover: { meaning: (Range & { code: string; documentation: string }) | null; hasDefinition: boolean };
  definition: Definition | null;
  cursor: { goal: Goal | null; actions: Action[] };
}

export type Question = {
  ask: keyof Answers;
  path: string;
  /** The code cells from the top, or a file as one cell. */
  cells: { id: string; count: number | null; text: string }[];
  cell: string;
  offset: number;
};

/** Gives null when it cannot answer, for whatever reason. */
export type Checker = (question: Question) => Promise<unknown>;

export function serverChecker(settings: ServerConnection.ISettings): Checker {
  const url = URLExt.join(settings.baseUrl, "pellucid", "check");
  return async (question) => {
    const request = { method: "POST", body: JSON.stringify(question) };
    const response = await ServerConnection.makeRequest(url, request, settings).catch(() => null);
    return response?.ok ? response.json() : null;
  };
}

/** CodeMirror counts an emoji as two. */
export function toPosition(text: string, offset: number): number {
  return [...text].slice(0, offset).join("").length;
}

export function toOffset(text: string, position: number): number {
  return [...text.slice(0, position)].length;
}

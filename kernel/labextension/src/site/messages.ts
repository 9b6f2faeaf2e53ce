/** What passes between the page and a worker that runs Python. */

/** Where a site keeps what a worker loads. `pellucid site` writes this into the page's configuration. */
export interface Assets {
  /** The folder of Pyodide's own files. */
  pyodide: string;
  stdlib: string;
  packages: string;
  graphviz: string;
  /** The size of what has to be fetched. */
  bytes: number;
  /** Pellucid's. Python would take long to find it out. */
  version: string;
}

/** By path from the top of the site's files. Null is a file that has been deleted. */
export type FileChanges = Map<string, Uint8Array | null>;

/** A message of Jupyter's protocol, without its headers. */
export interface Output {
  type: string;
  content: Record<string, unknown>;
}

export interface Start {
  kind: "start";
  assets: Assets;
  role: "kernel" | "checker";
}

export interface Request {
  kind: "request";
  json: string;
  files: FileChanges;
  /** A blob's address, which the page revokes to interrupt the request. */
  lifeline: string;
}

export type Report =
  | { kind: "fetched"; bytes: number }
  | { kind: "ready" }
  | { kind: "outputs"; outputs: Output[] }
  | { kind: "reply"; json: string; files: FileChanges }
  | { kind: "died"; reason: string };

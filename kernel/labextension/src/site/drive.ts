/**
 * The site's files, as the workers need them. Python reads files without waiting, which the browser's storage cannot
 * offer, so each worker has a copy. It is brought up to date before a request, and what Python wrote is saved after.
 */

import { PathExt } from "@jupyterlab/coreutils";
import type { Contents } from "@jupyterlab/services";

import type { FileChanges } from "./messages";

/** A file keeps its array for as long as it is unchanged. */
export type Files = ReadonlyMap<string, Uint8Array>;

export class Drive {
  private reading: Promise<Files> | null = null;
  private readonly known = new Map<string, { stamp: string; content: Uint8Array }>();

  constructor(private readonly contents: Contents.IManager) {
    const forget = () => {
      this.reading = null;
    };
    contents.fileChanged.connect(forget);
    // Another tab may have saved something.
    window.addEventListener("focus", forget);
  }

  files(): Promise<Files> {
    this.reading ??= this.read("").then((files) => new Map(files));
    return this.reading;
  }

  async save(changes: FileChanges): Promise<void> {
    for (const [path, content] of changes) {
      if (content) {
        await this.makeFolder(PathExt.dirname(path));
        await this.contents.save(encoded(path), { type: "file", ...modelOf(path, content) });
      } else {
        await this.contents.delete(encoded(path));
      }
    }
  }

  private async read(folder: string): Promise<[string, Uint8Array][]> {
    const entries: Contents.IModel[] = (await this.contents.get(encoded(folder), { content: true })).content;
    const found = entries.map((entry) => (entry.type === "directory" ? this.read(entry.path) : this.readFile(entry)));
    // A file that cannot be read is missing for Python, and the rest still work.
    return (await Promise.allSettled(found)).flatMap((each) => (each.status === "fulfilled" ? each.value : []));
  }

  private async readFile({ path, last_modified, size }: Contents.IModel): Promise<[string, Uint8Array][]> {
    const stamp = `${last_modified} ${size}`;
    let file = this.known.get(path);
    if (file?.stamp !== stamp) {
      file = { stamp, content: bytesOf(await this.contents.get(encoded(path), { content: true })) };
      this.known.set(path, file);
    }
    return [[path, file.content]];
  }

  private async makeFolder(path: string): Promise<void> {
    if (path === "" || (await this.contents.get(encoded(path)).catch(() => null))) return;
    await this.makeFolder(PathExt.dirname(path));
    await this.contents.save(encoded(path), { type: "directory", format: "json" });
  }
}

/** What a copy that has `before` lacks to have `now`. */
export function changesBetween(before: Files, now: Files): FileChanges {
  const paths = [...new Set([...before.keys(), ...now.keys()])].filter((path) => before.get(path) !== now.get(path));
  return new Map(paths.map((path) => [path, now.get(path) ?? null]));
}

/** JupyterLite decodes the paths that it is given. */
function encoded(path: string): string {
  return path.replaceAll("%", "%25");
}

function bytesOf({ format, content }: Contents.IModel): Uint8Array {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content) : content);
}

function modelOf(path: string, content: Uint8Array): Pick<Contents.IModel, "name" | "format" | "content"> {
  const letters = Array.from(content, (byte) => String.fromCharCode(byte));
  return { name: PathExt.basename(path), format: "base64", content: btoa(letters.join("")) };
}

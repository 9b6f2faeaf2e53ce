/** Python's file system: the packages, and a copy of the learner's files. */

import type { FileChanges } from "../messages";
import type { FileSystem } from "./pyodide";

/** `pellucid_kernel.browser` knows this too. */
const DRIVE = "/drive";

/** A pack is a line of JSON with each file's path and size, and then the files. `site/packing.py` writes it. */
export function unpack(fs: FileSystem, pack: Uint8Array): void {
  let start = pack.indexOf("\n".charCodeAt(0)) + 1;
  const sizes: Record<string, number> = JSON.parse(new TextDecoder().decode(pack.subarray(0, start)));
  for (const [path, size] of Object.entries(sizes)) {
    write(fs, path, pack.subarray(start, start + size));
    start += size;
  }
}

export class DriveCopy {
  /** What each file was like when the page last had the same. */
  private stamps = new Map<string, string>();

  constructor(private readonly fs: FileSystem) {
    fs.mkdirTree(DRIVE);
  }

  take(changes: FileChanges): void {
    for (const [path, content] of changes) {
      if (content) write(this.fs, `${DRIVE}/${path}`, content);
      else if (this.stamps.has(path)) this.fs.unlink(`${DRIVE}/${path}`);
    }
    if (changes.size > 0) this.stamps = new Map(this.walk(""));
  }

  /** What Python has written or deleted since this was last asked. */
  changes(): FileChanges {
    const before = this.stamps;
    this.stamps = new Map(this.walk(""));
    const changes: FileChanges = new Map();
    for (const path of new Set([...before.keys(), ...this.stamps.keys()])) {
      if (before.get(path) === this.stamps.get(path)) continue;
      changes.set(path, this.stamps.has(path) ? this.fs.readFile(`${DRIVE}/${path}`) : null);
    }
    return changes;
  }

  private *walk(folder: string): Generator<[string, string]> {
    for (const name of this.fs.readdir(`${DRIVE}/${folder}`)) {
      if (name === "." || name === "..") continue;
      const { mode, size, mtime } = this.fs.lstat(`${DRIVE}/${folder}${name}`);
      if (this.fs.isDir(mode)) yield* this.walk(`${folder}${name}/`);
      else if (this.fs.isFile(mode)) yield [folder + name, `${size} ${mtime.getTime()}`];
    }
  }
}

function write(fs: FileSystem, path: string, content: Uint8Array): void {
  fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  fs.writeFile(path, content, { canOwn: true });
}

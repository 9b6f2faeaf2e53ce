/** The part of Pyodide that the worker uses. It is loaded from the site, and is no part of this build. */

import type { Start } from "../messages";

interface Stat {
  mode: number;
  size: number;
  mtime: Date;
}

export interface FileSystem {
  mkdirTree(path: string): void;
  readdir(path: string): string[];
  lstat(path: string): Stat;
  isDir(mode: number): boolean;
  isFile(mode: number): boolean;
  readFile(path: string): Uint8Array;
  writeFile(path: string, content: Uint8Array, options?: { canOwn: boolean }): void;
  unlink(path: string): void;
}

export interface Pyodide {
  FS: FileSystem;
  _module: { HEAP8: Int8Array };
  registerJsModule(name: string, module: object): void;
  setInterruptBuffer(buffer: { 0: number }): void;
  pyimport(name: string): { start(role: Start["role"], version: string): (json: string) => string };
}

export async function loadPyodide(folder: string, stdLibURL: string): Promise<Pyodide> {
  const module = await import(/* webpackIgnore: true */ `${folder}pyodide.mjs`);
  return module.loadPyodide({ indexURL: folder, stdLibURL });
}

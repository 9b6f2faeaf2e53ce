/** A web worker that runs Pellucid on Pyodide. It takes `Start`, and then one `Request` at a time. */

import type { Report, Request, Start } from "../messages";
import { DriveCopy, unpack } from "./files";
import { capMemory } from "./memory";
import { Outbox } from "./outbox";
import { loadPyodide } from "./pyodide";
import { canReadBlobs, Signals } from "./signals";

interface Graphviz {
  renderString(dot: string, options: { format: string }): string;
}

let serve: (request: Request) => void;

self.onmessage = async ({ data }: MessageEvent<Start | Request>) => {
  try {
    if (data.kind === "start") await start(data);
    else serve(data);
  } catch (error) {
    report({ kind: "died", reason: String(error) });
  }
};

function report(message: Report): void {
  self.postMessage(message);
}

async function start({ assets, role }: Start): Promise<void> {
  capMemory();
  countDownloads();
  const [pyodide, packages, graphviz] = await Promise.all([
    loadPyodide(assets.pyodide, assets.stdlib),
    fetchUnzipped(assets.packages),
    role === "kernel" ? loadGraphviz(assets.graphviz) : null,
  ]);
  unpack(pyodide.FS, packages);
  const drive = new DriveCopy(pyodide.FS);
  const outbox = new Outbox((outputs) => report({ kind: "outputs", outputs }));
  const signals = new Signals(() => outbox.flush());
  const canInterrupt = canReadBlobs();
  pyodide.registerJsModule("pellucid_worker", {
    set_timer: (signal: number, seconds: number, interval: number) => signals.setTimer(signal, seconds, interval),
    memory_size: () => pyodide._module.HEAP8.length,
    send: (type: string, json: string) => outbox.add({ type, content: JSON.parse(json) }),
    run_dot: (dot: string) => graphviz?.renderString(dot, { format: "json0" }),
  });
  pyodide.setInterruptBuffer(signals);
  const answer = pyodide.pyimport("pellucid_kernel.browser").start(role, assets.version);

  serve = ({ json, files, lifeline }) => {
    drive.take(files);
    signals.watch(canInterrupt ? lifeline : null);
    const reply = answer(json);
    signals.watch(null);
    outbox.flush();
    report({ kind: "reply", json: reply, files: drive.changes() });
  };
  report({ kind: "ready" });
}

async function fetchUnzipped(url: string): Promise<Uint8Array> {
  const { body } = await fetch(url);
  return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

async function loadGraphviz(url: string): Promise<Graphviz> {
  return (await import(/* webpackIgnore: true */ url)).instance();
}

/** Pyodide fetches its own files, tells nobody how far it is, and waits for ever if one is missing. */
function countDownloads(): void {
  const plainFetch = self.fetch;
  let bytes = 0;
  const count = (chunk: Uint8Array) => {
    bytes += chunk.length;
    report({ kind: "fetched", bytes });
  };
  self.fetch = async (...request) => {
    const fail = () => report({ kind: "died", reason: `${request[0]} could not be fetched` });
    const fetching = plainFetch(...request);
    fetching
      .then((response) => (response.ok ? response.clone().body?.pipeTo(new WritableStream({ write: count })) : fail()))
      .catch(fail);
    return fetching;
  };
}

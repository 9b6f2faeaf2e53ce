/** The page's handle on one worker. */

import { type JSONObject, PromiseDelegate } from "@lumino/coreutils";

import { changesBetween, type Drive, type Files } from "./drive";
import type { Assets, Output, Report, Request, Start } from "./messages";

type Reply = Extract<Report, { kind: "reply" }>;

/** The worker was ended on purpose. */
export class Stopped extends Error {}

export class Python {
  private readonly worker = new Worker(new URL("./worker/main", import.meta.url));
  private readonly started = new PromiseDelegate<void>();
  /** Why the worker is gone, once it is. */
  private end: Error | null = null;
  private copied: Files = new Map();
  private request: { lifeline: string; reply: PromiseDelegate<Reply>; show: (output: Output) => void } | null = null;

  readonly ready = this.started.promise;

  constructor(
    role: Start["role"],
    private readonly assets: Assets,
    private readonly drive: Drive,
    private readonly onFetched: (fraction: number) => void = () => {},
  ) {
    this.worker.onmessage = ({ data }) => this.hear(data);
    this.worker.onerror = ({ message }) => this.terminate(new Error(message ?? "the worker could not be loaded"));
    this.worker.postMessage({ kind: "start", assets, role } satisfies Start);
    // Whoever asks something next hears of a failure.
    this.ready.catch(() => {});
    void drive.files();
  }

  /** One request at a time. It fails if the worker is gone, or goes meanwhile. */
  async ask<Answer>(question: JSONObject, show: (output: Output) => void = () => {}): Promise<Answer> {
    const lifeline = URL.createObjectURL(new Blob());
    const reply = new PromiseDelegate<Reply>();
    reply.promise.catch(() => {});
    this.request = { lifeline, reply, show };
    try {
      await this.ready;
      const now = await this.drive.files();
      if (this.end) throw this.end;
      const files = changesBetween(this.copied, now);
      this.copied = now;
      this.worker.postMessage({ kind: "request", json: JSON.stringify(question), files, lifeline } satisfies Request);
      const answer = await reply.promise;
      await this.drive.save(answer.files).catch((error) => show(notSaved(error)));
      return JSON.parse(answer.json);
    } finally {
      URL.revokeObjectURL(lifeline);
      this.request = null;
    }
  }

  /** Python sees it only if it loops or calls a built-in function. */
  interrupt(): void {
    if (this.request) URL.revokeObjectURL(this.request.lifeline);
  }

  terminate(why: Error): void {
    this.end ??= why;
    this.worker.terminate();
    this.started.reject(why);
    this.request?.reply.reject(why);
  }

  private hear(report: Report): void {
    switch (report.kind) {
      case "fetched":
        this.onFetched(Math.min(report.bytes / this.assets.bytes, 1));
        break;
      case "ready":
        this.started.resolve();
        break;
      case "outputs":
        for (const output of report.outputs) this.request?.show(output);
        break;
      case "reply":
        this.request?.reply.resolve(report);
        break;
      case "died":
        this.terminate(new Error(report.reason));
        break;
      default:
        report satisfies never;
    }
  }
}

function notSaved(error: unknown): Output {
  const text = `The browser could not save what this cell wrote: ${error}\n`;
  return { type: "stream", content: { name: "stderr", text } };
}

/**
 * A kernel for JupyterLite. This does what ipykernel's base class does: the queue, the headers and the status.
 *
 * The queue is its own, because JupyterLite's drops every waiting message when a cell fails, the notebook's too.
 */

import { KernelMessage } from "@jupyterlab/services";
import type { IKernel } from "@jupyterlite/services";
import type { JSONObject } from "@lumino/coreutils";
import { ObservableDisposableDelegate } from "@lumino/disposable";

import type { Output } from "./messages";
import { type Python, Stopped } from "./python";

type Message = KernelMessage.IMessage;

const MS_BEFORE_RESTARTING = 3000;
const WHAT_IS_LEFT = "The declarations come back from the notebook's text. For a variable, run its cell again.";

export class BrowserKernel extends ObservableDisposableDelegate implements IKernel {
  readonly id: string;
  readonly name: string;
  readonly location: string;
  readonly ready = Promise.resolve();

  private worker: Python | null = null;
  private queue: Message[] = [];
  private isServing = false;
  private running: Message | null = null;
  /** The message that opened each comm, by its id. */
  private readonly comms = new Map<string, Message>();

  constructor(
    private readonly options: IKernel.IOptions,
    private readonly startPython: () => Python,
    private readonly isOutOfSight: () => boolean,
  ) {
    super(() => this.worker?.terminate(new Stopped()));
    this.id = options.id;
    this.name = options.name;
    this.location = options.location;
  }

  private get python(): Python {
    this.worker ??= this.startPython();
    return this.worker;
  }

  async handleMessage(message: Message): Promise<void> {
    if (message.channel !== "shell") return;
    this.queue.push(message);
    this.wake();
  }

  /** A learner may come back to ten open lessons. Those behind other tabs load no Python until they are wanted. */
  wake(): void {
    const isWanted = this.worker || this.queue.some(isRun) || !this.isOutOfSight();
    if (isWanted && !this.isServing) void this.serve();
  }

  interrupt(): void {
    const { running, worker } = this;
    this.abortRuns();
    if (!running || !isRun(running)) return;
    worker?.interrupt();
    setTimeout(() => this.running === running && worker?.terminate(new Stopped()), MS_BEFORE_RESTARTING);
  }

  private async serve(): Promise<void> {
    this.isServing = true;
    while (this.queue.length > 0 && !this.isDisposed) {
      const loadFailure = await this.python.ready.then(() => null, String);
      const message = this.queue.shift();
      if (!message) break;
      this.status(message, "busy");
      this.running = message;
      const reply = loadFailure ? this.refuse(message, loadFailure) : await this.answer(message);
      this.running = null;
      this.finish(message, reply);
      if (isRun(message) && reply.status === "error") this.abortRuns();
    }
    this.isServing = false;
  }

  private async answer(message: Message): Promise<JSONObject> {
    const { header, metadata } = message;
    const content = message.content as JSONObject;
    if (header.msg_type === "comm_open") this.comms.set(String(content.comm_id), message);
    if (header.msg_type === "comm_close") this.comms.delete(String(content.comm_id));
    try {
      const request = { type: header.msg_type, content, metadata, folder: this.location };
      return await this.python.ask(request, (output) => this.publish(message, output));
    } catch (error) {
      if (this.isDisposed) return {};
      this.restart();
      const [code, cause] =
        error instanceof Stopped
          ? ["interrupted", "the browser could not interrupt this cell"]
          : ["internal", `Python crashed (${error})`];
      return this.fail(message, code, `${cause}, so the kernel has restarted`, WHAT_IS_LEFT);
    }
  }

  /** Closing the comms has the page tell the new worker everything. */
  private restart(): void {
    this.worker = null;
    for (const [id, opener] of this.comms)
      this.publish(opener, { type: "comm_close", content: { comm_id: id, data: {} } });
    this.comms.clear();
  }

  private refuse(message: Message, why: string): JSONObject {
    return this.fail(message, "internal", `Pellucid could not be loaded (${why})`, "Reload the page to try again.");
  }

  private fail(message: Message, code: string, text: string, advice: string): JSONObject {
    const error = { ename: code, evalue: text, traceback: [`error[${code}]: ${text}`, advice] };
    if (isRun(message)) this.publish(message, { type: "error", content: error });
    return { status: "error", execution_count: null, ...error };
  }

  /** As in any kernel, the cells that wait behind one that fails do not run. */
  private abortRuns(): void {
    const runs = this.queue.filter(isRun);
    this.queue = this.queue.filter((message) => !isRun(message));
    for (const run of runs) this.finish(run, { status: "aborted", execution_count: null });
  }

  private finish(message: Message, reply: JSONObject): void {
    if (this.isDisposed) return;
    const type = message.header.msg_type;
    if (type.endsWith("_request")) this.send(message, "shell", type.replace(/request$/, "reply"), reply);
    this.status(message, "idle");
  }

  private status(parent: Message, state: "busy" | "idle"): void {
    this.publish(parent, { type: "status", content: { execution_state: state } });
  }

  private publish(parent: Message, { type, content }: Output): void {
    this.send(parent, "iopub", type, content);
  }

  /** JupyterLite finds the client by the session in the header. */
  private send({ header }: Message, channel: string, msgType: string, content: object): void {
    const options = { channel, msgType, content, session: header.session, parentHeader: header };
    this.options.sendMessage(KernelMessage.createMessage(options as KernelMessage.IOptions<KernelMessage.IStatusMsg>));
  }
}

function isRun(message: Message): boolean {
  return message.header.msg_type === "execute_request";
}

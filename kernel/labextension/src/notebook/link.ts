/** Keeps one kernel told of one notebook, and asks it which outputs are out of date. */

import type { INotebookModel } from "@jupyterlab/notebook";
import type { Kernel, KernelMessage } from "@jupyterlab/services";
import type { JSONObject } from "@lumino/coreutils";
import { Signal } from "@lumino/signaling";

import { type Answer, NotebookComm } from "./comm";
import { snapshotOf } from "./snapshot";

const READS_THE_NOTEBOOK = new Set(["execute_request", "complete_request", "inspect_request"]);
const PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 60_000;
const MOST_TRIES = 10;

export class KernelLink {
  /** Why each cell that is out of date is so, by the cell's id. */
  outdated = new Map<string, string>();
  readonly outdatedChanged = new Signal<this, void>(this);

  private readonly comm: NotebookComm;
  private readonly sendShellMessage: Kernel.IKernelConnection["sendShellMessage"];
  /** Those who wait for an answer, by the serial number of their question. */
  private readonly waiting = new Map<number, (answer: Answer | null) => void>();
  private serial = 0;
  /** The runs that have been sent and have not finished. */
  private readonly runs = new Set<Kernel.IShellFuture>();
  private wantsReview = false;
  private pause = PAUSE_MS;
  private timer = 0;

  constructor(
    readonly kernel: Kernel.IKernelConnection,
    private readonly notebook: INotebookModel,
    private readonly activeCell: () => string | null,
  ) {
    this.comm = new NotebookComm(kernel);
    this.comm.answered.connect(this.onAnswer, this);
    this.comm.lost.connect(this.onLost, this);
    notebook.contentChanged.connect(this.onChange, this);
    kernel.iopubMessage.connect(this.onMessage, this);
    kernel.statusChanged.connect(this.scheduleReview, this);
    this.sendShellMessage = kernel.sendShellMessage;
    this.speakBeforeRequests();
    this.onChange();
  }

  /** The cells that must run before this one, or null if the kernel went away first. */
  async needsOf(cell: string): Promise<string[] | null> {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const answer = await this.ask(cell);
      if (!answer) return null;
      if (answer.needs) return answer.needs;
    }
    // Run alone, the cell says what it lacks, and can be interrupted.
    return [];
  }

  dispose(): void {
    this.wantsReview = false;
    clearTimeout(this.timer);
    this.kernel.sendShellMessage = this.sendShellMessage;
    this.abandonQuestions();
    this.comm.dispose();
    Signal.clearData(this);
  }

  /**
   * Every request leaves through `sendShellMessage`, whatever asked for it, and messages keep their order from there on.
   * JupyterLab's signals will not do: they come after the message has left, or only for some ways to run a cell.
   */
  private speakBeforeRequests(): void {
    const send = this.sendShellMessage.bind(this.kernel);
    this.kernel.sendShellMessage = (message, ...options) => {
      // Even if nothing has changed, since a kernel that several pages share believes the one that spoke last.
      if (READS_THE_NOTEBOOK.has(message.header.msg_type)) this.tell({});
      const future = send(message, ...options);
      if (message.header.msg_type === "execute_request") this.follow(future, message.metadata.cellId);
      return future;
    };
  }

  private tell(more: JSONObject): void {
    this.comm.tell(snapshotOf(this.notebook), { active: this.activeCell(), ...more });
  }

  private follow(run: Kernel.IShellFuture, cell: unknown): void {
    const finish = () => {
      this.runs.delete(run);
      this.scheduleReview();
    };
    this.runs.add(run);
    run.done.then(finish, finish);
    if (typeof cell === "string" && this.outdated.delete(cell)) this.outdatedChanged.emit();
    this.onChange();
  }

  private ask(needs: string | null): Promise<Answer | null> {
    const serial = ++this.serial;
    this.tell({ ask: { serial, needs } });
    return new Promise((resolve) => this.waiting.set(serial, resolve));
  }

  private onAnswer(_: unknown, answer: Answer): void {
    this.waiting.get(answer.serial)?.(answer);
    this.waiting.delete(answer.serial);
  }

  private abandonQuestions(): void {
    for (const resolve of this.waiting.values()) resolve(null);
    this.waiting.clear();
  }

  private onLost(): void {
    // The end of a run may be among what was lost. The kernel's status still tells whether it is busy.
    this.runs.clear();
    this.abandonQuestions();
    this.onChange();
  }

  private onMessage(_: unknown, message: KernelMessage.IIOPubMessage): void {
    // A console or another page may be running code on the same kernel.
    if (message.header.msg_type === "execute_input") this.onChange();
  }

  private onChange(): void {
    this.wantsReview = true;
    this.pause = PAUSE_MS;
    this.scheduleReview();
  }

  private scheduleReview(): void {
    clearTimeout(this.timer);
    if (this.wantsReview) this.timer = setTimeout(() => void this.review(), this.pause);
  }

  /** Whatever keeps a review from starting schedules another when it ends. */
  private async review(): Promise<void> {
    if (this.kernel.status !== "idle" || this.runs.size > 0) return;
    this.wantsReview = false;
    const answer = await this.ask(null);
    const isSuperseded = this.wantsReview || !answer;
    if (isSuperseded) return;
    if (answer.outdated) {
      this.outdated = new Map(Object.entries(answer.outdated));
      this.outdatedChanged.emit();
    } else {
      // A notebook that the kernel never gets to the end of must not keep it busy.
      this.pause = Math.min(2 * this.pause, LONGEST_PAUSE_MS);
      this.wantsReview = true;
      this.scheduleReview();
    }
  }
}

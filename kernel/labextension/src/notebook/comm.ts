/**
 * The comm `pellucid.notebook`, on one connection to a kernel. The kernel's end is `editor_link.py`.
 *
 * It writes its own messages, because JupyterLab lets only a page's first connection to a kernel create comms.
 */

import { type Kernel, KernelMessage } from "@jupyterlab/services";
import { type JSONObject, UUID } from "@lumino/coreutils";
import { Signal } from "@lumino/signaling";

import { changes, type Snapshot } from "./snapshot";

const TARGET = "pellucid.notebook";

/** The kernel's answer to a question. A part is null if the kernel ran out of time. */
export interface Answer {
  serial: number;
  /** Why each cell that is out of date is so. */
  outdated: Record<string, string> | null;
  /** The cells that must run before the one that was asked about. */
  needs: string[] | null;
}

export class NotebookComm {
  readonly answered = new Signal<this, Answer>(this);
  /** The kernel may have missed a message, or forgotten them all. The next one opens a new comm and tells everything. */
  readonly lost = new Signal<this, void>(this);

  private id: string | null = null;
  /** What the kernel knows through the comm `id`, or null if that is in doubt. */
  private told: Snapshot | null = null;
  /** The session that signs the kernel's messages. Only this shows that another page has restarted the kernel. */
  private signer: string | null = null;

  constructor(private readonly kernel: Kernel.IKernelConnection) {
    kernel.statusChanged.connect(this.onStatus, this);
    kernel.connectionStatusChanged.connect(this.onConnectionStatus, this);
    kernel.iopubMessage.connect(this.onMessage, this);
  }

  /** Sends what has changed, and `more`. */
  tell(notebook: Snapshot, more: JSONObject): void {
    const data = { ...changes(this.told, notebook), ...more };
    if (this.id && this.told) {
      this.send("comm_msg", { comm_id: this.id, data });
    } else {
      this.close();
      this.id = UUID.uuid4();
      this.send("comm_open", { comm_id: this.id, target_name: TARGET, data });
    }
    this.told = notebook;
  }

  dispose(): void {
    Signal.clearData(this);
    if (!this.kernel.isDisposed && this.kernel.status !== "dead") this.close();
  }

  private close(): void {
    if (this.id) this.send("comm_close", { comm_id: this.id, data: {} });
  }

  private send(msgType: "comm_open" | "comm_msg" | "comm_close", content: JSONObject): void {
    const { clientId: session, username } = this.kernel;
    const options = { channel: "shell", msgType, content, session, username };
    const message = KernelMessage.createMessage(options as KernelMessage.IOptions<KernelMessage.ICommMsgMsg<"shell">>);
    // A restart cancels what is under way, and `lost` has that in hand.
    this.kernel.sendShellMessage(message).done.catch(() => {});
  }

  private onStatus(_: unknown, status: Kernel.Status): void {
    if (status === "restarting" || status === "autorestarting") this.forget();
  }

  private onConnectionStatus(_: unknown, status: Kernel.ConnectionStatus): void {
    if (status !== "connected") this.doubt();
  }

  private onMessage(_: unknown, message: KernelMessage.IIOPubMessage): void {
    if (this.signer !== null && this.signer !== message.header.session) this.doubt();
    this.signer = message.header.session;
    if (KernelMessage.isCommMsgMsg(message) && message.content.comm_id === this.id) {
      this.answered.emit(message.content.data as unknown as Answer);
    } else if (KernelMessage.isCommCloseMsg(message) && message.content.comm_id === this.id) {
      this.forget();
    }
  }

  private forget(): void {
    this.id = null;
    this.doubt();
  }

  private doubt(): void {
    this.told = null;
    this.lost.emit();
  }
}

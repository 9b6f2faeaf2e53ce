/** Outputs on their way to the page. A few go at once, since Python may not pause again; a flood goes in batches. */

import type { Output } from "../messages";

const MOST_SENT_AT_ONCE = 8;

export class Outbox {
  private waiting: Output[] = [];
  private sent = 0;

  constructor(private readonly post: (outputs: Output[]) => void) {}

  add(output: Output): void {
    const last = this.waiting.at(-1);
    if (last?.type === "stream" && output.type === "stream") last.content.text += String(output.content.text);
    else this.waiting.push(output);
    if (output.type !== "stream" || this.sent++ < MOST_SENT_AT_ONCE) this.send();
  }

  flush(): void {
    this.sent = this.waiting.length > 0 ? MOST_SENT_AT_ONCE : 0;
    this.send();
  }

  private send(): void {
    if (this.waiting.length > 0) this.post(this.waiting);
    this.waiting = [];
  }
}

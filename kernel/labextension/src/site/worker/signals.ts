/**
 * Timers and Ctrl-C, for a Python that has neither threads nor signals.
 *
 * Python reads Pyodide's interrupt buffer now and then, and raises the signal that it finds there. The buffer is meant
 * to be shared memory, which only a host with special headers allows. This object stands in for it, and works out what
 * is due whenever it is read.
 */

const SIGINT = 2;
const MS_BETWEEN_LOOKS = 100;
const MS_BETWEEN_PULLS = 400;

export class Signals {
  /** By signal: when it is next due, and the time between later rings, if there are any. */
  private readonly timers = new Map<number, { due: number; interval: number }>();
  private lifeline: string | null = null;
  private nextPull = 0;
  private nextLook = 0;

  constructor(private readonly nowAndThen: () => void) {}

  /** Like `setitimer`: a delay of 0 cancels. */
  setTimer(signal: number, seconds: number, interval: number): void {
    if (seconds > 0) this.timers.set(signal, { due: performance.now() + 1000 * seconds, interval: 1000 * interval });
    else this.timers.delete(signal);
  }

  /** A blob is the one thing that a page can change and a busy worker can see. Its loss raises one interrupt. */
  watch(lifeline: string | null): void {
    this.lifeline = lifeline;
    this.nextPull = performance.now() + MS_BETWEEN_PULLS;
  }

  get 0(): number {
    const now = performance.now();
    if (now >= this.nextLook) {
      this.nextLook = now + MS_BETWEEN_LOOKS;
      this.nowAndThen();
    }
    if (this.lifeline && now >= this.nextPull) {
      // Asking waits for another process of the browser, so the next pause counts from the answer.
      const isCut = !exists(this.lifeline);
      this.watch(isCut ? null : this.lifeline);
      if (isCut) return SIGINT;
    }
    for (const [signal, { due, interval }] of this.timers) {
      if (now < due) continue;
      this.setTimer(signal, interval / 1000, interval / 1000);
      return signal;
    }
    return 0;
  }

  /** Python clears the buffer after reading it. */
  set 0(_: number) {}
}

/** A host's security policy may forbid it, and then every blob would seem to be gone. */
export function canReadBlobs(): boolean {
  return exists(URL.createObjectURL(new Blob()));
}

function exists(blob: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", blob, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

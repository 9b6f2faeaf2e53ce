/** The bar that shows how far a kernel is with loading. */

export class LoadingBar {
  private readonly node = Object.assign(document.createElement("div"), { className: "pellucid-loading" });
  private readonly words = document.createElement("span");
  private readonly bar = document.createElement("progress");

  constructor() {
    this.node.role = "status";
    this.node.append(this.words, this.bar);
    this.show(0);
    document.body.append(this.node);
  }

  show(fetched: number): void {
    this.words.textContent = fetched < 1 ? `Loading Pellucid: ${Math.floor(100 * fetched)}%` : "Starting Pellucid";
    if (fetched < 1) this.bar.value = fetched;
    else this.bar.removeAttribute("value");
  }

  finish(): void {
    this.node.remove();
  }

  fail(why: Error): void {
    this.words.textContent = `Pellucid could not be loaded (${why.message}). Reload the page to try again.`;
    this.bar.remove();
  }
}

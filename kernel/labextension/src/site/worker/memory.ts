/** A last limit on memory, for a program that grows between two of the looks that `host/watch.py` takes. */

const MOST_BYTES = 1_400_000_000;
const PAGE_BYTES = 65_536;

/** Python then raises `MemoryError`. Otherwise the memory would grow to 4 GB, or until the browser ends the page. */
export function capMemory(): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MOST_BYTES) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}

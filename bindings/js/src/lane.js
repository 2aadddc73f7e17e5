/** Lets so many calls run at once, and the others wait in order. */
export class Lane {
  /** @type {Set<() => void>} */
  #waiting = new Set();
  #free;

  /** @param {number} places */
  constructor(places) {
    this.#free = places;
  }

  get hasWaiting() {
    return this.#waiting.size > 0;
  }

  /** @type {(signal: AbortSignal | undefined) => Promise<void>} */
  async enter(signal) {
    signal?.throwIfAborted();
    if (this.#free > 0) {
      this.#free -= 1;
      return;
    }
    await new Promise((resolve, reject) => {
      const giveUp = () => {
        this.#waiting.delete(admit);
        reject(signal?.reason);
      };
      const admit = () => {
        this.#waiting.delete(admit);
        signal?.removeEventListener("abort", giveUp);
        resolve(undefined);
      };
      this.#waiting.add(admit);
      signal?.addEventListener("abort", giveUp, { once: true });
    });
  }

  exit() {
    const [admitNext] = this.#waiting;
    if (admitNext) admitNext();
    else this.#free += 1;
  }
}

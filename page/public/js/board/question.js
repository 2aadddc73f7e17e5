// A request whose answer matters only while the position stays the same.

import { causeOf } from "../ui/words.js";

/** @template Answer */
export class Question {
  /** @type {Answer | undefined} */
  answer;
  /** @type {string | undefined} Why there is no answer. */
  problem;
  /** @type {string | undefined} */
  #key;
  #controller = new AbortController();
  #settled;

  /** @param {() => void} settled Called when the answer or the problem has come. */
  constructor(settled) {
    this.#settled = settled;
  }

  get isOpen() {
    return this.#key !== undefined && this.answer === undefined && !this.problem;
  }

  /**
   * Aborts the request before, unless it was about the same thing. So every render may call this.
   * @param {unknown} subject Any JSON.
   * @param {(signal: AbortSignal) => Promise<Answer>} request
   * @param {number} delayMs How long the subject must stay the same before it is asked about.
   */
  ask(subject, request, delayMs = 0) {
    const key = JSON.stringify(subject);
    if (key === this.#key) return;
    this.drop();
    this.#key = key;
    const { signal } = this.#controller;
    const send = async () => {
      const result = await request(signal).then(
        (answer) => ({ answer }),
        (error) => ({ problem: causeOf(error) }),
      );
      if (signal.aborted) return;
      Object.assign(this, result);
      this.#settled();
    };
    setTimeout(() => signal.aborted || send(), delayMs);
  }

  drop() {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.#key = this.answer = this.problem = undefined;
  }
}

// The two ways in which a backend fails.

/** @import {Cure} from "../types.js" */

/** The backend understood the request and refused it. */
export class Refusal extends Error {
  /**
   * @param {string} cause
   * @param {number} status As in HTTP.
   * @param {Cure[]} cures
   */
  constructor(cause, status, cures = []) {
    super(cause);
    this.status = status;
    this.cures = cures;
  }
}

/** The server is away or busy, so the same request may work later. */
export class Unreachable extends Error {}

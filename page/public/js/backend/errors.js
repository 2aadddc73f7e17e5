// The two ways in which a backend fails.

/** @import {Cure} from "../types.js" */
import { withoutCures } from "../board/doubts.js";

/** The backend understood the request and refused it. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} kind One of floodq's, such as `unplayable`, or else `missing` or `token`.
   * @param {Cure[]} cures
   */
  constructor(message, kind, cures = []) {
    super(withoutCures({ message, cures }));
    this.kind = kind;
    this.cures = cures;
  }
}

/** The server is away or busy, so the same request may work later. */
export class Unreachable extends Error {}

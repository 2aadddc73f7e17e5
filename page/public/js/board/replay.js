// The positions along a list of moves.

/** @import {Move} from "../types.js" */
/** @import {Grid} from "./grid.js" */
import { after, stepOf } from "./grid.js";

/** Only every so many positions are kept, as a large board has thousands. */
const CHECKPOINT_SPACING = 16;

/** Remembers positions, so that a step forward or back costs a few moves and not the whole game. The same moves give the same object. */
export class Replay {
  /** @type {Grid[]} */
  #checkpoints = [];
  /** @type {Move[]} */
  #moves = [];
  /** @type {Grid | undefined} */
  #position;

  /**
   * @param {Grid} opening
   * @param {Move[]} moves
   */
  after(opening, moves) {
    if (this.#checkpoints[0] !== opening) {
      this.#checkpoints = [opening];
      this.#position = undefined;
    }
    const firstChange = moves.findIndex((move, index) => move !== this.#moves[index]);
    if (this.#position && firstChange < 0 && moves.length === this.#moves.length) return this.#position;
    const shared = firstChange < 0 ? moves.length : firstChange;
    this.#checkpoints.splice(Math.floor(shared / CHECKPOINT_SPACING) + 1);
    this.#moves = moves;
    const last = this.#checkpoints.length - 1;
    let position = this.#checkpoints[last];
    for (let played = last * CHECKPOINT_SPACING + 1; played <= moves.length; played++) {
      position = after(position, stepOf(opening, moves[played - 1]));
      if (played % CHECKPOINT_SPACING === 0) this.#checkpoints.push(position);
    }
    this.#position = position;
    return position;
  }
}

// The API's messages, as far as the page uses them.

/** @typedef {{name?: string, rgb?: string}} Swatch */

/**
 * @typedef {object} Board
 * @property {string[]} rows
 * @property {"fixed" | "free"} [rules]
 * @property {"squares" | "triangles"} [lattice]
 * @property {[number, number]} [start]
 * @property {number} [quota]
 * @property {string} [name]
 * @property {Record<string, Swatch>} [palette]
 */

/** @typedef {{row: number, col: number, color: string}} Move */

/**
 * A job's outcome, or the job itself while it is pending.
 * @typedef {object} Outcome
 * @property {string} id
 * @property {"pending" | "optimal" | "bounded" | "invalid" | "failed" | "cancelled"} status
 * @property {Board} [board]
 * @property {Move[]} [moves]
 * @property {number} [lower_bound]
 * @property {string} [error]
 * @property {string[]} [warnings]
 * @property {{regions: number, seconds: number}} [stats]
 * @property {string} [received_at]
 */

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/**
 * @typedef {object} Reading
 * @property {Board} board
 * @property {[number, number][]} doubtful
 * @property {string[]} warnings
 * @property {Area} [area] Where the board lies in the picture, if it came from one.
 */

/** @typedef {{moves: (Move & {reason?: string})[], length: number, lower_bound: number}} Hint */

export {};

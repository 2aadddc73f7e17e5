// A board with all that is known of it.

/** @import {Assumption, Board, JobName, Move, Options, Outcome, Pair, Reading} from "../types.js" */
/** @import {KeptDoubt} from "./doubts.js" */
/** @import {Game} from "./game.js" */
import { isBlocked } from "./doubts.js";

/**
 * An edit makes a new version, and undo brings the old one back whole.
 * @typedef {object} Version
 * @property {Board} board
 * @property {KeptDoubt[]} doubts
 * @property {Pair[]} doubtful Cells that may have been misread.
 * @property {Assumption[]} assumed The settings that were guessed, and that the user has not confirmed.
 * @property {Options} [options] What the input was read with.
 * @property {Pair[]} [corners] Where the board lies in its picture.
 * @property {Game} game
 * @property {JobName} [job]
 * @property {Outcome} [answer] The best so far.
 * @property {number[]} [searches] The seconds of each search that is still to finish. 0 is the longest allowed.
 * @property {Followed} [followed]
 */

/** @typedef {{moves: Move[], done: number, own?: number}} Followed A solution on show. It begins with `own` moves of the user's. */

/** @type {(board: Board, known?: Partial<Version>) => Version} */
export const versionOf = (board, known = {}) => ({
  board,
  doubts: [],
  doubtful: [],
  assumed: [],
  game: { moves: [], hints: 0 },
  ...known,
});

/** @type {(reading: Reading, options: Options) => Version} */
export const versionOfReading = ({ board, doubts, doubtful, corners, assumed = [] }, options) =>
  versionOf(board, {
    // The layout says whether the board can be played, and follows the user's corrections.
    doubts: doubts.filter(({ kind }) => kind !== "unplayable"),
    doubtful,
    assumed,
    options,
    corners,
  });

/** @param {Board} board Two boards with the same key have the same games and answers. */
export const puzzleKeyOf = ({ rows, rules, lattice, edges, start, opponent, target }) =>
  JSON.stringify([rows, rules, lattice, edges, start, opponent, target]);

/** @type {(one: Board, other: Board) => boolean} */
export const isSamePuzzle = (one, other) => one === other || puzzleKeyOf(one) === puzzleKeyOf(other);

/** @type {(version: Version, changes: Partial<Version>) => Version} Another puzzle has no game and no answer yet. */
export function edited(version, changes) {
  const { game, job, answer, searches, followed, ...reading } = version;
  if (changes.board && !isSamePuzzle(changes.board, version.board))
    return versionOf(changes.board, { ...reading, ...changes });
  // A job that was refused for its doubts stays refused, so the board needs a new one.
  if (isBlocked(version)) return { ...reading, game, answer: answer?.moves ? answer : undefined, ...changes };
  return { ...version, ...changes };
}

/** @type {(now: Version, stored: Version) => Version} Undo keeps the name, and the moves played on the same puzzle. */
export function restored(now, stored) {
  const { board, doubts, doubtful, assumed, options, corners } = stored;
  const reading = { board: { ...board, name: now.board.name }, doubts, doubtful, assumed, options, corners };
  return isSamePuzzle(board, now.board) ? edited(now, reading) : { ...stored, ...reading };
}

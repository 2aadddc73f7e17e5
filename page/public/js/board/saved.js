// What is stored for each board, and how to find it again.

/** @import {Board, Doubt, JobName, Move, Options, Outcome, Pair, Reading} from "../types.js" */
import * as database from "../storage/database.js";
import { recall, remember } from "../storage/settings.js";

/**
 * @typedef {object} Game The user's own play.
 * @property {Move[]} moves
 * @property {number} hints
 * @property {boolean} [showsOptimum]
 * @property {Move[]} [beforeRestart]
 */

/**
 * A board with all that is known of it. An edit makes a new version, and undo brings the old one back whole.
 * @typedef {object} Version
 * @property {Board} board
 * @property {Doubt[]} doubts Those that the user has not settled.
 * @property {Pair[]} doubtful Cells that may have been misread.
 * @property {Options} [options] What the input was read with.
 * @property {Pair[]} [corners] Where the board lies in its picture.
 * @property {boolean} [rulesGuessed]
 * @property {Game} game
 * @property {JobName} [job]
 * @property {Outcome} [answer] The best so far.
 * @property {number[]} [searches] The seconds of each search that is still to finish. 0 is the longest allowed.
 * @property {{moves: Move[], done: number}} [followed] The solution that the user is stepping through.
 */

/**
 * @typedef {object} SavedBoard
 * @property {string} id
 * @property {Version} version
 * @property {Version[]} earlier For undo.
 * @property {Version[]} later For redo.
 * @property {string} [origin] The link or example that it came from, which leads back to it.
 * @property {number} [listed] When the user last worked on it. One that was only looked at is not listed.
 * @property {string} [mode] The tab that it was left in.
 */

/** The first release kept one board, in local storage. This is its id now. */
const FIRST_RELEASE_ID = "first";

/** @type {(board: Board, warnings?: string[]) => Version} */
export const versionOf = (board, warnings = []) => ({
  board,
  doubts: warnings.map((message) => ({ message })),
  doubtful: [],
  game: { moves: [], hints: 0 },
});

/** @type {(reading: Reading, options: Options) => Version} */
export const versionOfReading = ({ board, doubts, doubtful, corners, rules_guessed }, options) => ({
  ...versionOf(board),
  // The layout says whether the board can be played, and follows the user's corrections.
  doubts: doubts.filter(({ kind }) => kind !== "unplayable"),
  doubtful,
  options,
  corners,
  rulesGuessed: rules_guessed,
});

/** @type {(version: Version, details?: Partial<SavedBoard>) => Promise<SavedBoard>} */
export async function create(version, details = {}) {
  const saved = { id: database.freshId(), version, earlier: [], later: [], ...details };
  await database.put("boards", saved);
  return saved;
}

/** @type {(id: string) => Promise<SavedBoard | undefined>} */
export const load = (id) => database.get("boards", id);

/** @type {(count: number) => Promise<SavedBoard[]>} */
export const latest = (count) => database.all("boards", { index: "listed", count, descending: true });

/**
 * The board that `origin` opened before, unless the user has since edited it into another.
 * @param {string} origin
 * @param {Version} version What to start from otherwise.
 */
export async function resumeOrCreate(origin, version) {
  /** @type {SavedBoard[]} */
  const known = await database.all("boards", { index: "origin", equals: origin });
  const wanted = JSON.stringify(version.board);
  return known.find((saved) => JSON.stringify(saved.version.board) === wanted) ?? create(version, { origin });
}

/** @type {(id: string, input: Blob | string) => Promise<void>} Safari's private windows store bytes, and no blobs. */
export async function storeInput(id, input) {
  const record = { id, content: typeof input === "string" ? input : await input.arrayBuffer() };
  await database.put("inputs", record);
}

/** @type {(id: string) => Promise<Blob | string | undefined>} */
export async function loadInput(id) {
  const content = (await database.get("inputs", id))?.content;
  return content instanceof ArrayBuffer ? new Blob([content]) : content;
}

/** @type {(saved: SavedBoard) => Promise<() => Promise<void>>} Gives a function that brings it back. */
export async function forget(saved) {
  const input = await loadInput(saved.id);
  await Promise.all([database.remove("boards", saved.id), database.remove("inputs", saved.id)]);
  return async () => {
    if (input) await storeInput(saved.id, input);
    await database.put("boards", saved);
  };
}

export async function migrateFirstRelease() {
  const text = recall("board");
  if (!text) return;
  const version = versionOf(JSON.parse(text));
  await create(version, {
    id: (await load(FIRST_RELEASE_ID)) ? database.freshId() : FIRST_RELEASE_ID,
    listed: Date.now(),
  });
  if (await database.isPersistent()) remember("board", "");
}

/** The board that the first release's `#/board` addresses name. */
export const firstReleaseBoard = async () => (await load(FIRST_RELEASE_ID)) ?? (await latest(1)).at(0);

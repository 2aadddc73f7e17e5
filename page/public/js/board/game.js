// The user's own game: its moves, taking them back, and what may truly be said of it.

/** @import {Move, Review} from "../types.js" */
/** @import {Version} from "./version.js" */
import { counted } from "../ui/words.js";
import { isInDoubt } from "./doubts.js";

/**
 * @typedef {object} Game
 * @property {Move[]} moves
 * @property {Move[]} [undone] What redo would play, in order.
 * @property {Move[]} [beforeRestart] Undo takes a restart back.
 * @property {number} hints
 * @property {boolean} [showsOptimum]
 * @property {boolean} [marksMoves] Whether costly moves were asked to be marked before the win.
 * @property {boolean} [sawSolution]
 * @property {boolean} [sawSolutionAfterWin] That win was unhelped, and the next is not.
 */

/** @param {Game} game The moves played, and then those taken back. */
export const lineOf = ({ moves, undone = [] }) => [...moves, ...undone];

/** @type {(game: Game, count: number) => Game} The position after so many moves of its line. */
export function goneTo(game, count) {
  const line = lineOf(game);
  return { ...game, moves: line.slice(0, count), undone: line.slice(count), beforeRestart: undefined };
}

/** @type {(game: Game, move: Move) => Game} */
export function withMove(game, move) {
  const isRedo = JSON.stringify(game.undone?.[0]) === JSON.stringify(move);
  const played = isRedo
    ? redone(game)
    : { ...game, moves: [...game.moves, move], undone: [], beforeRestart: undefined };
  return game.sawSolutionAfterWin ? { ...played, sawSolution: true } : played;
}

/** @type {(game: Game) => Game} */
export function undone(game) {
  if (game.beforeRestart)
    return goneTo({ ...game, undone: game.undone ?? game.beforeRestart }, game.beforeRestart.length);
  return goneTo(game, Math.max(0, game.moves.length - 1));
}

/** @type {(game: Game) => Game} */
export const redone = (game) => goneTo(game, game.moves.length + 1);

/** @type {(game: Game) => Game} */
export const restarted = (game) => (game.moves.length > 0 ? { ...goneTo(game, 0), beforeRestart: game.moves } : game);

/** @param {Game} game Empty if the player had no help. */
function helpOf({ hints, sawSolution, marksMoves }) {
  if (sawSolution) return ", after a look at the solution";
  if (hints > 0) return `, with ${counted(hints, "hint")}`;
  return marksMoves ? ", with costly moves marked" : "";
}

/** @typedef {Pick<Version, "game" | "answer" | "board" | "doubts">} WonGame */

/** @param {WonGame} version */
export const isPerfect = ({ game, answer, board, doubts }) =>
  game.moves.length <= Math.min(answer?.lower_bound ?? -1, board.quota ?? Infinity) &&
  !helpOf(game) &&
  !isInDoubt({ doubts });

/** @param {WonGame} version It claims no more than has been proven. */
export function gameVerdict(version) {
  const { game, answer, board } = version;
  const played = game.moves.length;
  const feat = `${counted(played, "move")}${helpOf(game)}`;
  const best = answer?.moves?.length;
  const isProven = answer?.status === "optimal";
  const caveat = isInDoubt(version) ? ", if read right" : "";
  if (played > (board.quota ?? Infinity)) {
    const known = best === undefined ? "" : ` It takes ${best} at ${isProven ? "best" : "most"}${caveat}.`;
    return `Over the limit: that took ${feat}, and the game allows ${board.quota}.${known}`;
  }
  if (best === undefined) return `Flooded in ${feat}.`;
  if (isPerfect(version)) return `Perfect! Flooded in ${feat}, and nobody can do better.`;
  if (played <= (answer?.lower_bound ?? 0)) return `Flooded in ${feat}: the fewest possible${caveat}.`;
  const yardstick = isProven ? "the optimum" : "the best that the solver found";
  const gap = Math.abs(played - best);
  const comparison = gap === 0 ? "as good as" : `${gap} ${played < best ? "fewer" : "more"} than`;
  return `Flooded in ${feat}: ${comparison} ${yardstick}${caveat}.`;
}

/** @type {(version: WonGame, review: Review | undefined) => string} A square for each move tells its cost, and no color. */
export function resultToShare(version, review) {
  const { game, board } = version;
  const costs = review?.moves.slice(0, game.moves.length).map(({ lost }) => (lost === 0 ? "🟩" : lost ? "🟥" : "⬜"));
  const feat = `flooded in ${counted(game.moves.length, "move")}${helpOf(game)}`;
  const line = `${board.name ?? "floodq"}: ${feat}.${isPerfect(version) ? " Perfect!" : ""}`;
  return costs ? `${line}\n${costs.join("")}` : line;
}

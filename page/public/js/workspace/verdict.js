// What the page says of answers and games. It claims no more than has been proven.

/** @import {Version} from "../board/saved.js" */
/** @import {Bounds, Outcome} from "../types.js" */
import { counted, spokenTime } from "../ui/dom.js";

/**
 * The closest bounds on the optimum, from the answer in hand and the search in progress.
 * @type {(answer: Outcome | undefined, progress: Bounds | undefined) => {lower: number, upper: number}}
 */
export const boundsOf = (answer, progress) => ({
  lower: Math.max(answer?.lower_bound ?? 0, progress?.lower_bound ?? 0),
  upper: Math.min(answer?.moves?.length ?? Infinity, progress?.length ?? Infinity),
});

/** @param {Version} version Its game is won. */
export function gameVerdict({ game: { moves, hints }, answer, board: { quota } }) {
  const played = moves.length;
  const help = hints ? `, with ${counted(hints, "hint")}` : "";
  const feat = `Flooded in ${counted(played, "move")}${help}`;
  const best = answer?.moves?.length;
  const yardstick = answer?.status === "optimal" ? "the optimum" : "the best that the solver found";
  if (quota !== undefined && played > quota) {
    const known = best === undefined ? "" : ` It takes ${best} at ${answer?.status === "optimal" ? "best" : "most"}.`;
    return `Over the limit: that took ${counted(played, "move")}${help}, and the game allows ${quota}.${known}`;
  }
  if (best === undefined) return `${feat}.`;
  if (played <= (answer?.lower_bound ?? 0)) return `Perfect! ${feat}, and nobody can do better.`;
  if (played < best) return `${feat}: ${best - played} fewer than ${yardstick}!`;
  if (played === best) return `${feat}: as good as ${yardstick}.`;
  return `${feat}: ${played - best} more than ${yardstick}. Undo or restart to close the gap.`;
}

/** @type {(answer: Outcome, progress: Bounds | undefined, quota: number | undefined) => string} */
export function proofOf(answer, progress, quota) {
  const { lower, upper } = boundsOf(answer, progress);
  const proof =
    answer.status === "optimal"
      ? `No shorter solution exists. The proof took ${spokenTime(answer.stats?.seconds ?? 0)}.`
      : `The optimum lies between ${lower} and ${upper}.`;
  if (quota === undefined) return proof;
  const prospect = upper <= quota ? "which is enough" : lower > quota ? "which cannot be done" : "which may be enough";
  return `${proof} The game allows ${quota}, ${prospect}.`;
}

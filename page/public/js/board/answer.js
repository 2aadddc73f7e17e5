// Comparing the outcomes of searches of one board.

/** @import {Outcome} from "../types.js" */

/**
 * The shorter solution, with the higher of the two lower bounds. Of two equal solutions it keeps the known one, which
 * the user may be following.
 * @param {Outcome | undefined} known
 * @param {Outcome} found
 * @returns {Outcome}
 */
export function better(known, found) {
  if (!known?.moves) return found;
  if (!found.moves) return known;
  const [moves, board] =
    found.moves.length < known.moves.length ? [found.moves, found.board] : [known.moves, known.board];
  const bound = Math.max(known.lower_bound ?? 0, found.lower_bound ?? 0);
  return { ...found, board, moves, lower_bound: bound, status: bound === moves.length ? "optimal" : "bounded" };
}

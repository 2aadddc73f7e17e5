// A position of the game for two. The user holds the territory at `start`, and moves first.

/** @import {Grid} from "./grid.js" */
import { BLANK, colorsInPlay, regionOf } from "./grid.js";

/**
 * @param {Grid} opening
 * @param {Grid} position
 * @param {number} played How many moves lead to it.
 */
export function duelAt(opening, position, played) {
  const { start = 0, opponent = 0, cells, shape } = position;
  const [mine, theirs] = [regionOf(position, start), regionOf(position, opponent)];
  const held = new Set([...mine, ...theirs]);
  const isFree = (/** @type {number} */ cell) => cells[cell] !== BLANK && !held.has(cell);
  const isMyTurn = played % 2 === 0;
  return {
    isMyTurn,
    /** The cell of the player whose turn it is. */
    cell: isMyTurn ? start : opponent,
    mine: mine.length,
    theirs: theirs.length,
    isOver: ![...held].some((cell) => shape.neighbors[cell].some(isFree)),
    legalColors: colorsInPlay(opening).filter((color) => color !== cells[start] && color !== cells[opponent]),
  };
}

/** @param {number} score The user's cells less the other's. */
export const spokenScore = (score) =>
  score === 0 ? "it is a draw" : `you ${score > 0 ? "win" : "lose"} by ${Math.abs(score)}`;

/** @type {(bounds: [number, number]) => string} What is proven of the score when both play their best. */
export function outlookOf([least, most]) {
  if (least === most) return `with best play ${spokenScore(least)}`;
  if (least > 0) return `with best play you win by at least ${least}`;
  return most < 0 ? `with best play you lose by at least ${-most}` : "who wins is not proven yet";
}

// A list of moves, with the costly ones marked.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Grid} from "../board/grid.js" */
/** @import {Question} from "../board/question.js" */
/** @import {Move, Review} from "../types.js" */
import { backend } from "../backend/index.js";
import { jobOf } from "../board/doubts.js";
import { stepOf } from "../board/grid.js";
import { puzzleKeyOf } from "../board/version.js";
import { showsSymbols } from "../storage/settings.js";
import { make } from "../ui/dom.js";
import { swatch } from "../ui/swatch.js";

const REVIEW_MS = 5000;

/** @type {WeakMap<HTMLElement, string>} What each list was last built for. A long list is slow to build. */
const built = new WeakMap();

/** @type {(review: Question<Review>, document: BoardDocument, moves: Move[]) => void} */
export function askForReview(review, { version, board, isSolvable }, moves) {
  const request = { ...jobOf(version), moves, time_limit_ms: REVIEW_MS };
  if (!isSolvable || moves.length === 0) review.drop();
  else review.ask([puzzleKeyOf(board), moves], (signal) => backend.call("review", request, signal));
}

/**
 * @param {HTMLElement} list
 * @param {Grid} grid
 * @param {{moves: Move[], current: number, review: Review | undefined, isFaint: (index: number) => boolean}} line
 * @param {(index: number) => void} chosen
 */
export function renderMoves(list, grid, { moves, current, review, isFaint }, chosen) {
  /** @type {(move: Move, index: number) => HTMLElement} */
  const item = (move, index) => {
    const element = swatch(grid.colors[stepOf(grid, move).color], () => {}, String(index + 1));
    const lost = review?.moves[index]?.lost;
    if (!lost) return make("li", "", element);
    element.title = element.ariaLabel = `${element.title}, lost ${lost}`;
    return make("li", "costly", element, Object.assign(make("span", "", `+${lost}`), { ariaHidden: "true" }));
  };
  const content = JSON.stringify([moves, review?.moves, grid.colors, showsSymbols()]);
  if (content !== built.get(list)) list.replaceChildren(...moves.map(item));
  built.set(list, content);
  list.hidden = moves.length === 0;
  list.querySelectorAll("button").forEach((button, index) => {
    if (index === current && !button.ariaCurrent)
      list.scrollTop = (button.parentElement?.offsetTop ?? 0) - list.clientHeight / 2;
    button.classList.toggle("faint", isFaint(index));
    button.ariaCurrent = index === current ? "step" : null;
    button.onclick = () => chosen(index);
  });
}

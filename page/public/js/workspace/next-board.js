// What to play after a win.

/** @import {BoardDocument} from "../board/document.js" */
import { dealAddress } from "../address.js";
import { colorsInPlay, rulesOf } from "../board/grid.js";
import { EXAMPLES } from "../views/examples.js";

const MAX_SIDE = 30;

/** @param {BoardDocument} document The next example follows an example. Any other board gets a random one of its kind. */
export function nextBoardAddress({ origin, grid, layout }) {
  const example = origin?.match(/^example (\d+)$/)?.[1];
  if (example || grid.isGraph) return `#/example/${(Number(example ?? -1) + 1) % EXAMPLES.length}`;
  const side = (/** @type {number} */ cells) => Math.min(MAX_SIDE, Math.max(4, cells));
  return dealAddress({
    size: `${side(grid.rows)}x${side(grid.cols)}`,
    colors: String(Math.min(8, Math.max(grid.opponent === undefined ? 3 : 4, colorsInPlay(grid).length))),
    lattice: layout.lattice,
    rules: rulesOf(grid),
    style: grid.free ? "shapes" : "noise",
  });
}

// A board in a list: a small picture, a name and a few facts.

/** @import {Board} from "../types.js" */
import { gridOf, summaryOf } from "../board/grid.js";
import { layoutOf } from "../board/layouts.js";
import { thumbnail } from "../draw/cells.js";
import { make } from "../ui/dom.js";

/**
 * A picture of a board and a line about it. Both are filled in once the backend has laid the board out.
 * @param {Board | undefined} board
 * @param {string} otherwise What shows if there is no board to draw.
 */
export function preview(board, otherwise = "") {
  const [picture, summary] = [make("span", "preview muted"), make("span", "muted", "…")];
  const giveUp = () => {
    [picture.textContent, summary.textContent] = [otherwise, "No picture"];
  };
  const draw = async () => {
    if (!board) return giveUp();
    const grid = gridOf(board, await layoutOf(board));
    picture.append(thumbnail(grid));
    summary.textContent = summaryOf(grid);
  };
  draw().catch(giveUp);
  return { picture, summary };
}

/** @type {(address: string, ...children: HTMLElement[]) => HTMLElement} */
export const card = (address, ...children) =>
  make("li", "", Object.assign(make("a", "card", ...children), { href: address }));

// A whole solution in one picture, to look at while the game is open in another app.

/** @import {Grid} from "../board/grid.js" */
/** @import {Move} from "../types.js" */
/** @import {Pen} from "./cells.js" */
import { after, stepOf } from "../board/grid.js";
import { setType, thumbnail } from "./cells.js";
import { aspectOf } from "./geometry.js";
import { drawMarks } from "./marks.js";

// In pixels.
const WIDTH = 1440;
const GAP = 24;
const HEADING = 130;
const CAPTION = 46;
/** Browsers refuse a much larger canvas. */
const MAX_HEIGHT = 10000;
/** Further panels would be too small to read. */
export const MAX_PANELS = 120;
const INK = "#25231f";

/**
 * Under free rules, each move gets a panel that shows where to tap. Otherwise the board is followed by its colors.
 * @param {HTMLCanvasElement} canvas
 * @param {Grid} opening
 * @param {Move[]} moves
 * @param {string[]} heading Two lines.
 */
export function drawSheet(canvas, opening, moves, heading) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const aspect = opening.free ? aspectOf(opening.shape) : 2;
  const boardSide = opening.free ? 0 : 720;
  const top = HEADING + (boardSide && boardSide / Math.max(1, aspectOf(opening.shape)) + GAP);
  const fewest = opening.free ? Math.min(moves.length, Math.ceil(Math.sqrt(moves.length / aspect / 1.5))) : 6;
  const layout = (/** @type {number} */ columns) => {
    const width = (WIDTH - GAP) / columns - GAP;
    const pitch = width / aspect + CAPTION + GAP;
    return { columns, width, pitch, height: top + Math.ceil(moves.length / columns) * pitch };
  };
  let fitted = layout(Math.max(2, fewest));
  while (fitted.height > MAX_HEIGHT && fitted.width > GAP) fitted = layout(fitted.columns + 1);
  const { columns, width, pitch, height } = fitted;

  Object.assign(canvas, { width: WIDTH, height });
  pen.fillStyle = "#f8f5ee";
  pen.fillRect(0, 0, WIDTH, height);
  write(pen, heading[0], 44, WIDTH / 2, 46, WIDTH - 2 * GAP);
  write(pen, heading[1], 30, WIDTH / 2, 96, WIDTH - 2 * GAP);
  if (boardSide) {
    const board = thumbnail(opening, undefined, boardSide);
    drawMarks(board, opening, { start: opening.start ?? (moves[0] && stepOf(opening, moves[0]).cell) });
    pen.drawImage(board, (WIDTH - board.width) / 2, HEADING);
  }
  let position = opening;
  moves.forEach((move, index) => {
    const step = stepOf(opening, move);
    const { name, shade, ink, symbol } = opening.colors[step.color];
    const x = GAP + (index % columns) * (width + GAP);
    const y = top + Math.floor(index / columns) * pitch + CAPTION;
    write(pen, `${index + 1}. ${name}`, 30, x + width / 2, y - CAPTION / 2, width);
    if (opening.free) {
      const panel = thumbnail(position, undefined, Math.max(width, width / aspect));
      drawMarks(panel, position, { step });
      pen.drawImage(panel, x, y);
      position = after(position, step);
    } else {
      pen.fillStyle = shade;
      pen.fillRect(x, y, width, width / aspect);
      write(pen, symbol, width / 4, x + width / 2, y + width / aspect / 2, width, ink);
    }
  });
}

/** @type {(pen: Pen, text: string, size: number, x: number, y: number, width: number, ink?: string) => void} */
function write(pen, text, size, x, y, width, ink = INK) {
  setType(pen, size, "bold");
  pen.fillStyle = ink;
  pen.fillText(text, x, y, width);
}

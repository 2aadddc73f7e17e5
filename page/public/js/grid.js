// A position of the game. Cells are numbered row by row, and each holds its color's place in `colors`.

/** @import {Board, Move} from "./types.js" */
/** @import {Color} from "./colors.js" */
import { colorsOf } from "./colors.js";
import { counted } from "./dom.js";

export const BLANK = -1;

/**
 * @typedef {object} Grid
 * @property {number} rows
 * @property {number} cols
 * @property {boolean} triangles
 * @property {boolean} free Whether a move may recolor any region.
 * @property {number} start
 * @property {Color[]} colors
 * @property {Int8Array} cells
 */

const MOST_CELLS = 512 * 512;
const MOST_COLORS = 64;

/**
 * The board of an invalid job may be ragged or huge, so it is padded and cut until it can be drawn.
 * @param {Board} board
 * @returns {Grid}
 */
export function gridOf(board) {
  const cols = Math.min(
    MOST_CELLS,
    board.rows.reduce((widest, row) => Math.max(widest, [...row].length), 1),
  );
  const rows = board.rows.slice(0, Math.floor(MOST_CELLS / cols)).map((row) => [...row]);
  const characters = [...new Set(rows.flat())]
    .filter((character) => character !== ".")
    .sort()
    .slice(0, MOST_COLORS);
  const numbers = new Map(characters.map((character, index) => [character, index]));
  const cell = (/** @type {number} */ index) => numbers.get(rows[Math.floor(index / cols)][index % cols]) ?? BLANK;
  const triangles = board.lattice === "triangles";
  const [startRow, startCol] = board.start ?? [0, 0];
  return {
    rows: rows.length,
    cols,
    triangles,
    free: board.rules ? board.rules === "free" : triangles,
    start: startRow * cols + startCol,
    colors: colorsOf(board, characters),
    cells: Int8Array.from({ length: rows.length * cols }, (_, index) => cell(index)),
  };
}

/** @param {Grid} grid */
export function rowsOf({ rows, cols, cells, colors }) {
  const row = (/** @type {number} */ index) => [...cells.subarray(index * cols, (index + 1) * cols)];
  return Array.from({ length: rows }, (_, index) =>
    row(index)
      .map((color) => colors[color]?.character ?? ".")
      .join(""),
  );
}

/**
 * @param {Grid} grid
 * @param {number} cell
 * @returns {[number, number]}
 */
export const placeOf = (grid, cell) => [Math.floor(cell / grid.cols), cell % grid.cols];

/**
 * @param {Grid} grid
 * @param {number} cell
 */
export function spokenPlace(grid, cell) {
  const [row, col] = placeOf(grid, cell);
  return `row ${row}, column ${col}`;
}

/** @param {Grid} grid */
export const summaryOf = (grid) => `${grid.rows} × ${grid.cols} · ${counted(grid.colors.length, "color")}`;

/**
 * @param {Grid} grid
 * @param {number} cell
 */
function neighbors(grid, cell) {
  const [row, col] = placeOf(grid, cell);
  const pointsRight = (row + col) % 2 === 0;
  const touching = [];
  if (row > 0) touching.push(cell - grid.cols);
  if (row + 1 < grid.rows) touching.push(cell + grid.cols);
  if (col > 0 && (!grid.triangles || pointsRight)) touching.push(cell - 1);
  if (col + 1 < grid.cols && (!grid.triangles || !pointsRight)) touching.push(cell + 1);
  return touching;
}

/**
 * The cells of one color that are joined to `origin`, nearest first.
 * @param {Grid} grid
 * @param {number} origin
 */
export function regionOf(grid, origin) {
  const seen = new Uint8Array(grid.cells.length);
  const region = [origin];
  seen[origin] = 1;
  for (const cell of region) {
    for (const next of neighbors(grid, cell)) {
      if (seen[next] || grid.cells[next] !== grid.cells[origin]) continue;
      seen[next] = 1;
      region.push(next);
    }
  }
  return region;
}

/**
 * @param {Grid} grid
 * @param {number[]} cells
 * @param {number} color
 * @returns {Grid}
 */
export function painted(grid, cells, color) {
  const copy = grid.cells.slice();
  for (const cell of cells) copy[cell] = color;
  return { ...grid, cells: copy };
}

/** @typedef {{cell: number, color: number}} Step A move, in a grid's numbers. */

/**
 * @param {Grid} grid
 * @param {Step} step
 */
export const after = (grid, { cell, color }) => painted(grid, regionOf(grid, cell), color);

/**
 * @param {Grid} grid
 * @param {Move} move
 * @returns {Step}
 */
export const stepOf = (grid, move) => ({
  cell: move.row * grid.cols + move.col,
  color: grid.colors.findIndex((color) => color.character === move.color),
});

/**
 * @param {Grid} grid
 * @param {Step} step
 * @returns {Move}
 */
export function moveOf(grid, step) {
  const [row, col] = placeOf(grid, step.cell);
  return { row, col, color: grid.colors[step.color].character };
}

/**
 * @param {Grid} grid
 * @param {Step} step
 */
export function spokenStep(grid, step) {
  const { name } = grid.colors[step.color];
  return grid.free ? `${name} on the dotted region` : name;
}

/** @param {Grid} grid */
export function isWon({ cells }) {
  const first = cells.find((color) => color !== BLANK);
  return cells.every((color) => color === first || color === BLANK);
}

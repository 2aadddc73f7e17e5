// A position of the game. Cells are numbered row by row, and each holds its color's place in `colors`.

/** @import {Board, Move, Pair, Reason, Shade, Shape} from "../types.js" */
/** @import {FullLayout} from "./layouts.js" */
import { counted } from "../ui/words.js";

export const BLANK = -1;
const SYMBOLS = [..."●▲■◆★✚○▽□◇☆✕"];

/** @typedef {Shade & {ink: string, symbol: string}} Color `ink` is readable on the shade, and `symbol` replaces it. */

/**
 * @typedef {object} Grid
 * @property {number} rows
 * @property {number} cols
 * @property {Shape} shape
 * @property {boolean} isGraph Whether cells are nodes, whose rows and columns say nothing of where they lie.
 * @property {string[]} nodes Their names, if they have any.
 * @property {boolean} free Whether a move may recolor any region.
 * @property {number} [start] None under free rules, or while the start is still to be chosen.
 * @property {number} [opponent] The other player's cell, in a game for two.
 * @property {number} [target] The color to end in.
 * @property {Color[]} colors
 * @property {Int8Array} cells
 */

/** @typedef {{cell: number, color: number}} Step A move, in a grid's numbers. */

/**
 * @param {Board} board
 * @param {FullLayout} layout Of this board, or of one that differs only in its cells, rules, start or target.
 * @returns {Grid}
 */
export function gridOf(board, { rows, cols, shape, colors, rules, lattices }) {
  const numbers = new Map(colors.map(({ character }, index) => [character, index]));
  const cells = new Int8Array(rows * cols).fill(BLANK);
  board.rows.forEach((text, row) => {
    cells.set(
      Array.from(text, (character) => numbers.get(character) ?? BLANK),
      row * cols,
    );
  });
  const free = (board.rules ?? rules) === "free";
  const isDuel = (board.rules ?? rules) === "two-player";
  /** @type {Pair | undefined} */
  const start = free || board.start === "best" ? undefined : (board.start ?? [isDuel ? rows - 1 : 0, 0]);
  /** @type {Pair | undefined} */
  const opponent = isDuel && start ? (board.opponent ?? [rows - 1 - start[0], cols - 1 - start[1]]) : undefined;
  /** @param {Pair | undefined} place */
  const cellAt = (place) => (place && place[0] < rows && place[1] < cols ? place[0] * cols + place[1] : undefined);
  return {
    rows,
    cols,
    shape,
    isGraph: lattices.length === 0,
    nodes: board.nodes ?? [],
    free,
    start: cellAt(start),
    opponent: cellAt(opponent),
    target: numbers.get(board.target ?? ""),
    colors: colors.map((color, index) => ({
      ...color,
      ink: luminance(color.shade) > 0.179 ? "#000000" : "#ffffff",
      symbol: colors.length <= SYMBOLS.length ? SYMBOLS[index] : color.character,
    })),
    cells,
  };
}

/** @param {string} shade As `#rrggbb`. */
export function luminance(shade) {
  const linear = (/** @type {number} */ value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = [1, 3, 5].map((at) => linear(parseInt(shade.slice(at, at + 2), 16) / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @param {Grid} grid */
export function rowsOf({ rows, cols, cells, colors }) {
  const characterOf = (/** @type {number} */ color) => colors[color]?.character ?? ".";
  const row = (/** @type {number} */ index) => cells.subarray(index * cols, (index + 1) * cols);
  return Array.from({ length: rows }, (_, index) => Array.from(row(index), characterOf).join(""));
}

/** @param {Grid} grid */
export const rulesOf = ({ free, opponent }) => (free ? "free" : opponent === undefined ? "fixed" : "two-player");

/** @param {Grid} grid The colors that a move may use: those on the board, and the target. */
export function colorsInPlay({ colors, cells, target }) {
  const used = new Set(cells);
  return [...colors.keys()].filter((color) => used.has(color) || color === target);
}

/** @type {(grid: Grid, cell: number) => Pair} */
export const placeOf = (grid, cell) => [Math.floor(cell / grid.cols), cell % grid.cols];

/** @type {(grid: Grid, cell: number) => string} */
export function spokenPlace(grid, cell) {
  const [row, col] = placeOf(grid, cell);
  return grid.isGraph ? `node ${grid.nodes[cell] ?? cell}` : `row ${row}, column ${col}`;
}

/** @param {Grid} grid */
export function summaryOf(grid) {
  const size = grid.isGraph ? counted(grid.cols, "node") : `${grid.rows} × ${grid.cols}`;
  return `${size} · ${counted(colorsInPlay(grid).length, "color")}`;
}

/**
 * The cells of one color that are joined to `origin`, nearest first.
 * @param {Grid} grid
 * @param {number} origin
 */
export function regionOf({ cells, shape }, origin) {
  const seen = new Uint8Array(cells.length);
  const region = [origin];
  seen[origin] = 1;
  for (const cell of region) {
    for (const next of shape.neighbors[cell]) {
      if (seen[next] || cells[next] !== cells[origin]) continue;
      seen[next] = 1;
      region.push(next);
    }
  }
  return region;
}

/** @type {(grid: Grid, cells: number[], color: number) => Grid} */
export function painted(grid, cells, color) {
  const copy = grid.cells.slice();
  for (const cell of cells) copy[cell] = color;
  return { ...grid, cells: copy };
}

/** @type {(grid: Grid, step: Step) => Grid} Under fixed rules, the first move settles a start that was open. */
export const after = (grid, { cell, color }) => ({
  ...painted(grid, regionOf(grid, cell), color),
  start: grid.free ? undefined : (grid.start ?? cell),
});

/** @type {(grid: Grid, move: Move) => Step} */
export const stepOf = (grid, move) => ({
  cell: move.row * grid.cols + move.col,
  color: grid.colors.findIndex((color) => color.character === move.color),
});

/** @type {(grid: Grid, step: Step) => Move} */
export function moveOf(grid, step) {
  const [row, col] = placeOf(grid, step.cell);
  return { row, col, color: grid.colors[step.color].character };
}

/** @type {(grid: Grid, step: Step) => string} */
export function spokenStep(grid, step) {
  const { name } = grid.colors[step.color];
  if (grid.start !== undefined) return name;
  return `${name} ${grid.nodes[step.cell] ? `on ${grid.nodes[step.cell]}` : "at the pin"}`;
}

/** @type {(before: Grid, step: Step) => string} What a move does, for someone who cannot see the board. */
export function spokenEffect(before, step) {
  const place = before.start === undefined ? ` at ${spokenPlace(before, step.cell)}` : "";
  const size = regionOf(after(before, step), step.cell).length;
  const all = before.cells.filter((color) => color !== BLANK).length;
  return `${before.colors[step.color].name}${place}. The region holds ${size} of ${all} cells.`;
}

/** @type {(grid: Grid, reason: Reason) => string} Such as `removes the last cyan`. */
export function spokenReason(grid, { rule, color }) {
  const name = grid.colors.find(({ character }) => character === color)?.name;
  return { wins: "wins", removes_color: `removes the last ${name}`, joins_color: `joins all the ${name}` }[rule];
}

/** @param {Grid} grid */
export function isWon({ cells, target }) {
  const last = target ?? cells.find((color) => color !== BLANK);
  return cells.every((color) => color === last || color === BLANK);
}

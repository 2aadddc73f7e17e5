// Boards to start from.

/** @import {Board} from "./types.js" */
import { SHADES } from "./colors.js";

const LETTERS = "abcdefgh";

/**
 * @param {number} rows
 * @param {number} cols
 * @param {(row: number, col: number) => number} colorAt Negative for a blank.
 * @param {Omit<Board, "rows">} settings
 * @param {string[]} names
 * @returns {Board}
 */
function patterned(rows, cols, colorAt, settings, names = [...SHADES.keys()]) {
  const row = (/** @type {number} */ row) =>
    Array.from({ length: cols }, (_, col) => LETTERS[colorAt(row, col)] ?? ".");
  const text = Array.from({ length: rows }, (_, index) => row(index).join(""));
  const swatches = [...LETTERS].map(
    (letter, index) => /** @type {const} */ ([letter, { name: names[index], rgb: SHADES.get(names[index]) }]),
  );
  const palette = Object.fromEntries(swatches.filter(([letter]) => text.some((row) => row.includes(letter))));
  return { rows: text, palette, ...settings };
}

/**
 * Draws colors in an order that depends only on `seed`.
 * @param {number} colors
 * @param {number} seed
 */
function dealer(colors, seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * colors);
  };
}

/**
 * @param {number} size
 * @param {number} colors
 */
export const randomBoard = (size, colors, seed = Math.random() * 2 ** 32, name = "Random board") =>
  patterned(size, size, dealer(colors, seed), { name });

function heart() {
  const outline = [
    "..xxx...xxx..",
    ".xxxxx.xxxxx.",
    ...Array(4).fill("x".repeat(13)),
    ".xxxxxxxxxxx.",
    "..xxxxxxxxx..",
    "...xxxxxxx...",
    "....xxxxx....",
    ".....xxx.....",
    "......x......",
  ];
  const deal = dealer(4, 14);
  const colorAt = (/** @type {number} */ row, /** @type {number} */ col) => (outline[row][col] === "x" ? deal() : -1);
  return patterned(12, 13, colorAt, { name: "Heart", start: [5, 6] }, ["coral", "pink", "amber", "purple"]);
}

function lanterns() {
  /** How many rings of triangles lie between a cell and a corner of the lattice. @type {(...places: number[]) => number} */
  const ring = (row, col, cornerRow, cornerCol) => {
    const across = Math.abs(col + ((row + col) % 2 === 0 ? 1 : 2) / 3 - cornerCol);
    return Math.floor(Math.max(across, (across + Math.abs(row - cornerRow)) / 2));
  };
  /** @type {[number, number, number[]][]} */
  const lamps = [
    [6, 3, [1, 2, 3]],
    [14, 7, [3, 1, 2]],
    [22, 3, [2, 3, 1]],
    [3, 8, [1]],
    [25, 8, [3]],
    [14, 1, [2]],
  ];
  const colorAt = (/** @type {number} */ row, /** @type {number} */ col) =>
    lamps.map(([y, x, rings]) => rings[ring(row, col, y, x)]).find((color) => color !== undefined) ?? 0;
  return patterned(29, 10, colorAt, { name: "Lanterns", lattice: "triangles" }, ["blue", "amber", "coral", "white"]);
}

function weave() {
  const colorAt = (/** @type {number} */ row, /** @type {number} */ col) => {
    const [warp, weft] = [col % 4 === 2, row % 4 === 2];
    if (warp && weft) return (row + col) % 8 === 4 ? 1 : 2;
    return warp ? 1 : weft ? 2 : (Math.floor((row + 2) / 4) + Math.floor((col + 2) / 4)) % 2 ? 3 : 0;
  };
  return patterned(9, 13, colorAt, { name: "Weave", rules: "free" }, ["teal", "amber", "coral", "white"]);
}

/** @type {[Board, string][]} Each with a word on what it is. */
export const EXAMPLES = [
  [randomBoard(6, 4, 23, "Warm-up"), "A minute's worth"],
  [randomBoard(10, 5, 2026, "Color Flood"), "The daily size"],
  [randomBoard(14, 6, 19, "Flood-It"), "The classic"],
  [heart(), "From the middle"],
  [lanterns(), "Kami 2 rules"],
  [weave(), "Kami rules"],
];

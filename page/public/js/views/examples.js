// Boards to start from.

/** @import {Board, Pair} from "../types.js" */

const LETTERS = "abcdefgh";

/** The palette that the examples and random boards bring with them, in the order that it is handed out. */
const SHADES = new Map([
  ["teal", "#43b8b0"],
  ["amber", "#f3b052"],
  ["lavender", "#bda6e3"],
  ["coral", "#ea7468"],
  ["blue", "#5288cf"],
  ["olive", "#b4c45e"],
  ["pink", "#f5b3cd"],
  ["brown", "#96684b"],
  ["purple", "#8455b5"],
  ["white", "#ddd8cb"],
]);

/**
 * @param {Board} board
 * @param {string[]} names A name for each of its colors, in the order of their characters.
 * @returns {Board}
 */
export function withPalette(board, names = [...SHADES.keys()]) {
  const characters = [...new Set(board.rows.join("").replaceAll(".", ""))].sort();
  const swatches = characters.map((character, index) => [
    character,
    { name: names[index], rgb: SHADES.get(names[index]) },
  ]);
  return { ...board, palette: Object.fromEntries(swatches) };
}

/**
 * @param {number} rows
 * @param {number} cols
 * @param {(row: number, col: number) => number} colorAt Negative for a blank.
 * @param {Omit<Board, "rows">} settings
 * @param {string[]} [names]
 * @returns {Board}
 */
function patterned(rows, cols, colorAt, settings, names) {
  const row = (/** @type {number} */ row) =>
    Array.from({ length: cols }, (_, col) => LETTERS[colorAt(row, col)] ?? ".");
  return withPalette({ rows: Array.from({ length: rows }, (_, index) => row(index).join("")), ...settings }, names);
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

/** @type {(size: number, colors: number, seed: number, settings: Omit<Board, "rows">) => Board} */
const scattered = (size, colors, seed, settings) => patterned(size, size, dealer(colors, seed), settings);

export const DEMONSTRATION = scattered(9, 5, 7, {});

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

/** Two rings of six nodes, joined by spokes. */
function wheel() {
  /** @type {(node: number) => Pair[]} */
  const edgesOf = (node) => [
    [node, (node + 1) % 6],
    [node, node + 6],
    [node + 6, ((node + 1) % 6) + 6],
  ];
  return withPalette({
    rows: ["abcadbcdabcd"],
    name: "Wheel",
    lattice: "graph",
    edges: [0, 1, 2, 3, 4, 5].flatMap(edgesOf),
  });
}

/** No two neighbors are alike, as in the game. */
function filler() {
  const deal = dealer(6, 9);
  /** @type {number[]} */
  const dealt = [];
  const colorAt = (/** @type {number} */ row, /** @type {number} */ col) => {
    const cell = row * 8 + col;
    const taken = [col > 0 && dealt[cell - 1], dealt[cell - 8], row === 6 && col === 0 && dealt[7]];
    do dealt[cell] = deal();
    while (taken.includes(dealt[cell]));
    return dealt[cell];
  };
  return patterned(7, 8, colorAt, { name: "Filler", rules: "two-player" });
}

/** @type {[Board, string][]} Each with a word on what it is. */
export const EXAMPLES = [
  [scattered(6, 4, 23, { name: "Warm-up" }), "A minute's worth"],
  [scattered(10, 5, 2026, { name: "Color Flood" }), "The daily size"],
  [scattered(14, 6, 19, { name: "Flood-It" }), "The classic"],
  [heart(), "From the middle"],
  [lanterns(), "Kami 2 rules"],
  [weave(), "Kami rules"],
  [scattered(9, 5, 5, { name: "Honeycomb", lattice: "hexagons" }), "Six neighbors"],
  [scattered(4, 3, 11, { name: "Amber", rules: "free", target: "b" }), "End in one color"],
  [scattered(8, 6, 3, { name: "Crossings", lattice: "diagonals" }), "Corners touch"],
  [scattered(8, 5, 8, { name: "Doughnut", lattice: "torus" }), "Edges wrap around"],
  [scattered(7, 5, 4, { name: "Your pick", start: "best" }), "Choose the start"],
  [wheel(), "A graph"],
  [filler(), "For two players"],
];

/**
 * A board to draw on: its cells have the first color, and its palette has the rest.
 * @param {string} title
 * @param {string[]} rows
 * @param {Omit<Board, "rows">} settings
 * @param {string[]} names
 */
function preset(title, rows, settings, names) {
  const { palette } = withPalette({ rows: [LETTERS.slice(0, names.length)] }, names);
  return { title, board: { rows, ...settings, name: `My ${title} level`, palette } };
}

const plain = (/** @type {number} */ rows, /** @type {number} */ cols) => Array(rows).fill("a".repeat(cols));
const PAPERS = ["white", "coral", "teal", "amber", "brown"];
const TILES = ["teal", "amber", "lavender", "coral", "blue", "olive"];

/** By their names in the address. */
export const PRESETS = new Map([
  ["kami-2", preset("Kami 2", plain(29, 10), { lattice: "triangles", rules: "free" }, PAPERS)],
  ["kami", preset("Kami", plain(16, 10), { rules: "free" }, PAPERS)],
  ["flood-it", preset("14 × 14", plain(14, 14), { rules: "fixed" }, TILES)],
  ["filler", preset("Filler", ["aaaaaaac", ...plain(5, 8), "baaaaaaa"], { rules: "two-player" }, TILES)],
]);

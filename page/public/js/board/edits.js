// Corrections to a board. Each gives the changes for `BoardDocument.edit`.

/** @import {Board, Pair} from "../types.js" */
/** @import {BoardDocument} from "./document.js" */
/** @import {Version} from "./saved.js" */
import { perspective } from "../draw/perspective.js";
import { painted, placeOf, rowsOf } from "./grid.js";

/** @typedef {"top" | "bottom" | "left" | "right"} Side */

/**
 * The board with some settings changed. Its shades and rules are spelled out, since their defaults depend on the rest.
 * @param {BoardDocument} document
 * @param {Partial<Board>} changes
 * @returns {{board: Board}}
 */
export function withSettings({ board, grid }, changes) {
  const swatches = grid.colors.map(({ character, shade }) => [
    character,
    { ...board.palette?.[character], rgb: shade },
  ]);
  const palette = { ...board.palette, ...Object.fromEntries(swatches), ...changes.palette };
  return { board: { ...board, rules: grid.free ? "free" : "fixed", ...changes, palette } };
}

/**
 * Keeps only these cells in doubt. A doubt about cells goes with the last of them.
 * @param {Version} version
 * @param {Pair[]} doubtful
 */
function withDoubtful({ doubts }, doubtful) {
  return { doubtful, doubts: doubts.filter(({ kind }) => kind !== "cells" || doubtful.length > 0) };
}

/** @type {(document: BoardDocument, cells: number[], color: number) => Partial<Version>} */
export function paint(document, cells, color) {
  const { grid, version } = document;
  const settled = new Set(cells);
  const doubtful = version.doubtful.filter(([row, col]) => !settled.has(row * grid.cols + col));
  const isSame = cells.every((cell) => grid.cells[cell] === color);
  const board = isSame ? {} : withSettings(document, { rows: rowsOf(painted(grid, cells, color)) });
  return { ...board, ...withDoubtful(version, doubtful) };
}

/** @type {(document: BoardDocument, cell: number) => Partial<Version>} */
export const moveStart = (document, cell) => ({
  ...withSettings(document, { start: placeOf(document.grid, cell) }),
  rulesGuessed: false,
});

/** @type {(document: BoardDocument, rules: string) => Partial<Version>} `best` is fixed rules from the best start. */
export function setRules(document, rules) {
  const { start } = document.board;
  const kept = start === "best" ? undefined : start;
  const settings = rules === "best" ? { rules: "fixed", start: /** @type {const} */ ("best") } : { rules, start: kept };
  const doubts = document.version.doubts.filter(({ cures }) => !cures?.some(({ option }) => option === "rules"));
  return { ...withSettings(document, settings), doubts, rulesGuessed: false };
}

/** @type {(document: BoardDocument, one: number, other: number) => Partial<Version>} Joins two nodes, or parts them. */
export function toggleEdge(document, one, other) {
  const edges = document.board.edges ?? [];
  const others = edges.filter((edge) => !(edge.includes(one) && edge.includes(other)));
  return withSettings(document, { edges: others.length < edges.length ? others : [...edges, [one, other]] });
}

/**
 * Adds a copy of the outermost row or column on one side, or removes it.
 * @param {BoardDocument} document
 * @param {Side} side
 * @param {1 | -1} change
 * @returns {Partial<Version>}
 */
export function resize(document, side, change) {
  const { grid, version, board } = document;
  const [top, bottom, left, right] = ["top", "bottom", "left", "right"].map((name) => (name === side ? change : 0));
  const [rows, cols] = [grid.rows + top + bottom, grid.cols + left + right];
  /** @type {(value: number, count: number) => number} */
  const within = (value, count) => Math.min(count - 1, Math.max(0, value));
  const old = rowsOf(grid).map((row) => [...row]);
  const rowAt = (/** @type {number} */ row) =>
    Array.from({ length: cols }, (_, col) => old[within(row - top, grid.rows)][within(col - left, grid.cols)]).join("");
  const moved = (/** @type {Pair} */ [row, col]) => /** @type {Pair} */ ([row + top, col + left]);
  // A start on an edge stays on that edge, as games flood from a corner.
  /** @type {(at: number, before: number, now: number, shift: number) => number} */
  const anchored = (at, before, now, shift) => (at === 0 ? 0 : at === before - 1 ? now - 1 : within(at + shift, now));
  const start = Array.isArray(board.start)
    ? /** @type {Pair} */ ([
        anchored(board.start[0], grid.rows, rows, top),
        anchored(board.start[1], grid.cols, cols, left),
      ])
    : board.start;
  const doubtful = version.doubtful
    .map(moved)
    .filter(([row, col]) => within(row, rows) === row && within(col, cols) === col);
  const inPicture = version.corners && perspective(version.corners);
  const [x0, x1, y0, y1] = [-left / grid.cols, 1 + right / grid.cols, -top / grid.rows, 1 + bottom / grid.rows];
  return {
    ...withSettings(document, { rows: Array.from({ length: rows }, (_, row) => rowAt(row)), start }),
    ...withDoubtful(version, doubtful),
    corners: inPicture && [inPicture(x0, y0), inPicture(x1, y0), inPicture(x1, y1), inPicture(x0, y1)],
  };
}

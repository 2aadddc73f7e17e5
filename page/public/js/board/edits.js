// Corrections to a board. Each gives the changes for `BoardDocument.edit`.

/** @import {Board, Pair} from "../types.js" */
/** @import {BoardDocument} from "./document.js" */
/** @import {Version} from "./version.js" */
import { perspective } from "../draw/perspective.js";
import { withDoubtful } from "./doubts.js";
import { painted, placeOf, rowsOf, rulesOf } from "./grid.js";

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
  return { board: { ...board, rules: rulesOf(grid), ...changes, palette } };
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

/** @type {(version: Version, setting: string) => Partial<Version>} The user has chosen it, so it is in no doubt. */
export const chosen = ({ doubts, assumed }, setting) => ({
  doubts: doubts.filter(({ cures }) => cures.length !== 1 || cures[0].option !== setting),
  assumed: assumed.filter((other) => other !== setting),
});

/** @type {(document: BoardDocument, whose: "start" | "opponent", cell: number) => Partial<Version>} */
export const moveStart = (document, whose, cell) => ({
  ...withSettings(document, { [whose]: placeOf(document.grid, cell) }),
  ...chosen(document.version, whose),
});

/** @type {(document: BoardDocument, rules: string) => Partial<Version>} `best` is fixed rules from the best start. */
export function setRules(document, rules) {
  const { board, version } = document;
  /** @type {Partial<Board>} */
  const settings = {
    rules: /** @type {Board["rules"]} */ (rules),
    start: board.start === "best" ? undefined : board.start,
  };
  if (rules === "best") Object.assign(settings, { rules: "fixed", start: "best" });
  if (rules === "two-player") Object.assign(settings, { target: undefined, quota: undefined });
  else settings.opponent = undefined;
  const settled = { ...version, ...chosen(version, "rules") };
  const { doubts, assumed } = rules === "free" || rules === "best" ? chosen(settled, "start") : settled;
  return { ...withSettings(document, settings), doubts, assumed };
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
  /** @type {(place: Pair) => Pair} */
  const kept = ([row, col]) => [anchored(row, grid.rows, rows, top), anchored(col, grid.cols, cols, left)];
  const start = Array.isArray(board.start) ? kept(board.start) : board.start;
  const opponent = board.opponent && kept(board.opponent);
  const doubtful = version.doubtful
    .map(moved)
    .filter(([row, col]) => within(row, rows) === row && within(col, cols) === col);
  const inPicture = version.corners && perspective(version.corners);
  const [x0, x1, y0, y1] = [-left / grid.cols, 1 + right / grid.cols, -top / grid.rows, 1 + bottom / grid.rows];
  return {
    ...withSettings(document, { rows: Array.from({ length: rows }, (_, row) => rowAt(row)), start, opponent }),
    ...withDoubtful(version, doubtful),
    corners: inPicture && [inPicture(x0, y0), inPicture(x1, y0), inPicture(x1, y1), inPicture(x0, y1)],
  };
}

// What is pointed out on a board: the start, doubtful cells, the next move and the keyboard's cursor.

/** @import {Color, Grid, Step} from "../board/grid.js" */
/** @import {Pair} from "../types.js" */
/** @import {Pen} from "./cells.js" */
import { regionOf } from "../board/grid.js";
import { bordersOf } from "./borders.js";
import { setType } from "./cells.js";
import { Geometry, addPolygon } from "./geometry.js";

/**
 * @typedef {object} Marks
 * @property {number} [start]
 * @property {number} [opponent]
 * @property {number} [cursor]
 * @property {number[]} [doubtful]
 * @property {Step} [step] A move to point out.
 * @property {Pair[]} [lasso] The line being drawn, in the shape's units.
 * @property {boolean} [separate] Whether cells are drawn apart, to be edited.
 */

/** Finding a region's border takes too long on a board with more cells. */
const MAX_OUTLINED_CELLS = 20000;
const DARK = "#1d1b18";

/** @type {(canvas: HTMLCanvasElement, grid: Grid, marks: Marks) => void} */
export function drawMarks(canvas, grid, { start, opponent, cursor, doubtful = [], step, lasso, separate }) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const geometry = new Geometry(grid.shape, canvas);
  const size = Math.max(geometry.size, canvas.width / 40);
  /** @type {(corners: Pair[], width: number) => void} */
  const outlinePolygon = (corners, width) => {
    pen.beginPath();
    addPolygon(pen, corners);
    outline(pen, width);
  };
  if (start !== undefined) {
    circle(pen, inside(canvas, geometry.center(start), size * 0.35), size * 0.29);
    outline(pen, size * 0.05);
  }
  if (opponent !== undefined) {
    const [x, y] = inside(canvas, geometry.center(opponent), size * 0.35);
    const reach = size * 0.3;
    pen.beginPath();
    pen.moveTo(x - reach, y);
    for (const [right, down] of [
      [0, -1],
      [1, 0],
      [0, 1],
    ])
      pen.lineTo(x + right * reach, y + down * reach);
    pen.closePath();
    outline(pen, size * 0.05);
  }
  for (const cell of doubtful) {
    outlinePolygon(geometry.corners(cell), size * 0.11);
    pen.fillStyle = grid.colors[grid.cells[cell]]?.ink ?? "#888";
    setType(pen, size * 0.7, "bold");
    if (separate) pen.fillText("?", ...geometry.center(cell));
  }
  if (step && start === undefined) {
    pointOut(pen, geometry, grid, step);
  } else if (step) {
    const radius = Math.max(size * 0.34, canvas.width / 28);
    badge(pen, inside(canvas, geometry.center(step.cell), radius * 1.3), radius, grid.colors[step.color]);
  }
  if (lasso) outlinePolygon(lasso.map(geometry.scaled), Math.max(1.5, canvas.width / 300));
  if (cursor !== undefined) outlinePolygon(geometry.corners(cursor), size * 0.07);
}

/** @type {(pen: Pen, center: Pair, radius: number, color: Color) => void} A disc in a color, with its symbol. */
function badge(pen, center, radius, { shade, ink, symbol }) {
  circle(pen, center, radius);
  outline(pen, radius * 0.24);
  pen.fillStyle = shade;
  pen.fill();
  pen.fillStyle = ink;
  setType(pen, radius * 1.1);
  pen.fillText(symbol, ...center);
}

/**
 * Dims all but the region to recolor, and pins the point to tap. The pin's head has the new color. It stands off
 * toward the middle of the board, so that it hides no small region and is never cut off.
 * @type {(pen: Pen, geometry: Geometry, grid: Grid, step: Step) => void}
 */
function pointOut(pen, geometry, grid, step) {
  const { canvas } = pen;
  const longerSide = Math.max(canvas.width, canvas.height);
  const region = new Set(regionOf(grid, step.cell));
  if (grid.cells.length <= MAX_OUTLINED_CELLS) {
    const borders = bordersOf(grid.shape, (cell) => (region.has(cell) ? 0 : -1));
    const addBorders = () => {
      for (const { corners } of borders) addPolygon(pen, corners.map(geometry.scaled));
    };
    pen.beginPath();
    pen.rect(0, 0, canvas.width, canvas.height);
    addBorders();
    // Only what has been drawn is dimmed, and not the page behind it.
    pen.globalCompositeOperation = "source-atop";
    pen.fillStyle = "#15171c70";
    pen.fill("evenodd");
    pen.globalCompositeOperation = "source-over";
    pen.beginPath();
    addBorders();
    outline(pen, longerSide / 260);
  }
  const radius = Math.min(longerSide / 24, Math.min(canvas.width, canvas.height) / 3);
  const [x, y] = geometry.center(innermost(grid, region));
  const reach = radius + Math.min(geometry.size * 0.5, radius * 1.5);
  const toMiddle = /** @type {(at: number, end: number) => number} */ (at, end) => at + (at < end / 2 ? reach : -reach);
  const head = inside(canvas, [toMiddle(x, canvas.width), toMiddle(y, canvas.height)], radius * 1.3);
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(...head);
  outline(pen, radius * 0.14);
  circle(pen, [x, y], radius * 0.14);
  outline(pen, radius * 0.2);
  badge(pen, head, radius, grid.colors[step.color]);
}

/** @type {(grid: Grid, region: Set<number>) => number} The cell furthest from the region's border, and the board's. */
function innermost({ shape: { neighbors } }, region) {
  const most = [...region].reduce((count, cell) => Math.max(count, neighbors[cell].length), 0);
  const isInside = (/** @type {number} */ cell) => neighbors[cell].filter((next) => region.has(next)).length === most;
  const reached = new Set([...region].filter((cell) => !isInside(cell)));
  for (const cell of reached) for (const next of neighbors[cell]) if (region.has(next)) reached.add(next);
  return [...region, ...reached].at(-1) ?? 0;
}

/** @type {(canvas: HTMLCanvasElement, point: Pair, margin: number) => Pair} The nearest point that far within. */
const inside = ({ width, height }, [x, y], margin) => [
  Math.min(width - margin, Math.max(margin, x)),
  Math.min(height - margin, Math.max(margin, y)),
];

/** @type {(pen: Pen, center: Pair, radius: number) => void} */
function circle(pen, center, radius) {
  pen.beginPath();
  pen.arc(...center, radius, 0, 2 * Math.PI);
}

/** @type {(pen: Pen, width: number) => void} White on black shows on any color. */
function outline(pen, width) {
  Object.assign(pen, { lineJoin: "round", strokeStyle: DARK, lineWidth: width * 2 }).stroke();
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: width }).stroke();
}

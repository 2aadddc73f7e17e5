// What is pointed out on a board: the start, doubtful cells, the next move and the keyboard's cursor.

/** @import {Grid, Step} from "../board/grid.js" */
/** @import {Pen} from "./cells.js" */
import { regionOf } from "../board/grid.js";
import { showsSymbols } from "../storage/settings.js";
import { bordersOf } from "./borders.js";
import { setType } from "./cells.js";
import { Geometry, addPolygon } from "./geometry.js";

/**
 * @typedef {object} Marks
 * @property {number} [start]
 * @property {number} [cursor]
 * @property {number[]} [doubtful]
 * @property {Step} [step] A move to point out.
 * @property {boolean} [separate] Whether cells are drawn apart, to compare with a picture.
 */

/** Finding a region's border takes too long on a board with more cells. */
const MOST_OUTLINED_CELLS = 20000;

/** @type {(canvas: HTMLCanvasElement, grid: Grid, marks: Marks) => void} */
export function drawMarks(canvas, grid, { start, cursor, doubtful = [], step, separate }) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const geometry = new Geometry(grid.shape, canvas);
  const size = Math.max(geometry.size, canvas.width / 40);
  /** @type {(cell: number, width: number) => void} */
  const outlineCell = (cell, width) => {
    pen.beginPath();
    addPolygon(pen, geometry.corners(cell));
    outline(pen, width);
  };
  if (start !== undefined) {
    circle(pen, geometry, start, size * 0.29);
    outline(pen, size * 0.05);
  }
  for (const cell of doubtful) {
    outlineCell(cell, size * 0.11);
    if (!separate) continue;
    pen.fillStyle = grid.colors[grid.cells[cell]]?.ink ?? "#888";
    setType(pen, size * 0.7, "bold");
    pen.fillText("?", ...geometry.center(cell));
  }
  if (step && start === undefined) ringRegion(pen, geometry, grid, step);
  else if (step) fillStart(pen, geometry, grid, step, Math.max(size * 0.34, canvas.width / 28));
  if (cursor !== undefined) outlineCell(cursor, size * 0.07);
}

/** @type {(pen: Pen, geometry: Geometry, grid: Grid, step: Step, radius: number) => void} */
function fillStart(pen, geometry, grid, step, radius) {
  const { shade, ink, symbol } = grid.colors[step.color];
  const center = circle(pen, geometry, step.cell, radius);
  outline(pen, radius * 0.24);
  pen.fillStyle = shade;
  pen.fill();
  pen.fillStyle = ink;
  setType(pen, radius * 1.1);
  if (showsSymbols()) pen.fillText(symbol, ...center);
}

/**
 * Outlines the region to recolor, and rings its middle in the new color. The ring is hollow and wider than a
 * cell, so it is easy to find and hides no small region.
 * @type {(pen: Pen, geometry: Geometry, grid: Grid, step: Step) => void}
 */
function ringRegion(pen, geometry, grid, step) {
  const longerSide = Math.max(pen.canvas.width, pen.canvas.height);
  const region = new Set(regionOf(grid, step.cell));
  if (grid.cells.length <= MOST_OUTLINED_CELLS) {
    pen.beginPath();
    for (const { corners } of bordersOf(grid.shape, (cell) => (region.has(cell) ? 0 : -1)))
      addPolygon(pen, corners.map(geometry.scaled));
    outline(pen, longerSide / 260);
  }
  const width = longerSide / 70;
  pen.beginPath();
  pen.arc(
    ...geometry.center(innermost(grid, region)),
    Math.max(geometry.size * 0.8, longerSide / 22) + width,
    0,
    2 * Math.PI,
  );
  for (const [shade, scale] of /** @type {const} */ ([
    ["#1d1b18", 2],
    ["#fff", 1.6],
    [grid.colors[step.color].shade, 1],
  ])) {
    [pen.strokeStyle, pen.lineWidth] = [shade, width * scale];
    pen.stroke();
  }
}

/** @type {(grid: Grid, region: Set<number>) => number} The cell furthest from the region's border, and the board's. */
function innermost({ shape: { neighbors } }, region) {
  const most = [...region].reduce((count, cell) => Math.max(count, neighbors[cell].length), 0);
  const isInside = (/** @type {number} */ cell) => neighbors[cell].filter((next) => region.has(next)).length === most;
  const reached = new Set([...region].filter((cell) => !isInside(cell)));
  for (const cell of reached) for (const next of neighbors[cell]) if (region.has(next)) reached.add(next);
  return [...region, ...reached].at(-1) ?? 0;
}

/**
 * Begins a circle on a cell, moved if need be to lie within the canvas, and gives its center.
 * @type {(pen: Pen, geometry: Geometry, cell: number, radius: number) => [number, number]}
 */
function circle(pen, geometry, cell, radius) {
  const [x, y] = geometry.center(cell);
  /** @type {(at: number, end: number) => number} */
  const inside = (at, end) => Math.min(end - radius, Math.max(radius, at));
  /** @type {[number, number]} */
  const center = [inside(x, pen.canvas.width), inside(y, pen.canvas.height)];
  pen.beginPath();
  pen.arc(...center, radius, 0, 2 * Math.PI);
  return center;
}

/** @type {(pen: Pen, width: number) => void} White on black shows on any color. */
function outline(pen, width) {
  [pen.lineJoin, pen.strokeStyle, pen.lineWidth] = ["round", "#1d1b18", width * 2];
  pen.stroke();
  [pen.strokeStyle, pen.lineWidth] = ["#fff", width];
  pen.stroke();
}

// Draws a position and its marks on a canvas.

/** @import {Grid, Step} from "./grid.js" */
import { luminance } from "./colors.js";
import { Geometry, aspectOf } from "./geometry.js";
import { BLANK, placeOf, regionOf } from "./grid.js";
import { showsSymbols } from "./settings.js";

/**
 * @typedef {object} Marks
 * @property {number} [start]
 * @property {number} [cursor]
 * @property {Iterable<number>} [doubtful]
 * @property {Step} [step] A move to point out.
 * @property {boolean} [separate] Whether to draw each cell apart, to compare with a picture.
 */

/** Below this many pixels a cell, detail is only noise. */
const SMALLEST_DETAILED = 9;
const BLANK_SHADE = "#8882";
const CORNERS = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Grid} grid
 * @param {Marks} marks
 */
export function drawBoard(canvas, grid, marks = {}) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const geometry = new Geometry(grid, canvas);
  pen.clearRect(0, 0, canvas.width, canvas.height);
  canvas.classList.toggle(
    "has-pale",
    grid.colors.some(({ shade }) => luminance(shade) > 0.8),
  );
  canvas.classList.toggle(
    "has-dark",
    grid.colors.some(({ shade }) => luminance(shade) < 0.03),
  );
  if (grid.triangles) drawTriangles(pen, geometry);
  else if (geometry.size < SMALLEST_DETAILED) drawPlainSquares(pen, geometry);
  else drawPuddles(pen, geometry, marks.separate ?? false);
  if (showsSymbols() && geometry.size >= SMALLEST_DETAILED) drawSymbols(pen, geometry);
  drawMarks(pen, geometry, marks);
}

/**
 * A small picture of a board.
 * @param {Grid} grid
 * @param {HTMLCanvasElement} canvas
 */
export function thumbnail(grid, canvas = document.createElement("canvas"), longerSide = 360) {
  const aspect = aspectOf(grid);
  canvas.width = longerSide * Math.min(1, aspect);
  canvas.height = longerSide / Math.max(1, aspect);
  drawBoard(canvas, grid);
  return canvas;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Geometry} geometry
 */
function drawPlainSquares(pen, { grid, colStep, rowStep }) {
  grid.cells.forEach((color, cell) => {
    const [row, col] = placeOf(grid, cell);
    const [x, y] = [Math.floor(col * colStep), Math.floor(row * rowStep)];
    pen.fillStyle = grid.colors[color]?.shade ?? BLANK_SHADE;
    pen.fillRect(x, y, Math.floor((col + 1) * colStep) - x, Math.floor((row + 1) * rowStep) - y);
  });
}

/**
 * Rounded tiles, which run together where they share a color.
 * @param {CanvasRenderingContext2D} pen
 * @param {Geometry} geometry
 * @param {boolean} separate
 */
function drawPuddles(pen, { grid, colStep, rowStep, size }, separate) {
  const [gap, radius] = [Math.max(1, Math.round(size * 0.035)), size * (separate ? 0.12 : 0.22)];
  grid.cells.forEach((color, cell) => {
    if (color === BLANK && !separate) return;
    const [row, col] = placeOf(grid, cell);
    const joins = (/** @type {number} */ down, /** @type {number} */ across) =>
      !separate &&
      col + across >= 0 &&
      col + across < grid.cols &&
      grid.cells[cell + down * grid.cols + across] === color;
    const [up, right, down, left] = [joins(-1, 0), joins(0, 1), joins(1, 0), joins(0, -1)];
    const [x0, x1] = [Math.round(col * colStep), Math.round((col + 1) * colStep)];
    const [y0, y1] = [Math.round(row * rowStep), Math.round((row + 1) * rowStep)];
    const [x, y] = [x0 + (left ? 0 : gap), y0 + (up ? 0 : gap)];
    const radii = [up || left, up || right, down || right, down || left].map((joined) => (joined ? 0 : radius));
    pen.fillStyle = grid.colors[color]?.shade ?? BLANK_SHADE;
    pen.beginPath();
    pen.roundRect(x, y, x1 - (right ? 0 : gap) - x, y1 - (down ? 0 : gap) - y, radii);
    pen.fill();
    // The inside of a bend curves around the tile that sits in it.
    for (const [dy, dx] of CORNERS) {
      if (!joins(dy, 0) || !joins(0, dx) || joins(dy, dx)) continue;
      const [bendX, bendY, reach] = [dx < 0 ? x0 + gap : x1 - gap, dy < 0 ? y0 + gap : y1 - gap, radius + 2 * gap];
      pen.beginPath();
      pen.moveTo(bendX, bendY);
      pen.lineTo(bendX + dx * reach, bendY);
      pen.arcTo(bendX, bendY, bendX, bendY + dy * reach, reach);
      pen.fill();
    }
  });
}

/**
 * Folded paper: the triangles that point left lie a little in the shade.
 * @param {CanvasRenderingContext2D} pen
 * @param {Geometry} geometry
 */
function drawTriangles(pen, geometry) {
  const { grid } = geometry;
  pen.lineWidth = 1;
  grid.cells.forEach((color, cell) => {
    const [row, col] = placeOf(grid, cell);
    trace(pen, geometry, cell);
    pen.strokeStyle = pen.fillStyle = grid.colors[color]?.shade ?? BLANK_SHADE;
    pen.fill();
    if (color !== BLANK) pen.stroke();
    pen.fillStyle = "#0000000f";
    if ((row + col) % 2 === 1) pen.fill();
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Geometry} geometry
 */
function drawSymbols(pen, geometry) {
  const { grid, size } = geometry;
  pen.globalAlpha = 0.7;
  setType(pen, size * (grid.triangles ? 0.54 : 0.46));
  grid.cells.forEach((color, cell) => {
    if (color === BLANK) return;
    pen.fillStyle = grid.colors[color].ink;
    pen.fillText(grid.colors[color].symbol, ...geometry.center(cell));
  });
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Geometry} geometry
 * @param {Marks} marks
 */
export function drawMarks(pen, geometry, { start, cursor, doubtful = [], step, separate }) {
  const size = Math.max(geometry.size, pen.canvas.width / 40);
  /** White on black shows on any color. @param {number} width */
  const outline = (width) => {
    pen.lineJoin = "round";
    for (const [shade, scale] of /** @type {const} */ ([
      ["#1d1b18", 2],
      ["#fff", 1],
    ])) {
      [pen.strokeStyle, pen.lineWidth] = [shade, width * scale];
      pen.stroke();
    }
  };
  /** @param {number} cell @param {number} radius */
  const circle = (cell, radius) => {
    const [x, y] = geometry.center(cell);
    const inside = (/** @type {number} */ at, /** @type {number} */ end) =>
      Math.min(end - radius, Math.max(radius, at));
    const center = /** @type {const} */ ([inside(x, pen.canvas.width), inside(y, pen.canvas.height)]);
    pen.beginPath();
    pen.arc(...center, radius, 0, 2 * Math.PI);
    return center;
  };
  if (start !== undefined) {
    circle(start, size * 0.29);
    outline(size * 0.05);
  }
  for (const cell of doubtful) {
    trace(pen, geometry, cell);
    outline(size * 0.11);
    if (!separate) continue;
    pen.fillStyle = geometry.grid.colors[geometry.grid.cells[cell]]?.ink ?? "#888";
    setType(pen, size * 0.7, "bold");
    pen.fillText("?", ...geometry.center(cell));
  }
  if (step) {
    const { shade, ink, symbol } = geometry.grid.colors[step.color];
    pen.fillStyle = shade;
    for (const cell of geometry.grid.free ? regionOf(geometry.grid, step.cell) : []) {
      circle(cell, geometry.size * 0.17);
      pen.fill();
    }
    const radius = Math.max(size * 0.34, pen.canvas.width / 28);
    const center = circle(step.cell, radius);
    outline(radius * 0.24);
    pen.fill();
    pen.fillStyle = ink;
    setType(pen, radius * 1.1);
    if (showsSymbols()) pen.fillText(symbol, ...center);
  }
  if (cursor !== undefined) {
    trace(pen, geometry, cursor);
    outline(size * 0.07);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Geometry} geometry
 * @param {number} cell
 */
function trace(pen, geometry, cell) {
  pen.beginPath();
  for (const corner of geometry.corners(cell)) pen.lineTo(...corner);
  pen.closePath();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} pixels
 */
function setType(pen, pixels, weight = "normal") {
  [pen.font, pen.textAlign, pen.textBaseline] = [`${weight} ${pixels}px system-ui, sans-serif`, "center", "middle"];
}

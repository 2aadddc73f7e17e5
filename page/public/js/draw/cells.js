// Draws a position on a canvas, from the polygons that the backend gave.

/** @import {Grid} from "../board/grid.js" */
import { BLANK, luminance } from "../board/grid.js";
import { showsSymbols } from "../storage/settings.js";
import { addRounded, bordersOf } from "./borders.js";
import { Geometry, addPolygon, aspectOf } from "./geometry.js";

/** @typedef {CanvasRenderingContext2D} Pen */

/** Below this many pixels a cell, detail is only noise. */
const SMALLEST_DETAILED = 9;
const BLANK_SHADE = "transparent";

/** @type {(grid: Grid, cell: number) => string} */
const shadeOf = (grid, cell) => grid.colors[grid.cells[cell]]?.shade ?? BLANK_SHADE;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Grid} grid
 * @param {boolean} separate Whether to draw each cell apart, to be edited.
 */
export function drawCells(canvas, grid, separate = false) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const geometry = new Geometry(grid.shape, canvas);
  const lightness = grid.colors.map(({ shade }) => luminance(shade));
  canvas.classList.toggle("has-pale", Math.max(...lightness) > 0.8);
  canvas.classList.toggle("has-dark", Math.min(...lightness) < 0.03);
  pen.clearRect(0, 0, canvas.width, canvas.height);
  const isDetailed = geometry.size >= SMALLEST_DETAILED;
  hatchBlanks(pen, geometry, grid);
  if (grid.isGraph) drawNodes(pen, geometry, grid);
  else if (grid.shape.polygons[0].length === 3) drawFoldedPaper(pen, geometry, grid, separate);
  else if (isDetailed) drawTiles(pen, geometry, grid, separate);
  else drawSpecks(pen, geometry, grid);
  if (isDetailed) drawLabels(pen, geometry, grid, separate);
}

/**
 * A small picture of a board.
 * @param {Grid} grid
 * @param {HTMLCanvasElement} canvas
 */
export function thumbnail(grid, canvas = document.createElement("canvas"), longerSide = 360) {
  const aspect = aspectOf(grid.shape);
  canvas.width = longerSide * Math.min(1, aspect);
  canvas.height = longerSide / Math.max(1, aspect);
  drawCells(canvas, grid);
  return canvas;
}

/** @type {(pen: Pen, geometry: Geometry, grid: Grid) => void} A flat shade would look like one more color. */
function hatchBlanks(pen, geometry, grid) {
  if (geometry.size < SMALLEST_DETAILED || !grid.cells.includes(BLANK)) return;
  const { width, height } = pen.canvas;
  pen.save();
  pen.beginPath();
  for (const cell of grid.cells.keys()) if (grid.cells[cell] === BLANK) addPolygon(pen, geometry.corners(cell));
  pen.clip();
  pen.beginPath();
  const spacing = Math.max(6, Math.max(width, height) / 60);
  for (let x = 0; x < width + height; x += spacing) {
    pen.moveTo(x, 0);
    pen.lineTo(x - height, height);
  }
  Object.assign(pen, { strokeStyle: "#8886", lineWidth: spacing / 8 }).stroke();
  pen.restore();
}

/** @type {(pen: Pen, geometry: Geometry, grid: Grid) => void} Cells too small for their outline to show. */
function drawSpecks(pen, geometry, grid) {
  grid.cells.forEach((_, cell) => {
    const [x, y] = geometry.center(cell);
    const [width, height] = [geometry.scaleX, geometry.scaleY];
    pen.fillStyle = shadeOf(grid, cell);
    pen.fillRect(Math.floor(x - width / 2), Math.floor(y - height / 2), Math.ceil(width), Math.ceil(height));
  });
}

/** @type {(pen: Pen, geometry: Geometry, grid: Grid, separate: boolean) => void} Rounded, and joined within a region. */
function drawTiles(pen, geometry, grid, separate) {
  const [gap, radius] = [Math.max(1, geometry.size * 0.035), geometry.size * (separate ? 0.12 : 0.22)];
  const paths = grid.colors.map(() => new Path2D());
  for (const { group, corners } of bordersOf(grid.shape, (cell) => (separate ? cell : grid.cells[cell]))) {
    const path = paths[separate ? grid.cells[group] : group];
    if (path) addRounded(path, corners.map(geometry.scaled), gap, radius);
  }
  paths.forEach((path, color) => {
    pen.fillStyle = grid.colors[color].shade;
    pen.fill(path);
  });
  if (!separate) drawCornerJoins(pen, geometry, grid);
}

/** @type {(pen: Pen, geometry: Geometry, grid: Grid) => void} Shows that cells which touch at a corner are one region. */
function drawCornerJoins(pen, geometry, grid) {
  const { centers, neighbors } = grid.shape;
  pen.lineWidth = geometry.size * 0.16;
  grid.cells.forEach((color, cell) => {
    for (const other of neighbors[cell]) {
      if (color === BLANK || other < cell || grid.cells[other] !== color) continue;
      // Cells that share a side are 1 apart, and those that touch across the board's edge at least 2.
      const distance = Math.hypot(centers[cell][0] - centers[other][0], centers[cell][1] - centers[other][1]);
      if (distance < 1.3 || distance > 1.6) continue;
      pen.strokeStyle = shadeOf(grid, cell);
      strokeBetween(pen, geometry, cell, other);
    }
  });
}

/** @type {(pen: Pen, geometry: Geometry, one: number, other: number) => void} */
function strokeBetween(pen, geometry, one, other) {
  pen.beginPath();
  pen.moveTo(...geometry.center(one));
  pen.lineTo(...geometry.center(other));
  pen.stroke();
}

/**
 * Triangles that point left lie a little in the shade.
 * @type {(pen: Pen, geometry: Geometry, grid: Grid, separate: boolean) => void}
 */
function drawFoldedPaper(pen, geometry, grid, separate) {
  pen.lineWidth = 1;
  grid.cells.forEach((color, cell) => {
    if (color === BLANK) return;
    const corners = geometry.corners(cell);
    pen.beginPath();
    addPolygon(pen, corners);
    pen.fillStyle = shadeOf(grid, cell);
    pen.strokeStyle = separate ? "#0003" : pen.fillStyle;
    pen.fill();
    pen.stroke();
    pen.fillStyle = "#0000000f";
    const [x] = geometry.center(cell);
    if (corners.filter((corner) => corner[0] < x).length === 1) pen.fill();
  });
}

/** @type {(pen: Pen, geometry: Geometry, grid: Grid) => void} */
function drawNodes(pen, geometry, grid) {
  Object.assign(pen, { strokeStyle: "#8889", lineWidth: Math.max(1, geometry.size * 0.07), lineJoin: "round" });
  for (const [one, other] of grid.shape.links) strokeBetween(pen, geometry, one, other);
  Object.assign(pen, { strokeStyle: "#0003", lineWidth: 1 });
  for (const cell of grid.shape.order) {
    pen.beginPath();
    addPolygon(pen, geometry.corners(cell));
    pen.fillStyle = shadeOf(grid, cell);
    pen.fill();
    pen.stroke();
  }
}

/**
 * Each color's symbol if asked for. Otherwise the nodes' names, or in Edit the numbers that messages call them by.
 * @type {(pen: Pen, geometry: Geometry, grid: Grid, separate: boolean) => void}
 */
function drawLabels(pen, geometry, grid, separate) {
  const symbols = showsSymbols();
  if (!symbols && grid.nodes.length === 0 && !(grid.isGraph && separate)) return;
  pen.globalAlpha = 0.7;
  setType(pen, geometry.size * (symbols ? 0.5 : 0.36));
  grid.cells.forEach((color, cell) => {
    if (color === BLANK) return;
    pen.fillStyle = grid.colors[color].ink;
    pen.fillText(
      symbols ? grid.colors[color].symbol : (grid.nodes[cell] ?? String(cell)),
      ...geometry.center(cell),
      geometry.size * 0.85,
    );
  });
  pen.globalAlpha = 1;
}

/** @type {(pen: Pen, pixels: number, weight?: string) => void} */
export function setType(pen, pixels, weight = "normal") {
  Object.assign(pen, {
    font: `${weight} ${pixels}px system-ui, sans-serif`,
    textAlign: "center",
    textBaseline: "middle",
  });
}

// Where cells lie on a canvas. As in Kami, the first and last rows of triangles are halves.

/** @import {Grid} from "./grid.js" */
import { placeOf } from "./grid.js";

/** @param {Grid} grid Whether the outer rows are drawn whole, as there would be little else to see. */
const margin = (grid) => (grid.rows < 3 ? 1 : 0);

/** @param {Grid} grid The steps from one row to the next that make up the board's height. */
const rowSteps = (grid) => (grid.triangles ? grid.rows - 1 + 2 * margin(grid) : grid.rows);

/** @param {Grid} grid Width over height, kept to what a screen can show. */
export function aspectOf(grid) {
  const aspect = (grid.cols * (grid.triangles ? Math.sqrt(3) : 1)) / rowSteps(grid);
  return Math.min(24, Math.max(1 / 12, aspect));
}

export class Geometry {
  /**
   * @param {Grid} grid
   * @param {{width: number, height: number}} canvas
   */
  constructor(grid, { width, height }) {
    this.grid = grid;
    this.colStep = width / grid.cols;
    this.rowStep = height / rowSteps(grid);
    /** The width of the largest circle inside a cell. */
    this.size = Math.min(this.colStep, this.rowStep * (grid.triangles ? 1.15 : 1));
  }

  /**
   * @param {number} cell
   * @returns {[number, number][]}
   */
  corners(cell) {
    const [row, col] = placeOf(this.grid, cell);
    const [left, right] = [col * this.colStep, (col + 1) * this.colStep];
    const y = (/** @type {number} */ steps) => (row + steps) * this.rowStep;
    if (!this.grid.triangles)
      return [
        [left, y(0)],
        [right, y(0)],
        [right, y(1)],
        [left, y(1)],
      ];
    const [top, middle, bottom] = [-1, 0, 1].map((steps) => y(steps + margin(this.grid)));
    if ((row + col) % 2 === 0)
      return [
        [left, top],
        [right, middle],
        [left, bottom],
      ];
    return [
      [right, top],
      [right, bottom],
      [left, middle],
    ];
  }

  /**
   * The middle of what shows of a cell.
   * @param {number} cell
   * @returns {[number, number]}
   */
  center(cell) {
    const corners = this.corners(cell);
    const height = rowSteps(this.grid) * this.rowStep;
    const x = corners.reduce((sum, [x]) => sum + x, 0);
    const y = corners.reduce((sum, [, y]) => sum + Math.min(height, Math.max(0, y)), 0);
    return [x / corners.length, y / corners.length];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    const { rows, cols, triangles } = this.grid;
    const within = (/** @type {number} */ value, /** @type {number} */ count) =>
      Math.min(count - 1, Math.max(0, value));
    const col = within(Math.floor(x / this.colStep), cols);
    const steps = y / this.rowStep - (triangles ? margin(this.grid) : 0);
    let row = Math.floor(steps);
    if (triangles) {
      const across = x / this.colStep - col;
      const reach = (row + col) % 2 === 0 ? 1 - across : across;
      if (steps - row > reach) row += 1;
    }
    return within(row, rows) * cols + col;
  }
}

// A board's shape, scaled to a canvas.

/** @import {Pair, Shape} from "../types.js" */

/** @param {Shape} shape Width over height, kept to what a screen can show. */
export const aspectOf = ({ width, height }) => Math.min(24, Math.max(1 / 12, width / height));

/** @type {(polygon: Pair[], measure: (from: Pair, to: Pair) => number) => number} */
const sumOverSides = (polygon, measure) =>
  polygon.reduce((sum, from, index) => sum + measure(from, polygon[(index + 1) % polygon.length]), 0);

/** @param {Pair[]} polygon Positive if its corners run clockwise. */
export const signedArea = (polygon) => sumOverSides(polygon, ([x0, y0], [x1, y1]) => x0 * y1 - x1 * y0) / 2;

/** @type {(polygon: Pair[], x: number, y: number) => boolean} */
function contains(polygon, x, y) {
  /** @type {(from: Pair, to: Pair) => number} */
  const crossings = ([x0, y0], [x1, y1]) => Number(y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0));
  return sumOverSides(polygon, crossings) % 2 === 1;
}

export class Geometry {
  /**
   * @param {Shape} shape
   * @param {{width: number, height: number}} canvas
   */
  constructor(shape, { width, height }) {
    this.shape = shape;
    this.scaleX = width / shape.width;
    this.scaleY = height / shape.height;
    const typical = this.corners(shape.order[Math.floor(shape.order.length / 2)]);
    const perimeter = sumOverSides(typical, ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0));
    /** The width of the largest circle inside a typical cell. */
    this.size = (4 * Math.abs(signedArea(typical))) / perimeter || 1;
  }

  /** @type {(point: Pair) => Pair} */
  scaled = ([x, y]) => [x * this.scaleX, y * this.scaleY];

  /** @param {number} cell */
  corners(cell) {
    return this.shape.polygons[cell].map(this.scaled);
  }

  /** @param {number} cell */
  center(cell) {
    return this.scaled(this.shape.centers[cell]);
  }

  /**
   * The topmost cell under a point, or else the nearest.
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    const { order, polygons } = this.shape;
    const distance = (/** @type {number} */ cell) => Math.hypot(this.center(cell)[0] - x, this.center(cell)[1] - y);
    return (
      order.findLast((cell) => contains(polygons[cell], x / this.scaleX, y / this.scaleY)) ??
      order.reduce((nearest, cell) => (distance(cell) < distance(nearest) ? cell : nearest))
    );
  }

  /**
   * The cells whose middles a line passes. One that it only grazes is left out, so that a finger can follow a row.
   * @type {(from: Pair, to: Pair) => number[]}
   */
  cellsAlong([x0, y0], [x1, y1]) {
    const [across, down] = [x1 - x0, y1 - y0];
    return this.shape.order.filter((cell) => {
      const [x, y] = this.center(cell);
      const share = Math.min(1, Math.max(0, ((x - x0) * across + (y - y0) * down) / (across ** 2 + down ** 2) || 0));
      return Math.hypot(x0 + share * across - x, y0 + share * down - y) < this.size / 2;
    });
  }

  /** @param {Pair[]} polygon */
  cellsWithin(polygon) {
    return this.shape.order.filter((cell) => contains(polygon, ...this.center(cell)));
  }
}

/** @type {(pen: CanvasPath, polygon: Pair[]) => void} */
export function addPolygon(pen, polygon) {
  polygon.forEach(([x, y], index) => {
    if (index === 0) pen.moveTo(x, y);
    else pen.lineTo(x, y);
  });
  pen.closePath();
}

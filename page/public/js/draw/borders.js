// The borders of groups of cells, found from the sides that their polygons share.

/** @import {Pair, Shape} from "../types.js" */
import { signedArea } from "./geometry.js";

/**
 * One side of a cell. Sides run clockwise, so the cell lies to the right.
 * @typedef {object} Side
 * @property {number} cell
 * @property {Pair} from
 * @property {number} next The side that follows it around the cell.
 * @property {number} [opposite] The same line as a side of the neighbor.
 */

/** @type {WeakMap<Shape, Side[]>} */
const known = new WeakMap();

/** @param {Shape} shape */
function sidesOf(shape) {
  const remembered = known.get(shape);
  if (remembered) return remembered;
  /** @type {Side[]} */
  const sides = [];
  /** @type {Map<string, number>} */
  const byEnds = new Map();
  const nameOf = (/** @type {Pair} */ [x, y]) => `${Math.round(x * 64)},${Math.round(y * 64)}`;
  shape.polygons.forEach((given, cell) => {
    const [polygon, first] = [signedArea(given) < 0 ? given.toReversed() : given, sides.length];
    polygon.forEach((from, index) => {
      const following = (index + 1) % polygon.length;
      const [start, end] = [nameOf(from), nameOf(polygon[following])];
      const candidate = byEnds.get(`${end} ${start}`);
      const isFree = candidate !== undefined && sides[candidate].opposite === undefined;
      const opposite = isFree && shape.neighbors[cell].includes(sides[candidate].cell) ? candidate : undefined;
      if (opposite !== undefined) sides[opposite].opposite = sides.length;
      byEnds.set(`${start} ${end}`, sides.length);
      sides.push({ cell, from, next: first + following, opposite });
    });
  });
  known.set(shape, sides);
  return sides;
}

/**
 * Each closed border of each group. Outer borders run clockwise, and those of holes the other way.
 * @param {Shape} shape
 * @param {(cell: number) => number} groupOf Negative for a cell that is in none.
 * @returns {{group: number, corners: Pair[]}[]}
 */
export function bordersOf(shape, groupOf) {
  const sides = sidesOf(shape);
  const isInner = (/** @type {Side} */ { cell, opposite }) =>
    opposite !== undefined && groupOf(sides[opposite].cell) === groupOf(cell);
  const seen = new Uint8Array(sides.length);
  return sides.flatMap((side, first) => {
    if (seen[first] || groupOf(side.cell) < 0 || isInner(side)) return [];
    const corners = [];
    for (let index = first; !seen[index]; ) {
      seen[index] = 1;
      corners.push(sides[index].from);
      index = sides[index].next;
      while (isInner(sides[index])) index = sides[sides[index].opposite ?? index].next;
    }
    return [{ group: groupOf(side.cell), corners }];
  });
}

/**
 * Adds a border to a path, moved inward by `gap` and with its corners rounded.
 * @param {CanvasPath} pen
 * @param {Pair[]} corners
 * @param {number} gap
 * @param {number} radius
 */
export function addRounded(pen, corners, gap, radius) {
  /** @type {(from: Pair, to: Pair) => Pair} */
  const direction = ([x0, y0], [x1, y1]) => {
    const length = Math.hypot(x1 - x0, y1 - y0) || 1;
    return [(x1 - x0) / length, (y1 - y0) / length];
  };
  const bends = corners.flatMap((corner, index) => {
    const [inX, inY] = direction(corners.at(index - 1) ?? corner, corner);
    const [outX, outY] = direction(corner, corners[(index + 1) % corners.length]);
    const turn = inX * outY - inY * outX;
    if (Math.abs(turn) < 0.02) return [];
    const shift = gap / (1 + inX * outX + inY * outY);
    // The inside of a bend curves around the tile that sits in it, so its radius is larger by the gap between them.
    const [x, y] = [corner[0] - (inY + outY) * shift, corner[1] + (inX + outX) * shift];
    return [{ x, y, radius: turn > 0 ? radius : radius + 2 * gap }];
  });
  bends.forEach((bend, index) => {
    const [previous, next] = [bends.at(index - 1) ?? bend, bends[(index + 1) % bends.length]];
    if (index === 0) pen.moveTo((previous.x + bend.x) / 2, (previous.y + bend.y) / 2);
    pen.arcTo(bend.x, bend.y, next.x, next.y, bend.radius);
  });
  pen.closePath();
}

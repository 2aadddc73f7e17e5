// Asks the backend how a board looks. Shapes are large and many boards share one, so the latest are kept.

/** @import {Board, Layout, Shape} from "../types.js" */
import { backend } from "../backend/index.js";

/** @typedef {Layout & {shape: Shape, shapeKey: string}} FullLayout */

const MAX_SHAPES = 24;
/** @type {Map<string, Promise<Shape | undefined>>} */
const shapes = new Map();

/** @param {Board} board Two boards with the same key have the same shape. */
export function shapeKeyOf({ rows, rules, start, opponent, target, quota, name, palette, ...rest }) {
  return JSON.stringify([rows.length, rows.reduce((widest, row) => Math.max(widest, [...row].length), 0), rest]);
}

/**
 * @param {Board} board
 * @returns {Promise<FullLayout>}
 */
export async function layoutOf(board) {
  const shapeKey = shapeKeyOf(board);
  const known = await shapes.get(shapeKey);
  const request = backend.call("layout", { board, shape: !known });
  if (!known) {
    const fetched = request.then(({ shape }) => shape).catch(() => undefined);
    shapes.set(shapeKey, fetched);
    for (const key of [...shapes.keys()].slice(0, -MAX_SHAPES)) shapes.delete(key);
  }
  const layout = await request;
  return { ...layout, shape: /** @type {Shape} */ (known ?? layout.shape), shapeKey };
}

// Boards of squares, laid out as the backend would.

import { gridOf } from "../public/js/board/grid.js";
import { versionOf } from "../public/js/board/version.js";

export function documentOf(board, known) {
  const [rows, cols] = [board.rows.length, board.rows[0].length];
  const places = Array.from({ length: rows * cols }, (_, cell) => [cell % cols, Math.floor(cell / cols)]);
  const touching = ([x, y]) =>
    [...places.keys()].filter((cell) => Math.hypot(places[cell][0] - x, places[cell][1] - y) === 1);
  const shape = {
    width: cols,
    height: rows,
    polygons: places.map(([x, y]) => [
      [x, y],
      [x + 1, y],
      [x + 1, y + 1],
      [x, y + 1],
    ]),
    centers: places.map(([x, y]) => [x + 0.5, y + 0.5]),
    neighbors: places.map(touching),
    order: [...places.keys()],
  };
  const characters = [...new Set(board.rows.join("").replaceAll(".", ""))].sort();
  const colors = characters.map((character) => ({ character, name: character, shade: "#808080" }));
  const grid = gridOf(board, { rows, cols, shape, colors, rules: "fixed", lattices: ["squares"] });
  return { board, grid, version: versionOf(board, known) };
}

export const movesOf = (colors) => [...colors].map((color) => ({ row: 0, col: 0, color }));

export const doubt = (kind, more) => ({ kind, message: `it is ${kind}`, cures: [], blocking: true, ...more });

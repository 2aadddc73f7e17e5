// The numbers of the rows and columns, by which messages name a cell.

/** @import {Grid} from "../board/grid.js" */
import { make } from "../ui/dom.js";

const MAX_LABELS = 15;

/** @param {Grid} grid Labels to lay around its canvas. */
export function axisLabels({ rows, cols, shape: { centers, width, height } }) {
  /** @type {(count: number, side: "top" | "left", share: (index: number) => number) => HTMLElement[]} */
  const along = (count, side, share) => {
    const spacing = [1, 2, 5, 10, 20, 50].find((spacing) => count / spacing <= MAX_LABELS) ?? Math.ceil(count / 10);
    return Array.from({ length: Math.ceil(count / spacing) }, (_, place) => {
      const label = make("span", side === "top" ? "of-row" : "of-column", String(place * spacing));
      label.style[side] = `${100 * share(place * spacing)}%`;
      return label;
    });
  };
  return [
    ...along(rows, "top", (row) => centers[row * cols][1] / height),
    // Triangles and hexagons zigzag down a column, so its middle lies between two rows' centers.
    ...along(cols, "left", (col) => (centers[col][0] + (centers[col + cols] ?? centers[col])[0]) / 2 / width),
  ];
}

// Painting by dragging. A stroke shows as it goes, and is one edit once the pointer lifts.

/** @import {Grid} from "../board/grid.js" */
/** @import {Pair} from "../types.js" */
import { painted } from "../board/grid.js";
import { Geometry } from "../draw/geometry.js";

/**
 * @typedef {object} Brush
 * @property {number} color
 * @property {boolean} isLasso Whether it paints the cells that it goes around, and not those that it goes over.
 * @property {(cells: number[]) => void} paint
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => {grid: Grid, brush?: Brush} | undefined} sceneNow
 * @param {(grid?: Grid, lasso?: Pair[]) => void} draw With nothing, it draws the scene as it is.
 */
export function listenForStrokes(canvas, sceneNow, draw) {
  canvas.addEventListener("pointerdown", (pressed) => {
    const { grid, brush } = sceneNow() ?? {};
    if (!grid || !brush || !pressed.isPrimary || pressed.button !== 0) return;
    // In the shape's own units, which a change of zoom or layout leaves alone.
    const geometry = new Geometry(grid.shape, grid.shape);
    /** @type {(event: PointerEvent) => Pair} */
    const pointOf = ({ clientX, clientY }) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      return [((clientX - left) / width) * grid.shape.width, ((clientY - top) / height) * grid.shape.height];
    };
    const path = [pointOf(pressed)];
    const crossed = new Set([geometry.cellAt(...path[0])]);
    const cells = () => {
      const enclosed = brush.isLasso ? geometry.cellsWithin(path) : [];
      return enclosed.length > 0 ? enclosed : [...crossed];
    };
    let frame = 0;
    const preview = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => draw(painted(grid, cells(), brush.color), brush.isLasso ? path : undefined));
    };

    const listening = new AbortController();
    /** @type {(name: "pointermove" | "pointerup" | "pointercancel", heard: (event: PointerEvent) => void) => void} */
    const on = (name, heard) =>
      canvas.addEventListener(name, (event) => event.isPrimary && heard(event), { signal: listening.signal });
    const end = () => {
      listening.abort();
      cancelAnimationFrame(frame);
      draw();
    };
    on("pointermove", (event) => {
      for (const part of event.getCoalescedEvents?.().length ? event.getCoalescedEvents() : [event]) {
        const point = pointOf(part);
        if (!brush.isLasso) for (const cell of geometry.cellsAlong(path[path.length - 1], point)) crossed.add(cell);
        path.push(point);
      }
      preview();
    });
    on("pointerup", () => {
      end();
      if (sceneNow()?.grid.shape === grid.shape) brush.paint(cells());
    });
    // A second finger has turned the stroke into a pinch.
    on("pointercancel", end);
    canvas.setPointerCapture(pressed.pointerId);
    preview();
  });
}

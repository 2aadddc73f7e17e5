// The large board and the picture beside it: what they show, and taps on them by pointer or keyboard.

/** @import {Grid, Step} from "../board/grid.js" */
/** @import {Marks} from "../draw/marks.js" */
/** @import {Pair} from "../types.js" */
import { placeOf, spokenPlace } from "../board/grid.js";
import { drawCells } from "../draw/cells.js";
import { ripple } from "../draw/effects.js";
import { Geometry, aspectOf } from "../draw/geometry.js";
import { drawMarks } from "../draw/marks.js";
import { straightened } from "../draw/perspective.js";
import { byId, find, setText } from "../ui/dom.js";

/**
 * @typedef {object} Scene
 * @property {Grid} grid
 * @property {Marks} [marks]
 * @property {{image: ImageBitmap, corners: Pair[]}} [picture]
 * @property {(cell: number) => void} tap
 * @property {boolean} [anyCell] Whether it makes no difference which cell is tapped.
 */

/** @type {Record<string, Pair>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const board = find("board", HTMLCanvasElement);
const picture = find("picture", HTMLCanvasElement);
/** @type {Scene | undefined} */
let scene;
let cursor = 0;
let stopRipple = () => {};
/** @type {WeakMap<Pair[], HTMLCanvasElement>} The upright picture, by its corners. */
const upright = new WeakMap();

export const shownGrid = () => scene?.grid;

/**
 * @param {Scene} next
 * @param {Step} [step] The move that leads to it from the scene before, to be animated.
 */
export function show(next, step) {
  const before = scene;
  scene = next;
  // News of a search shows the same scene again, which must not cut an animation short.
  const extras = (/** @type {Scene} */ { marks, picture }) => JSON.stringify([marks, picture?.corners]);
  if (before?.grid === next.grid && extras(before) === extras(next)) return;
  if (cursor >= next.grid.cells.length) cursor = 0;
  if (next.grid.start === undefined && next.marks?.step) {
    cursor = next.marks.step.cell;
    announceCursor(next.grid);
  }
  byId("stage").style.setProperty("--aspect", String(aspectOf(next.grid.shape)));
  byId("picture-frame").hidden = !next.picture;
  stopRipple();
  if (before && step) stopRipple = ripple(before.grid, step, draw);
  else draw();
}

export function draw(grid = scene?.grid) {
  if (!scene || !grid || board.clientWidth === 0) return;
  const showsCursor = !scene.anyCell && board.matches(":focus-visible");
  const marks = { ...scene.marks, start: scene.grid.start, cursor: showsCursor ? cursor : undefined };
  drawCells(sharpened(board), grid, marks.separate);
  drawMarks(board, scene.grid, marks);
  if (!scene.picture) return;
  const { image, corners } = scene.picture;
  const part = upright.get(corners) ?? straightened(image, corners);
  upright.set(corners, part);
  sharpened(picture).getContext("2d")?.drawImage(part, 0, 0, picture.width, picture.height);
  drawMarks(picture, grid, { doubtful: marks.doubtful, cursor: marks.cursor });
}

/** @param {HTMLCanvasElement} canvas Gets one pixel for each of the screen's. */
function sharpened(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  return canvas;
}

/** @param {Grid} grid */
function announceCursor(grid) {
  setText("cursor-place", `${spokenPlace(grid, cursor)}: ${grid.colors[grid.cells[cursor]]?.name ?? "blank"}`);
}

picture.addEventListener("click", () => byId("stage").classList.toggle("comparing"));

board.addEventListener("click", (event) => {
  if (!scene) return;
  const box = board.getBoundingClientRect();
  cursor = new Geometry(scene.grid.shape, box).cellAt(event.clientX - box.left, event.clientY - box.top);
  scene.tap(cursor);
});

board.addEventListener("keydown", (event) => {
  if (!scene || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") {
    scene.tap(cursor);
  } else if (event.key in ARROWS && !scene.anyCell) {
    const { rows, cols } = scene.grid;
    const [[row, col], [down, across]] = [placeOf(scene.grid, cursor), ARROWS[event.key]];
    cursor = ((row + down + rows) % rows) * cols + ((col + across + cols) % cols);
    draw();
  } else {
    return;
  }
  event.preventDefault();
  if (!scene.anyCell) announceCursor(scene.grid);
});

board.addEventListener("focus", () => draw());
board.addEventListener("blur", () => draw());
new ResizeObserver(() => draw()).observe(byId("board-frame"));

// The large board and the picture beside it: what they show, and taps on them by pointer or keyboard.

/** @import {Marks} from "./draw.js" */
/** @import {Grid, Step} from "./grid.js" */
/** @import {Picture} from "./session.js" */
import { byId, find } from "./dom.js";
import { drawBoard, drawMarks } from "./draw.js";
import { ripple } from "./effects.js";
import { Geometry, aspectOf } from "./geometry.js";
import { placeOf, rowsOf, spokenPlace } from "./grid.js";

/**
 * @typedef {object} Scene
 * @property {Grid} grid
 * @property {Marks} [marks]
 * @property {Picture} [picture]
 * @property {(cell: number) => void} tap
 * @property {boolean} [anyCell] Whether it makes no difference which cell is tapped.
 */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const board = find("board", HTMLCanvasElement);
const picture = find("picture", HTMLCanvasElement);
/** @type {Scene | undefined} */
let scene;
let cursor = 0;
let stopRipple = () => {};

/**
 * @param {Scene} next
 * @param {Step} [step] The move that leads to it from the scene before, to be animated.
 */
export function show(next, step) {
  const before = scene?.grid;
  scene = next;
  if (cursor >= next.grid.cells.length) cursor = 0;
  if (next.grid.free && next.marks?.step) {
    cursor = next.marks.step.cell;
    announceCursor(next.grid);
  }
  byId("stage").style.setProperty("--aspect", String(aspectOf(next.grid)));
  byId("picture-frame").hidden = !next.picture;
  byId("board-text").textContent = asText(next.grid);
  stopRipple();
  if (before && step) stopRipple = ripple(before, step, draw);
  else draw();
}

function draw(grid = scene?.grid) {
  if (!scene || !grid || board.clientWidth === 0) return;
  const showsCursor = !scene.anyCell && board.matches(":focus-visible");
  const marks = { ...scene.marks, start: grid.free ? undefined : grid.start, cursor: showsCursor ? cursor : undefined };
  drawBoard(sharpened(board), grid, marks);
  const pen = scene.picture && sharpened(picture).getContext("2d");
  if (!scene.picture || !pen) return;
  const { image, area } = scene.picture;
  pen.drawImage(image, area.x, area.y, area.width, area.height, 0, 0, picture.width, picture.height);
  drawMarks(pen, new Geometry(grid, picture), { doubtful: marks.doubtful, cursor: marks.cursor });
}

/** @param {HTMLCanvasElement} canvas Gets one pixel for each of the screen's. */
function sharpened(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  return canvas;
}

/** @param {Grid} grid */
function asText(grid) {
  const header = [`rules: ${grid.free ? "free" : "fixed"}`];
  if (grid.triangles) header.push("lattice: triangles");
  if (!grid.free && grid.start !== 0) header.push(`start: ${placeOf(grid, grid.start)}`);
  return [...header, ...rowsOf(grid)].join("\n");
}

/** @param {Grid} grid */
function announceCursor(grid) {
  byId("cursor-place").textContent =
    `${spokenPlace(grid, cursor)}: ${grid.colors[grid.cells[cursor]]?.name ?? "blank"}`;
}

picture.addEventListener("click", () => byId("stage").classList.toggle("comparing"));

board.addEventListener("click", (event) => {
  if (!scene) return;
  const box = board.getBoundingClientRect();
  cursor = new Geometry(scene.grid, box).cellAt(event.clientX - box.left, event.clientY - box.top);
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

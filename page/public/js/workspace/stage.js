// The large board and its picture: what they show, and taps and drags on them by pointer or keyboard.

/** @import {Grid, Step} from "../board/grid.js" */
/** @import {Marks} from "../draw/marks.js" */
/** @import {Pair} from "../types.js" */
/** @import {Brush} from "./strokes.js" */
import { placeOf, rowsOf, spokenEffect, spokenPlace } from "../board/grid.js";
import { axisLabels } from "../draw/axes.js";
import { drawCells } from "../draw/cells.js";
import { ripple } from "../draw/effects.js";
import { Geometry, aspectOf } from "../draw/geometry.js";
import { drawMarks } from "../draw/marks.js";
import { straightened } from "../draw/perspective.js";
import { byId, find, refill, setText } from "../ui/dom.js";
import { listenForStrokes } from "./strokes.js";

/**
 * @typedef {object} Scene
 * @property {Grid} grid
 * @property {Marks} [marks]
 * @property {{image: ImageBitmap, corners: Pair[]}} [picture]
 * @property {(cell: number) => void} [tap]
 * @property {Brush} [brush] What a drag paints with.
 * @property {number} [zoom]
 */

/** @type {Record<string, Pair>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** Phones refuse a larger canvas. */
const MAX_CANVAS_SIDE = 4096;

const board = find("board", HTMLCanvasElement);
const picture = find("picture", HTMLCanvasElement);
/** How much of the picture shows through the reading. */
const blend = find("blend", HTMLInputElement);
/** @type {Scene | undefined} */
let scene;
let cursor = 0;
let stopRipple = () => {};
/** @type {WeakMap<Pair[], HTMLCanvasElement>} The upright picture, by its corners. */
const upright = new WeakMap();

/**
 * @param {Scene} next
 * @param {Step} [step] The move that leads to it from the scene before, to be animated and spoken.
 */
export function show(next, step) {
  const before = scene;
  const { grid, marks, zoom = 1 } = next;
  scene = next;
  board.classList.toggle("paints", Boolean(next.brush));
  board.classList.toggle("takes-taps", Boolean(next.tap));
  // News of a search shows the same scene again, which must not cut an animation short.
  const extras = (/** @type {Scene} */ { marks, picture, zoom }) => JSON.stringify([marks, picture?.corners, zoom]);
  if (before?.grid === grid && extras(before) === extras(next)) return;
  if (cursor >= grid.cells.length) cursor = 0;
  const pointed = grid.start === undefined ? marks?.step : undefined;
  if (pointed) cursor = pointed.cell;
  const spoken = [
    before && step && `Played ${spokenEffect(before.grid, step)}`,
    pointed && `The pin is at ${spokenPlace(grid, pointed.cell)}.`,
  ].filter(Boolean);
  if (spoken.length > 0) setText("spoken", spoken.join(" "));
  board.textContent = rowsOf(grid).join("\n");
  arrange(next, zoom);
  stopRipple();
  if (before && step) stopRipple = ripple(before.grid, step, draw);
  else draw();
}

/** @type {(scene: Scene, zoom: number) => void} */
function arrange({ grid, marks, picture }, zoom) {
  const [stage, frame] = [byId("stage"), byId("board-frame")];
  const hasAxes = Boolean(marks?.separate) && !grid.isGraph;
  const isZoomChanged = stage.style.getPropertyValue("--zoom") !== String(zoom);
  const middle = [
    (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth,
    (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight,
  ];
  byId("workspace").style.setProperty("--aspect", String(aspectOf(grid.shape)));
  stage.style.setProperty("--zoom", String(zoom));
  stage.classList.toggle("zoomed", zoom > 1);
  stage.classList.toggle("with-axes", hasAxes);
  stage.classList.toggle("with-picture", Boolean(picture));
  refill(byId("axes"), hasAxes ? axisLabels(grid) : []);
  if (isZoomChanged)
    frame.scrollTo(
      middle[0] * frame.scrollWidth - frame.clientWidth / 2,
      middle[1] * frame.scrollHeight - frame.clientHeight / 2,
    );
}

/** @type {(grid?: Grid, lasso?: Pair[]) => void} */
export function draw(grid = scene?.grid, lasso = undefined) {
  if (!scene || !grid || board.clientWidth === 0) return;
  const showsCursor = scene.tap && board.matches(":focus-visible");
  const { start, opponent } = scene.grid;
  const marks = { ...scene.marks, start, opponent, lasso, cursor: showsCursor ? cursor : undefined };
  drawCells(sharpened(board), grid, marks.separate);
  if (scene.picture) {
    const { image, corners } = scene.picture;
    const part = upright.get(corners) ?? straightened(image, corners);
    upright.set(corners, part);
    drawOver(board, part, blend.valueAsNumber / 100);
    if (picture.clientWidth > 0) {
      drawOver(sharpened(picture), part, 1);
      drawMarks(picture, grid, { doubtful: marks.doubtful, cursor: marks.cursor });
    }
  }
  drawMarks(board, scene.grid, marks);
}

/** @type {(canvas: HTMLCanvasElement, image: HTMLCanvasElement, opacity: number) => void} */
function drawOver(canvas, image, opacity) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.globalAlpha = opacity;
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  pen.globalAlpha = 1;
}

/** @param {HTMLCanvasElement} canvas Gets one pixel for each of the screen's. */
function sharpened(canvas) {
  const { clientWidth, clientHeight } = canvas;
  const scale = Math.min(devicePixelRatio, MAX_CANVAS_SIDE / Math.max(clientWidth, clientHeight));
  canvas.width = Math.round(clientWidth * scale);
  canvas.height = Math.round(clientHeight * scale);
  return canvas;
}

listenForStrokes(board, () => scene, draw);

board.addEventListener("click", (event) => {
  if (!scene?.tap || scene.brush) return;
  const box = board.getBoundingClientRect();
  cursor = new Geometry(scene.grid.shape, box).cellAt(event.clientX - box.left, event.clientY - box.top);
  scene.tap(cursor);
});

board.addEventListener("keydown", (event) => {
  if (!scene?.tap || event.altKey || event.ctrlKey || event.metaKey) return;
  const isTap = event.key === "Enter" || event.key === " ";
  if (!isTap && !(event.key in ARROWS)) return;
  event.preventDefault();
  if (isTap) {
    scene.tap(cursor);
    // A move has been spoken already.
    if (!scene.marks?.separate) return;
  } else {
    const { rows, cols } = scene.grid;
    const [row, col] = placeOf(scene.grid, cursor);
    const [down, across] = ARROWS[event.key];
    cursor = ((row + down + rows) % rows) * cols + ((col + across + cols) % cols);
    draw();
  }
  const { grid } = scene;
  setText("spoken", `${spokenPlace(grid, cursor)}: ${grid.colors[grid.cells[cursor]]?.name ?? "blank"}`);
});

for (const event of ["focus", "blur"]) board.addEventListener(event, () => draw());
blend.oninput = () => draw();
new ResizeObserver(() => draw()).observe(board);

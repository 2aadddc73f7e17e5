// The dialog in which the user says what they know of a picture: its board's corners, size, colors and cells.

/** @import {Options, Pair} from "../types.js" */
import { backend } from "../backend/index.js";
import { addPolygon } from "../draw/geometry.js";
import { ask, byId, fillSelect, find } from "../ui/dom.js";
import { titled } from "../ui/words.js";

const PREVIEW_PIXELS = 900;
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/**
 * @param {ImageBitmap} picture
 * @param {string} cause
 * @param {Options} options What this picture was last read with.
 * @param {Pair[]} [corners] Where its board was found.
 * @returns {Promise<Options | undefined>} Nothing if the dialog was closed.
 */
export async function askAboutPicture(picture, cause, options, corners) {
  const [rows, cols, colors] = ["rows", "cols", "colors"].map((name) => find(`reread-${name}`, HTMLInputElement));
  const lattice = find("reread-lattice", HTMLSelectElement);
  [rows.value, cols.value = rows.value] = (options.size ?? "").split("x");
  colors.value = options.colors ?? "";
  const { lattices } = await backend
    .call("layout", { board: { rows: ["a"] }, shape: false })
    .catch(() => ({ lattices: [] }));
  const choices = ["", ...lattices].map((name) => /** @type {[string, string]} */ ([name, titled(name || "any")]));
  fillSelect(lattice.id, choices, options.lattice ?? "");
  byId("reread-cause").textContent = cause;
  const given = options.corners
    ?.match(/[^,]+,[^,]+/g)
    ?.map((pair) => /** @type {Pair} */ (pair.split(",").map(Number)));
  const movedCorners = showCorners(picture, given ?? corners);
  if (!(await ask("reread-dialog"))) return;
  const moved = movedCorners()?.flat().map(Math.round).join();
  return {
    ...options,
    ...(moved && { corners: moved, crop: undefined }),
    size: rows.value || cols.value ? `${rows.value || cols.value}x${cols.value || rows.value}` : undefined,
    colors: colors.value || undefined,
    lattice: lattice.value || undefined,
  };
}

/**
 * Shows the picture with a handle on each corner.
 * @param {ImageBitmap} picture
 * @param {Pair[] | undefined} found
 * @returns {() => Pair[] | undefined} Gives the corners, if the user has moved any.
 */
function showCorners(picture, found) {
  const { width, height } = picture;
  const inset = /** @type {(across: number, down: number) => Pair} */ (across, down) => [width * across, height * down];
  const corners = [...(found ?? [inset(0.1, 0.1), inset(0.9, 0.1), inset(0.9, 0.9), inset(0.1, 0.9)])];
  const [frame, canvas] = [byId("corners"), find("corners-picture", HTMLCanvasElement)];
  const handles = [...frame.querySelectorAll("button")];
  const scale = PREVIEW_PIXELS / Math.max(width, height);
  canvas.width = Math.ceil(width * scale);
  canvas.height = Math.ceil(height * scale);
  frame.style.setProperty("--aspect", String(width / height));
  let isMoved = false;

  function draw() {
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
    pen.beginPath();
    pen.rect(-9, -9, canvas.width + 18, canvas.height + 18);
    addPolygon(
      pen,
      corners.map(([x, y]) => [x * scale, y * scale]),
    );
    Object.assign(pen, { fillStyle: "#0007", strokeStyle: "#fff", lineWidth: 3 });
    pen.fill("evenodd");
    pen.stroke();
    handles.forEach(({ style }, index) => {
      style.left = `${(100 * corners[index][0]) / width}%`;
      style.top = `${(100 * corners[index][1]) / height}%`;
    });
  }

  /** @type {(index: number, from: Pair, by: Pair) => void} `by` is in the screen's pixels. */
  function move(index, [x, y], [right, down]) {
    const zoom = width / frame.clientWidth;
    corners[index] = [Math.min(width, Math.max(0, x + right * zoom)), Math.min(height, Math.max(0, y + down * zoom))];
    isMoved = true;
    draw();
  }

  handles.forEach((handle, index) => {
    handle.onpointerdown = (pressed) => {
      const from = corners[index];
      handle.setPointerCapture(pressed.pointerId);
      handle.onpointermove = ({ clientX, clientY }) =>
        move(index, from, [clientX - pressed.clientX, clientY - pressed.clientY]);
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
    };
    handle.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      move(index, corners[index], ARROWS[event.key]);
    };
  });
  draw();
  return () => (isMoved ? corners : undefined);
}

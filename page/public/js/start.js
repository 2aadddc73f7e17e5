// The first view: examples, random boards, and a small demonstration.

/** @import {Board} from "./types.js" */
import { byId, find, make } from "./dom.js";
import { drawBoard, thumbnail } from "./draw.js";
import { ripple } from "./effects.js";
import { EXAMPLES, randomBoard } from "./examples.js";
import { after, gridOf, regionOf } from "./grid.js";

const DEMO_MOVES = 7;
let demoTimer = 0;

/** @param {(board: Board) => void} chosen */
export function renderStart(chosen) {
  const cards = EXAMPLES.map(([board, note]) => {
    const card = make(
      "button",
      "card",
      thumbnail(gridOf(board)),
      make("strong", "", board.name ?? ""),
      make("span", "muted", note),
    );
    card.onclick = () => chosen(board);
    return make("li", "", card);
  });
  byId("examples").replaceChildren(...cards);

  const [size, colors] = ["random-size", "random-colors"].map((id) => find(id, HTMLInputElement));
  const showChoice = () => {
    byId("random-size-shown").textContent = `${size.value} × ${size.value}`;
    byId("random-colors-shown").textContent = colors.value;
  };
  size.oninput = colors.oninput = showChoice;
  showChoice();
  byId("random-form").onsubmit = (event) => {
    event.preventDefault();
    chosen(randomBoard(size.valueAsNumber, colors.valueAsNumber));
  };
  demonstrate();
}

/** Plays a few greedy moves, and then rests. */
function demonstrate() {
  let grid = gridOf(randomBoard(9, 5, 7));
  const canvas = thumbnail(grid, find("demo", HTMLCanvasElement), 720);
  let movesLeft = DEMO_MOVES;
  clearInterval(demoTimer);
  demoTimer = setInterval(() => {
    const gains = grid.colors.map((_, color) => regionOf(after(grid, { cell: 0, color }), 0).length);
    const step = { cell: 0, color: gains.indexOf(Math.max(...gains)) };
    ripple(grid, step, (frame) => drawBoard(canvas, frame));
    grid = after(grid, step);
    if (--movesLeft === 0) clearInterval(demoTimer);
  }, 650);
}

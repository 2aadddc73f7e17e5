// Drawing a board, or correcting its cells.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Outcome} from "../types.js" */
/** @import {Mode} from "./mode.js" */
import { backend } from "../backend/index.js";
import { isInDoubt, jobOf } from "../board/doubts.js";
import { outlookOf } from "../board/duel.js";
import { moveStart, paint, toggleEdge, withSettings } from "../board/edits.js";
import { BLANK, regionOf, spokenPlace } from "../board/grid.js";
import { Question } from "../board/question.js";
import { puzzleKeyOf } from "../board/version.js";
import { helpAndRead } from "../intake/read.js";
import { button, byId, onClicks, refill, setText, setUsable } from "../ui/dom.js";
import { swatch } from "../ui/swatch.js";
import { counted, sentence } from "../ui/words.js";
import { rereading } from "./doubts.js";
import { renderSettings } from "./edit-settings.js";
import * as stage from "./stage.js";

/** Each tool's button, and how to use it. `COLOR` stands for the brush. */
const TOOLS = {
  paint: ["Paint", "Tap or drag to make cells COLOR."],
  lasso: ["Lasso", "Draw around cells to make them COLOR."],
  fill: ["Fill", "Tap a region to make it COLOR."],
  merge: ["Merge", "Tap a color to make all of it COLOR."],
  pan: ["Pan", "Drag or scroll to move the board."],
  start: ["Move the start", "Tap the cell where the flood begins."],
  opponent: ["Move the other player", "Tap the other player's cell."],
  link: ["Link nodes", "Tap two nodes to join or part them."],
};
/** @typedef {keyof typeof TOOLS} Tool */
/** @type {Tool[]} */
const COLOR_TOOLS = ["paint", "lasso", "fill", "merge"];

const MAX_ZOOM = 4;
/** The optimum is sought once painting has paused for this long. */
const PAUSE_MS = 250;
const OPTIMUM_SEARCH_MS = 2000;

/** @type {(element: HTMLElement, isChosen: boolean) => HTMLElement} */
const marked = (element, isChosen) => Object.assign(element, { ariaPressed: String(isChosen) });

/**
 * @param {BoardDocument} document
 * @returns {Mode}
 */
export function editing(document) {
  /** @type {Tool} */
  let tool = "paint";
  /** The brush's character, which outlasts a change in the order of the colors. The first color is often the ground. */
  let brushCharacter = (document.grid.colors[1] ?? document.grid.colors[0])?.character;
  let zoom = 1;
  /** The board on which the tool was chosen. A phone shows how to use a tool until it has been used. */
  let unchanged = document.board;
  /** @type {number | undefined} The first of two nodes to link. */
  let linking;
  /** @type {Question<Outcome>} */
  const optimum = new Question(render);

  const brush = () => document.grid.colors.findIndex(({ character }) => character === brushCharacter);

  /** @param {Tool} name */
  function isUsable(name) {
    const { free, opponent, isGraph } = document.grid;
    const when = { pan: zoom > 1, start: !free, opponent: opponent !== undefined, link: isGraph };
    return COLOR_TOOLS.includes(name) || when[/** @type {keyof typeof when} */ (name)];
  }

  /** @param {number[]} cells */
  function paintCells(cells) {
    const { grid, version } = document;
    const changesNothing = version.doubtful.length === 0 && cells.every((cell) => grid.cells[cell] === brush());
    if (document.isCurrent && !changesNothing) document.edit(paint(document, cells, brush()));
  }

  /** @param {number} cell */
  function tap(cell) {
    if (!document.isCurrent || tool === "pan") return;
    const { grid } = document;
    if (tool === "start" || tool === "opponent") return document.edit(moveStart(document, tool, cell));
    if (tool === "link") {
      const first = linking;
      linking = first === undefined ? cell : undefined;
      return first === undefined || first === cell ? render() : document.edit(toggleEdge(document, first, cell));
    }
    if (tool === "merge") paintCells([...grid.cells.keys()].filter((other) => grid.cells[other] === grid.cells[cell]));
    else paintCells(tool === "fill" ? regionOf(grid, cell) : [cell]);
  }

  /** @param {Tool} chosen */
  function choose(chosen) {
    if (chosen !== tool) unchanged = document.board;
    tool = chosen;
    linking = undefined;
    render();
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  /** @param {number} color */
  function pickColor(color) {
    if (color >= document.grid.colors.length) return;
    brushCharacter = document.grid.colors[color]?.character;
    choose(COLOR_TOOLS.includes(tool) ? tool : "paint");
  }

  function addColor() {
    const { spare, colors } = document.layout;
    if (!spare) return;
    const changes = withSettings(document, { palette: { [spare.character]: { name: spare.name, rgb: spare.shade } } });
    // The color can be used before the backend has laid the board out again.
    document.layout = { ...document.layout, colors: [...colors, spare], spare: undefined };
    brushCharacter = spare.character;
    document.edit(changes);
  }

  /** @param {number} wanted */
  function zoomTo(wanted) {
    zoom = Math.min(MAX_ZOOM, Math.max(1, wanted));
    render();
  }

  function renderTools() {
    const brushes = document.grid.colors.map((color, index) => swatch(color, () => pickColor(index)));
    const blank = Object.assign(button(["", () => pickColor(BLANK)], "swatch blank"), { title: "blank" });
    refill(byId("brushes"), [
      ...brushes.map((element, index) => marked(element, index === brush())),
      marked(Object.assign(blank, { ariaLabel: "blank" }), brush() === BLANK),
      Object.assign(button(["+", addColor], "swatch add"), { ariaLabel: "Add a color" }),
    ]);
    const buttons = (/** @type {Tool[]} */ names) =>
      names
        .filter(isUsable)
        .map((name) =>
          marked(Object.assign(button([TOOLS[name][0], () => choose(name)], "tool"), { name }), tool === name),
        );
    refill(byId("tools"), buttons([...COLOR_TOOLS, "pan"]));
    refill(byId("more-tools"), buttons(["start", "opponent", "link"]));
  }

  function advice() {
    const { grid } = document;
    if (linking !== undefined) return `Tap the node to join to ${spokenPlace(grid, linking)}, or to part from it.`;
    return TOOLS[tool][1].replace("COLOR", () => grid.colors[brush()]?.name ?? "blank");
  }

  /** Only a board that the user has changed shows its optimum, so that a look at Edit spoils no game. */
  function renderOptimum() {
    const { version, board } = document;
    const request = { ...jobOf(version), time_limit_ms: OPTIMUM_SEARCH_MS };
    if (document.canUndo && document.isSolvable)
      optimum.ask(puzzleKeyOf(board), (signal) => backend.call("solve", request, signal), PAUSE_MS);
    else optimum.drop();
    const { status, length, lower_bound: bound, score, score_bounds: bounds } = optimum.answer ?? {};
    const caveat = isInDoubt(version) ? ", if read right" : "";
    let text = optimum.isOpen ? "Optimum: …" : "";
    if (score !== undefined) text = sentence(outlookOf(bounds ?? [score, score]) + caveat);
    else if (length !== undefined)
      text = `Optimum: ${bound === length ? "" : `${bound} to `}${counted(length, "move")}${caveat}`;
    setText("edit-optimum", text);
    byId("edit-optimum").classList.toggle("proven", status === "optimal" && !caveat);
    byId("use-optimum").hidden = !length || score !== undefined || length === board.quota;
  }

  function render() {
    const { grid, picture: image, version } = document;
    if (!isUsable(tool)) tool = "paint";
    const doubtful = document.isCurrent ? version.doubtful.map(([row, col]) => row * grid.cols + col) : [];
    const picture = image && version.corners && { image, corners: version.corners };
    const drags = tool === "paint" || tool === "lasso";
    const stroke = drags ? { color: brush(), isLasso: tool === "lasso", paint: paintCells } : undefined;
    stage.show({ grid, marks: { doubtful, separate: true }, picture, tap, brush: stroke, zoom });
    setText("edit-advice", advice());
    renderTools();
    renderOptimum();
    const isAdvising = unchanged === document.board || linking !== undefined || !byId("edit-optimum").textContent;
    byId("edit-controls").classList.toggle("advising", isAdvising);
    renderSettings(document);
    setUsable("edit-undo", document.canUndo);
    setUsable("edit-redo", document.canRedo);
    byId("zoom").ariaLabel = byId("zoom").title = zoom < MAX_ZOOM ? "Zoom in" : "Show the whole board";
    byId("reread").hidden = byId("blending").hidden = !picture;
  }

  const undo = () => document.undo();
  const redo = () => document.redo();
  onClicks({
    "edit-undo": undo,
    "edit-redo": redo,
    zoom: () => zoomTo(zoom < MAX_ZOOM ? zoom * 2 : 1),
    "use-optimum": () => document.edit({ board: { ...document.board, quota: optimum.answer?.length } }),
    reread() {
      const attempt = rereading(document);
      if (attempt) helpAndRead(attempt, "Fill in what you know, and leave the rest empty.");
    },
  });
  return {
    render,
    pickColor,
    undo,
    redo,
    keys: {
      r: redo,
      p: () => choose("paint"),
      l: () => choose("lasso"),
      f: () => choose("fill"),
      m: () => choose("merge"),
      "+": () => zoomTo(zoom * 2),
      "-": () => zoomTo(zoom / 2),
    },
    leave: () => optimum.drop(),
  };
}

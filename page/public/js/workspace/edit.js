// Correcting a board's cells with taps.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Mode} from "./mode.js" */
import { moveStart, paint, toggleEdge, withSettings } from "../board/edits.js";
import { BLANK, spokenPlace } from "../board/grid.js";
import { helpAndRead } from "../intake/read.js";
import { button, byId, counted, refill, setText, setUsable } from "../ui/dom.js";
import { swatch } from "../ui/swatch.js";
import { rereading } from "./doubts.js";
import { renderSettings } from "./edit-settings.js";
import * as stage from "./stage.js";

/** @typedef {"cycle" | "blank" | "blank-color" | "start" | "link"} NamedTool */
/** @typedef {NamedTool | {character: string}} Tool A character paints with that color. */

/** @type {[NamedTool, string, string][]} Each with its button's text, and how to use it. */
const TOOLS = [
  ["cycle", "Next color", "Tap a cell to change its color."],
  ["blank", "Blank", "Tap cells to make them blank."],
  ["start", "Move start", "Tap the cell where the flood begins."],
  ["blank-color", "Blank a color", "Tap a cell to make every cell of its color blank."],
  ["link", "Link", "Tap two nodes to join or part them."],
];

/**
 * @param {BoardDocument} document
 * @returns {Mode}
 */
export function editing(document) {
  /** @type {Tool} */
  let tool = "cycle";
  /** @type {number | undefined} The first of two nodes to link. */
  let linking;

  const isUsable = (/** @type {NamedTool} */ name) =>
    name === "start" ? !document.grid.free : name !== "link" || document.grid.isGraph;
  const brush = () =>
    document.grid.colors.findIndex(({ character }) => typeof tool === "object" && character === tool.character);

  /** @param {number} cell */
  function tap(cell) {
    if (!document.isCurrent) return;
    const { cells, colors } = document.grid;
    if (tool === "start") return document.edit(moveStart(document, cell));
    if (tool === "link") {
      const first = linking;
      linking = first === undefined ? cell : undefined;
      return first === undefined || first === cell ? render() : document.edit(toggleEdge(document, first, cell));
    }
    const chosen = tool === "blank-color" ? [...cells.keys()].filter((other) => cells[other] === cells[cell]) : [cell];
    const color = tool === "cycle" ? (cells[cell] + 1) % colors.length : typeof tool === "object" ? brush() : BLANK;
    document.edit(paint(document, chosen, color));
  }

  /** @param {Tool} chosen */
  function choose(chosen) {
    [tool, linking] = [chosen, undefined];
    render();
  }

  function addColor() {
    const { spare, colors } = document.layout;
    if (!spare) return;
    document.layout = { ...document.layout, colors: [...colors, spare], spare: undefined };
    tool = spare;
    document.edit(withSettings(document, { palette: { [spare.character]: { name: spare.name, rgb: spare.shade } } }));
  }

  function renderTools() {
    /** @type {(element: HTMLElement, isChosen: boolean) => HTMLElement} */
    const marked = (element, isChosen) => Object.assign(element, { ariaPressed: String(isChosen) });
    const brushes = document.grid.colors.map((color, index) =>
      marked(
        swatch(color, () => choose(color)),
        index === brush(),
      ),
    );
    refill(byId("brushes"), [...brushes, Object.assign(button(["+", addColor], "tool"), { ariaLabel: "Add a color" })]);
    const tools = TOOLS.filter(([name]) => isUsable(name)).map(([name, text]) =>
      marked(Object.assign(button([text, () => choose(name)], "tool"), { name }), tool === name),
    );
    refill(byId("tools"), tools);
  }

  function advice() {
    const { grid, version, picture } = document;
    if (linking !== undefined) return `Tap the node to join to ${spokenPlace(grid, linking)}, or to part from it.`;
    const usage = TOOLS.find(([name]) => name === tool)?.[2] ?? `Tap cells to make them ${grid.colors[brush()].name}.`;
    if (tool !== "cycle") return usage;
    if (version.doubtful.length > 0)
      return `Check the ${counted(version.doubtful.length, "cell")} with a question mark. ${usage}`;
    return picture ? `Does it match your picture? ${usage}` : usage;
  }

  function render() {
    const { grid, picture: image, version } = document;
    if (typeof tool === "object" ? brush() < 0 : !isUsable(tool)) tool = "cycle";
    const doubtful = document.isCurrent ? version.doubtful.map(([row, col]) => row * grid.cols + col) : [];
    const picture = image && version.corners && { image, corners: version.corners };
    stage.show({ grid, marks: { doubtful, separate: true }, picture, tap });
    setText("edit-advice", advice());
    renderTools();
    renderSettings(document);
    setUsable("edit-undo", document.canUndo);
    setUsable("edit-redo", document.canRedo);
    byId("reread").hidden = !image;
  }

  const [undo, redo] = [() => document.undo(), () => document.redo()];
  byId("edit-undo").onclick = undo;
  byId("edit-redo").onclick = redo;
  byId("reread").onclick = () => {
    const attempt = rereading(document);
    if (attempt) helpAndRead(attempt, "Fill in what you know, and leave the rest empty.");
  };
  const pickColor = (/** @type {number} */ index) =>
    index < document.grid.colors.length && choose(document.grid.colors[index]);
  return { render, keys: { u: undo, r: redo }, pickColor };
}

// Correcting a board: its cells, its start and its rules.

/** @import {Grid} from "./grid.js" */
/** @import {Session} from "./session.js" */
/** @import {Mode} from "./workspace.js" */
import { colorsOf } from "./colors.js";
import { byId, counted, fillList, find, make, setUsable } from "./dom.js";
import { BLANK, painted } from "./grid.js";
import * as stage from "./stage.js";
import { refill, swatch } from "./swatch.js";

/** @typedef {"cycle" | "start" | number} Tool A number paints with that color. */

/**
 * @param {Session} session
 * @param {() => void} edited
 * @returns {Mode}
 */
export function editing(session, edited) {
  // It keeps a color whose last cell was painted over, which the session's own grid does not.
  let grid = session.grid;
  /** @type {Tool} */
  let tool = "cycle";
  /** @type {{grid: Grid, doubtful: Set<number>}[]} */
  const history = [];
  const rules = find("rules", HTMLSelectElement);

  /** @param {Grid} next */
  function adopt(next) {
    grid = next;
    if (tool === "start" ? grid.free : typeof tool === "number" && tool >= grid.colors.length) tool = "cycle";
    session.edit(grid);
    edited();
  }

  /**
   * @param {Grid} next
   * @param {number} [settled] A cell that is no longer in doubt.
   */
  function change(next, settled) {
    history.push({ grid, doubtful: new Set(session.doubtful) });
    if (settled !== undefined) session.doubtful.delete(settled);
    adopt(next);
  }

  function undo() {
    const earlier = history.pop();
    if (!earlier) return;
    session.doubtful = earlier.doubtful;
    adopt(earlier.grid);
  }

  /** @param {number} cell */
  function tap(cell) {
    if (tool === "start") change({ ...grid, start: cell });
    else change(painted(grid, [cell], tool === "cycle" ? (grid.cells[cell] + 1) % grid.colors.length : tool), cell);
  }

  /** @param {Tool} chosen */
  function choose(chosen) {
    tool = chosen;
    render();
  }

  function addColor() {
    const characters = grid.colors.map((color) => color.character);
    const unused = [..."abcdefghijklmnopqrstuvwxyz"].find((character) => !characters.includes(character));
    if (!unused) return;
    const palette = Object.fromEntries(
      grid.colors.map(({ character, name, shade }) => [character, { name, rgb: shade }]),
    );
    grid = { ...grid, colors: colorsOf({ rows: [], palette }, [...characters, unused]) };
    choose(characters.length);
  }

  function renderTools() {
    /** @type {(text: string, pressed: () => void) => HTMLElement} */
    const labeled = (text, pressed) => Object.assign(make("button", "tool", text), { onclick: pressed });
    /** @type {(button: HTMLElement, own: Tool) => HTMLElement} */
    const marked = (button, own) => Object.assign(button, { ariaPressed: String(tool === own) });
    const brushes = grid.colors.map((color, index) =>
      marked(
        swatch(color, () => choose(index)),
        index,
      ),
    );
    refill(byId("brushes"), [...brushes, Object.assign(labeled("+", addColor), { ariaLabel: "Add a color" })]);
    /** @type {[string, Tool][]} */
    const others = [
      ["Next color", "cycle"],
      ["Blank", BLANK],
      ["Move start", "start"],
    ];
    const usable = others.filter(([, own]) => own !== "start" || !grid.free);
    refill(
      byId("tools"),
      usable.map(([text, own]) =>
        marked(
          labeled(text, () => choose(own)),
          own,
        ),
      ),
    );
  }

  function advice() {
    if (tool === "start") return "Tap the cell where the flood begins.";
    if (tool !== "cycle") return `Tap cells to make them ${grid.colors[tool]?.name ?? "blank"}.`;
    const doubts = session.doubtful.size;
    if (doubts > 0)
      return `Check the ${counted(doubts, "cell")} with a question mark. Tap a wrong one to change its color.`;
    return `${session.picture ? "Does it match your picture? " : ""}Tap a cell to change its color.`;
  }

  function render() {
    stage.show({ grid, marks: { doubtful: session.doubtful, separate: true }, picture: session.picture, tap });
    byId("edit-advice").textContent = advice();
    renderTools();
    fillList("edit-warnings", session.warnings);
    rules.value = grid.free ? "free" : "fixed";
    setUsable("edit-undo", history.length > 0);
  }

  rules.onchange = () => change({ ...grid, free: rules.value === "free" });
  byId("edit-undo").onclick = undo;
  return { render, keys: { u: undo }, pickColor: (index) => index < grid.colors.length && choose(index) };
}

// One board, and the three things to do with it.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Grid} from "../board/grid.js" */
/** @import {Board} from "../types.js" */
/** @import {Mode, ModeName} from "./mode.js" */
import { boardAddress, pack } from "../address.js";
import { placeOf, rowsOf, summaryOf } from "../board/grid.js";
import { Search } from "../board/search.js";
import { byId, setText } from "../ui/dom.js";
import { renderDoubts } from "./doubts.js";
import { editing } from "./edit.js";
import { MODE_NAMES } from "./mode.js";
import { playing } from "./play.js";
import { solving } from "./solution.js";
import * as stage from "./stage.js";

/** @type {Record<ModeName, (board: BoardDocument, search: Search) => Mode>} */
const MODES = { edit: editing, play: playing, solution: solving };
/** A larger board stays out of the address bar. Its shared links still hold it. */
const LONGEST_ADDRESS = 8000;

/** @type {{board: BoardDocument, search: Search, name: ModeName, mode: Mode, packed?: string} | undefined} */
let current;
/** @type {unknown[]} What the address was last worked out from. */
let addressed = [];

export const openBoard = () => current?.board;

export const isMidGame = () => current?.name === "play" && current.board.version.game.moves.length > 0;

/**
 * @param {BoardDocument} board
 * @param {ModeName} name
 */
export function open(board, name) {
  if (current?.board === board) current.mode.leave?.();
  else close();
  const search = current?.search ?? new Search(board);
  current = { board, search, name, mode: MODES[name](board, search), packed: current?.packed };
  board.addEventListener("change", render);
  board.addEventListener("replace", reopen);
  board.rememberMode(name);
  showAddress();
  // A tab in the background must not search, and store, a board that is being edited in another.
  if (!document.hidden) current.mode.enter?.();
  render();
}

/** Play and Solve begin again with a new board, once it can be drawn. Edit keeps its tool. */
function reopen() {
  const board = current?.board;
  const whenCurrent = () => {
    if (!board?.isCurrent) return;
    board.removeEventListener("change", whenCurrent);
    if (current?.board === board && current.name !== "edit") open(board, current.name);
  };
  board?.addEventListener("change", whenCurrent);
}

export function close() {
  current?.mode.leave?.();
  current?.search.leave();
  current?.board.removeEventListener("change", render);
  current?.board.close();
  [current, addressed] = [undefined, []];
}

function showAddress() {
  if (current) history.replaceState(null, "", boardAddress(current.board.id, current.name, current.packed));
}

/** @param {BoardDocument} board The address holds a copy of the board, so that it opens on any device. */
async function updateAddress({ version }) {
  if (addressed[0] === version.board && addressed[1] === version.doubts) return;
  const source = [version.board, version.doubts];
  addressed = source;
  const packed = await pack(version);
  // The user may have gone elsewhere meanwhile, and that address must stay.
  if (addressed !== source || !current || !location.hash.startsWith(boardAddress(current.board.id, current.name)))
    return;
  current.packed = packed.length <= LONGEST_ADDRESS ? packed : undefined;
  showAddress();
}

/** @param {BoardDocument} board */
function factsOf({ grid, layout, board }) {
  const rules = grid.free ? "any region" : board.start === "best" ? "any start" : "fixed start";
  const target = grid.target === undefined ? [] : [`end in ${grid.colors[grid.target].name}`];
  const isPlain = grid.isGraph || layout.lattice === layout.lattices[0];
  return [summaryOf(grid), ...(isPlain ? [] : [layout.lattice]), rules, ...target].join(" · ");
}

/** @type {(board: Board, grid: Grid) => string} A position in the board format. */
function asText({ lattice, edges, target, start }, grid) {
  const header = {
    rules: grid.free ? "free" : "fixed",
    lattice,
    edges: edges?.map((edge) => edge.join("-")).join(" "),
    start: grid.start ? placeOf(grid, grid.start) : grid.start === undefined && start === "best" && start,
    target,
  };
  return [...Object.entries(header).flatMap(([key, value]) => (value ? `${key}: ${value}` : [])), ...rowsOf(grid)].join(
    "\n",
  );
}

export function render() {
  if (!current) return;
  const { board, name, mode } = current;
  const title = board.board.name ?? "Your board";
  document.title = `${title} · floodq`;
  setText("board-name", title);
  setText("board-facts", factsOf(board));
  byId("workspace").dataset.mode = name;
  for (const other of MODE_NAMES) {
    byId(other).hidden = byId(`${other}-controls`).hidden = other !== name;
    byId(`tab-${other}`).ariaPressed = String(other === name);
  }
  renderDoubts(board, name === "edit" ? undefined : () => switchTo("edit"));
  if (board.isCurrent || name === "edit") mode.render();
  setText("board-text", asText(board.board, stage.shownGrid() ?? board.grid));
  updateAddress(board);
}

/** @param {ModeName} name */
function switchTo(name) {
  if (!current || current.name === name || !current.board.isCurrent) return;
  open(current.board, name);
  byId(`tab-${name}`).focus({ preventScroll: true });
  bringIntoView();
}

/** On a small screen, scrolls just far enough that the board and the controls below it both show. */
export function bringIntoView() {
  byId("controls").scrollIntoView({ block: "nearest" });
  byId("stage").scrollIntoView({ block: "nearest" });
}

for (const name of MODE_NAMES) byId(`tab-${name}`).onclick = () => switchTo(name);
byId("edit-solve").onclick = () => switchTo("solution");
byId("edit-play").onclick = () => switchTo("play");

addEventListener("pagehide", () => current?.search.leave());
document.addEventListener("visibilitychange", async () => {
  if (document.hidden) return;
  // A tab that the browser froze has missed what other tabs stored.
  await current?.board.reload();
  current?.mode.enter?.();
});

document.addEventListener("keydown", (event) => {
  if (!current || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target instanceof Element && event.target.closest("input, select, textarea, dialog, pre")) return;
  const { keys, pickColor } = current.mode;
  const action = /^[1-9]$/.test(event.key) ? () => pickColor?.(Number(event.key) - 1) : keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

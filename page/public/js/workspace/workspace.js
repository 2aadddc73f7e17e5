// One board, and the three things to do with it.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Mode, ModeName} from "./mode.js" */
import { boardAddress, pack } from "../address.js";
import { backend } from "../backend/index.js";
import { summaryOf } from "../board/grid.js";
import { Search } from "../board/search.js";
import { askForText, byId, onClicks, setText } from "../ui/dom.js";
import { renderDoubts } from "./doubts.js";
import { dueling } from "./duel.js";
import { editing } from "./edit.js";
import { MODE_NAMES } from "./mode.js";
import { playing } from "./play.js";
import { renderExport } from "./share.js";
import { solving } from "./solution.js";

/** @type {Record<ModeName | "duel", (board: BoardDocument, search: Search, name: ModeName) => Mode>} By their elements' ids. */
const PANELS = {
  edit: editing,
  play: playing,
  solution: solving,
  duel: (board, _, name) => dueling(board, name === "play"),
};
/** A larger board stays out of the address bar. Its shared links still hold it. */
const MAX_ADDRESS_LENGTH = 8000;

/**
 * @typedef {object} Session
 * @property {BoardDocument} board
 * @property {Search} search
 * @property {ModeName} name The tab.
 * @property {keyof typeof PANELS} panel
 * @property {Mode} mode
 * @property {string} [packed] The copy of the board in the address.
 * @property {string} [address] One that stays in the bar, in place of the board's own.
 */

/** @type {Session | undefined} */
let current;
/** @type {unknown[]} What the address was last worked out from. */
let addressed = [];

export const openBoard = () => current?.board;

export const isMidGame = () => current?.name === "play" && current.board.version.game.moves.length > 0;

/**
 * @param {BoardDocument} board
 * @param {ModeName} name
 * @param {string} [address]
 */
export function open(board, name, address) {
  if (current?.board === board) current.mode.leave?.();
  else close();
  const search = current?.search ?? new Search(board);
  const panel = name !== "edit" && board.grid.opponent !== undefined ? "duel" : name;
  current = { address, ...current, board, search, name, panel, mode: PANELS[panel](board, search, name) };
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
  current = undefined;
  addressed = [];
}

function showAddress() {
  if (!current) return;
  history.replaceState(null, "", current.address ?? boardAddress(current.board.id, current.name, current.packed));
}

/** @param {BoardDocument} board The address holds a copy of the board, so that it opens on any device. */
async function updateAddress({ version }) {
  const source = [version.board, version.doubts, version.doubtful, version.assumed];
  if (source.every((part, index) => part === addressed[index])) return;
  addressed = source;
  const packed = await pack(version);
  // The user may have gone elsewhere meanwhile, and that address must stay.
  if (addressed !== source || !current || !location.hash.startsWith(boardAddress(current.board.id, current.name)))
    return;
  current.packed = packed.length <= MAX_ADDRESS_LENGTH ? packed : undefined;
  showAddress();
}

/** @param {BoardDocument} board */
function factsOf({ grid, layout, board }) {
  const start = board.start === "best" ? "any start" : "fixed start";
  const rules = grid.free ? "any region" : grid.opponent === undefined ? start : "two players";
  const limit = board.quota === undefined ? [] : [`limit ${board.quota}`];
  const target = grid.target === undefined ? [] : [`end in ${grid.colors[grid.target].name}`];
  const isPlain = grid.isGraph || layout.lattice === layout.lattices[0];
  return [summaryOf(grid), ...(isPlain ? [] : [layout.lattice]), rules, ...target, ...limit].join(" · ");
}

export function render() {
  if (!current) return;
  const { board, name, panel, mode } = current;
  const title = board.board.name ?? "Your board";
  document.title = `${title} · floodq`;
  setText("board-name", title);
  setText("board-facts", factsOf(board));
  for (const other of Object.keys(PANELS)) byId(other).hidden = byId(`${other}-controls`).hidden = other !== panel;
  for (const other of MODE_NAMES) byId(`tab-${other}`).ariaPressed = String(other === name);
  renderDoubts(board, name === "edit" ? undefined : () => switchTo("edit"));
  if (board.isCurrent || name === "edit") mode.render();
  renderExport(board);
  updateAddress(board);
}

/** @param {ModeName} name */
function switchTo(name) {
  if (!current || current.name === name || !current.board.isCurrent) return;
  open(current.board, name);
  byId(`tab-${name}`).focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function rename() {
  const board = current?.board;
  const typed = await askForText("Name the board", "", board?.board.name ?? "");
  if (!board || !typed) return;
  board.update({ board: { ...board.board, name: typed } });
  // Another sender's job keeps its name. So does one that the server is still searching, or has dropped.
  if (board.version.job && !board.origin) await backend.rename(board.version.job, typed).catch(() => {});
}

onClicks({
  ...Object.fromEntries(MODE_NAMES.map((name) => [`tab-${name}`, () => switchTo(name)])),
  "from-here": () => switchTo("solution"),
  rename,
});

addEventListener("pagehide", () => current?.search.leave());
document.addEventListener("visibilitychange", async () => {
  if (document.hidden) return;
  // A tab that the browser froze has missed what other tabs stored.
  await current?.board.reload();
  current?.mode.enter?.();
});

/** @type {(event: KeyboardEvent, mode: Mode) => (() => void) | undefined} */
function actionOf({ key, altKey, ctrlKey, metaKey, shiftKey }, { keys, pickColor, undo, redo }) {
  const name = key.toLowerCase();
  if (altKey) return;
  if (ctrlKey || metaKey) return name === "y" || (name === "z" && shiftKey) ? redo : name === "z" ? undo : undefined;
  if (/^[1-9]$/.test(name)) return () => pickColor?.(Number(name) - 1);
  return name === "u" ? undo : keys[name];
}

document.addEventListener("keydown", (event) => {
  if (!current || event.defaultPrevented) return;
  if (event.target instanceof Element && event.target.closest("input, select, textarea, dialog, pre")) return;
  const action = actionOf(event, current.mode);
  if (!action) return;
  event.preventDefault();
  action();
});

// One board, and the three things to do with it.

/** @import {Session} from "./session.js" */
import { byId } from "./dom.js";
import { editing } from "./edit.js";
import { summaryOf } from "./grid.js";
import { playing } from "./play.js";
import { remember } from "./settings.js";
import { solving } from "./solution.js";

/**
 * @typedef {object} Mode
 * @property {() => void} render
 * @property {Record<string, () => void>} keys By the key's name in lower case.
 * @property {(index: number) => void} [pickColor] For the keys 1 to 9.
 * @property {() => void} [leave]
 */

/** @typedef {"edit" | "play" | "solution"} ModeName */

/** @type {Record<ModeName, (session: Session) => Mode>} */
const MODES = { edit: (session) => editing(session, edited), play: playing, solution: solving };
const NAMES = /** @type {ModeName[]} */ (Object.keys(MODES));

/** @type {{session: Session, name: ModeName, mode: Mode} | undefined} */
let current;
let isOpen = false;

export const currentSession = () => current?.session;

/**
 * @param {Session} session
 * @param {ModeName} name
 */
export function open(session, name) {
  close();
  current = { session, name, mode: MODES[name](session) };
  isOpen = true;
  session.addEventListener("change", render);
  edited();
}

export function close() {
  current?.mode.leave?.();
  current?.session.removeEventListener("change", render);
  isOpen = false;
}

function edited() {
  // A phone may drop the page while its owner is in the game, and reload it later.
  remember("board", JSON.stringify(current?.session.board));
  render();
}

export function render() {
  if (!current || !isOpen) return;
  const { session, name, mode } = current;
  const title = session.board.name ?? "Your board";
  document.title = `${title} · floodq`;
  byId("board-name").textContent = title;
  byId("board-facts").textContent = `${summaryOf(session.grid)} · ${session.grid.free ? "any region" : "fixed start"}`;
  for (const other of NAMES) {
    byId(other).hidden = other !== name;
    byId(`tab-${other}`).ariaPressed = String(other === name);
  }
  byId("reread").hidden = name !== "edit" || !session.picture;
  const job = name !== "edit" && session.outcome && encodeURIComponent(session.outcome.id);
  history.replaceState(null, "", job ? `#/${name === "play" ? "play" : "jobs"}/${job}` : `#/board/${name}`);
  mode.render();
}

/** @param {ModeName} name */
function switchTo(name) {
  if (!current || current.name === name) return;
  open(current.session, name);
  byId(`tab-${name}`).focus({ preventScroll: true });
}

for (const name of NAMES) byId(`tab-${name}`).onclick = () => switchTo(name);
byId("edit-solve").onclick = () => switchTo("solution");
byId("edit-play").onclick = () => switchTo("play");

document.addEventListener("keydown", (event) => {
  if (!current || !isOpen || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target instanceof Element && event.target.closest("input, select, textarea, dialog, pre")) return;
  const { keys, pickColor } = current.mode;
  const action = /^[1-9]$/.test(event.key) ? () => pickColor?.(Number(event.key) - 1) : keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

// Turns a picture or a text into a session, by way of the server.

import * as api from "./api.js";
import { ask, byId, find } from "./dom.js";
import { causeOf, complain, dismiss, tell } from "./notice.js";
import { Session } from "./session.js";

/**
 * @param {Blob | string} input
 * @param {{size?: string, colors?: string}} options
 * @returns {Promise<Session | undefined>} Nothing if it could not be read, which the user has been told.
 */
export async function readBoard(input, options = {}) {
  tell("Reading the board", "working");
  try {
    const { board, doubtful, warnings, area } = await api.read(input, options);
    const session = new Session(board);
    session.doubtful = new Set(doubtful.map(([row, col]) => row * session.grid.cols + col));
    session.warnings = warnings;
    if (area && input instanceof Blob) session.picture = { file: input, image: await createImageBitmap(input), area };
    dismiss();
    return session;
  } catch (error) {
    const hasNoBoard = error instanceof api.Refusal && error.status === 422;
    if (hasNoBoard && input instanceof Blob && input.type.startsWith("image/")) return readAgain(input, causeOf(error));
    complain(error);
  }
}

/**
 * Asks what the user knows of the picture, and reads it with that.
 * @param {Blob} file
 * @param {string} cause
 * @returns {Promise<Session | undefined>}
 */
export async function readAgain(file, cause = "Fill in what you know, and leave the rest empty.") {
  dismiss();
  byId("reread-cause").textContent = cause;
  if (!(await ask("reread-dialog"))) return;
  const [rows, cols, colors] = ["rows", "cols", "colors"].map((name) => find(`reread-${name}`, HTMLInputElement).value);
  return readBoard(file, { size: rows || cols ? `${rows || cols}x${cols || rows}` : undefined, colors });
}

/** @param {(input: Blob | string) => void} received Called for whatever is picked, pasted or dropped. */
export function listenForInput(received) {
  /** @param {DataTransfer | null} data @param {Event} event */
  const take = (data, event) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea");
    const input = data?.files[0] ?? (isTyping ? undefined : data?.getData("text/plain"));
    if (!input) return;
    event.preventDefault();
    received(input);
  };
  document.addEventListener("paste", (event) => take(event.clipboardData, event));
  document.addEventListener("drop", (event) => take(event.dataTransfer, event));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", event.dataTransfer?.types.includes("Files") ?? false);
  });
  for (const name of ["dragleave", "drop"])
    document.addEventListener(name, () => document.body.classList.remove("dragging"));

  const picker = find("file", HTMLInputElement);
  byId("pick").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.[0]) received(picker.files[0]);
    picker.value = "";
  };
  byId("text-form").onsubmit = (event) => {
    event.preventDefault();
    received(find("text", HTMLTextAreaElement).value);
  };
}

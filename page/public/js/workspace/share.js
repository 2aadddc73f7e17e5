// What the user can give to others: a link, a result, the board as a file, and the solution as a picture.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Grid} from "../board/grid.js" */
/** @import {Move, Review} from "../types.js" */
import { pack, sharedAddress } from "../address.js";
import { doubtLines, jobOf } from "../board/doubts.js";
import { resultToShare } from "../board/game.js";
import { drawSheet } from "../draw/sheet.js";
import { ask, byId, find, onClicks, setText } from "../ui/dom.js";
import { copy, download } from "../ui/give.js";

/** @type {(document: BoardDocument, mode: "play" | "solution") => Promise<string>} */
const linkTo = async ({ version }, mode) => new URL(sharedAddress(mode, await pack(version)), location.href).href;

/** @param {BoardDocument} document */
const fileNameOf = ({ board }) => board.name?.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80) ?? "board";

/** @type {(document: BoardDocument, mode: "play" | "solution") => Promise<void>} `mode` is the tab that it opens in. */
export async function shareLink(document, mode) {
  await copy(await linkTo(document, mode), mode === "play" ? "Link copied. It shows no solution." : "Link copied.");
}

/** @type {(document: BoardDocument, review: Review | undefined) => Promise<void>} */
export async function shareResult(document, review) {
  const result = resultToShare({ ...document.version, answer: document.answer }, review);
  await copy(
    `${result}\n${await linkTo(document, "play")}`,
    "Result copied, with a link. It shows none of your moves.",
  );
}

/** @param {BoardDocument} document The board before any move. Whoever opens it decides about its doubts anew. */
export function renderExport(document) {
  const { accept_doubts, ...job } = jobOf(document.version);
  const text = doubtLines(job) + document.layout.text;
  setText("board-text", text);
  byId("as-text").ariaBusy = String(document.isLayoutStale);
  for (const id of ["copy-text", "save-text"]) find(id, HTMLButtonElement).disabled = document.isLayoutStale;
  onClicks({
    "copy-text": () => copy(text, "The board is copied."),
    "save-text": () => download(new Blob([text], { type: "text/plain" }), `${fileNameOf(document)}.txt`),
    "save-json": () =>
      download(new Blob([`${JSON.stringify(job)}\n`], { type: "application/json" }), `${fileNameOf(document)}.json`),
  });
}

/** @type {(document: BoardDocument, position: Grid, moves: Move[], verdict: string) => Promise<void>} */
export async function showSheet(document, position, moves, verdict) {
  const canvas = find("sheet-picture", HTMLCanvasElement);
  const { assumed } = document.version;
  const guesses = assumed.length > 0 ? ` · ${assumed.join(" and ")} assumed` : "";
  drawSheet(canvas, position, moves, [document.board.name ?? "floodq", verdict + guesses]);
  /** @type {Blob | null} */
  const picture = await new Promise((done) => canvas.toBlob(done));
  const file = new File(picture ? [picture] : [], `${fileNameOf(document)}-solution.png`, { type: "image/png" });
  byId("share-sheet").hidden = !navigator.canShare?.({ files: [file] });
  onClicks({
    "save-sheet": () => download(file, file.name),
    // Closing the system's sheet counts as a failure.
    "share-sheet": () => navigator.share({ files: [file] }).catch(() => {}),
  });
  await ask("sheet-dialog");
}

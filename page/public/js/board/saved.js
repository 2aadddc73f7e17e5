// What is stored for each board, and how to find it again.

/** @import {Version} from "./version.js" */
import * as database from "../storage/database.js";
import { recall, remember } from "../storage/settings.js";
import { isSamePuzzle, versionOf } from "./version.js";

/**
 * @typedef {object} SavedBoard
 * @property {string} id
 * @property {Version} version
 * @property {Version[]} earlier For undo.
 * @property {Version[]} later For redo.
 * @property {string} [origin] The link or example that it came from, which leads back to it.
 * @property {number} [listed] When the user last worked on it. One that was only looked at is not listed.
 * @property {string} [mode] The tab that it was left in.
 */

/** @param {SavedBoard} saved Once the user has work here, it is worth asking the browser to keep it. */
export function store(saved) {
  if (saved.listed) database.persist();
  return database.put("boards", saved);
}

/** @type {(version: Version, details?: Partial<SavedBoard>) => Promise<SavedBoard>} */
export async function create(version, details = {}) {
  const saved = { id: database.freshId(), version, earlier: [], later: [], ...details };
  await store(saved);
  return saved;
}

/** @type {(id: string) => Promise<SavedBoard | undefined>} */
export const load = (id) => database.get("boards", id);

/** @type {(count: number) => Promise<SavedBoard[]>} */
export const latest = (count) => database.all("boards", { index: "listed", count, descending: true });

/**
 * The board that `origin` opened before, unless the user has since edited it into another.
 * @param {string} origin
 * @param {Version} version What to start from otherwise.
 * @param {boolean} evenIfEdited
 */
export async function resumeOrCreate(origin, version, evenIfEdited = false) {
  /** @type {SavedBoard[]} */
  const known = await database.all("boards", { index: "origin", equals: origin });
  return (
    known.find((saved) => evenIfEdited || isSamePuzzle(saved.version.board, version.board)) ??
    create(version, { origin })
  );
}

/** @type {(id: string, input: Blob | string) => Promise<void>} Safari's private windows store bytes, and no blobs. */
export async function storeInput(id, input) {
  const record = { id, content: typeof input === "string" ? input : await input.arrayBuffer() };
  await database.put("inputs", record);
}

/** @type {(id: string) => Promise<Blob | string | undefined>} */
export async function loadInput(id) {
  const content = (await database.get("inputs", id))?.content;
  return content instanceof ArrayBuffer ? new Blob([content]) : content;
}

/** @type {(saved: SavedBoard) => Promise<() => Promise<void>>} Gives a function that brings it back. */
export async function forget(saved) {
  const input = await loadInput(saved.id);
  await Promise.all([database.remove("boards", saved.id), database.remove("inputs", saved.id)]);
  return async () => {
    if (input) await storeInput(saved.id, input);
    await database.put("boards", saved);
  };
}

/** Moves a board that is kept in local storage, under `floodq.board`, into the database. */
export async function migrateLocalStorage() {
  const text = recall("board");
  if (!text) return;
  await create(versionOf(JSON.parse(text)), { listed: Date.now() });
  if (await database.isAvailable()) remember("board", "");
}

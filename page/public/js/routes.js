// Which board an address names.
//
//   #/board/ID/MODE?board=COPY   a board of this device, or else the copy
//   #/open/MODE?board=COPY       a shared board
//   #/jobs/ID, #/play/ID         a job's board, with its answer or without. `?batch=NAME` may follow.
//   #/example/NUMBER
//   #/board, #/board/MODE        the one board that the first release kept

/** @import {SavedBoard} from "./board/saved.js" */
import { unpack } from "./address.js";
import { Refusal } from "./backend/errors.js";
import { backend } from "./backend/index.js";
import { firstReleaseBoard, load, resumeOrCreate, versionOf } from "./board/saved.js";
import { EXAMPLES } from "./views/examples.js";

/** @typedef {{saved: SavedBoard, mode: string | undefined}} Destination */

/** @type {(packed: string | undefined, mode: string | undefined) => Promise<Destination>} */
async function copyIn(packed, mode) {
  if (!packed) throw new Error("that board is not on this device");
  const { board, warnings } = await unpack(packed);
  return { saved: await resumeOrCreate(`${mode} ${packed}`, versionOf(board, warnings)), mode };
}

/** @type {(name: string, mode: string) => Promise<Destination>} */
async function jobNamed(name, mode) {
  const [id, asked] = name.split("?batch=").map(decodeURIComponent);
  const { board, batch, status, error, warnings } = await backend.get({ id, batch: asked });
  if (!board) throw new Refusal(error ?? `that job is ${status}, and has no board`, 422);
  const job = { id, batch };
  return { saved: await resumeOrCreate(JSON.stringify(job), { ...versionOf(board, warnings), job }), mode };
}

/**
 * @param {string} view The address's first word.
 * @param {string} rest
 * @returns {Promise<Destination | undefined>} Nothing if the address is not a board's.
 */
export async function boardAt(view, rest) {
  if (view === "jobs" || view === "play") return jobNamed(rest, view === "play" ? "play" : "solution");
  const [path, packed] = rest.split("?board=");
  if (view === "open") return copyIn(packed, path);
  const example = view === "example" && EXAMPLES.at(Number(path));
  if (example) return { saved: await resumeOrCreate(`example ${path}`, versionOf(example[0])), mode: "play" };
  if (view !== "board") return;
  const [id, mode] = path.split("/");
  const saved = await (mode ? load(id) : firstReleaseBoard());
  if (saved) return { saved, mode: mode ?? id };
  return mode ? copyIn(packed, mode) : undefined;
}

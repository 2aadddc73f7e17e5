// Everything that the page has stored, as one JSON file. The server's token is left out.

/** @import {Store} from "./database.js" */
import { fromBase64, toBase64 } from "../address.js";
import * as database from "./database.js";
import { recall, remember } from "./settings.js";

const FORMAT = "floodq page backup";
const SETTINGS = ["theme", "symbols", "optimum"];

/** @param {any} version */
const isVersion = (version) =>
  [version?.board?.rows, version?.doubts, version?.doubtful, version?.assumed, version?.game?.moves].every(
    Array.isArray,
  );

/** @type {Record<Store, (record: any) => boolean>} */
const IS_WHOLE = {
  boards: ({ version, earlier, later }) => [version, ...earlier, ...later].every(isVersion),
  inputs: ({ content }) => typeof content === "string" || content instanceof ArrayBuffer,
  jobs: ({ job, received }) => Array.isArray(job.board.rows) && Number.isFinite(received),
};

export async function exportAll() {
  const [boards, inputs, jobs] = await Promise.all(database.STORES.map((store) => database.all(store)));
  const written = inputs.map(({ id, content }) =>
    typeof content === "string" ? { id, content } : { id, base64: toBase64(new Uint8Array(content)) },
  );
  const settings = Object.fromEntries(SETTINGS.map((name) => [name, recall(name)]));
  const backup = { format: FORMAT, version: database.VERSION, settings, boards, inputs: written, jobs };
  return new Blob([JSON.stringify(backup)], { type: "application/json" });
}

/** @type {(text: string) => Record<Store, any[]> & {settings?: Record<string, unknown>}} */
function parse(text) {
  const refusal = new Error("that file is not a whole backup of this page, so nothing was imported");
  try {
    const backup = JSON.parse(text);
    if (backup.format !== FORMAT) throw refusal;
    if (backup.version !== database.VERSION) {
      refusal.message = "that backup is from a newer version of the page, so nothing was imported";
      throw refusal;
    }
    for (const input of backup.inputs) input.content ??= fromBase64(input.base64).buffer;
    for (const store of database.STORES)
      for (const record of backup[store]) if (typeof record.id !== "string" || !IS_WHOLE[store](record)) throw refusal;
    return backup;
  } catch {
    throw refusal;
  }
}

/**
 * Adds what this device lacks, and replaces nothing. A board that differs here and there is kept both ways.
 * @param {string} text
 */
export async function importAll(text) {
  const { boards, inputs, jobs, settings } = parse(text);
  const added = { boards: 0, jobs: 0 };
  for (const board of boards) {
    const known = await database.get("boards", board.id);
    if (known && JSON.stringify(known.version) === JSON.stringify(board.version)) continue;
    const id = known ? `${board.id}-${board.listed ?? 0}` : board.id;
    if (known && (await database.get("boards", id))) continue;
    const input = inputs.find((input) => input.id === board.id);
    if (input) await database.put("inputs", { id, content: input.content });
    await database.put("boards", { ...board, id });
    added.boards += board.listed ? 1 : 0;
  }
  const knownJobs = new Set((await database.all("jobs")).map(({ id }) => id));
  const newJobs = jobs.filter(({ id }) => !knownJobs.has(id));
  await database.put("jobs", ...newJobs);
  added.jobs = newJobs.length;
  for (const name of SETTINGS) if (settings?.[name] && recall(name) === null) remember(name, String(settings[name]));
  return added;
}

// Which board an address names.
//
//   #/board/ID/MODE?board=COPY   a board of this device, or else the copy
//   #/open/MODE?board=COPY       a shared board
//   #/jobs/ID, #/play/ID         a job's board, with its answer or without. `?batch=NAME` may follow.
//   #/source/NAME                the latest board of a source that the server watches
//   #/example/NUMBER, #/draw/PRESET, #/deal?RECIPE

/** @import {SavedBoard} from "./board/saved.js" */
/** @import {JobName} from "./types.js" */
import { sourceAddress, unpack } from "./address.js";
import { Refusal, Unreachable } from "./backend/errors.js";
import { backend } from "./backend/index.js";
import { doubtsOfOutcome } from "./board/doubts.js";
import { create, load, resumeOrCreate } from "./board/saved.js";
import { versionOf } from "./board/version.js";
import { spokenDay, titled } from "./ui/words.js";
import { EXAMPLES, PRESETS, withPalette } from "./views/examples.js";

/** @typedef {{saved: SavedBoard, mode: string | undefined, address?: string}} Destination `address` stays in the bar. */

/** @type {(packed: string | undefined, mode: string | undefined) => Promise<Destination>} */
async function copyIn(packed, mode) {
  if (!packed) throw new Error("that board is not on this device");
  return { saved: await resumeOrCreate(`${mode} ${packed}`, await unpack(packed)), mode };
}

/** @type {(asked: JobName, dailyName?: string) => Promise<SavedBoard>} A daily puzzle that was mended stays so. */
async function boardOfJob(asked, dailyName) {
  const outcome = await backend.get(asked);
  const { board, status, error, assumed = [] } = outcome;
  if (!board) throw new Refusal(error ?? `that job is ${status}, and has no board`, "unplayable");
  const job = { id: asked.id, batch: outcome.batch };
  const version = versionOf(dailyName ? { ...board, name: dailyName } : board, {
    doubts: doubtsOfOutcome(outcome),
    assumed,
    job,
  });
  return resumeOrCreate(JSON.stringify(job), version, Boolean(dailyName));
}

/** @type {(name: string) => Promise<Destination>} */
async function latestOf(name) {
  const source = (await backend.sources()).find((source) => source.name === name);
  if (!source) throw new Error(`there is no daily puzzle called ${name}`);
  if (!source.job) throw new Unreachable(source.error ?? `${name} has given no board yet`);
  const saved = await boardOfJob({ id: source.job }, `${titled(name)}, ${spokenDay(source.captured_at ?? 0)}`);
  return { saved, mode: saved.mode ?? "play", address: sourceAddress(name) };
}

/** @type {(query: string) => Promise<Destination>} */
async function deal(query) {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const { size, colors, lattice, rules, style } = Object.fromEntries(new URLSearchParams(query));
  const recipe = { size, colors: Number(colors) || undefined, lattice, rules, style, seed, no_quota: true, tries: 200 };
  const [{ board }] = (await backend.call("generate", recipe)).levels;
  const version = versionOf({ ...withPalette(board), name: "Random board" });
  return { saved: await create(version, { listed: Date.now() }), mode: "play" };
}

/**
 * @param {string} view The address's first word.
 * @param {string} rest
 * @returns {Promise<Destination | undefined>} Nothing if the address is not a board's.
 */
export async function boardAt(view, rest) {
  if (view === "jobs" || view === "play") {
    const [id, batch] = rest.split("?batch=").map(decodeURIComponent);
    return { saved: await boardOfJob({ id, batch }), mode: view === "play" ? "play" : "solution" };
  }
  if (view === "source") return latestOf(decodeURIComponent(rest));
  if (view === "deal") return deal(rest);
  const [path, packed] = rest.split("?board=");
  if (view === "open") return copyIn(packed, path);
  const example = view === "example" && EXAMPLES.at(Number(path));
  if (example) return { saved: await resumeOrCreate(`example ${path}`, versionOf(example[0])), mode: "play" };
  const preset = view === "draw" && PRESETS.get(path);
  if (preset) return { saved: await create(versionOf(preset.board)), mode: "edit" };
  if (view !== "board") return;
  const [id, mode] = path.split("/");
  const saved = await load(id);
  return saved ? { saved, mode } : copyIn(packed, mode);
}

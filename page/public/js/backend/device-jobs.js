// Jobs that are solved on this device, and kept in its database.

/** @import {Bounds, Job, Outcome} from "../types.js" */
import * as database from "../storage/database.js";
import { Refusal } from "./errors.js";
import { floodq } from "./floodq.js";

/**
 * @typedef {object} StoredJob
 * @property {string} id
 * @property {number} received In milliseconds since 1970.
 * @property {Job} job
 * @property {Outcome} [outcome] The best so far.
 * @property {string} [queued] Its place in line, while it waits for its turn in a batch.
 */

/** @typedef {{controller: AbortController, done: Promise<void>, progress?: Bounds}} Running */

const MAX_SEARCH_MS = 60000;
/** Stopping a worker loses what it has found, so a job with no answer yet first gets a search of this length. */
const FIRST_ANSWER_MS = 1000;
const WAIT_MS = 500;

/** @type {Map<string, Running>} */
const running = new Map();

/** @type {(stored: StoredJob, status: Outcome["status"]) => Outcome} */
function withoutAnswer({ id, job: { board, batch, index, doubts, assumed, warnings } }, status) {
  return { version: 1, id, status, board, batch, index, doubts, assumed, warnings };
}

/**
 * A job as the server's API would show it.
 * @param {StoredJob} stored
 * @returns {Outcome}
 */
export function shown(stored) {
  const search = running.get(stored.id);
  const received_at = new Date(stored.received).toJSON();
  if (!search && !stored.queued) {
    const outcome = stored.outcome ?? withoutAnswer(stored, "cancelled");
    // The board may have been renamed since it was solved.
    return { ...outcome, board: outcome.board && { ...outcome.board, name: stored.job.board.name }, received_at };
  }
  return { ...withoutAnswer(stored, "pending"), received_at, best: stored.outcome, progress: search?.progress };
}

/**
 * @param {string} id
 * @returns {Promise<StoredJob>}
 */
async function load(id) {
  const stored = await database.get("jobs", id);
  if (!stored) throw new Refusal("this device has no such result", "missing");
  return stored;
}

/** @type {(id: string, change: (stored: StoredJob) => Partial<StoredJob>) => Promise<void>} */
const update = (id, change) => database.update("jobs", id, (stored) => ({ ...stored, ...change(stored) }));

/**
 * @param {StoredJob} stored
 * @param {number} milliseconds
 * @param {Omit<Running, "done">} search
 */
async function searchInSteps(stored, milliseconds, search) {
  const needsFirstAnswer = !stored.outcome?.moves && milliseconds > FIRST_ANSWER_MS;
  const { signal } = search.controller;
  const onProgress = (/** @type {Bounds} */ progress) => Object.assign(search, { progress });
  let best = stored.outcome;
  for (const limit of needsFirstAnswer ? [FIRST_ANSWER_MS, milliseconds] : [milliseconds]) {
    const job = {
      ...stored.job,
      id: stored.id,
      time_limit_ms: limit,
      known_moves: best?.moves ?? stored.job.known_moves,
    };
    /** @type {Outcome} */
    const found = await floodq.solve(job, { signal, onProgress }).catch((error) => {
      if (signal.aborted) return withoutAnswer(stored, "cancelled");
      const isRefused = error instanceof floodq.FloodqError && error.fault !== "failed";
      return {
        ...withoutAnswer(stored, isRefused ? "invalid" : "failed"),
        error: error.refusal?.message ?? error.message,
      };
    });
    const known = best;
    // If the solver cannot even be loaded, what is known must stay.
    best = known
      ? await /** @type {Promise<Outcome>} */ (floodq.call("merge", { outcomes: [known, found] })).catch(() => known)
      : found;
    await update(stored.id, () => ({ outcome: best }));
    if (found.status !== "bounded") break;
  }
  await update(stored.id, () => ({ queued: undefined }));
}

/**
 * Searches now, unless that is already happening.
 * @param {StoredJob} stored
 * @param {number} milliseconds
 */
function start(stored, milliseconds) {
  const known = running.get(stored.id);
  if (known) return known.done;
  const search = { controller: new AbortController(), progress: { length: null, lower_bound: 0 } };
  const done = searchInSteps(stored, milliseconds, search).finally(() => running.delete(stored.id));
  running.set(stored.id, Object.assign(search, { done }));
  return done;
}

/** @type {(id: string, wait?: boolean) => Promise<Outcome>} */
export async function get(id, wait) {
  const isPending = running.has(id) || (await load(id)).queued;
  if (wait && isPending)
    await new Promise((resume) => {
      setTimeout(resume, WAIT_MS);
      running.get(id)?.done.then(resume, resume);
    });
  // A search that ends during the read would otherwise show as finished, with the outcome from before it.
  const search = running.get(id);
  const stored = await load(id);
  return search === running.get(id) ? shown(stored) : get(id);
}

/** @param {Job & {id: string}} job */
export async function submit(job) {
  const stored = { id: job.id, received: Date.now(), job };
  await database.put("jobs", stored);
  start(stored, job.time_limit_ms ?? MAX_SEARCH_MS);
  return get(job.id, true);
}

/** @type {(id: string, seconds?: number) => Promise<Outcome>} */
export async function retry(id, seconds) {
  const stored = await load(id);
  if (canImprove(stored)) start(stored, seconds ? seconds * 1000 : MAX_SEARCH_MS);
  return get(id, true);
}

/** @param {StoredJob} stored */
export const canImprove = ({ outcome }) => outcome?.status !== "optimal" && outcome?.status !== "invalid";

/** @type {(id: string, name: string) => Promise<void>} */
export const rename = (id, name) => update(id, ({ job }) => ({ job: { ...job, board: { ...job.board, name } } }));

/** @param {string} id */
export async function stop(id) {
  const search = running.get(id);
  search?.controller.abort();
  await (search?.done ?? update(id, () => ({ queued: undefined })));
}

/**
 * Puts jobs in line. They are solved one at a time while the page is open, and go on at the next visit.
 * @param {StoredJob[]} jobs
 */
export async function enqueue(jobs) {
  const place = (/** @type {number} */ index) => `${Date.now()}:${String(index).padStart(9, "0")}`;
  await database.put("jobs", ...jobs.map((stored, index) => ({ ...stored, queued: place(index) })));
  solveQueued();
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

export function solveQueued() {
  const solveAll = async () => {
    for (;;) {
      /** @type {StoredJob[]} */
      const [next] = await database.all("jobs", { index: "queued", count: 1 });
      if (!next) return;
      await start(next, next.job.time_limit_ms ?? MAX_SEARCH_MS);
    }
  };
  // One tab works at a time. Only HTTPS pages have locks, and without them a job may be solved twice.
  const takeTurn = () => navigator.locks?.request("floodq.queue", solveAll) ?? solveAll();
  queue = queue.then(takeTurn, takeTurn);
}

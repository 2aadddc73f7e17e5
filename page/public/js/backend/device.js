// The backend of the static page. Nothing leaves the device.

/** @import {Backend, Batch, Options, Outcome} from "../types.js" */
/** @import {StoredJob} from "./device-jobs.js" */
import * as database from "../storage/database.js";
import * as jobs from "./device-jobs.js";
import { floodq, inPlainWords } from "./floodq.js";

/** What each board of a batch gets at first. A retry gets the longest search. */
const BATCH_SEARCH_MS = 10000;

/** @returns {Promise<StoredJob[]>} Newest first. */
async function allJobs() {
  /** @type {StoredJob[]} */
  const stored = await database.all("jobs");
  return stored.sort((a, b) => b.received - a.received || (b.job.index ?? 0) - (a.job.index ?? 0));
}

/** @param {string} batch */
const jobsOf = async (batch) => (await allJobs()).filter(({ job }) => job.batch === batch).reverse();

/** @type {(search: string, ...texts: (string | undefined)[]) => boolean} Whether each word is part of some text. */
function matches(search, ...texts) {
  const text = texts.join("\n").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** @type {Record<string, (job: Outcome) => number>} Larger comes first. */
const SORT_KEYS = {
  seconds: (job) => job.stats?.seconds ?? -1,
  length: (job) => job.moves?.length ?? -1,
  index: (job) => -(job.index ?? 0),
};

/** @param {Options} filters */
async function list({ search = "", status, batch, since, until, sort = "", cursor, limit }) {
  const passes = (/** @type {Outcome} */ { received_at: received = "", ...job }) =>
    matches(search, job.id, job.batch, job.board?.name) &&
    (!status || job.status === status) &&
    (!batch || job.batch === batch) &&
    (!since || received >= since) &&
    (!until || received < until);
  const found = (await allJobs()).map(jobs.shown).filter(passes);
  const key = SORT_KEYS[sort];
  if (key) found.sort((a, b) => key(b) - key(a));
  const first = Number(cursor ?? 0);
  const end = first + Number(limit);
  return { jobs: found.slice(first, end), next: end < found.length ? String(end) : undefined };
}

/** @type {Backend["batches"]} */
async function batches(search, limit) {
  /** @type {Map<string, Batch>} */
  const found = new Map();
  for (const { batch: name, status } of (await allJobs()).map(jobs.shown)) {
    if (!name || !matches(search, name)) continue;
    const batch = found.get(name) ?? { name, total: 0, counts: {} };
    batch.total += 1;
    batch.counts[status] = (batch.counts[status] ?? 0) + 1;
    found.set(name, batch);
  }
  return { batches: [...found.values()].slice(0, limit), next: found.size > limit ? String(limit) : undefined };
}

/** @type {Backend["submitBatch"]} */
async function submitBatch(input, options, batch) {
  const { boards } = await floodq.readMany(input, options).catch(inPlainWords);
  const received = Date.now();
  const prefix = database.freshId(16);
  /** @type {StoredJob[]} */
  const stored = boards.map((read, index) => {
    const place = { id: `${prefix}:${index}`, batch, index };
    const { board = { rows: [] }, doubts, assumed, warnings } = read;
    const job = { board, doubts, assumed, warnings, time_limit_ms: BATCH_SEARCH_MS, ...place };
    return { id: place.id, received, job, outcome: "status" in read ? { ...read, ...place } : undefined };
  });
  await database.put("jobs", ...stored.filter(({ outcome }) => outcome));
  await jobs.enqueue(stored.filter(({ outcome }) => !outcome));
}

/** @type {Backend["cancelBatch"]} */
async function cancelBatch(batch) {
  const pending = (await jobsOf(batch)).filter((stored) => jobs.shown(stored).status === "pending");
  // From the back, so that ending the job in progress does not start the next.
  await Promise.all(pending.reverse().map(({ id }) => jobs.stop(id)));
}

/** @type {Backend["retryBatch"]} */
async function retryBatch(batch) {
  const open = (await jobsOf(batch)).filter((stored) => jobs.canImprove(stored) && !stored.queued);
  await jobs.enqueue(open.map((stored) => ({ ...stored, job: { ...stored.job, time_limit_ms: undefined } })));
}

/** @type {Backend["exportBatch"]} */
async function exportBatch(batch, format) {
  const outcomes = (await jobsOf(batch)).map(jobs.shown).filter(({ status }) => status !== "pending");
  return new Blob([(await device.call("export", { outcomes, csv: format === "csv" })).text]);
}

/** @type {Backend} */
export const device = {
  read: (input, options) => floodq.read(input, options).catch(inPlainWords),
  call: (operation, request, signal) => floodq.call(operation, request, { signal }).catch(inPlainWords),
  sources: async () => [],
  submit: (job) => jobs.submit({ ...job, id: database.freshId(16) }),
  get: ({ id }, wait) => jobs.get(id, wait),
  retry: ({ id }, seconds) => jobs.retry(id, seconds),
  stop: ({ id }) => jobs.stop(id),
  rename: ({ id }, name) => jobs.rename(id, name),
  list,
  submitBatch,
  batches,
  cancelBatch,
  retryBatch,
  exportBatch,
};

jobs.solveQueued();

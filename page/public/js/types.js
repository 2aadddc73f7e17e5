// The messages of floodq's operations, which the JavaScript package declares, and those of a backend's jobs.

/** @import * as Floodq from "../../../bindings/js/src/index.js" */

/** @typedef {Floodq.Assumption} Assumption */
/** @typedef {Floodq.Board} Board */
/** @typedef {Floodq.Cure} Cure */
/** @typedef {Floodq.Doubt} Doubt */
/** @typedef {Floodq.DuelHint} DuelHint */
/** @typedef {Floodq.Hint} Hint */
/** @typedef {Floodq.Job} Job */
/** @typedef {Floodq.Layout} Layout */
/** @typedef {Floodq.Move} Move */
/** @typedef {Floodq.Pair} Pair */
/** @typedef {Floodq.Reading} Reading */
/** @typedef {Floodq.Reason} Reason */
/** @typedef {Floodq.Review} Review */
/** @typedef {Floodq.Shade} Shade */
/** @typedef {Floodq.Shape} Shape */

/** @typedef {{id: string, batch?: string}} JobName Several batches may hold the same id. */

/** @typedef {Floodq.Progress} Bounds */

/**
 * @typedef {object} JobState
 * @property {Floodq.Outcome["status"] | "pending"} status
 * @property {string} [received_at]
 * @property {Outcome} [best] The answer in hand, while a pending job is searched again.
 * @property {Bounds} [progress]
 */

/** @typedef {Omit<Floodq.Outcome, "status"> & JobState} Outcome A job's outcome, or the job itself while it is pending. */

/** @typedef {{name: string, total: number, counts: Partial<Record<Outcome["status"], number>>}} Batch */

/** @typedef {Record<string, string | undefined>} Options Parameters by their names in the API. */

/** @typedef {{name: string, job?: string, captured_at?: string, error?: string}} Source A daily puzzle, and its latest job. */

/**
 * Whatever reads, solves and keeps results: a server, or WebAssembly on this device. A job comes back pending if it
 * takes more than a moment. With no `seconds`, a search takes as long as the backend allows.
 * @typedef {object} Backend
 * @property {(input: Blob | string, options: Options) => Promise<Reading>} read
 * @property {(operation: Floodq.Operation, request: object, signal?: AbortSignal) => Promise<any>} call
 * @property {() => Promise<Source[]>} sources
 * @property {(job: Job) => Promise<Outcome>} submit
 * @property {(job: JobName, wait?: boolean) => Promise<Outcome>} get
 * @property {(job: JobName, seconds?: number) => Promise<Outcome>} retry Searches again, and keeps the better outcome.
 * @property {(job: JobName) => Promise<void>} stop Ends a search, which keeps what it has found.
 * @property {(job: JobName, name: string) => Promise<void>} rename
 * @property {(filters: Options) => Promise<{jobs: Outcome[], next?: string}>} list
 * @property {(input: Blob | string, options: Options, batch: string) => Promise<void>} submitBatch
 * @property {(search: string, limit: number) => Promise<{batches: Batch[], next?: string}>} batches
 * @property {(batch: string) => Promise<void>} cancelBatch
 * @property {(batch: string) => Promise<void>} retryBatch
 * @property {(batch: string, format: string) => Promise<Blob>} exportBatch
 */

export {};

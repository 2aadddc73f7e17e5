// Calls to the server. Addresses are relative, so the page works under any path of a proxy.

/** @import {Board, Hint, Move, Outcome, Reading} from "./types.js" */
import { ask, find } from "./dom.js";
import { recall, remember } from "./settings.js";

/** The server refused a request. */
export class Refusal extends Error {
  /**
   * @param {string} cause
   * @param {number} status
   */
  constructor(cause, status) {
    super(cause);
    this.status = status;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {BodyInit} [body]
 * @returns {Promise<any>}
 */
async function call(method, path, body) {
  const token = recall("token");
  /** @type {HeadersInit} */
  const headers = token && /^[!-~]+$/.test(token) ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`api/${path}`, { method, headers, body }).catch(() => {
    throw new Error("the server is out of reach");
  });
  if (response.status === 401 && (await ask("token-dialog"))) {
    remember("token", find("token", HTMLInputElement).value.trim());
    return call(method, path, body);
  }
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  throw new Refusal(answer?.error ?? `the server answered with status ${response.status}`, response.status);
}

/** @param {Record<string, string | undefined>} fields Those that are empty are left out. */
function query(fields) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) if (value) parameters.set(name, value);
  return parameters;
}

/**
 * @param {Blob | string} input A picture, or a board as text.
 * @param {{size?: string, colors?: string}} options
 * @returns {Promise<Reading>}
 */
export const read = (input, options) => call("POST", `read?${query(options)}`, input);

/**
 * @param {{id?: string, board: Board, time_limit_ms?: number}} job
 * @returns {Promise<Outcome>}
 */
export const submit = (job) => call("POST", "jobs?wait=300ms", JSON.stringify(job));

/**
 * @param {string} id
 * @param {string} wait
 * @returns {Promise<Outcome>}
 */
export const getJob = (id, wait = "0s") => call("GET", `jobs/${encodeURIComponent(id)}?wait=${wait}`);

/**
 * @param {string} id
 * @returns {Promise<Outcome>}
 */
export const cancel = (id) => call("DELETE", `jobs/${encodeURIComponent(id)}`);

/**
 * @param {Record<string, string | undefined>} filters
 * @returns {Promise<{jobs: Outcome[], next?: string}>}
 */
export const list = (filters) => call("GET", `jobs?${query(filters)}`);

/**
 * @param {Board} board
 * @param {Move[]} moves
 * @param {boolean} one Whether to stop at the first best move, which is quicker but gives no reason.
 * @returns {Promise<Hint>}
 */
export const hint = (board, moves, one) => call("POST", `hint?one=${one}`, JSON.stringify({ board, moves }));

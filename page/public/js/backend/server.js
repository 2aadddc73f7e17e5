// The backend that calls `floodq serve`. Addresses are relative, so the page works under any path of a proxy.

/** @import {Backend} from "../types.js" */
import { Refusal, Unreachable } from "./errors.js";
import { authorization, obtainToken } from "./token.js";

/** If the page goes away without a word, the server ends its search after `abandon_after`. */
const WHILE_WATCHED = { wait: "300ms", abandon_after: "10s" };
const TEMPORARY_STATUSES = [429, 502, 503, 504];

/**
 * @param {string} method
 * @param {string} path
 * @param {Record<string, string | number | undefined>} parameters Those that are undefined are left out.
 * @param {RequestInit} request
 * @returns {Promise<Response>}
 */
async function send(method, path, parameters, request = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (value !== undefined) query.set(name, String(value));
  const headers = authorization();
  const response = await fetch(`api/${path}?${query}`, { ...request, method, headers }).catch(() => {
    throw new Unreachable("the server is out of reach");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    const hasNewToken = headers.Authorization !== authorization().Authorization;
    if (hasNewToken || (await obtainToken())) return send(method, path, parameters, request);
    throw new Refusal("this server needs its token", "token");
  }
  const refusal = await response.json().catch(() => ({}));
  const cause = refusal.message ?? refusal.error ?? `the server answered with status ${response.status}`;
  if (TEMPORARY_STATUSES.includes(response.status)) throw new Unreachable(cause);
  throw new Refusal(cause, response.status === 404 ? "missing" : (refusal.fault ?? "malformed"), refusal.cures);
}

/** @type {(...request: Parameters<typeof send>) => Promise<any>} */
const call = async (...request) => (await send(...request)).json();

/** @param {unknown} value */
const json = (value) => ({ body: JSON.stringify(value) });

/** @type {Backend} */
export const server = {
  read: (body, options) => call("POST", "read", options, { body }),
  call: (operation, request, signal) => call("POST", operation, {}, { ...json(request), signal }),
  sources: async () => (await call("GET", "sources", {})).sources,
  submit: (job) => call("POST", "jobs", WHILE_WATCHED, json(job)),
  get: ({ id, batch }, wait) =>
    call("GET", `jobs/${encodeURIComponent(id)}`, { batch, wait: wait ? "500ms" : undefined }),
  retry: ({ id, batch = "" }, seconds) => call("POST", "retry", { ...WHILE_WATCHED, id, batch, time_limit: seconds }),
  stop: ({ id, batch = "" }) => call("POST", "stop", { id, batch }, { keepalive: true }),
  rename: ({ id, batch = "" }, name) => call("PATCH", `jobs/${encodeURIComponent(id)}`, { batch, name }),
  list: (filters) => call("GET", "jobs", filters),
  submitBatch: (body, options, batch) => call("POST", "jobs", { ...options, batch }, { body }),
  batches: (search, limit) => call("GET", "batches", { search: search || undefined, limit }),
  cancelBatch: (batch) => call("DELETE", "jobs", { batch }),
  retryBatch: (batch) => call("POST", "retry", { batch, status: "bounded,failed,cancelled" }),
  exportBatch: async (batch, format) => (await send("GET", "export", { batch, format, sort: "index" })).blob(),
};

// floodq's Rust code, as WebAssembly in a worker thread.

/** @import {Bounds} from "../types.js" */
import { Refusal } from "./errors.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Worker[]} Workers with nothing to do. */
const idle = [];
const MOST_IDLE = 2;
/** A worker's memory never shrinks, so one that has grown past this is not kept. */
const MOST_KEPT_BYTES = 256e6;

function compile() {
  compiled ??= fetch(new URL("../../../floodq.wasm", import.meta.url))
    .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(response)))
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((error) => {
      compiled = undefined;
      const isTooOld = error instanceof WebAssembly.CompileError;
      throw new Error(isTooOld ? "this browser cannot run the solver: update it" : "the solver could not be loaded");
    });
  return compiled;
}

/**
 * Makes one call of bindings/wasm, in a worker of its own. Only ending the worker can interrupt it.
 * @param {{call: string} & Record<string, unknown>} request
 * @param {{input?: Blob | string, signal?: AbortSignal, progress?: (bounds: Bounds) => void}} extras
 * @returns {Promise<any>}
 */
export async function run(request, { input = "", signal, progress } = {}) {
  const line = `${JSON.stringify(request)}\n`;
  // Reading a Blob is a trip to another process, which takes longer than most boards do.
  const encoded =
    typeof input === "string" ? new TextEncoder().encode(line + input).buffer : new Blob([line, input]).arrayBuffer();
  const [module, bytes] = await Promise.all([compile(), encoded]);
  signal?.throwIfAborted();
  const worker = idle.pop() ?? new Worker(new URL("../../../worker.js", import.meta.url));
  return new Promise((resolve, reject) => {
    /** @param {unknown} cause */
    const fail = (cause) => {
      worker.terminate();
      reject(cause);
    };
    const abort = () => fail(signal?.reason);
    signal?.addEventListener("abort", abort);
    worker.onerror = () => fail(new Error("the solver stopped: this device may be short of memory"));
    worker.onmessage = ({ data }) => {
      if (data.progress) return progress?.(data.progress);
      signal?.removeEventListener("abort", abort);
      if (data.crash) return fail(new Error(`the solver stopped (${data.crash}): this device may be short of memory`));
      if (idle.length < MOST_IDLE && data.memory < MOST_KEPT_BYTES) idle.push(worker);
      else worker.terminate();
      if (data.refusal) reject(new Refusal(data.refusal.message, data.refusal.status, data.refusal.cures));
      else resolve(data.answer);
    };
    worker.postMessage({ module, bytes }, [bytes]);
  });
}

/** @type {Promise<unknown>} */
let lastQuickCall = Promise.resolve();

/**
 * As `run`, for calls of a few milliseconds. They take turns, so that a page of cards starts one worker and not dozens.
 * @type {typeof run}
 */
export function runQuick(request) {
  const answer = lastQuickCall.then(() => run(request));
  lastQuickCall = answer.catch(() => {});
  return answer;
}

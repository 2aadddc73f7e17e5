// The workers that carry out calls. Each has one call at a time, so that ending the worker aborts just that call.

/** @import {Control, Progress, Refusal} from "./index.js" */
import { Lane } from "./lane.js";

/** @typedef {{answer?: any, refusal?: Refusal, progress?: Progress, crash?: string, memory?: number}} Reply */

/**
 * @typedef {object} Thread
 * @property {(message: unknown, transfer: ArrayBuffer[]) => void} postMessage
 * @property {() => unknown} terminate
 * @property {() => void} [ref] In Node, it keeps the program running.
 * @property {() => void} [unref]
 */

/**
 * @typedef {object} Platform
 * @property {number} cores
 * @property {() => Promise<BufferSource>} load Gives floodq.wasm.
 * @property {(received: (reply: Reply) => void, failed: (cause: unknown) => void) => Thread} start
 */

/** @typedef {{thread: Thread, heard?: (reply: Reply) => void}} Runner */

/** So many searches may run at once, whatever the cores, so that a hint need not wait for a long one. */
const MIN_SEARCHES = 4;
/** A worker's memory never shrinks, so one that has grown past this is not kept. */
const MAX_KEPT_BYTES = 256e6;
const MAX_IDLE = 2;

/** @type {Platform} */
let platform;
/** @type {{searches: Lane, quick: Lane}} */
let lanes;
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Set<Runner>} */
const idle = new Set();

/** @param {Platform} given */
export function usePlatform(given) {
  platform = given;
  lanes = { searches: new Lane(Math.max(MIN_SEARCHES, given.cores || 0)), quick: new Lane(1) };
}

function compile() {
  compiled ??= platform
    .load()
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((cause) => {
      compiled = undefined;
      const isTooOld = cause instanceof WebAssembly.CompileError;
      throw new Error(isTooOld ? "the solver needs a newer browser" : "the solver could not be loaded", { cause });
    });
  return compiled;
}

/** @returns {Runner} */
function takeRunner() {
  const [kept] = idle;
  if (idle.delete(kept)) return kept;
  /** @param {unknown} cause */
  const failed = (cause) => {
    idle.delete(runner);
    runner.heard?.({ crash: String(cause) });
  };
  /** @type {Runner} */
  const runner = { thread: platform.start((reply) => runner.heard?.(reply), failed) };
  return runner;
}

/**
 * @param {Runner} runner
 * @param {{module: WebAssembly.Module, bytes: Uint8Array<ArrayBuffer>}} message
 * @param {Control} control
 * @returns {Promise<Reply>} The last reply.
 */
function exchange(runner, message, { signal, onProgress }) {
  let abort = () => {};
  return new Promise((resolve, reject) => {
    abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    runner.heard = (reply) => (reply.progress ? onProgress?.(reply.progress) : resolve(reply));
    runner.thread.ref?.();
    runner.thread.postMessage(message, [message.bytes.buffer]);
  }).finally(() => {
    signal?.removeEventListener("abort", abort);
    runner.heard = undefined;
    runner.thread.unref?.();
  });
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes A call, as wasm/src/lib.rs describes it.
 * @param {boolean} searches Whether it may take long.
 * @param {Control} control
 */
export async function run(bytes, searches, control) {
  const lane = searches ? lanes.searches : lanes.quick;
  await lane.enter(control.signal);
  /** @type {Runner | undefined} */
  let runner;
  /** @type {Reply | undefined} */
  let reply;
  try {
    const module = await compile();
    control.signal?.throwIfAborted();
    runner = takeRunner();
    reply = await exchange(runner, { module, bytes }, control);
    return reply;
  } finally {
    const isReusable = (reply?.memory ?? Infinity) < MAX_KEPT_BYTES;
    if (runner && isReusable && (idle.size < MAX_IDLE || lane.hasWaiting)) idle.add(runner);
    else runner?.thread.terminate();
    lane.exit();
  }
}

// floodq's operations. index.d.ts describes them.

/** @import * as Api from "./index.js" */
import { run } from "./pool.js";

/** These search nothing, so they take turns on one worker and never wait for a search. */
const QUICK = ["read", "read_many", "layout", "merge", "export"];

export class FloodqError extends Error {
  name = "FloodqError";

  /** @param {Api.Refusal} refusal */
  constructor(refusal) {
    super(refusal.error);
    this.fault = refusal.fault;
    this.kind = refusal.kind;
    this.cures = refusal.cures;
    this.doubts = refusal.doubts;
    this.refusal = refusal;
  }
}

/** @type {(operation: string, options: object, body: Uint8Array, control: Api.Control) => Promise<any>} */
async function send(operation, options, body, control) {
  const head = new TextEncoder().encode(`${String(operation).replaceAll("\n", " ")}\n${JSON.stringify(options)}\n`);
  const bytes = new Uint8Array(head.length + body.length);
  bytes.set(head);
  bytes.set(body, head.length);
  const { answer, refusal, crash } = await run(bytes, !QUICK.includes(operation), control);
  if (crash) throw new Error(`the solver stopped (${crash}): this device may be short of memory`);
  if (refusal) throw new FloodqError(refusal);
  return answer;
}

/** @type {typeof Api.call} */
export const call = async (operation, request, control = {}) =>
  send(operation, {}, new TextEncoder().encode(JSON.stringify(request)), control);

/** @type {(input: unknown) => Promise<Uint8Array | undefined>} Nothing if it is no file. */
async function bytesOf(input) {
  if (input instanceof Blob) return new Uint8Array(await input.arrayBuffer());
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  return input instanceof Uint8Array ? input : undefined;
}

/** @type {(operation: Api.Operation) => (input: any, options?: Api.Control) => Promise<any>} */
const onBoard =
  (operation) =>
  async (input, { signal, onProgress, ...options } = {}) => {
    if (input === undefined || input === null) throw new TypeError(`${operation} needs a board`);
    const file = await bytesOf(input);
    if (file) return send(operation, options, file, { signal, onProgress });
    const job = input.board === undefined ? { board: input } : input;
    return call(operation, { ...job, ...options }, { signal, onProgress });
  };

/** @type {typeof Api.solve} */
export const solve = onBoard("solve");
/** @type {typeof Api.hint} */
export const hint = onBoard("hint");
/** @type {typeof Api.review} */
export const review = onBoard("review");
/** @type {typeof Api.rate} */
export const rate = onBoard("rate");
/** @type {typeof Api.check} */
export const check = onBoard("check");
/** @type {typeof Api.compare} */
export const compare = onBoard("compare");
/** @type {typeof Api.read} */
export const read = onBoard("read");
/** @type {typeof Api.readMany} */
export const readMany = onBoard("read_many");
/** @type {typeof Api.layout} */
export const layout = onBoard("layout");

/** @type {typeof Api.proof} */
export const proof = async (input, options) => (await onBoard("proof")(input, options)).text;

/** @type {typeof Api.picture} */
export async function picture(input, options) {
  const { media_type: type, text, base64 } = await onBoard("picture")(input, options);
  return new Blob([text ?? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], { type });
}

/** @type {typeof Api.verify} */
export const verify = (proof, { signal, onProgress, ...options } = {}) =>
  call("verify", { proof, ...options }, { signal, onProgress });

/** @type {typeof Api.generate} */
export const generate = ({ signal, onProgress, ...recipe } = {}) => call("generate", recipe, { signal, onProgress });

/** @type {typeof Api.merge} */
export const merge = (outcomes) => call("merge", { outcomes });

/** @type {typeof Api.exportOutcomes} */
export const exportOutcomes = async (outcomes, options) =>
  /** @type {{text: string}} */ (await call("export", { outcomes, ...options })).text;

// Links that hold a board, as deflated JSON in base64url.

/** @import {JobName} from "./types.js" */
/** @import {Version} from "./board/version.js" */
import { doubtOfWarning } from "./board/doubts.js";
import { versionOf } from "./board/version.js";

/** More than any board within floodq's limits takes. */
const MAX_UNPACKED_BYTES = 32e6;

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));

/** @param {Version} version Its doubts and assumptions travel with it. */
export async function pack({ board, doubts, doubtful, assumed }) {
  const lists = Object.entries({ doubts, doubtful, assumed }).filter(([, list]) => list.length > 0);
  const text = JSON.stringify({ board, ...Object.fromEntries(lists) });
  const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = toBase64(new Uint8Array(await new Response(deflated).arrayBuffer()));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @type {(packed: string) => Promise<Version>} */
export async function unpack(packed) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_UNPACKED_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const bytes = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    const { board, warnings = [], doubts = [], doubtful = [], assumed = [] } = await new Response(inflated).json();
    const version = versionOf(board, { doubts: [...warnings.map(doubtOfWarning), ...doubts], doubtful, assumed });
    const lists = [board.rows, assumed, doubtful, ...doubtful, ...version.doubts.map(({ cures }) => cures)];
    version.assumed = version.assumed.filter((setting) => setting === "rules" || setting === "start");
    if (!lists.every(Array.isArray) || version.doubts.some(({ message }) => typeof message !== "string"))
      throw new TypeError();
    return version;
  } catch {
    throw new Error("that link is damaged: part of it may have been cut off");
  }
}

/** @type {(id: string, mode: string, packed?: string) => string} A board on this device, and a copy for any other. */
export const boardAddress = (id, mode, packed) => `#/board/${id}/${mode}${packed ? `?board=${packed}` : ""}`;

/** @type {(mode: string, packed: string) => string} A board alone, with nothing of the sender's game. */
export const sharedAddress = (mode, packed) => `#/open/${mode}?board=${packed}`;

/** @type {(job: JobName, hidesAnswer: boolean) => string} */
export const jobAddress = ({ id, batch }, hidesAnswer) =>
  `#/${hidesAnswer ? "play" : "jobs"}/${encodeURIComponent(id)}${batch ? `?batch=${encodeURIComponent(batch)}` : ""}`;

/** @param {string} name */
export const sourceAddress = (name) => `#/source/${encodeURIComponent(name)}`;

/** @param {Record<string, string>} recipe */
export const dealAddress = (recipe) => `#/deal?${new URLSearchParams(recipe)}`;

// Links that hold a board, as deflated JSON in base64url.

/** @import {Board, JobName} from "./types.js" */
/** @import {Version} from "./board/saved.js" */

/** More than any board within floodq's limits takes. */
const MOST_UNPACKED_BYTES = 32e6;

/** @param {Version} version Its unsettled doubts travel with it. */
export async function pack({ board, doubts }) {
  const text = JSON.stringify({
    board,
    warnings: doubts.length > 0 ? doubts.map(({ message }) => message) : undefined,
  });
  const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} packed
 * @returns {Promise<{board: Board, warnings: string[]}>}
 */
export async function unpack(packed) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_UNPACKED_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    const { board, warnings = [] } = await new Response(inflated).json();
    if (!Array.isArray(board.rows)) throw new TypeError();
    return { board, warnings: warnings.map(String) };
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

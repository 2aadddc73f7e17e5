// What may be wrong with a board. A blocking doubt stops the answer until the user mends it or accepts it.

/** @import {Cure, Doubt, Job, Outcome, Pair} from "../types.js" */
/** @import {Version} from "./version.js" */
import { counted } from "../ui/words.js";

/** @typedef {Doubt & {accepted?: boolean}} KeptDoubt An accepted doubt stays, and the answer holds "if read right". */

/** The kind of doubt that names the doubtful cells. */
export const CELLS = "cells";
export const SEVERAL_BOARDS = "several_boards";

/** @param {KeptDoubt} doubt */
export const blocks = (doubt) => doubt.blocking && !doubt.accepted;

/** @param {{doubts: KeptDoubt[]}} version */
export const isBlocked = ({ doubts }) => doubts.some(blocks);

/** @param {{doubts: KeptDoubt[]}} version Whether the puzzle may be another one. */
export const isInDoubt = ({ doubts }) => doubts.some(({ blocking, kind }) => blocking || kind === CELLS);

/**
 * The user says that the board is right in spite of this one doubt.
 * @type {(version: Version, doubt: KeptDoubt) => Partial<Version>}
 */
export function confirm({ doubts, doubtful }, doubt) {
  // Choosing one board of several leaves nothing in doubt about that board.
  const kept = doubt.blocking && doubt.kind !== SEVERAL_BOARDS ? [{ ...doubt, accepted: true }] : [];
  return {
    doubts: doubts.flatMap((other) => (other === doubt ? kept : other)),
    doubtful: doubt.kind === CELLS ? [] : doubtful,
  };
}

/**
 * Keeps only these cells in doubt. Mending the last one confirms the doubt about cells, and no other.
 * @type {(version: Version, doubtful: Pair[]) => Partial<Version>}
 */
export function withDoubtful(version, doubtful) {
  const doubt = version.doubts.find(({ kind }) => kind === CELLS);
  return doubt && version.doubtful.length > 0 && doubtful.length === 0 ? confirm(version, doubt) : { doubtful };
}

/** @type {(version: Version) => Job} The board with all that its outcome and exports must repeat. */
export function jobOf(version) {
  const doubts = version.doubts.map(({ accepted, ...doubt }) => doubt);
  const isAccepted = doubts.some(({ blocking }) => blocking) && !isBlocked(version);
  return {
    board: version.board,
    ...(doubts.length > 0 && { doubts }),
    ...(version.assumed.length > 0 && { assumed: version.assumed }),
    ...(isAccepted && { accept_doubts: true }),
  };
}

/** @param {Job} job The lines that stand above its board in the board format. */
export function doubtLines({ doubts = [], assumed = [] }) {
  const lines = doubts.map(
    ({ blocking, kind, message }) =>
      `${blocking ? "doubt" : "note"}: ${String(kind).replace(/\W/g, "_")} ${JSON.stringify(message)}\n`,
  );
  return lines.join("") + (assumed.length > 0 ? `assumed: ${assumed.join(" ")}\n` : "");
}

/** @type {(message: string) => KeptDoubt} Links and results that were stored with a doubt's words alone. */
export const doubtOfWarning = (message) => ({ kind: "warning", message, cures: [], blocking: true });

/** @type {(outcome: Outcome) => KeptDoubt[]} A job that was not refused had its doubts accepted. */
export function doubtsOfOutcome({ doubts, warnings = [], status }) {
  const isAboutLimits = (/** @type {string} */ warning) => /^the (worker|time limit was) cut /.test(warning);
  const all = doubts ?? warnings.filter((warning) => !isAboutLimits(warning)).map(doubtOfWarning);
  return all.map((doubt) => (doubt.blocking && status !== "invalid" ? { ...doubt, accepted: true } : doubt));
}

/** @param {{message: string, cures: Cure[]}} cause A message ends with its cures, which the page shows as buttons. */
export const withoutCures = ({ message, cures }) => (cures.length > 0 ? message.replace(/^(.*): .*$/s, "$1") : message);

/** @type {(doubt: Doubt, version: Version) => string} For a player, who sees marks on the board and no numbers. */
export function wordsOf(doubt, { doubtful }) {
  if (doubt.kind === CELLS && doubtful.length > 0)
    return `${counted(doubtful.length, "cell")} with a question mark may be misread`;
  if (doubt.kind === CELLS) return "some cells were hard to read";
  if (doubt.kind === "unclear_touch") return "it is unclear whether some of the patches touch";
  return withoutCures(doubt);
}

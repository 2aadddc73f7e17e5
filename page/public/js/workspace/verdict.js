// What the page says of an answer. It claims no more than has been proven.

/** @import {Bounds, Outcome} from "../types.js" */
import { spokenTime } from "../ui/words.js";

/**
 * The closest bounds on the optimum, from the answer in hand and the search in progress.
 * @type {(answer: Outcome | undefined, progress: Bounds | undefined) => {lower: number, upper: number}}
 */
export const boundsOf = (answer, progress) => ({
  lower: Math.max(answer?.lower_bound ?? 0, progress?.lower_bound ?? 0),
  upper: Math.min(answer?.moves?.length ?? Infinity, progress?.length ?? Infinity),
});

/** @param {{gap: number, isFromHere: boolean, isInDoubt: boolean}} facts `gap` is the length less the lower bound. */
export function verdictOf({ gap, isFromHere, isInDoubt }) {
  if (gap > 0)
    return `At most ${gap} from ${isFromHere ? "the best finish" : "optimal"}${isInDoubt ? " if read right" : ""}`;
  if (isInDoubt) return `${isFromHere ? "Best from here" : "Optimal"} if read right`;
  return isFromHere ? "✓ Best from here" : "✓ Proven optimal";
}

/**
 * @param {Outcome} answer
 * @param {Bounds | undefined} progress
 * @param {{quota?: number, isFromHere: boolean, isInDoubt: boolean}} facts
 */
export function proofOf(answer, progress, { quota, isFromHere, isInDoubt }) {
  const { lower, upper } = boundsOf(answer, progress);
  const caveat = isInDoubt ? ", if read right" : "";
  let proof = `The optimum${isFromHere ? " from the start" : ""} lies between ${lower} and ${upper}${caveat}.`;
  if (answer.status === "optimal" && isFromHere) proof = `From the start it takes ${upper}${caveat}.`;
  else if (answer.status === "optimal")
    proof = `No shorter solution exists${caveat}. The proof took ${spokenTime(answer.stats?.seconds ?? 0)}.`;
  if (quota === undefined) return proof;
  if (isFromHere) return `${proof} The game allows ${quota}.`;
  const prospect = upper <= quota ? "which is enough" : lower > quota ? "which cannot be done" : "which may be enough";
  return `${proof} The game allows ${quota}, ${prospect}.`;
}

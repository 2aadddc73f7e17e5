// Only compiled: the declarations allow what the manual shows, and refuse slips.

import { type DuelHint, FloodqError, type Move, generate, hint, picture, solve } from "floodq";

export async function use(): Promise<[Move[] | undefined, number, Blob] | string> {
  try {
    const { levels } = await generate({ size: "7x8", rules: "two-player" });
    const { score } = await hint<DuelHint>(levels[0].board, { signal: AbortSignal.timeout(1000) });
    // @ts-expect-error There is no such option.
    await solve(["ab"], { timeLimit: 1 });
    // @ts-expect-error There are no such rules.
    await solve({ rows: ["ab"], rules: "kami" });
    return [(await solve(["aab", "cab"], { time_limit: "1s" })).moves, score, await picture("ab")];
  } catch (error) {
    return error instanceof FloodqError ? error.fault : "";
  }
}

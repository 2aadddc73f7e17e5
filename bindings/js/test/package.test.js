// test/run runs this in a folder where the packed package is installed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import * as floodq from "floodq";

const ROWS = ["aab", "cab", "ccb"];
const hardBoard = async () => (await floodq.generate({ size: 60, colors: 12, no_quota: true })).levels[0].board;

function assertHolds(actual, expected, place) {
  if (typeof expected !== "object" || expected === null) return assert.equal(actual ?? null, expected, place);
  if (Array.isArray(expected)) assert.equal(actual?.length, expected.length, place);
  for (const [key, value] of Object.entries(expected)) assertHolds(actual?.[key], value, `${place}.${key}`);
}

for (const { name, operation, request, expect, refused } of JSON.parse(readFileSync("operations.json"))) {
  test(`${operation}: ${name}`, async () => {
    const answer = await floodq.call(operation, request).catch((error) => error);
    if (refused) {
      assert.ok(answer instanceof floodq.FloodqError && answer.message.includes(refused.error), String(answer));
      return assert.equal(answer.fault, refused.fault);
    }
    if (answer instanceof Error) throw answer;
    const { starts_with: start, ...fields } = expect;
    assertHolds(answer, fields, "answer");
    if (start) assert.ok((answer.text ?? Buffer.from(answer.base64, "base64").toString("latin1")).startsWith(start));
  });
}

test("a board may be rows, numbers, text, an object, a job or bytes", async () => {
  const text = ROWS.join("\n");
  const numbers = [
    [0, 0, 1],
    [2, 0, 1],
    [2, 2, 1],
  ];
  for (const input of [
    ROWS,
    numbers,
    text,
    { rows: ROWS },
    { board: { rows: ROWS } },
    Buffer.from(text),
    new Blob([text]),
  ])
    assertHolds(await floodq.solve(input, { target: undefined }), { status: "optimal", length: 2 }, String(input));
  await assert.rejects(floodq.solve(), /needs a board/);
  await assert.rejects(floodq.solve(ROWS, { timeLimit: 1 }), /timeLimit/);
});

test("a screenshot is read, and the caller keeps its bytes", async () => {
  const bytes = readFileSync("flood.png");
  const { board, corners } = await floodq.read(bytes);
  assert.equal(corners.length, 4);
  assert.equal((await floodq.solve(bytes)).length, (await floodq.solve(board)).length);
});

test("each function carries its operation", async () => {
  const outcome = await floodq.solve(ROWS);
  assert.equal((await floodq.hint(ROWS, { after: outcome.moves.slice(0, 1) })).length, 1);
  assert.equal((await floodq.review(ROWS, { moves: outcome.moves })).won, true);
  assert.equal((await floodq.rate(ROWS)).solutions, 2);
  assert.equal((await floodq.compare(ROWS, { algorithms: ["optimal"] })).scores[0].mean_length, 2);
  assert.equal((await floodq.check({ rows: ROWS, quota: 1 })).ok, false);
  assert.equal((await floodq.verify(await floodq.proof(ROWS), { board: ROWS })).lower_bound, 2);
  assert.match(await (await floodq.picture(ROWS)).text(), /<svg/);
  assert.equal(await (await floodq.picture(ROWS, { image: "png" })).slice(1, 4).text(), "PNG");
  assert.equal((await floodq.readMany("abc\ncab\n\nabb\nbac")).boards.length, 2);
  assert.equal((await floodq.layout(ROWS)).shape.polygons.length, 9);
  assert.equal((await floodq.merge([outcome, { version: 1, id: outcome.id, status: "failed" }])).status, "optimal");
  assert.match(await floodq.exportOutcomes([outcome], { csv: true }), /,optimal,/);
});

test("a search reports its progress, holds up no other call, and can be aborted", async () => {
  const controller = new AbortController();
  let search;
  const progress = await new Promise((onProgress, fail) => {
    hardBoard().then((board) => {
      search = floodq.solve(board, { signal: controller.signal, time_limit: "1h", onProgress });
    }, fail);
  });
  assert.ok(progress.lower_bound > 0);
  assert.equal((await floodq.solve(ROWS)).length, 2);
  controller.abort();
  await assert.rejects(search, { name: "AbortError" });
  await assert.rejects(floodq.solve(ROWS, { signal: controller.signal }), { name: "AbortError" });
});

test("many calls wait their turn, and one that is aborted in line holds none up", async () => {
  const controller = new AbortController();
  const calls = Array.from({ length: 300 }, (_, index) =>
    floodq.solve(["abc".repeat(10).slice(0, 2 + (index % 20))], index % 3 ? {} : { signal: controller.signal }),
  );
  controller.abort();
  const lengths = (await Promise.allSettled(calls)).map(({ value }) => value?.length);
  assert.deepEqual(
    lengths,
    calls.map((_, index) => (index % 3 ? 1 + (index % 20) : undefined)),
  );
});

test("it works inside a worker, and a program that has its answer ends", async () => {
  const solving = `import("${import.meta.resolve("floodq")}").then((floodq) => floodq.solve(["abc"]))`;
  const worker = new Worker(
    `${solving}.then(({ length }) => require("node:worker_threads").parentPort.postMessage(length))`,
    { eval: true },
  );
  assert.equal(await new Promise((resolve, reject) => worker.on("message", resolve).on("error", reject)), 2);
  const program = ["--input-type=module", "--eval", `console.log((await ${solving}).status)`];
  assert.equal(execFileSync(process.execPath, program, { timeout: 120000 }).toString(), "optimal\n");
});

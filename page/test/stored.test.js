import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { unpack } from "../public/js/address.js";
import { isBlocked } from "../public/js/board/doubts.js";
import { undone } from "../public/js/board/game.js";
import { UPGRADES } from "../public/js/storage/upgrade.js";

const stored = JSON.parse(readFileSync(new URL("../../tests/stored/0adb07b/page.json", import.meta.url)));

test("stored boards keep their games, answers, doubts and guesses", () => {
  const boards = stored.boards.map(UPGRADES.boards);
  boards.forEach(({ version, earlier }, index) => {
    const { doubts, rulesGuessed, ...rest } = stored.boards[index].version;
    for (const [field, value] of Object.entries(rest)) assert.deepEqual(version[field], value);
    assert.deepEqual([isBlocked(version), version.assumed.length], [doubts.length > 0, rulesGuessed ? 1 : 0]);
    assert.ok(earlier.every(({ assumed }) => Array.isArray(assumed)));
  });
  const { game } = boards.find(({ version }) => version.board.name === "Stripes").version;
  assert.deepEqual(undone(game).moves, game.beforeRestart);
});

test("a stored outcome gets the length of its moves", () => {
  const [job] = stored.jobs;
  assert.deepEqual(UPGRADES.jobs({ ...job, outcome: { ...job.outcome, length: 22, version: undefined } }), job);
});

test("a stored link keeps its board and its doubt", async () => {
  const version = await unpack(stored.link.split("?board=")[1]);
  assert.deepEqual([version.board.rows.length, isBlocked(version)], [10, true]);
});

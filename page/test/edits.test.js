import assert from "node:assert/strict";
import { test } from "node:test";
import { paint, resize } from "../public/js/board/edits.js";
import { Question } from "../public/js/board/question.js";
import { edited, restored } from "../public/js/board/version.js";
import { Geometry } from "../public/js/draw/geometry.js";
import { documentOf, movesOf } from "./boards.js";

test("a stroke takes the cells that it passes, and a lasso those that it goes around", () => {
  const { shape } = documentOf({ rows: Array(4).fill("aaaa") }).grid;
  const geometry = new Geometry(shape, shape);
  assert.deepEqual(geometry.cellsAlong([0.5, 1.2], [3.5, 1.8]), [4, 5, 6, 7]);
  assert.deepEqual(geometry.cellsAlong([0.5, 0.5], [3.5, 3.5]), [0, 5, 10, 15]);
  assert.deepEqual(
    geometry.cellsWithin([
      [1, 1],
      [3.2, 0.9],
      [3, 3],
      [0.8, 3],
    ]),
    [5, 6, 9, 10],
  );
});

test("a move limit keeps the game, a painted cell begins another, and undo keeps the name", () => {
  const document = documentOf({ rows: ["abc"] }, { game: { moves: movesOf("b"), hints: 0 } });
  const { version, board } = document;
  assert.equal(edited(version, { board: { ...board, quota: 2 } }).game, version.game);
  const painted = edited(version, paint(document, [2], 0));
  assert.deepEqual([painted.board.rows, painted.game.moves], [["aba"], []]);
  const back = restored({ ...painted, board: { ...painted.board, name: "Mine" } }, version);
  assert.deepEqual([back.board, back.game], [{ rows: ["abc"], name: "Mine" }, version.game]);
});

test("both players stay in their corners when a row is added", () => {
  const document = documentOf({ rows: ["ab", "cd"], rules: "two-player", start: [1, 0], opponent: [0, 1] });
  const { rows, start, opponent, rules } = resize(document, "top", 1).board;
  assert.deepEqual([rows, start, opponent, rules], [["ab", "ab", "cd"], [2, 0], [0, 1], "two-player"]);
});

test("an answer about an earlier position is dropped", async () => {
  const { promise, resolve } = withResolvers();
  const question = new Question(resolve);
  const slow = withResolvers();
  const asked = new Promise((begun) => question.ask(1, (signal) => begun(signal) ?? slow.promise));
  const signal = await asked;
  question.ask(2, async () => "new");
  question.ask(2, async () => "asked twice");
  await promise;
  slow.resolve("old");
  await new Promise((resume) => setTimeout(resume));
  assert.deepEqual([signal.aborted, question.answer], [true, "new"]);
});

function withResolvers() {
  const parts = {};
  parts.promise = new Promise((resolve) => Object.assign(parts, { resolve }));
  return parts;
}

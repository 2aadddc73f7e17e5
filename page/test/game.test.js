import assert from "node:assert/strict";
import { test } from "node:test";
import { duelAt, outlookOf } from "../public/js/board/duel.js";
import { gameVerdict, goneTo, redone, restarted, resultToShare, undone, withMove } from "../public/js/board/game.js";
import { after, isWon, rowsOf, spokenEffect, spokenReason, stepOf } from "../public/js/board/grid.js";
import { Replay } from "../public/js/board/replay.js";
import { verdictOf } from "../public/js/workspace/verdict.js";
import { documentOf, doubt, movesOf } from "./boards.js";

const colors = (moves) => moves.map(({ color }) => color).join("");

test("redo keeps the line until another move is played, and undo takes back a restart", () => {
  const back = goneTo({ moves: movesOf("bcd"), hints: 0 }, 1);
  assert.equal(colors(redone(back).moves), "bc");
  assert.equal(colors(withMove(back, movesOf("c")[0]).undone), "d");
  assert.equal(colors(withMove(back, movesOf("a")[0]).undone), "");
  const again = undone(restarted(redone(back)));
  assert.deepEqual([colors(again.moves), colors(again.undone)], ["bc", "d"]);
});

test("a game is perfect only if it is proven shortest, unhelped, allowed and in no doubt", () => {
  const optimal = { status: "optimal", moves: movesOf("bc"), lower_bound: 2 };
  const verdict = (game, more) =>
    gameVerdict({ board: {}, doubts: [], answer: optimal, game: { moves: movesOf("bc"), hints: 0, ...game }, ...more });
  assert.equal(verdict({}), "Perfect! Flooded in 2 moves, and nobody can do better.");
  assert.equal(verdict({ hints: 2 }), "Flooded in 2 moves, with 2 hints: the fewest possible.");
  assert.match(verdict({ sawSolutionAfterWin: true }), /^Perfect/);
  assert.match(verdict(withMove({ moves: movesOf("b"), sawSolutionAfterWin: true }, movesOf("c")[0])), /after a look/);
  assert.match(verdict({ sawSolution: true }), /^Flooded in 2 moves, after a look/);
  assert.equal(
    verdict({}, { doubts: [doubt("covered", { accepted: true })] }),
    "Flooded in 2 moves: the fewest possible, if read right.",
  );
  assert.match(verdict({}, { board: { quota: 1 } }), /^Over the limit/);
  assert.equal(verdict({ moves: movesOf("abc") }), "Flooded in 3 moves: 1 more than the optimum.");
  const bounded = { status: "bounded", moves: movesOf("abcab"), lower_bound: 1 };
  assert.equal(verdict({}, { answer: bounded }), "Flooded in 2 moves: 3 fewer than the best that the solver found.");
});

test("every verdict under a doubt says so", () => {
  for (const gap of [0, 2])
    for (const isFromHere of [false, true]) {
      assert.match(verdictOf({ gap, isFromHere, isInDoubt: true }), /^[^✓]* if read right$/);
      assert.equal(verdictOf({ gap, isFromHere, isInDoubt: false }).startsWith("✓"), gap === 0);
    }
});

test("a shared result tells each move's cost and no color", () => {
  const version = { board: { name: "Daily" }, doubts: [], game: { moves: movesOf("xyz"), hints: 0 } };
  assert.equal(
    resultToShare(version, { moves: [{ lost: 0 }, { lost: 1 }, { lost: null }] }),
    "Daily: flooded in 3 moves.\n🟩🟥⬜",
  );
});

test("a move floods the region, and is spoken", () => {
  const { grid } = documentOf({ rows: ["ab.", "bba"] });
  const step = stepOf(grid, movesOf("b")[0]);
  assert.deepEqual(rowsOf(after(grid, step)), ["bb.", "bba"]);
  assert.equal(spokenEffect(grid, step), "b. The region holds 4 of 5 cells.");
  assert.equal(spokenReason(grid, { rule: "removes_color", color: "b" }), "removes the last b");
  assert.deepEqual(
    ["b", "ba"].map((line) => isWon(new Replay().after(grid, movesOf(line)))),
    [false, true],
  );
});

test("a replay gives the same position in whatever order it is asked", () => {
  const { grid } = documentOf({ rows: ["abc".repeat(14)] });
  const [line, replay] = [movesOf("bca".repeat(13)), new Replay()];
  for (const count of [39, 17, 16, 0, 33, 32, 15])
    assert.equal(rowsOf(replay.after(grid, line.slice(0, count)))[0].match(/^(.)\1*/)[0].length, count + 1);
});

test("two players take turns from opposite corners, and may not take a color that is held", () => {
  const { grid } = documentOf({ rows: ["cdb", "acd"], rules: "two-player" });
  assert.deepEqual(duelAt(grid, grid, 0), {
    isMyTurn: true,
    cell: 3,
    mine: 1,
    theirs: 1,
    isOver: false,
    legalColors: [2, 3],
  });
  const second = after(grid, { cell: 3, color: 2 });
  assert.deepEqual(duelAt(grid, second, 1), {
    isMyTurn: false,
    cell: 2,
    mine: 3,
    theirs: 1,
    isOver: false,
    legalColors: [0, 3],
  });
  assert.ok(duelAt(grid, after(second, { cell: 2, color: 3 }), 2).isOver);
  assert.deepEqual(
    [
      [-2, -2],
      [1, 5],
      [-1, 5],
    ].map(outlookOf),
    ["with best play you lose by 2", "with best play you win by at least 1", "who wins is not proven yet"],
  );
});

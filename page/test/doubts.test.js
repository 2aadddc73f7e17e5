import assert from "node:assert/strict";
import { test } from "node:test";
import { pack, unpack } from "../public/js/address.js";
import { confirm, doubtsOfOutcome, isBlocked, isInDoubt, jobOf, wordsOf } from "../public/js/board/doubts.js";
import { moveStart, paint, setRules } from "../public/js/board/edits.js";
import { edited, restored } from "../public/js/board/version.js";
import { documentOf, doubt, movesOf } from "./boards.js";

const banner = () =>
  documentOf(
    { rows: ["abc", "cab"] },
    {
      doubts: [doubt("covered"), doubt("cells", { blocking: false })],
      doubtful: [
        [0, 1],
        [1, 1],
      ],
      assumed: ["rules", "start"],
    },
  );
const kinds = ({ doubts }) => doubts.map(({ kind }) => kind);

test("mending the flagged cells ends their doubt and no other", () => {
  const document = banner();
  assert.deepEqual(kinds(edited(document.version, paint(document, [1], 0))), ["covered", "cells"]);
  const mended = edited(document.version, paint(document, [1, 4], 2));
  assert.deepEqual([kinds(mended), isBlocked(mended), mended.assumed], [["covered"], true, ["rules", "start"]]);
});

test("so many doubtful cells that they block leave the answer in doubt when they are mended", () => {
  const document = documentOf({ rows: ["ab"] }, { doubts: [doubt("cells")], doubtful: [[0, 1]] });
  const mended = edited(document.version, paint(document, [1], 0));
  assert.deepEqual([isBlocked(mended), isInDoubt(mended)], [false, true]);
});

test("painting does not end a doubt whose cells are not known", () => {
  const document = documentOf({ rows: ["ab"] }, { doubts: [doubt("cells")] });
  assert.ok(isBlocked(edited(document.version, paint(document, [1], 0))));
});

test("confirming a doubt accepts only that one, and the job still carries it", () => {
  const { version } = documentOf({ rows: ["ab"] }, { doubts: [doubt("covered"), doubt("misfit")], assumed: ["rules"] });
  const once = edited(version, confirm(version, version.doubts[0]));
  assert.deepEqual([isBlocked(once), jobOf(once).accept_doubts], [true, undefined]);
  const twice = edited(once, confirm(once, once.doubts[1]));
  assert.deepEqual(jobOf(twice), {
    board: version.board,
    doubts: version.doubts,
    assumed: ["rules"],
    accept_doubts: true,
  });
  assert.ok(isInDoubt(twice) && isBlocked(restored(twice, once)));
});

test("an accepted board gets a new job in place of the one that was refused", () => {
  const refused = { doubts: [doubt("covered")], job: { id: "x" }, answer: { status: "invalid" } };
  const { version } = documentOf({ rows: ["ab"] }, refused);
  const { job, answer } = edited(version, confirm(version, version.doubts[0]));
  assert.deepEqual([job, answer], [undefined, undefined]);
});

test("choosing the rules or the start settles only that guess", () => {
  const document = banner();
  assert.deepEqual(setRules(document, "fixed").assumed, ["start"]);
  assert.deepEqual(setRules(document, "free").assumed, []);
  assert.deepEqual(moveStart(document, "start", 4).assumed, ["rules"]);
  assert.deepEqual(kinds(setRules(document, "free")), ["covered", "cells"]);
});

test("a link carries the doubts and the guesses, and nothing of the game", async () => {
  const { version } = banner();
  assert.deepEqual(await unpack(await pack({ ...version, game: { moves: movesOf("b"), hints: 1 } })), version);
  await assert.rejects(unpack((await pack(version)).slice(0, -9)), /damaged/);
  await assert.rejects(unpack(await pack({ ...version, doubts: [{ message: "x" }] })), /damaged/);
});

test("a refused job's doubts still block, and a solved one's were accepted", () => {
  const of = (outcome) => ({ doubts: doubtsOfOutcome(outcome) });
  assert.ok(isBlocked(of({ status: "invalid", doubts: [doubt("covered")] })));
  const solved = of({ status: "optimal", doubts: [doubt("covered")] });
  assert.deepEqual([isBlocked(solved), isInDoubt(solved)], [false, true]);
  assert.ok(isInDoubt(of({ status: "optimal", warnings: ["a cell is doubtful"] })));
  assert.ok(!isInDoubt(of({ status: "optimal", warnings: ["the worker cut the time limit to 1m"] })));
});

test("a doubt is worded with no option and no number of a cell", () => {
  const { version } = banner();
  const mixed = doubt("mixed_color", {
    message: "one may be two: if so, give colors 5",
    cures: [{ option: "colors", value: "5" }],
  });
  assert.equal(wordsOf(mixed, version), "one may be two");
  assert.equal(wordsOf(version.doubts[1], version), "2 cells with a question mark may be misread");
});

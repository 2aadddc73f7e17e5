// What may be wrong with the board. The most pressing item shows beside the board, in every tab.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {KeptDoubt} from "../board/doubts.js" */
/** @import {Attempt} from "../intake/read.js" */
/** @import {Action} from "../ui/dom.js" */
import { CELLS, SEVERAL_BOARDS, blocks, confirm, wordsOf } from "../board/doubts.js";
import { setRules } from "../board/edits.js";
import { rulesOf } from "../board/grid.js";
import { RULES_LABELS, cureActions } from "../intake/read.js";
import { button, byId, make, refill } from "../ui/dom.js";
import { sentence } from "../ui/words.js";
import { solveAll } from "./batch.js";

const GUESSES = {
  fixed: "one flood spreads from a start",
  free: "a move may recolor any region",
  "two-player": "two players take turns",
};

/**
 * Reading the board's input again. The new reading is an edit, so undo brings back the old one.
 * @param {BoardDocument} document
 * @returns {Attempt | undefined}
 */
export function rereading(document) {
  const { input, version } = document;
  if (!input) return;
  /** @type {Attempt["succeeded"]} */
  const succeeded = (read) => document.edit({ ...read, board: { ...read.board, name: document.board.name } });
  return { input, options: version.options ?? {}, corners: version.corners, succeeded };
}

/** @type {(className: string, text: string, actions: Action[]) => HTMLElement} */
const item = (className, text, actions) =>
  make("li", className, make("p", "", text), make("div", "links", ...actions.map((action) => button(action))));

/**
 * @param {BoardDocument} document
 * @param {(() => void) | undefined} goToEdit Nothing in Edit itself.
 */
export function renderDoubts(document, goToEdit) {
  const { version, layout, grid } = document;
  const attempt = rereading(document);
  /** @type {(label: string) => Action[]} */
  const editing = (label) => (goToEdit ? [[label, goToEdit]] : []);
  /** @type {(rules: string) => Action} A change of rules keeps the corrections, which reading again would not. */
  const switching = (rules) => [RULES_LABELS[rules] ?? rules, () => document.edit(setRules(document, rules))];

  /** @param {KeptDoubt} doubt */
  const doubtItem = (doubt) => {
    const words = sentence(wordsOf(doubt, version));
    const settle = () => document.edit(confirm(version, doubt));
    if (doubt.kind === SEVERAL_BOARDS && attempt)
      return item("blocking", words, [
        ["Solve them all", () => solveAll(document)],
        ["Only this one", settle],
      ]);
    const rules = doubt.cures.find(({ option }) => option === "rules")?.value;
    const others = doubt.cures.filter(({ option }) => option !== "rules");
    const cures = [...(rules ? [switching(rules)] : []), ...(attempt ? cureActions(others, attempt, words) : [])];
    if (doubt.accepted) return item("accepted", `Accepted as read: ${words}`, cures);
    const actions = [...cures, ...editing("Check the board"), /** @type {Action} */ (["It is right", settle])];
    return item(doubt.blocking ? "blocking" : "note", words, actions);
  };

  /** The rules come first, since free rules have no start. */
  const guessItems = () => {
    const setting = version.assumed.includes("rules") ? "rules" : grid.start !== undefined && version.assumed[0];
    if (!setting || layout.problem) return [];
    const guessesStart = version.assumed.includes("start") && grid.start !== undefined;
    const guess =
      guessesStart && rulesOf(grid) === "fixed" ? "the flood spreads from the ring" : GUESSES[rulesOf(grid)];
    const changes = setting === "rules" ? [switching(grid.free ? "fixed" : "free")] : editing("Move the start");
    const text = `This assumes that ${guess}${guessesStart && grid.opponent !== undefined ? ", and the ring is yours" : ""}.`;
    return [item("guess", text, [...changes, ["It is right", () => document.edit({ assumed: [] })]])];
  };

  const cutOff = layout.problem?.endsWith("free rules") ? [switching("free")] : [];
  const problem = layout.problem?.replace(/: use free rules$/, "");
  const isPressing = (/** @type {KeptDoubt} */ doubt) => blocks(doubt) || (doubt.kind === CELLS && !doubt.accepted);
  const pressing = [
    ...(problem ? [item("problem", sentence(problem), [...editing("Edit the board"), ...cutOff])] : []),
    ...version.doubts.filter(isPressing).map(doubtItem),
    ...guessItems(),
  ];
  refill(byId("doubts"), pressing.slice(0, 1));
  refill(byId("more-doubts"), [
    ...pressing.slice(1),
    ...version.doubts.filter((doubt) => !isPressing(doubt)).map(doubtItem),
  ]);
}

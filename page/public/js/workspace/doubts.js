// What may be wrong with the board. It shows in every tab until the user settles it.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Attempt} from "../intake/read.js" */
/** @import {Doubt} from "../types.js" */
/** @import {Action} from "../ui/dom.js" */
import { setRules } from "../board/edits.js";
import { cureActions } from "../intake/read.js";
import { button, byId, make, refill, sentence } from "../ui/dom.js";
import { solveAll } from "./batch.js";

/**
 * Reading the board's input again. The new reading is an edit, so undo brings back the old one.
 * @param {BoardDocument} document
 * @returns {Attempt | undefined}
 */
export function rereading(document) {
  const { input, version } = document;
  if (!input) return;
  return { input, options: version.options ?? {}, corners: version.corners, succeeded: (read) => document.edit(read) };
}

/** @type {(text: string, actions: Action[], className?: string) => HTMLElement} */
const item = (text, actions, className = "") =>
  make(
    "li",
    className,
    make("p", "", sentence(text)),
    make("div", "links", ...actions.map((action) => button(action))),
  );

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
  const switching = (rules) => [
    rules === "free" ? "Play any region" : "Flood from a start",
    () => document.edit(setRules(document, rules)),
  ];

  /** @param {Doubt} doubt */
  const doubtItem = (doubt) => {
    const { message, cures = [], kind } = doubt;
    const rules = cures.find(({ option }) => option === "rules")?.value;
    const others = cures.filter(({ option }) => option !== "rules");
    const settle = () =>
      document.edit({
        doubts: version.doubts.filter((other) => other !== doubt),
        doubtful: kind === "cells" ? [] : version.doubtful,
      });
    if (kind === "several_boards") {
      return item(message, [
        ["Solve them all", () => solveAll(document)],
        ["Only this one", settle],
      ]);
    }
    return item(message, [
      ...(rules ? [switching(rules)] : []),
      ...(attempt ? cureActions(others, attempt, sentence(message)) : []),
      ...editing("Check the board"),
      ["It is right", settle],
    ]);
  };

  const { problem } = layout;
  const items = version.doubts.map(doubtItem);
  if (problem)
    items.unshift(item(problem, [...editing("Edit the board"), ...(grid.free ? [] : [switching("free")])], "problem"));
  if (version.rulesGuessed && !problem) {
    const guess = grid.free ? "a move may recolor any region" : "the flood spreads from the ringed cell";
    const confirm = () => document.edit({ rulesGuessed: false });
    items.push(
      item(`This assumes that ${guess}`, [switching(grid.free ? "fixed" : "free"), ["It is right", confirm]], "guess"),
    );
  }
  refill(byId("doubts"), items);
}

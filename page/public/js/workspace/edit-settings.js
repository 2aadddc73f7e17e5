// The part of Edit that sets a board's rules, cells, target, quota and size.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Side} from "../board/edits.js" */
/** @import {Board} from "../types.js" */
import { resize, setRules, withSettings } from "../board/edits.js";
import { rulesOf } from "../board/grid.js";
import { button, byId, fillSelect, find, make, refill } from "../ui/dom.js";
import { titled } from "../ui/words.js";

/** @type {[Side, string][]} */
const SIDES = [
  ["top", "row"],
  ["bottom", "row"],
  ["left", "column"],
  ["right", "column"],
];

/** @param {BoardDocument} document */
export function renderSettings(document) {
  const { board, grid, layout } = document;
  const [rules, lattice, target] = ["rules", "lattice", "target"].map((id) => find(id, HTMLSelectElement));
  const quota = find("quota", HTMLInputElement);
  const set = (/** @type {Partial<Board>} */ changes) => document.edit(withSettings(document, changes));

  rules.value = board.start === "best" && !grid.free ? "best" : rulesOf(grid);
  rules.onchange = () => document.edit(setRules(document, rules.value));
  fillSelect(
    "lattice",
    layout.lattices.map((name) => [name, titled(name)]),
    board.lattice ?? layout.lattice,
  );
  lattice.onchange = () => set({ lattice: lattice.value });
  const colors = grid.colors.map(({ character, name }) => /** @type {[string, string]} */ ([character, name]));
  fillSelect("target", [["", "Any color"], ...colors], board.target ?? "");
  target.onchange = () => set({ target: target.value || undefined });
  if (!quota.matches(":focus")) quota.value = String(board.quota ?? "");
  quota.onchange = () =>
    quota.reportValidity() &&
    document.edit({ board: { ...board, quota: quota.value ? quota.valueAsNumber : undefined } });
  byId("target-field").hidden = byId("quota-field").hidden = grid.opponent !== undefined;
  byId("lattice-field").hidden = byId("sides").hidden = grid.isGraph;
  refill(
    byId("sides"),
    SIDES.map(([side, line]) => sideControl(document, side, line)),
  );
}

/** @type {(document: BoardDocument, side: Side, line: string) => HTMLElement} */
function sideControl(document, side, line) {
  /** @type {(text: string, verb: string, change: 1 | -1) => HTMLElement} */
  const control = (text, verb, change) => {
    const isUsable = (line === "row" ? document.grid.rows : document.grid.cols) + change > 0;
    const pressed = () => isUsable && document.isCurrent && document.edit(resize(document, side, change));
    const labels = { ariaLabel: `${verb} a ${line} at the ${side}`, ariaDisabled: String(!isUsable) };
    return Object.assign(button([text, pressed], "fit"), labels);
  };
  return make("div", "side", make("span", "", titled(side)), control("−", "Remove", -1), control("+", "Add", 1));
}

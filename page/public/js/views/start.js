// The first view: the user's own boards, examples, random boards, and a small demonstration.

/** @import {SavedBoard} from "../board/saved.js" */
/** @import {Board} from "../types.js" */
import { boardAddress } from "../address.js";
import { backend } from "../backend/index.js";
import { after, gridOf, regionOf } from "../board/grid.js";
import { layoutOf } from "../board/layouts.js";
import { forget, latest } from "../board/saved.js";
import { drawCells, thumbnail } from "../draw/cells.js";
import { ripple } from "../draw/effects.js";
import { button, byId, counted, fillSelect, find, make, spokenDate, titled } from "../ui/dom.js";
import { complain, tell } from "../ui/notice.js";
import { card, preview } from "./card.js";
import { DEMONSTRATION, EXAMPLES, withPalette } from "./examples.js";

const DEMO_MOVES = 7;
const BOARDS_AT_FIRST = 6;
let demoTimer = 0;

/** @param {(board: Board) => Promise<void>} dealt */
export async function renderStart(dealt) {
  const examples = EXAMPLES.map(([board, note], index) =>
    card(
      `#/example/${index}`,
      preview(board).picture,
      make("strong", "", board.name ?? ""),
      make("span", "muted", note),
    ),
  );
  byId("examples").replaceChildren(...examples);
  setUpDealing(dealt);
  await renderOwnBoards(BOARDS_AT_FIRST);
  const layout = await layoutOf(DEMONSTRATION);
  const lattice = find("random-lattice", HTMLSelectElement);
  fillSelect(
    lattice.id,
    layout.lattices.map((name) => [name, titled(name)]),
    lattice.value || layout.lattice,
  );
  demonstrate(gridOf(DEMONSTRATION, layout));
}

/** @param {number} count */
async function renderOwnBoards(count) {
  const boards = await latest(count + 1);
  /** @param {SavedBoard} saved */
  const ownCard = (saved) => {
    const { id, mode = "edit", listed = 0, version } = saved;
    const { picture, summary } = preview(version.board);
    const name = version.board.name ?? "Your board";
    const played = version.game.moves.length > 0 ? ` · ${counted(version.game.moves.length, "move")} played` : "";
    const item = card(
      boardAddress(id, mode),
      picture,
      make("strong", "", name),
      summary,
      make("span", "muted", spokenDate(listed) + played),
    );
    const remove = async () => {
      const restore = await forget(saved);
      tell("The board is deleted.", "news", [["Undo", () => restore().then(() => renderOwnBoards(count))]]);
      await renderOwnBoards(count);
    };
    item.append(Object.assign(button(["×", remove], "quiet remove"), { ariaLabel: `Delete ${name}` }));
    return item;
  };
  byId("own-boards").replaceChildren(...boards.slice(0, count).map(ownCard));
  byId("own").hidden = boards.length === 0;
  byId("more-own").hidden = boards.length <= count;
  byId("more-own").onclick = () => renderOwnBoards(count * 4);
}

/** @param {(board: Board) => Promise<void>} dealt */
function setUpDealing(dealt) {
  const [size, colors] = ["random-size", "random-colors"].map((id) => find(id, HTMLInputElement));
  const [lattice, style] = ["random-lattice", "random-style"].map((id) => find(id, HTMLSelectElement));
  const showChoice = () => {
    byId("random-size-shown").textContent = `${size.value} × ${size.value}`;
    byId("random-colors-shown").textContent = colors.value;
  };
  size.oninput = colors.oninput = showChoice;
  showChoice();
  const deal = async () => {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const recipe = { size: size.valueAsNumber, colors: colors.valueAsNumber, style: style.value, seed };
    const board = await backend.generate(lattice.value ? { ...recipe, lattice: lattice.value } : recipe);
    await dealt({ ...withPalette(board), name: "Random board" });
  };
  byId("random-form").onsubmit = (event) => {
    event.preventDefault();
    deal().catch(complain);
  };
}

/** @param {import("../board/grid.js").Grid} grid Gets a few greedy moves, and then rests. */
function demonstrate(grid) {
  const canvas = thumbnail(grid, find("demo", HTMLCanvasElement), 720);
  let movesLeft = DEMO_MOVES;
  clearInterval(demoTimer);
  demoTimer = setInterval(() => {
    if (movesLeft-- === 0 || !canvas.checkVisibility()) return clearInterval(demoTimer);
    const gains = grid.colors.map((_, color) => regionOf(after(grid, { cell: 0, color }), 0).length);
    const step = { cell: 0, color: gains.indexOf(Math.max(...gains)) };
    ripple(grid, step, (frame) => drawCells(canvas, frame));
    grid = after(grid, step);
  }, 650);
}

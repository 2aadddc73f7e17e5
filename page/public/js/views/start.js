// The first view: today's puzzle, the ways to make a board, the user's own boards, and examples.

/** @import {SavedBoard} from "../board/saved.js" */
/** @import {Source} from "../types.js" */
import { boardAddress, dealAddress, sourceAddress } from "../address.js";
import { backend } from "../backend/index.js";
import { after, gridOf, regionOf } from "../board/grid.js";
import { layoutOf } from "../board/layouts.js";
import { forget, latest } from "../board/saved.js";
import { drawCells, thumbnail } from "../draw/cells.js";
import { ripple } from "../draw/effects.js";
import { button, byId, fillSelect, find, make } from "../ui/dom.js";
import { tell } from "../ui/notice.js";
import { counted, spokenDate, spokenDay, titled } from "../ui/words.js";
import { card, preview } from "./card.js";
import { renderKeeping } from "./keeping.js";
import { DEMONSTRATION, EXAMPLES, PRESETS } from "./examples.js";

const DEMO_MOVES = 7;
const BOARDS_AT_FIRST = 6;
let demoTimer = 0;

export async function renderStart() {
  const examples = EXAMPLES.map(([board, note], index) =>
    card(
      `#/example/${index}`,
      preview(board).picture,
      make("strong", "", board.name ?? ""),
      make("span", "muted", note),
    ),
  );
  byId("examples").replaceChildren(...examples);
  const presets = [...PRESETS].map(([name, { title }]) =>
    Object.assign(make("a", "button", title), { href: `#/draw/${name}` }),
  );
  byId("presets").replaceChildren(...presets);
  setUpDealing();
  renderKeeping(() => renderOwnBoards(BOARDS_AT_FIRST));
  await renderOwnBoards(BOARDS_AT_FIRST);
  const [layout, sources] = await Promise.all([layoutOf(DEMONSTRATION), backend.sources()]);
  byId("today").replaceChildren(...sources.map(todayItem));
  const lattice = find("random-lattice", HTMLSelectElement);
  fillSelect(
    lattice.id,
    layout.lattices.map((name) => [name, titled(name)]),
    lattice.value || layout.lattice,
  );
  demonstrate(gridOf(DEMONSTRATION, layout));
}

/** @param {Source} source It says nothing of the answer. */
function todayItem({ name, job, captured_at: time = "", error }) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  const title = make("strong", "", `${isToday || !job ? "Today's" : "The latest"} puzzle: ${name}`);
  const news = job ? spokenDay(time) : error ? "It could not be fetched yet" : "It is being fetched";
  return card(
    sourceAddress(name),
    make("span", "", title, make("span", "muted", news)),
    make("span", "button primary", "Play"),
  );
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

function setUpDealing() {
  const [size, colors] = ["random-size", "random-colors"].map((id) => find(id, HTMLInputElement));
  const [lattice, style] = ["random-lattice", "random-style"].map((id) => find(id, HTMLSelectElement));
  const showChoice = () => {
    byId("random-size-shown").textContent = `${size.value} × ${size.value}`;
    byId("random-colors-shown").textContent = colors.value;
  };
  size.oninput = colors.oninput = showChoice;
  showChoice();
  byId("random-form").onsubmit = (event) => {
    event.preventDefault();
    const cells = lattice.value || "squares";
    location.assign(dealAddress({ size: size.value, colors: colors.value, style: style.value, lattice: cells }));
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

// The board being worked on, and its job on the server.

/** @import {Grid, Step} from "./grid.js" */
/** @import {Area, Board, Outcome} from "./types.js" */
import * as api from "./api.js";
import { gridOf, placeOf, rowsOf } from "./grid.js";
import { causeOf } from "./notice.js";

/** @typedef {{file: Blob, image: ImageBitmap, area: Area}} Picture */

/** A first search is short, since someone is waiting. A longer one gets all that the server allows. */
const FIRST_SEARCH_MS = 10000;

/** Sends `change` whenever what it knows of the solution does. */
export class Session extends EventTarget {
  /** @type {Picture | undefined} */
  picture;
  /** @type {Set<number>} */
  doubtful = new Set();
  /** @type {string[]} */
  warnings = [];
  /** @type {Outcome | undefined} */
  outcome;
  /** @type {string | undefined} Why there is no outcome. */
  problem;
  /** @type {Step[]} The player's own moves. */
  played = [];
  hints = 0;
  /** @type {symbol | undefined} The search whose news still matters. */
  #search;

  /** @param {Board} board */
  constructor(board) {
    super();
    /** @type {Board} */
    this.board = board;
    this.grid = gridOf(board);
  }

  get isSearching() {
    return this.#search !== undefined;
  }

  /** @param {Grid} grid The board as corrected. What was known of the old one is forgotten. */
  edit(grid) {
    // Spelling the shades out keeps them the same when a color comes or goes.
    const swatches = grid.colors.map(({ character, shade }) => [
      character,
      { ...this.board.palette?.[character], rgb: shade },
    ]);
    this.board = {
      ...this.board,
      rows: rowsOf(grid),
      rules: grid.free ? "free" : "fixed",
      start: grid.free ? undefined : placeOf(grid, grid.start),
      palette: Object.fromEntries(swatches),
    };
    this.grid = gridOf(this.board);
    [this.played, this.hints] = [[], 0];
    this.outcome = this.problem = this.#search = undefined;
  }

  /** Starts a search, unless there has been one. */
  solve() {
    if (this.outcome || this.problem || this.isSearching) return;
    this.follow(async () => {
      // With no id, the same board is the same job. That is no use if it was cancelled.
      const job = { board: this.board, time_limit_ms: FIRST_SEARCH_MS };
      const outcome = await api.submit(job);
      return ["cancelled", "failed"].includes(outcome.status) ? api.submit({ ...job, id: freshId() }) : outcome;
    });
  }

  solveAgain() {
    this.follow(() => api.submit({ id: freshId(), board: this.board }));
  }

  /** @param {() => Promise<Outcome>} begin Gives a job, which is then followed until it has an outcome. */
  async follow(begin) {
    const search = Symbol();
    this.#search = search;
    this.problem = undefined;
    try {
      for (let news = begin(); this.#search === search;) {
        const outcome = await news;
        if (this.#search !== search) return;
        this.outcome = outcome;
        if (outcome.status === "pending") news = api.getJob(outcome.id, "25s");
        else this.#search = undefined;
        this.dispatchEvent(new Event("change"));
      }
    } catch (error) {
      if (this.#search !== search) return;
      this.problem = causeOf(error);
      this.outcome = this.#search = undefined;
      this.dispatchEvent(new Event("change"));
    }
  }
}

const freshId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

// An open board. Every change to it is stored at once, and reaches other tabs that show the same board.

/** @import {Board} from "../types.js" */
/** @import {FullLayout} from "./layouts.js" */
/** @import {SavedBoard} from "./saved.js" */
/** @import {Version} from "./version.js" */
import { complain } from "../ui/notice.js";
import { isBlocked } from "./doubts.js";
import { gridOf } from "./grid.js";
import { layoutOf, shapeKeyOf } from "./layouts.js";
import { load, loadInput, store } from "./saved.js";
import { edited, isSamePuzzle, restored } from "./version.js";

/** Undo keeps as many versions as hold this many cells in all, and at least `MIN_VERSIONS`. */
const MAX_UNDO_CELLS = 500000;
const MIN_VERSIONS = 10;

/**
 * Sends `change` after every change. Before that it sends `replace` if the puzzle is to be another, or if doubts begin
 * or cease to block it.
 */
export class BoardDocument extends EventTarget {
  /** @type {ImageBitmap | undefined} */
  picture;
  /** Whether `layout` is still that of the board before its last change. */
  isLayoutStale = false;
  #saved;
  #channel;

  /**
   * @param {SavedBoard} saved
   * @param {FullLayout} layout
   * @param {Blob | string | undefined} input
   */
  constructor(saved, layout, input) {
    super();
    this.#saved = saved;
    this.id = saved.id;
    this.origin = saved.origin;
    this.input = input;
    this.layout = layout;
    this.grid = gridOf(saved.version.board, layout);
    this.#channel = new BroadcastChannel(`floodq.board.${saved.id}`);
    this.#channel.onmessage = () => this.reload();
  }

  /** @param {SavedBoard} saved */
  static async open(saved) {
    const [layout, input] = await Promise.all([layoutOf(saved.version.board), loadInput(saved.id)]);
    const opened = new BoardDocument(saved, layout, input);
    // The board is still of use if the browser cannot decode its picture.
    if (input instanceof Blob && saved.version.corners)
      opened.picture = await createImageBitmap(input).catch(() => undefined);
    return opened;
  }

  close() {
    this.#channel.onmessage = null;
  }

  get version() {
    return this.#saved.version;
  }

  get board() {
    return this.version.board;
  }

  /** Whether the board may be solved: it can be played, and no doubt blocks it. */
  get isSolvable() {
    return !this.layout.problem && !isBlocked(this.version);
  }

  /** The answer that may be shown. */
  get answer() {
    return isBlocked(this.version) ? undefined : this.version.answer;
  }

  get canUndo() {
    return this.#saved.earlier.length > 0;
  }

  get canRedo() {
    return this.#saved.later.length > 0;
  }

  /** Whether `grid` shows the board. After a change of shape it does not, until the backend has answered. */
  get isCurrent() {
    return this.layout.shapeKey === shapeKeyOf(this.board);
  }

  /** @param {string} mode */
  rememberMode(mode) {
    if (this.#saved.mode !== mode) this.#store({ mode });
  }

  /** @param {Partial<Version>} changes Progress on the same board: a move, a step or an answer. */
  update(changes) {
    this.#store({ version: { ...this.version, ...changes }, listed: Date.now() });
  }

  /** @param {Partial<Version>} changes What undo can take back. */
  edit(changes) {
    const most = Math.max(MIN_VERSIONS, Math.floor(MAX_UNDO_CELLS / this.grid.cells.length));
    const earlier = [...this.#saved.earlier, this.version].slice(-most);
    this.#store({ version: edited(this.version, changes), earlier, later: [], listed: Date.now() });
  }

  undo() {
    const { earlier, later } = this.#saved;
    if (this.canUndo) this.#restore(earlier[earlier.length - 1], earlier.slice(0, -1), [...later, this.version]);
  }

  redo() {
    const { earlier, later } = this.#saved;
    if (this.canRedo) this.#restore(later[later.length - 1], [...earlier, this.version], later.slice(0, -1));
  }

  /** @type {(version: Version, earlier: Version[], later: Version[]) => void} */
  #restore(version, earlier, later) {
    this.#store({ version: restored(this.version, version), earlier, later });
  }

  /** Takes up what another tab has stored. */
  async reload() {
    const before = this.#saved;
    const saved = await load(this.id);
    if (saved && this.#saved === before) this.#show(saved);
  }

  /** @param {Partial<SavedBoard>} changes */
  #store(changes) {
    const saved = { ...this.#saved, ...changes };
    store(saved).then(() => this.#channel.postMessage("stored"), complain);
    this.#show(saved);
  }

  /** @param {SavedBoard} saved */
  #show(saved) {
    const [before, { board }] = [this.version, saved.version];
    const isReplaced = !isSamePuzzle(board, before.board);
    if (isReplaced || isBlocked(before) !== isBlocked(saved.version)) this.dispatchEvent(new Event("replace"));
    this.#saved = saved;
    if (!isSameBoard(board, before.board)) {
      // The old layout serves until the new one comes, so that painting shows at once.
      if (isReplaced) this.layout = { ...this.layout, problem: undefined };
      if (this.isCurrent) this.grid = gridOf(board, this.layout);
      this.isLayoutStale = true;
      this.refreshLayout();
    }
    this.dispatchEvent(new Event("change"));
  }

  async refreshLayout() {
    const { board } = this;
    try {
      const layout = await layoutOf(board);
      if (!isSameBoard(board, this.board)) return;
      this.layout = layout;
      this.isLayoutStale = false;
      this.grid = gridOf(board, layout);
      this.dispatchEvent(new Event("change"));
    } catch (error) {
      complain(error, [["Try again", () => this.refreshLayout()]]);
    }
  }
}

/** @type {(one: Board, other: Board) => boolean} */
const isSameBoard = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

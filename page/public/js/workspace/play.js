// Playing the board. Nothing of the solution shows until it is asked for, or the game is won.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Step} from "../board/grid.js" */
/** @import {Game} from "../board/saved.js" */
/** @import {Search} from "../board/search.js" */
/** @import {Mode} from "./mode.js" */
import { backend } from "../backend/index.js";
import { BLANK, colorsInPlay, isWon, moveOf, spokenStep, stepOf } from "../board/grid.js";
import { Replay } from "../board/replay.js";
import { confetti } from "../draw/effects.js";
import { byId, plural, refill, setText, setUsable } from "../ui/dom.js";
import { causeOf } from "../ui/notice.js";
import { swatch } from "../ui/swatch.js";
import { share } from "./share.js";
import * as stage from "./stage.js";
import { boundsOf, gameVerdict } from "./verdict.js";

/**
 * @param {BoardDocument} document
 * @param {Search} search
 * @returns {Mode}
 */
export function playing(document, search) {
  const replay = new Replay();
  const game = () => document.version.game;
  /** @type {number | undefined} Where the board lets the player choose, until the first move. */
  let chosenStart;
  let brush = colorsInPlay(document.grid)[0];
  let awaitsConfetti = false;
  /** @type {Step | undefined} The move just made, for the next render to animate. */
  let justPlayed;
  /** @type {{text: string, step?: Step, request?: AbortController} | undefined} For this position only. */
  let hint;
  let cached = { opening: document.grid, moves: game().moves, grid: replay.after(document.grid, game().moves) };

  function position() {
    const [opening, { moves }] = [document.grid, game()];
    if (cached.opening !== opening || cached.moves !== moves) {
      cached = { opening, moves, grid: replay.after(opening, moves) };
      dropHint();
    }
    const { grid } = cached;
    return grid.start === undefined && chosenStart !== undefined ? { ...grid, start: chosenStart } : grid;
  }

  const setGame = (/** @type {Partial<Game>} */ changes) => document.update({ game: { ...game(), ...changes } });

  function dropHint() {
    hint?.request?.abort();
    hint = undefined;
  }

  /** @param {Step} step */
  function play(step) {
    const was = position().cells[step.cell];
    if (isWon(position()) || was === BLANK || step.color === BLANK || was === step.color) return;
    justPlayed = step;
    setGame({ moves: [...game().moves, moveOf(document.grid, step)], beforeRestart: undefined });
    if (!isWon(position())) return;
    awaitsConfetti = true;
    reveal();
  }

  /** @param {number} color */
  function useColor(color) {
    const { start } = position();
    if (start !== undefined) return play({ cell: start, color });
    brush = color;
    render();
  }

  /** @param {number} cell */
  function tap(cell) {
    const { free, cells } = position();
    if (free) return play({ cell, color: brush });
    if (document.grid.start !== undefined || game().moves.length > 0) return useColor(cells[cell]);
    if (cells[cell] !== BLANK) chosenStart = cell;
    dropHint();
    render();
  }

  function undo() {
    const { moves, beforeRestart } = game();
    if (moves.length > 0 || beforeRestart)
      setGame({ moves: beforeRestart ?? moves.slice(0, -1), beforeRestart: undefined });
  }

  function restart() {
    if (game().moves.length > 0) setGame({ moves: [], beforeRestart: game().moves });
  }

  function reveal() {
    setGame({ showsOptimum: true });
    search.needSolution();
  }

  async function askForHint() {
    if (isWon(position()) || hint?.step || hint?.request) return;
    const [{ moves }, { grid, board }, request] = [game(), document, new AbortController()];
    hint = { text: "Thinking…", request };
    render();
    try {
      const { moves: best, length, lower_bound: bound } = await backend.hint(board, moves, grid.free, request.signal);
      const move = best.find((move) => move.reason) ?? best[0];
      if (request.signal.aborted) return;
      const step = stepOf(grid, move);
      const advice = `${length === bound ? "Play" : "Try"} ${spokenStep(cached.grid, step)}${move.reason ? `: it ${move.reason}` : ""}.`;
      const caveat = length === bound ? "" : " It is the best found, and not proven best.";
      const outlook = game().showsOptimum ? ` You can still finish in ${moves.length + length}.` : "";
      hint = { text: advice + caveat + outlook, step };
      brush = step.color;
      if (!grid.free) chosenStart = step.cell;
      setGame({ hints: game().hints + 1 });
      // On a phone, reaching the button may have scrolled the hinted region away.
      if (grid.free) byId("stage").scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (request.signal.aborted) return;
      hint = { text: causeOf(error) };
      render();
    }
  }

  function advice() {
    const { free, start, target, colors } = position();
    const goal = target === undefined ? "one color" : colors[target].name;
    if (isWon(position())) return gameVerdict(document.version);
    if (hint) return hint.text;
    if (free) return `Pick a color, then tap a region to recolor it. End with ${goal}.`;
    if (start === undefined) return "Tap the cell to flood from, then pick a color.";
    return `Pick a color to flood from the ring. Fill the board with ${goal} in as few moves as you can.`;
  }

  function optimum() {
    const { answer } = document.version;
    if (!answer?.moves) return search.problem ?? (search.isRunning ? "Searching…" : "");
    const { lower, upper } = boundsOf(answer, search.progress);
    return answer.status === "optimal" ? `Optimum: ${upper}` : `Optimum: ${lower} to ${upper}`;
  }

  function colorButtons() {
    const { free, start, cells, colors } = position();
    return colorsInPlay(document.grid).map((color) => {
      const button = swatch(colors[color], () => useColor(color));
      if (free) button.ariaPressed = String(color === brush);
      else button.ariaDisabled = String(start === undefined || color === cells[start]);
      button.classList.toggle("hinted", color === hint?.step?.color);
      return button;
    });
  }

  function render() {
    const [grid, { moves, showsOptimum, beforeRestart }] = [position(), game()];
    const { answer, board } = document.version;
    const [won, isOver] = [isWon(grid), moves.length > (board.quota ?? Infinity)];
    stage.show({ grid, marks: { step: hint?.step }, tap }, justPlayed);
    justPlayed = undefined;
    refill(byId("colors"), colorButtons());
    setText("play-count", String(moves.length));
    setText("play-unit", board.quota === undefined ? plural(moves.length, "move") : `of ${board.quota} allowed`);
    byId("play-count").classList.toggle("over", isOver);
    setText("play-advice", advice());
    byId("play-advice").className = `advice ${won ? (isOver ? "lost" : "won") : ""}`;
    setText("par", showsOptimum ? optimum() : "");
    byId("par").classList.toggle("proven", answer?.status === "optimal");
    byId("show-par").hidden = Boolean(showsOptimum && (answer?.moves || search.isRunning));
    setUsable("undo", moves.length > 0 || Boolean(beforeRestart));
    setUsable("restart", moves.length > 0);
    setUsable("hint", !won);
    if (awaitsConfetti && won && answer?.moves) {
      if (!isOver && moves.length <= answer.moves.length) confetti(grid);
      awaitsConfetti = false;
    }
  }

  for (const [id, action] of Object.entries({ undo, restart, hint: askForHint, "show-par": reveal }))
    byId(id).onclick = action;
  byId("play-share").onclick = () => share(document, "play");
  return {
    render,
    pickColor: (index) => index in colorsInPlay(document.grid) && useColor(colorsInPlay(document.grid)[index]),
    keys: { u: undo, h: askForHint, r: restart },
    enter: () => game().showsOptimum && search.needSolution(),
    leave: dropHint,
  };
}

// Playing the board. Nothing of the solution shows until it is asked for, or the game is won.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Game} from "../board/game.js" */
/** @import {Step} from "../board/grid.js" */
/** @import {Search} from "../board/search.js" */
/** @import {Hint, Review} from "../types.js" */
/** @import {Mode} from "./mode.js" */
import { backend } from "../backend/index.js";
import { isInDoubt, jobOf } from "../board/doubts.js";
import * as games from "../board/game.js";
import { BLANK, colorsInPlay, isWon, moveOf, spokenReason, spokenStep, stepOf } from "../board/grid.js";
import { Question } from "../board/question.js";
import { Replay } from "../board/replay.js";
import { confetti } from "../draw/effects.js";
import { byId, onClicks, refill, setText, setUsable } from "../ui/dom.js";
import { swatch } from "../ui/swatch.js";
import { counted, plural } from "../ui/words.js";
import { askForReview, renderMoves } from "./move-list.js";
import { nextBoardAddress } from "./next-board.js";
import { shareLink, shareResult } from "./share.js";
import * as stage from "./stage.js";
import { boundsOf } from "./verdict.js";

const HINT_MS = 5000;

/**
 * @param {BoardDocument} document
 * @param {Search} search
 * @returns {Mode}
 */
export function playing(document, search) {
  const replay = new Replay();
  const wholeLine = new Replay();
  const game = () => document.version.game;
  /** @type {number | undefined} Where the board lets the player choose, until the first move. */
  let chosenStart;
  let brush = colorsInPlay(document.grid)[0];
  let awaitsConfetti = false;
  /** @type {Step | undefined} The move just made, for the next render to animate. */
  let justPlayed;
  /** @type {Question<Hint>} */
  const hint = new Question(takeHint);
  /** The moves that the hint was asked after. */
  let hinted = game().moves;
  /** @type {Question<Review>} */
  const review = new Question(render);

  function position() {
    const grid = replay.after(document.grid, game().moves);
    return grid.start === undefined && chosenStart !== undefined ? { ...grid, start: chosenStart } : grid;
  }

  /** @param {Game} changed A solution that was being followed may have begun from other moves. */
  const setGame = (changed) =>
    document.update(changed.moves === game().moves ? { game: changed } : { game: changed, followed: undefined });

  /** @param {Step} step */
  function play(step) {
    const was = position().cells[step.cell];
    if (isWon(position()) || was === BLANK || step.color === BLANK || was === step.color) return;
    justPlayed = step;
    setGame(games.withMove(game(), moveOf(document.grid, step)));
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
    hint.drop();
    render();
  }

  function reveal() {
    setGame({ ...game(), showsOptimum: true });
    search.needSolution();
  }

  function askForHint() {
    if (isWon(position()) || !document.isSolvable) return;
    if (hint.problem) hint.drop();
    hinted = game().moves;
    const request = { ...jobOf(document.version), moves: hinted, one: document.grid.free, time_limit_ms: HINT_MS };
    hint.ask(hinted, (signal) => backend.call("hint", request, signal));
    render();
  }

  /** Of the best moves, one that has a reason teaches most. */
  function hintedMove() {
    const best = hint.answer?.moves ?? [];
    return best.find(({ reason }) => reason) ?? best.at(0);
  }

  function takeHint() {
    const move = hintedMove();
    if (!move) return render();
    const step = stepOf(document.grid, move);
    brush = step.color;
    if (!document.grid.free) chosenStart = step.cell;
    setGame({ ...game(), hints: game().hints + 1 });
  }

  function hintAdvice() {
    const move = hintedMove();
    if (!hint.answer || !move) return hint.isOpen ? "Thinking…" : hint.problem;
    const { length, lower_bound: bound } = hint.answer;
    const grid = replay.after(document.grid, game().moves);
    const reason = move.reason ? `: it ${spokenReason(grid, move.reason)}` : "";
    return [
      `${length === bound ? "Play" : "Try"} ${spokenStep(grid, stepOf(grid, move))}${reason}.`,
      length !== bound && "It is the best found, and not proven best.",
      game().showsOptimum && `You can still finish in ${game().moves.length + length}.`,
      isInDoubt(document.version) && "That holds if read right.",
    ]
      .filter(Boolean)
      .join(" ");
  }

  function costAdvice() {
    const count = game().moves.length;
    const { lost, better } = review.answer?.moves[count - 1] ?? {};
    if (!lost || !better) return;
    const { name } = document.grid.colors[stepOf(document.grid, better).color];
    return `Move ${count} lost ${counted(lost, "move")}. Best was ${name}${document.grid.free ? ": undo, and ask for a hint" : ""}.`;
  }

  function advice() {
    const { free, start, target, colors } = position();
    const goal = target === undefined ? "one color" : colors[target].name;
    if (isWon(position())) return games.gameVerdict({ ...document.version, answer: document.answer });
    const told = hintAdvice() ?? costAdvice();
    if (told) return told;
    if (free) return `Pick a color, then tap a region to recolor it. End with ${goal}.`;
    if (start === undefined) return "Tap the cell to flood from, then pick a color.";
    return `Pick a color to flood from the ring. Fill the board with ${goal} in the fewest moves.`;
  }

  function optimum() {
    const { answer, version } = document;
    if (!answer?.moves) return search.problem ?? (search.isRunning ? `${search.activity}…` : "");
    const { lower, upper } = boundsOf(answer, search.progress);
    return `Optimum: ${answer.status === "optimal" ? "" : `${lower} to `}${upper}${isInDoubt(version) ? " if read right" : ""}`;
  }

  function colorButtons() {
    const { free, start, cells, colors } = position();
    return colorsInPlay(document.grid).map((color) => {
      const button = swatch(colors[color], () => useColor(color));
      if (free) button.ariaPressed = String(color === brush);
      else button.ariaDisabled = String(start === undefined || color === cells[start]);
      button.classList.toggle("hinted", colors[color].character === hintedMove()?.color);
      return button;
    });
  }

  /** @param {boolean} won */
  function renderOwnMoves(won) {
    const { moves, marksMoves } = game();
    const line = games.lineOf(game());
    // The marks of a won game stay while the player goes back through it.
    if (marksMoves || won || isWon(wholeLine.after(document.grid, line))) askForReview(review, document, line);
    else review.drop();
    const isFaint = (/** @type {number} */ index) => index >= moves.length;
    const listed = { moves: line, current: moves.length - 1, review: review.answer, isFaint };
    renderMoves(byId("own-moves"), document.grid, listed, (index) => setGame(games.goneTo(game(), index + 1)));
    const costs = review.answer?.moves.map(({ lost }) => lost) ?? [];
    const unknown = costs.filter((lost) => typeof lost !== "number").length;
    const costly = costs.filter(Boolean).length;
    const summary = `${counted(costly, "costly move")}${unknown ? `, and ${unknown} not judged in time` : ""}.`;
    setText(
      "review-summary",
      review.isOpen ? "Checking your moves…" : review.answer ? summary : (review.problem ?? ""),
    );
    byId("mark-moves").hidden = line.length === 0 || review.isOpen || Boolean(review.answer) || !document.isSolvable;
    byId("from-here").hidden = moves.length === 0 || won;
  }

  function render() {
    const { moves, undone = [], showsOptimum, beforeRestart } = game();
    if (hinted !== moves) hint.drop();
    const { answer, board, version, isSolvable } = document;
    const grid = position();
    const won = isWon(grid);
    const isOver = moves.length > (board.quota ?? Infinity);
    const move = hintedMove();
    renderOwnMoves(won);
    stage.show({ grid, marks: { step: move && stepOf(grid, move) }, tap }, justPlayed);
    justPlayed = undefined;
    refill(byId("colors"), colorButtons());
    setText("play-count", String(moves.length));
    setText("play-unit", board.quota === undefined ? plural(moves.length, "move") : `of ${board.quota} allowed`);
    byId("play-count").classList.toggle("over", isOver);
    setText("play-advice", advice());
    byId("play-advice").className = `advice ${won ? (isOver ? "lost" : "won") : ""}`;
    setText("par", showsOptimum ? optimum() : "");
    byId("par").classList.toggle("proven", answer?.status === "optimal" && !isInDoubt(version));
    byId("show-par").hidden = !isSolvable || Boolean(showsOptimum && (answer?.moves || search.isRunning));
    const hadFocus = byId("colors").matches(":focus-within");
    byId("colors").hidden = won;
    byId("after-win").hidden = !won;
    if (won && hadFocus) byId("next-board").focus({ preventScroll: true });
    setUsable("undo", moves.length > 0 || Boolean(beforeRestart));
    setUsable("redo", undone.length > 0);
    setUsable("restart", moves.length > 0);
    setUsable("hint", !won && isSolvable);
    if (awaitsConfetti && won && answer?.moves) {
      if (!isOver && moves.length <= answer.moves.length) confetti(grid);
      awaitsConfetti = false;
    }
  }

  const undo = () => setGame(games.undone(game()));
  const redo = () => setGame(games.redone(game()));
  const restart = () => setGame(games.restarted(game()));
  onClicks({
    undo,
    redo,
    restart,
    hint: askForHint,
    "show-par": reveal,
    "mark-moves": () => setGame({ ...game(), marksMoves: true }),
    "next-board": () => location.assign(nextBoardAddress(document)),
    "share-result": () => shareResult(document, review.answer),
    "play-share": () => shareLink(document, "play"),
  });
  return {
    render,
    pickColor: (index) => index in colorsInPlay(document.grid) && useColor(colorsInPlay(document.grid)[index]),
    undo,
    redo,
    keys: { h: askForHint, r: restart },
    enter: () => game().showsOptimum && search.needSolution(),
    leave() {
      hint.drop();
      review.drop();
    },
  };
}

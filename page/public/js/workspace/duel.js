// The game for two. In Play, floodq is the other player. In Solve, it advises, and the user enters both players' moves.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Game} from "../board/game.js" */
/** @import {Step} from "../board/grid.js" */
/** @import {DuelHint} from "../types.js" */
/** @import {Mode} from "./mode.js" */
import { backend } from "../backend/index.js";
import { isInDoubt, jobOf } from "../board/doubts.js";
import { duelAt, outlookOf, spokenScore } from "../board/duel.js";
import * as games from "../board/game.js";
import { moveOf, stepOf } from "../board/grid.js";
import { Question } from "../board/question.js";
import { Replay } from "../board/replay.js";
import { confetti } from "../draw/effects.js";
import { byId, onClicks, refill, setText, setUsable } from "../ui/dom.js";
import { swatch } from "../ui/swatch.js";
import { sentence } from "../ui/words.js";
import { renderMoves } from "./move-list.js";
import { nextBoardAddress } from "./next-board.js";
import { shareLink } from "./share.js";
import * as stage from "./stage.js";

const THINKING_MS = 1000;
/** The user sees their own move before floodq's. */
const REPLY_DELAY_MS = 400;

/**
 * @param {BoardDocument} document
 * @param {boolean} isAgainstFloodq
 * @returns {Mode}
 */
export function dueling(document, isAgainstFloodq) {
  const replay = new Replay();
  const game = () => document.version.game;
  const position = () => replay.after(document.grid, game().moves);
  const state = () => duelAt(document.grid, position(), game().moves.length);
  /** @type {Step | undefined} The move just made, for the next render to animate. */
  let justPlayed;
  /** @type {Game["moves"] | undefined} The moves after which a hint was asked for, in a game against floodq. */
  let hinted;
  /** @type {Question<DuelHint>} */
  const hint = new Question(() => {
    const best = hint.answer?.moves[0];
    if (best && isFloodqsTurn()) play(stepOf(document.grid, best).color);
    else render();
  });

  const isFloodqsTurn = () => isAgainstFloodq && !state().isMyTurn;
  const setGame = (/** @type {Game} */ changed) => document.update({ game: changed });

  /** @param {number} color */
  function play(color) {
    const { cell, isOver, legalColors } = state();
    if (isOver || !legalColors.includes(color)) return;
    justPlayed = { cell, color };
    setGame(games.withMove(game(), moveOf(document.grid, justPlayed)));
    const end = state();
    if (isAgainstFloodq && end.isOver && end.mine > end.theirs) confetti(document.grid);
  }

  const choose = (/** @type {number} */ color) => isFloodqsTurn() || play(color);

  /** @param {number} count Against floodq, it stops only where the user is to move. */
  const goTo = (count) => setGame(games.goneTo(game(), Math.max(0, isAgainstFloodq ? count - (count % 2) : count)));

  function advice() {
    const { isOver, isMyTurn, mine, theirs } = state();
    if (isOver) return sentence(`the game is over: ${spokenScore(mine - theirs)}`);
    if (hint.problem) return hint.problem;
    if (isFloodqsTurn())
      return document.isSolvable ? "floodq is thinking…" : "floodq replies once the board is settled.";
    const best = hint.answer?.moves[0];
    const caveat = isInDoubt(document.version) ? ", if read right" : "";
    const outlook = hint.answer ? ` ${sentence(outlookOf(hint.answer.score_bounds) + caveat)}` : "";
    if (!isMyTurn) return `Which color did the other player take?${outlook}`;
    if (best) return `Tap ${document.grid.colors[stepOf(document.grid, best).color].name}.${outlook}`;
    return hint.isOpen ? "Thinking…" : "Your turn. Pick a color for the territory with the ring.";
  }

  /** With advice on show, each has the score that it leads to. */
  function colorButtons() {
    const { isMyTurn, legalColors } = state();
    const { colors, cells } = document.grid;
    return [...new Set(cells)]
      .toSorted((a, b) => a - b)
      .filter((color) => color in colors)
      .map((color) => {
        const rank = hint.answer?.moves.findIndex((move) => move.color === colors[color].character) ?? -1;
        const { score, score_bounds: bounds } = hint.answer?.moves[rank] ?? {};
        const text =
          bounds && score !== undefined ? `${bounds[0] === bounds[1] ? "" : "~"}${score > 0 ? "+" : ""}${score}` : "";
        const button = swatch(colors[color], () => choose(color), text);
        button.name = colors[color].character;
        button.ariaDisabled = String(isFloodqsTurn() || !legalColors.includes(color));
        button.classList.toggle("hinted", isMyTurn && rank === 0);
        return button;
      });
  }

  function render() {
    const { moves, undone = [] } = game();
    const { isOver, isMyTurn, mine, theirs } = state();
    const request = { ...jobOf(document.version), moves, time_limit_ms: THINKING_MS };
    const isWanted = !isOver && document.isSolvable && (!isAgainstFloodq || !isMyTurn || hinted === moves);
    const delay = isFloodqsTurn() ? REPLY_DELAY_MS : 0;
    if (isWanted) hint.ask(moves, (signal) => backend.call("hint", request, signal), delay);
    else hint.drop();

    const grid = position();
    const best = isMyTurn ? hint.answer?.moves[0] : undefined;
    stage.show(
      { grid, marks: { step: best && stepOf(grid, best) }, tap: (cell) => choose(grid.cells[cell]) },
      justPlayed,
    );
    justPlayed = undefined;
    setText("duel-mine", String(mine));
    setText("duel-theirs", String(theirs));
    setText("duel-other", isAgainstFloodq ? "floodq" : "Other");
    setText("duel-advice", advice());
    byId("duel-advice").className = `advice ${isOver ? (mine < theirs ? "lost" : "won") : ""}`;
    refill(byId("duel-colors"), colorButtons());
    byId("duel-colors").hidden = isOver;
    byId("duel-next").hidden = !isOver;
    byId("duel-hint").hidden = !isAgainstFloodq && !hint.problem;
    setText("duel-hint-label", hint.problem ? "Try again" : "Hint");
    setUsable("duel-hint", !isOver && document.isSolvable);
    for (const id of ["duel-undo", "duel-restart"]) setUsable(id, moves.length > 0);
    setUsable("duel-redo", undone.length > 0);
    const isFaint = (/** @type {number} */ index) => index >= moves.length;
    const listed = { moves: games.lineOf(game()), current: moves.length - 1, review: undefined, isFaint };
    renderMoves(byId("duel-moves"), grid, listed, (index) => goTo(index + 1));
  }

  function askForHint() {
    hinted = game().moves;
    if (hint.problem) hint.drop();
    render();
  }

  const undo = () => goTo(game().moves.length - 1);
  const redo = () => setGame(games.goneTo(game(), game().moves.length + (isAgainstFloodq ? 2 : 1)));
  const restart = () => goTo(0);
  onClicks({
    "duel-undo": undo,
    "duel-redo": redo,
    "duel-restart": restart,
    "duel-hint": askForHint,
    "duel-next": () => location.assign(nextBoardAddress(document)),
    "duel-share": () => shareLink(document, "play"),
  });
  return { render, pickColor: choose, undo, redo, keys: { h: askForHint, r: restart }, leave: () => hint.drop() };
}

// The solver's answer, a move at a time. If the user has begun a game, it goes on from there.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Step} from "../board/grid.js" */
/** @import {Search} from "../board/search.js" */
/** @import {Followed} from "../board/version.js" */
/** @import {Outcome, Review} from "../types.js" */
/** @import {Mode} from "./mode.js" */
import { backend } from "../backend/index.js";
import { isBlocked, isInDoubt, jobOf } from "../board/doubts.js";
import { isWon, spokenStep, stepOf } from "../board/grid.js";
import { Question } from "../board/question.js";
import { Replay } from "../board/replay.js";
import { MAX_PANELS } from "../draw/sheet.js";
import { byId, make, onClicks, setText, setUsable } from "../ui/dom.js";
import { counted, plural, sentence } from "../ui/words.js";
import { askForReview, renderMoves } from "./move-list.js";
import { shareLink, showSheet } from "./share.js";
import * as stage from "./stage.js";
import { boundsOf, proofOf, verdictOf } from "./verdict.js";

const AUTOPLAY_MS = 650;
const FINISH_MS = 3000;

/**
 * @param {BoardDocument} document
 * @param {Search} search
 * @returns {Mode}
 */
export function solving(document, search) {
  const replay = new Replay();
  let autoplay = 0;
  /** @type {Step | undefined} The move just made, for the next render to animate. */
  let justPlayed;
  /** @type {Question<Outcome>} The best finish of the user's game. */
  const finish = new Question(render);
  /** @type {Question<Review>} */
  const review = new Question(render);
  let isFromStart = Boolean(document.version.followed && !document.version.followed.own);
  const ownGame = new Replay();

  /** The moves of a game that is still going on. */
  function unfinished() {
    const { moves } = document.version.game;
    return isWon(ownGame.after(document.grid, moves)) ? [] : moves;
  }
  const ownMoves = () => (isFromStart ? [] : unfinished());

  /** @returns {Followed | undefined} A shorter answer does not replace the one that the user is part of the way through. */
  function followed() {
    if (!document.isSolvable) return;
    const own = ownMoves();
    const rest = own.length > 0 ? finish.answer?.moves : document.answer?.moves;
    return document.version.followed ?? (rest && { moves: [...own, ...rest], done: own.length, own: own.length });
  }

  /** @param {number} count */
  function advanceTo(count) {
    const line = followed();
    if (!line) return;
    const done = Math.max(0, Math.min(line.moves.length, count));
    if (done === line.done + 1) justPlayed = stepOf(document.grid, line.moves[line.done]);
    if (done === line.moves.length) pause();
    document.update({ followed: done === (line.own ?? 0) ? undefined : { ...line, done } });
  }

  const done = () => followed()?.done ?? 0;

  /** @param {number} count */
  function goTo(count) {
    pause();
    advanceTo(count);
  }

  function pause() {
    clearInterval(autoplay);
    autoplay = 0;
  }

  function toggleAutoplay() {
    if (autoplay) return goTo(done());
    autoplay = setInterval(() => advanceTo(done() + 1), AUTOPLAY_MS);
    advanceTo(done() === followed()?.moves.length ? 0 : done());
  }

  function toggleOrigin() {
    pause();
    isFromStart = !isFromStart;
    document.update({ followed: undefined });
  }

  /** @param {Followed} line */
  function renderSteps({ moves, done, own = 0 }) {
    const grid = replay.after(document.grid, moves.slice(0, done));
    const coming = done < moves.length ? stepOf(grid, moves[done]) : undefined;
    stage.show({ grid, marks: { step: coming } }, justPlayed);
    justPlayed = undefined;
    const place = `${done < own ? "Your move" : "Move"} ${done + 1} of ${moves.length}`;
    setText("step", coming ? `${place}: ${spokenStep(grid, coming)}` : `Flooded in ${counted(moves.length, "move")}.`);
    const color = coming && grid.colors[coming.color];
    const chip = make("span", "chip", color?.symbol ?? "");
    Object.assign(chip.style, { background: color?.shade, color: color?.ink });
    byId("step-color").replaceChildren(...(color ? [chip] : []));
    const listed = {
      moves,
      current: done,
      review: review.answer,
      isFaint: (/** @type {number} */ index) => index < done,
    };
    renderMoves(byId("moves"), grid, listed, goTo);
    for (const id of ["first", "previous"]) setUsable(id, done > 0);
    for (const id of ["next", "last"]) setUsable(id, done < moves.length);
    setText("autoplay", autoplay ? "Pause" : "Watch it");
    byId("sheet").hidden = moves.length === own || (grid.free && moves.length - own > MAX_PANELS);
  }

  /** @param {Followed} line */
  function renderVerdict({ moves: { length }, own = 0 }) {
    const { answer, version, board } = document;
    const best = answer?.moves?.length ?? length;
    const bound = own > 0 ? own + (finish.answer?.lower_bound ?? 0) : boundsOf(answer, search.progress).lower;
    const facts = { gap: length - bound, isFromHere: own > 0, isInDoubt: isInDoubt(version) };
    setText("length", String(length));
    setText("length-unit", plural(length, "move"));
    setText("verdict", verdictOf(facts));
    byId("verdict").classList.toggle("proven", facts.gap === 0 && !facts.isInDoubt);
    const yours = own > 0 ? `Your ${counted(own, "move")}, and ${length - own} more. ` : "";
    setText("proof", yours + (answer?.moves ? proofOf(answer, search.progress, { ...facts, quota: board.quota }) : ""));
    setText("shorter", `Switch to the solution in ${best}`);
    byId("shorter").hidden = own > 0 || length <= best;
    byId("longer").hidden = own > 0 || answer?.status === "optimal" || search.isRunning;
  }

  function askAboutOwnGame() {
    const own = ownMoves();
    const request = { ...jobOf(document.version), after: own, time_limit_ms: FINISH_MS };
    if (own.length > 0 && document.isSolvable) finish.ask(own, (signal) => backend.call("solve", request, signal));
    else finish.drop();
    askForReview(review, document, own);
  }

  function render() {
    askAboutOwnGame();
    const { answer, version, isSolvable } = document;
    const line = followed();
    const isFromHere = ownMoves().length > 0;
    const isBusy = isFromHere ? finish.isOpen : search.isRunning;
    const ended = (isFromHere ? finish.answer : answer)?.error ?? "the search was cancelled";
    const cause = (isFromHere ? finish.problem : search.problem) ?? (isBusy || line ? "" : sentence(ended));
    byId("blocked").hidden = !isBlocked(version);
    byId("searching").hidden = !isBusy;
    byId("cancel").hidden = isFromHere;
    byId("solved").hidden = byId("stepper").hidden = !line;
    byId("unsolved").hidden = !cause || !isSolvable;
    byId("retry").hidden = isBusy;
    byId("origin").hidden = unfinished().length === 0 || !isSolvable;
    setText("origin", isFromHere ? "Solve from the start" : "Solve from my position");
    setText("unsolved-cause", cause);
    setText(
      "searching-text",
      isFromHere ? "Searching" : `${search.activity}${line && !search.isWaiting ? " for fewer" : ""}`,
    );
    if (!line)
      return stage.show({ grid: replay.after(document.grid, ownMoves()), marks: { doubtful: doubtfulCells() } });
    renderSteps(line);
    renderVerdict(line);
    const { game } = version;
    const isPlayedOut = game.moves.length > 0 && unfinished().length === 0;
    const seen = isPlayedOut ? "sawSolutionAfterWin" : "sawSolution";
    if (!game[seen]) document.update({ game: { ...game, [seen]: true } });
  }

  const doubtfulCells = () => document.version.doubtful.map(([row, col]) => row * document.grid.cols + col);

  function sheet() {
    const { moves, own = 0 } = followed() ?? { moves: [] };
    const verdict = `${counted(moves.length - own, own > 0 ? "more move" : "move")} · ${byId("verdict").textContent}`;
    showSheet(document, ownGame.after(document.grid, moves.slice(0, own)), moves.slice(own), verdict);
  }

  const next = () => goTo(done() + 1);
  const previous = () => goTo(done() - 1);
  const first = () => goTo(0);
  const last = () => goTo(Infinity);
  onClicks({
    next,
    previous,
    first,
    last,
    sheet,
    shorter: first,
    origin: toggleOrigin,
    autoplay: toggleAutoplay,
    longer: () => search.searchLonger(),
    cancel: () => search.cancel(),
    share: () => shareLink(document, "solution"),
    challenge: () => shareLink(document, "play"),
    retry() {
      finish.drop();
      search.needSolution();
      render();
    },
  });
  return {
    render,
    keys: { arrowright: next, arrowleft: previous, home: first, end: last },
    enter: () => search.resume(),
    leave() {
      pause();
      finish.drop();
      review.drop();
    },
  };
}

// The solver's answer, a move at a time.

/** @import {BoardDocument} from "../board/document.js" */
/** @import {Step} from "../board/grid.js" */
/** @import {Search} from "../board/search.js" */
/** @import {Move, Outcome} from "../types.js" */
/** @import {Mode} from "./mode.js" */
import { spokenStep, stepOf } from "../board/grid.js";
import { Replay } from "../board/replay.js";
import { byId, counted, make, plural, sentence, setText, setUsable } from "../ui/dom.js";
import { swatch } from "../ui/swatch.js";
import { showsSymbols } from "../storage/settings.js";
import { share } from "./share.js";
import * as stage from "./stage.js";
import { boundsOf, proofOf } from "./verdict.js";

const AUTOPLAY_MS = 650;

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
  /** What the list of moves was last built for. */
  let listed = "";

  /** A shorter answer does not replace the one that the user is part of the way through. */
  const followed = () => document.version.followed ?? { moves: document.version.answer?.moves ?? [], done: 0 };

  /** @param {number} count */
  function advanceTo(count) {
    const { moves, done: before } = followed();
    const done = Math.max(0, Math.min(moves.length, count));
    if (done === before + 1) justPlayed = stepOf(document.grid, moves[before]);
    if (done === moves.length) pause();
    document.update({ followed: done > 0 ? { moves, done } : undefined });
  }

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
    const { moves, done } = followed();
    if (autoplay) return goTo(done);
    autoplay = setInterval(() => advanceTo(followed().done + 1), AUTOPLAY_MS);
    advanceTo(done === moves.length ? 0 : done);
  }

  /** @type {(moves: Move[], done: number) => void} */
  function renderList(moves, done) {
    const [list, { grid }] = [byId("moves"), document];
    const content = JSON.stringify([moves, showsSymbols()]);
    /** @type {(move: Move, index: number) => HTMLElement} */
    const item = (move, index) =>
      make(
        "li",
        "",
        swatch(grid.colors[stepOf(grid, move).color], () => goTo(index), String(index + 1)),
      );
    if (content !== listed) list.replaceChildren(...moves.map(item));
    listed = content;
    list.querySelectorAll("button").forEach((button, index) => {
      if (index === done && !button.ariaCurrent) list.scrollTop = button.offsetTop - list.clientHeight / 2;
      button.classList.toggle("played", index < done);
      button.ariaCurrent = index === done ? "step" : null;
    });
  }

  function renderStep() {
    const { moves, done } = followed();
    const grid = replay.after(document.grid, moves.slice(0, done));
    const coming = done < moves.length ? stepOf(grid, moves[done]) : undefined;
    stage.show({ grid, marks: { step: coming }, tap: next, anyCell: true }, justPlayed);
    justPlayed = undefined;
    const place = `Move ${done + 1} of ${moves.length}`;
    setText("step", coming ? `${place}: ${spokenStep(grid, coming)}` : `Flooded in ${counted(moves.length, "move")}.`);
    renderList(moves, done);
    for (const id of ["first", "previous"]) setUsable(id, done > 0);
    for (const id of ["next", "last"]) setUsable(id, done < moves.length);
    setText("autoplay", autoplay ? "Pause" : "Watch it");
  }

  /** @param {Outcome} answer */
  function renderVerdict(answer) {
    const { doubts, board } = document.version;
    const [{ length }, best] = [followed().moves, answer.moves?.length ?? 0];
    const isProven = answer.status === "optimal" && length === best;
    const gap = `At most ${length - boundsOf(answer, search.progress).lower} from optimal`;
    setText("length", String(length));
    setText("length-unit", plural(length, "move"));
    setText("verdict", isProven ? (doubts.length > 0 ? "Optimal if read right" : "✓ Proven optimal") : gap);
    byId("verdict").classList.toggle("proven", isProven && doubts.length === 0);
    setText("proof", proofOf(answer, search.progress, board.quota));
    setText("shorter", `Switch to the solution in ${best}`);
    byId("shorter").hidden = length === best;
    byId("longer").hidden = answer.status === "optimal" || search.isRunning;
  }

  function render() {
    const { answer } = document.version;
    const { isRunning, problem } = search;
    const cause = problem ?? (isRunning || answer?.moves ? "" : sentence(answer?.error ?? "the search was cancelled"));
    byId("searching").hidden = !isRunning;
    byId("solved").hidden = byId("stepper").hidden = !answer?.moves;
    byId("unsolved").hidden = !cause || Boolean(document.layout.problem);
    byId("retry").hidden = isRunning;
    setText("unsolved-cause", cause);
    setText("searching-text", answer?.moves ? "Searching for fewer" : "Searching");
    renderStep();
    if (answer?.moves) renderVerdict(answer);
  }

  const next = () => goTo(followed().done + 1);
  const [previous, first, last] = [() => goTo(followed().done - 1), () => goTo(0), () => goTo(Infinity)];
  const actions = {
    next,
    previous,
    first,
    last,
    shorter: first,
    autoplay: toggleAutoplay,
    longer: () => search.searchLonger(),
    retry: () => search.needSolution(),
    cancel: () => search.cancel(),
    share: () => share(document, "solution"),
    challenge: () => share(document, "play"),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  return {
    render,
    keys: { arrowright: next, arrowleft: previous, home: first, end: last },
    enter: () => document.layout.problem || search.resume(),
    leave: pause,
  };
}
